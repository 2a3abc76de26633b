package installer

import (
	"cmp"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/locks/js/npm"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var npmSources = []source{{model.MainRegistry, "--registry --reg", "npm_config_registry NPM_CONFIG_REGISTRY", "registry"}}

const npmValued argv.Set = "--prefix -C -w --workspace --registry --reg --cache --loglevel --omit --include --only --tag --userconfig " +
	"--package -c --call --location --install-strategy --before --os --cpu --libc --fetch-retries --fetch-timeout --maxsockets --node-options " +
	"--allow-directory --allow-file --allow-git --allow-remote --allow-scripts --min-release-age --min-release-age-exclude " +
	"--fetch-retry-factor --fetch-retry-maxtimeout --fetch-retry-mintimeout --globalconfig --proxy --https-proxy --noproxy --ca --cafile " +
	"--script-shell --save-prefix --lockfile-version --logs-dir --logs-max --audit-level --replace-registry-host --scope"

// npm takes many spellings of its verbs.
const (
	npmInstalls      argv.Set = "install i add it install-test in ins inst insta instal isnt isnta isntal isntall"
	npmCleanInstalls argv.Set = "ci ic clean-install install-clean isntall-clean cit sit install-ci-test clean-install-test"
)

func npmCommand(c *call) {
	if c.Name == "npx" {
		line := argv.Syntax{Valued: npmValued + " -p", Ordered: true, Booleans: true}.Parse(c.Args)
		c.lookInNpmrc(npmSources, line)
		c.npx("npx", line)
		return
	}
	line := argv.Syntax{Valued: npmValued, Booleans: true}.Parse(c.Args)
	c.lookInNpmrc(npmSources, line)
	if line.First() == "set" {
		c.configure(line, false)
	}
	switch verb := line.Shift(); {
	case verb == "config" || verb == "c":
		c.configure(line, line.Value("--location").Value == "project")
	case verb == "exec" || verb == "x":
		c.npx("npm exec", line)
	case verb == "create" || verb == "init" || verb == "innit":
		c.create("npm "+verb, line)
	case npmCleanInstalls.Has(verb):
		m, p := npmFind(c, line)
		c.installProject(m, p, requires, "npm ci")
	case npmInstalls.Has(verb) && !line.Has("--package-lock-only --dry-run"):
		m, p := npmFind(c, line)
		how := consults
		if cmp.Or(flag(line, "--package-lock"), c.variable("NPM_CONFIG_PACKAGE_LOCK"), c.settingIn(p.at, js.NpmSettings, "package-lock")) == off || line.Has("--before") {
			how = departs
		}
		c.nodeInstall(m, p, line, how, "npm "+verb)
	}
}

func npmFind(c *call, line argv.Line) (locks.Tool, project) {
	m, dir := npm.Tool, line.Value("--prefix -C").Value
	p := c.find(m, dir)
	if c.major("npm", p) >= 12 { // which reads no npm-shrinkwrap.json
		m.Locks = m.Locks[:1]
		p = c.find(m, dir)
	}
	return m, p
}
