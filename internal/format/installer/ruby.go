package installer

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
)

var bundlerProject = manager{model.RubyGems, "Gemfile", []string{"Gemfile.lock"}, "bundle lock", "BUNDLE_FROZEN=true bundle install"}

func bundlerCommand(c *call) {
	line := argv.Syntax{Valued: "--gemfile --path -j --jobs --retry --without --with"}.Parse(c.Args)
	switch verb := line.Shift(); verb {
	case "config":
		if words := argv.Strings(line.Operands); slices.Contains(words, "frozen") || slices.Contains(words, "deployment") {
			c.settings["bundle frozen"] = !slices.Contains(words, "false") && !slices.Contains(words, "unset")
		}
	case "", "install":
		m, how := bundlerProject, consults
		gemfile := line.Value("--gemfile").Value
		if gemfile == "" {
			gemfile = c.Env["BUNDLE_GEMFILE"].Value
		}
		if gemfile != "" {
			m.manifest, m.locks = path.Base(gemfile), []string{path.Base(gemfile) + ".lock"}
		}
		p := c.find(m, path.Dir(gemfile))
		if line.Has("--frozen --deployment") || c.Flag("BUNDLE_FROZEN") || c.Flag("BUNDLE_DEPLOYMENT") || c.settings["bundle frozen"] ||
			c.configured(p, ".bundle/config", "BUNDLE_FROZEN") || c.configured(p, ".bundle/config", "BUNDLE_DEPLOYMENT") {
			how = obeys
		} else if line.Open() || strings.Contains(gemfile, "$") {
			how = unclear
		}
		c.installProject(m, p, how, "bundle install")
	}
}

func gemCommand(c *call) {
	line := argv.Syntax{Valued: "-v --version -i --install-dir -n --bindir -s --source --platform -g --file"}.Parse(c.Args)
	if line.Shift() != "install" || line.Has("-l --local") {
		return
	}
	c.lookIn(gemSources, line)
	name := func(spec string) string {
		if strings.HasSuffix(spec, ".gem") {
			return ""
		}
		name, _, _ := strings.Cut(spec, ":")
		return name
	}
	c.loose(model.RubyGems, "gem install", line.Operands, name, func(names []string) string {
		if len(names) == 1 && names[0] == "bundler" {
			return "drop it: the Bundler that comes with Ruby switches to the version in Gemfile.lock"
		}
		return "add it to a Gemfile, and use `" + bundlerProject.enforce + "`"
	}).Isolated = true
}
