package installer

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
)

var npmProject = manager{model.NPM, "package.json", []string{"package-lock.json", "npm-shrinkwrap.json"}, "npm install", "npm ci"}

const npmValued argv.Set = "--prefix -C -w --workspace --registry --cache --loglevel --omit --include --only --tag --userconfig " +
	"--package -c --call --location --install-strategy --before --os --cpu --libc --fetch-retries --fetch-timeout --maxsockets --node-options"

func npmCommand(c *call) {
	if c.Name == "npx" {
		line := argv.Syntax{Valued: npmValued + " -p", Ordered: true}.Parse(c.Args)
		c.lookIn(npmSources, line)
		c.npx("npx", line)
		return
	}
	line := argv.Syntax{Valued: npmValued}.Parse(c.Args)
	c.lookIn(npmSources, line)
	switch verb, dir := line.Shift(), line.Value("--prefix -C").Value; {
	case verb == "exec" || verb == "x":
		c.npx("npm exec", line)
	case verb == "create":
		c.create("npm create", line)
	case argv.Set("ci clean-install cit install-ci-test").Has(verb):
		c.installProject(npmProject, c.find(npmProject, dir), requires, "npm ci")
	case argv.Set("install i add it install-test").Has(verb) && !line.Has("--package-lock-only --dry-run"):
		c.nodeInstall(npmProject, c.find(npmProject, dir), line, consults, "npm "+verb)
	}
}
