package installer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/ruby/bundler"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var gemSources = []source{{model.BoundRegistry, "-s --source", "", ""}}

var bundlerSwitches = []hashSwitch{{format: "bundler", variable: bundler.NoChecksums, waives: bundler.IsTrue}}

var bundlerSyntax = argv.Syntax{Valued: "--gemfile --path -j --jobs --retry --without --with --trust-policy --target-rbconfig"}

func bundlerCommand(c *call) {
	line := pastRelease(bundlerSyntax.Parse(c.Args))
	switch verb := line.Shift(); verb {
	case "config":
		if len(line.Operands) > 1 && !argv.Set("set unset get").Has(line.First()) { // the older form has no verb
			line.Operands = slices.Insert(line.Operands, 0, model.Word{Text: model.Text{Value: "set"}})
		}
		c.configure(line, !line.Has("--global"))
	case "", "install", "i":
		gemfile := cmp.Or(line.Value("--gemfile").Value, c.Env["BUNDLE_GEMFILE"].Value)
		m, p := bundlerFind(c, gemfile)
		setting := func(name string) toggle {
			key := "BUNDLE_" + strings.ToUpper(name)
			dir := model.Join(p.at, cmp.Or(c.Env["BUNDLE_APP_CONFIG"].Value, bundler.SettingsDir))
			return cmp.Or(flag(line, argv.Set("--"+name)), c.configured(name, true), c.settingIn(dir, bundler.Settings, key),
				toggleOf(c.Env[key].Value), c.configured(name, false))
		}
		how := cmp.Or(setting("frozen"), setting("deployment")).stance(obeys)
		if how != obeys && (line.Open() || strings.Contains(gemfile, "$")) {
			how = unknownStance
		}
		c.installProject(m, p, how, "bundle install")
	}
}

// pastRelease takes off an operand such as _2.5.0_, which chooses the release of a gem's command.
func pastRelease(line argv.Line) argv.Line {
	if strings.HasPrefix(line.First(), "_") {
		line.Shift()
	}
	return line
}

// bundlerFind returns the project of the manifest that is named, or else of the nearest gems.rb or Gemfile.
func bundlerFind(c *call, gemfile string) (locks.Tool, project) {
	named := func(manifest string) (locks.Tool, project) {
		m := bundler.Tool.For(manifest, bundler.LockOf(manifest))
		return m, c.find(m, path.Dir(gemfile))
	}
	if gemfile != "" {
		return named(path.Base(gemfile))
	}
	m, p := named(bundler.GemfileName)
	if gems, nearer := named(bundler.GemsName); nearer.manifest != "" && (p.dir == "" || len(nearer.at) >= len(p.at)) {
		return gems, nearer
	}
	return m, p
}

var gemSyntax = argv.Syntax{Valued: "-v --version -i --install-dir -n --bindir -s --source --platform -g --file " +
	"-j --build-jobs --build-root -P --trust-policy --without -B --bulk-threshold --config-file"}

// gemInstalls has the abbreviations too, as RubyGems takes any that is not ambiguous.
const gemInstalls argv.Set = "install i ins inst insta instal"

func gemCommand(c *call) {
	line := gemSyntax.Parse(c.Args)
	verb := line.Shift()
	switch {
	case gemInstalls.Has(verb) && !line.Has("-l --local"):
		verb = "install"
	case verb == "exec":
		line.Operands = line.Operands[:min(1, len(line.Operands))]
	case verb != "update" && verb != "up":
		return
	case line.Has("--system"):
		line.Operands = []model.Word{{Text: model.Text{Value: "rubygems-update"}}}
	case len(line.Operands) == 0:
		line.Operands = []model.Word{{Text: model.Text{Value: "updates"}}}
	}
	c.lookIn(gemSources, line)
	name := func(spec string) string {
		if strings.HasSuffix(spec, ".gem") {
			return ""
		}
		name, _, _ := strings.Cut(spec, ":")
		return name
	}
	c.loose(model.RubyGems, "gem "+verb, line.Operands, name, func(names []string) string {
		if line.Has("--system") {
			return "drop it, and use a release of Ruby that comes with this RubyGems"
		}
		if len(names) == 1 && names[0] == "bundler" {
			return "drop it: the Bundler that comes with Ruby switches to the version in Gemfile.lock"
		}
		return "add " + itOrThem(names) + " to a Gemfile, and use `" + bundler.Tool.Enforce + "`"
	}).Isolated = true
}
