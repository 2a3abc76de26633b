package installer

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// An installer is a program that fetches packages, whether or not it has a lock.
type installer struct {
	programs  argv.Set
	ecosystem model.Ecosystem
	// read judges one command line.
	read func(*call)
	// judges is for a program that does other things too. It reports whether a command is an install.
	judges func(*model.Command) bool
	// verbs is nil for a program that has none, or of which only some are judged.
	verbs    *vocabulary
	switches []hashSwitch
}

var installers = []installer{
	{programs: "pip", ecosystem: model.PyPI, read: pipCommand, verbs: &pipVerbs},
	{programs: "uv", ecosystem: model.PyPI, read: uvCommand, verbs: &uvVerbs},
	{programs: "uvx", ecosystem: model.PyPI, read: uvCommand},
	{programs: "pipx", ecosystem: model.PyPI, read: pipxCommand, verbs: &pipxVerbs},
	{programs: "poetry", ecosystem: model.PyPI, read: poetryCommand, verbs: &poetryVerbs},
	{programs: "pdm", ecosystem: model.PyPI, read: pdmCommand, verbs: &pdmVerbs},
	{programs: "pipenv", ecosystem: model.PyPI, read: pipenvCommand, verbs: &pipenvVerbs},
	{programs: "conda mamba micromamba", ecosystem: model.Conda, read: condaCommand, verbs: &condaVerbs},
	{programs: "conda-lock", ecosystem: model.Conda, read: condaLockCommand, verbs: &condaLockVerbs},
	{programs: "pixi", ecosystem: model.Conda, read: pixiCommand, verbs: &pixiVerbs},
	{programs: "npm", ecosystem: model.NPM, read: npmCommand, verbs: &npmVerbs},
	{programs: "npx", ecosystem: model.NPM, read: npmCommand},
	{programs: "pnpm pn", ecosystem: model.NPM, read: pnpmCommand, verbs: &pnpmVerbs},
	{programs: "pnpx pnx", ecosystem: model.NPM, read: pnpmCommand},
	{programs: "yarn yarnpkg", ecosystem: model.NPM, read: yarnCommand, verbs: &yarnVerbs, switches: yarnSwitches},
	{programs: "bun", ecosystem: model.NPM, read: bunCommand, verbs: &bunVerbs, switches: bunSwitches},
	{programs: "bunx", ecosystem: model.NPM, read: bunCommand},
	{programs: "deno", ecosystem: model.Deno, read: denoCommand, verbs: &denoVerbs, judges: installsWithDeno},
	{programs: "dart flutter pub", ecosystem: model.Pub, read: pubCommand, verbs: &pubVerbs, judges: runsPub},
	{programs: "mix", ecosystem: model.Hex, read: mixCommand, verbs: &mixVerbs, judges: fetchesWithMix},
	{programs: "mise", ecosystem: model.Mise, read: miseCommand, verbs: &miseVerbs},
	{programs: "corepack", ecosystem: model.NPM, read: corepackCommand},
	{programs: "go", ecosystem: model.Go, read: goCommand, verbs: &goVerbs},
	{programs: "cargo", ecosystem: model.Cargo, read: cargoCommand, verbs: &cargoVerbs},
	{programs: "bundle bundler", ecosystem: model.RubyGems, read: bundlerCommand, verbs: &bundlerVerbs, switches: bundlerSwitches},
	{programs: "gem", ecosystem: model.RubyGems, read: gemCommand, verbs: &gemVerbs},
	{programs: "composer composer.phar", ecosystem: model.Composer, read: composerCommand, verbs: &composerVerbs},
	{programs: "dotnet msbuild nuget", ecosystem: model.NuGet, read: dotnetCommand, judges: restoresPackages},
	{programs: "gradle gradlew", ecosystem: model.Maven, read: gradleCommand},
	{programs: "mvn mvnw mvnd", ecosystem: model.Maven, read: mavenCommand},
	{programs: "nix-env", ecosystem: model.Nix, read: nixEnvCommand},
	{programs: "nix-shell", ecosystem: model.Nix, read: nixShellCommand, judges: func(c *model.Command) bool { return c.Is("nix-shell -p") || c.Is("nix-shell --packages") }},
	{programs: "swift", ecosystem: model.Swift, read: swiftCommand, judges: resolvesSwift},
	{programs: "xcodebuild", ecosystem: model.Swift, read: xcodebuildCommand},
	{programs: "pod", ecosystem: model.CocoaPods, read: podCommand, verbs: &podVerbs},
	{programs: "helm", ecosystem: model.Helm, read: helmCommand, judges: fetchesDependencies},
	{programs: "lockcheck", ecosystem: model.PyPI, read: lockcheckCommand},
	{programs: "pip-sync piptools", ecosystem: model.PyPI, read: pipCommand},
	{programs: "easy_install", ecosystem: model.PyPI, read: easyInstallCommand},
	{programs: "python setup.py", ecosystem: model.PyPI, read: setupCommand, judges: runsSetup},
	{programs: "spacy", ecosystem: model.PyPI, read: spacyCommand},
}

// installerOf has the installers, and those of the tables, by program.
var installerOf = map[string]*installer{}

// The map is filled here because some readers look into it, which a variable's initializer may not lead to.
func init() {
	add := func(known installer) {
		for program := range strings.FieldsSeq(string(known.programs)) {
			if first := installerOf[program]; first != nil { // a reader of its projects, and a row for packages by name
				both := *first
				both.read = func(c *call) { first.read(c); known.read(c) }
				installerOf[program] = &both
			} else {
				installerOf[program] = &known
			}
		}
	}
	for _, known := range installers {
		add(known)
	}
	for _, b := range namedInstallers {
		add(installer{programs: b.programs, ecosystem: b.ecosystem, read: b.read, judges: b.judges})
	}
	for _, l := range languages {
		add(installer{programs: l.programs, ecosystem: l.ecosystem, read: l.read, judges: l.judges})
	}
	for _, m := range systemManagers {
		add(installer{programs: m.programs, ecosystem: model.System, read: m.read})
	}
}

// Installs reports whether a program is one that fetches packages. Python only runs scripts that do.
func Installs(name string) bool { return installerOf[name] != nil && name != "python" }

// Judges reports whether a command is judged here. Of a program such as dotnet or Rscript, only the installs are.
func Judges(c *model.Command) bool {
	known := installerOf[c.Name]
	return known != nil && (known.judges == nil || known.judges(c))
}
