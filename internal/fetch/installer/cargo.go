package installer

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/cargo"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var cargoSources = []source{{model.MainRegistry, "--index", "", ""}, {model.BoundRegistry, "--git", "", ""}}

var cargoSyntax = argv.Syntax{Valued: "--version --vers --git --branch --tag --rev --path --root --bin --example -F --features " +
	"--target --target-dir --profile --registry --index -j --jobs --config -Z --color --install-path --strategies --disable-strategies " +
	"--message-format --manifest-path -p --package --exclude --test --bench --targets --pkg-url --pkg-fmt --bin-dir --log-level"}

// CargoBuilds is off by default because nearly every Rust project would be reported, and Cargo departs
// from a lock only where manifest-in-sync already fails.
var CargoBuilds = &engine.Setting{
	Owner: "locked-install", Key: "cargo-builds", Kind: engine.BoolSetting, Strict: &engine.Value{Bool: true},
	Doc: "Also report a Cargo command that keeps to its lock only while that fits the manifest. On under the strict preset.",
}

func cargoCommand(c *call) {
	line := cargoSyntax.Parse(c.Args)
	verb := line.Shift()
	if strings.HasPrefix(verb, "+") || strings.HasPrefix(verb, "$") { // a toolchain
		verb = line.Shift()
	}
	c.lookIn(cargoSources, line)
	locked, strict := line.Has("--locked --frozen"), CargoBuilds.Get(c.snapshot).Bool
	if (locked || strict || len(c.altered) > 0) && argv.Set("build b check c test t run r bench doc clippy fetch rustc nextest").Has(verb) {
		cargoBuild(c, line, "cargo "+verb, locked)
	}
	if verb != "install" && verb != "binstall" || line.Has("--list") {
		return
	}
	if line.Has("--path") {
		// Without --locked it does not read the lock. With it, it still mends one that does not fit.
		m, how := cargo.Tool, consults
		if m.Enforce = "cargo install --locked --path"; strict {
			m.Enforce = cargo.Tool.Enforce + " && " + m.Enforce
		}
		if !locked {
			how = departs
		} else if !strict {
			how = obeys
		}
		c.installProject(m, c.find(m, line.Value("--path").Value), how, "cargo install --path")
		return
	}
	crates := argv.Strings(line.Operands)
	if len(crates) == 0 && line.Has("--git") {
		crates = []string{pythonName(line.Value("--git").Value)}
	}
	for _, crate := range crates {
		cargoCrate(c, line, "cargo "+verb, crate, locked)
	}
}

// cargoBuild judges the first command of a job that resolves a project with a lock, which settles it for the rest.
func cargoBuild(c *call, line argv.Line, typed string, locked bool) {
	m, how := cargo.Tool, consults
	if locked {
		how = requires
	} else if line.Open() {
		how = unknownStance
	}
	p := c.find(m, path.Dir(line.Value("--manifest-path").Value))
	switch {
	case p.lock == "", !locked && c.altered[p.lock] == "" && !CargoBuilds.Get(c.snapshot).Bool:
		return
	case c.settled("cargo "+p.lock, how):
		if locked {
			c.prove(m, p)
		}
		return
	}
	if m.Enforce = typed + " --locked"; !locked || !c.Unheeded {
		c.synced["cargo "+p.lock] = c.Command
	}
	from := len(c.installs)
	c.installProject(m, p, how, typed)
	c.isolate(from)
}

// takesBinaries reports whether cargo-binstall may fetch a built program with no signature, as it prefers to.
func takesBinaries(line argv.Line) bool {
	disabled := strings.Join(argv.Strings(line.Values("--disable-strategies")), ",")
	return !line.Has("--only-signed") && line.Value("--strategies").Value != "compile" &&
		(!strings.Contains(disabled, "crate-meta-data") || !strings.Contains(disabled, "quick-install"))
}

func cargoCrate(c *call, line argv.Line, typed, crate string, locked bool) {
	name, version, _ := strings.Cut(crate, "@")
	version = strings.TrimPrefix(cmp.Or(version, line.Value("--version --vers --rev").Value), "=")
	exact, pin := isFullVersion("v"+version), "--version X.Y.Z"
	if line.Has("--git") {
		exact, pin = model.IsCommit(version), "--rev with a full commit"
	}
	install := model.Install{Ecosystem: model.Cargo, Verdict: model.Floating, Subject: name, Isolated: true}
	switch open := strings.Contains(version, "$"); {
	case typed == "cargo binstall" && takesBinaries(line):
		install.Message = "`cargo binstall` fetches a built " + name + " that no hash fixes"
		install.Help = "use `cargo install --locked` with " + pin
	case exact && locked:
		install.Verdict = model.Fixed
	case line.Open(), open && locked:
		c.unknown(model.Cargo, name, "the repository does not give all the arguments of `"+typed+"`").Isolated = true
		return
	case exact || open:
		install.Message, install.Help = "`"+typed+"` picks new versions of the dependencies of "+name+" on every run", "add --locked"
		if exact {
			install.Suggestion = c.withOption(strings.TrimPrefix(typed, "cargo "), "--locked")
		}
	case locked:
		install.Message, install.Help = "`"+typed+"` fetches whichever version of "+name+" is newest", "add "+pin
	default:
		install.Message, install.Help = "`"+typed+"` fetches whichever version of "+name+" is newest", "add --locked and "+pin
	}
	if typed == "cargo install" && version == "" {
		install.Lookup = c.crateVersionLookup(line, crate, locked)
	}
	c.report(install)
}
