package installer

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
)

var (
	cargoSyntax = argv.Syntax{Valued: "--version --vers --git --branch --tag --rev --path --root --bin --example -F --features " +
		"--target --target-dir --profile --registry --index -j --jobs --config -Z --color --install-path --strategies --disable-strategies"}
	cargoProject = manager{model.Cargo, "Cargo.toml", []string{"Cargo.lock"}, "cargo generate-lockfile", "cargo install --locked --path"}
)

func cargoCommand(c *call) {
	line := cargoSyntax.Parse(c.Args)
	verb := line.Shift()
	if strings.HasPrefix(verb, "+") || strings.HasPrefix(verb, "$") { // a toolchain
		verb = line.Shift()
	}
	if verb != "install" && verb != "binstall" || line.Has("--list") {
		return
	}
	c.lookIn(cargoSources, line)
	locked := line.Has("--locked --frozen")
	if line.Has("--path") {
		how := consults
		if locked {
			how = obeys
		}
		c.installProject(cargoProject, c.find(cargoProject, line.Value("--path").Value), how, "cargo install --path")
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

func cargoCrate(c *call, line argv.Line, typed, crate string, locked bool) {
	name, version, _ := strings.Cut(crate, "@")
	version = strings.TrimPrefix(cmp.Or(version, line.Value("--version --vers --rev").Value), "=")
	exact, pin := isFullVersion("v"+version), "--version X.Y.Z"
	if line.Has("--git") {
		exact, pin = model.IsCommit(version), "--rev with a full commit"
	}
	install := model.Install{Ecosystem: model.Cargo, Verdict: model.Floating, Subject: name, Isolated: true}
	switch open := strings.Contains(version, "$"); {
	case exact && locked:
		install.Verdict = model.Fixed
	case line.Open(), open && locked:
		c.unknowable(model.Cargo, name, "the repository does not give all the arguments of `"+typed+"`").Isolated = true
		return
	case exact || open:
		install.Message, install.Help = "`"+typed+"` resolves the dependencies of "+name+" afresh", "add --locked"
	case locked:
		install.Message, install.Help = "`"+typed+"` fetches whatever "+name+" is that day", "add "+pin
	default:
		install.Message, install.Help = "`"+typed+"` fetches whatever "+name+" is that day", "add --locked and "+pin
	}
	c.report(install)
}
