package installer

import (
	"strings"

	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// An installer is a program that fetches packages, whether or not it has a lock.
type installer struct {
	programs argv.Set
	// read judges one command line.
	read     func(*call)
	switches []hashSwitch
}

var installers = []installer{
	{programs: "pip", read: pipCommand},
	{programs: "uv uvx", read: uvCommand},
	{programs: "pipx", read: pipxCommand},
	{programs: "spacy", read: spacyCommand},
	{programs: "poetry", read: poetryCommand},
	{programs: "pdm", read: pdmCommand},
	{programs: "pipenv", read: pipenvCommand},
	{programs: "conda mamba micromamba", read: condaCommand},
	{programs: "npm npx", read: npmCommand},
	{programs: "pnpm pnpx", read: pnpmCommand},
	{programs: "yarn", read: yarnCommand, switches: yarnSwitches},
	{programs: "bun bunx", read: bunCommand, switches: bunSwitches},
	{programs: "go", read: goCommand},
	{programs: "cargo", read: cargoCommand},
	{programs: "bundle bundler", read: bundlerCommand, switches: bundlerSwitches},
	{programs: "gem", read: gemCommand},
	{programs: "composer", read: composerCommand},
	{programs: "apt apt-get apk dnf yum microdnf", read: systemCommand},
	{programs: "lockcheck", read: lockcheckCommand},
}

var installerOf = func() map[string]*installer {
	byProgram := map[string]*installer{}
	for i := range installers {
		for program := range strings.FieldsSeq(string(installers[i].programs)) {
			byProgram[program] = &installers[i]
		}
	}
	return byProgram
}()

// Installs reports whether a program is one that fetches packages.
func Installs(name string) bool { return installerOf[name] != nil }
