package installer

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// A systemManager installs the packages of an operating system.
type systemManager struct {
	// verbs may be options, as pacman's is.
	programs, verbs, valued argv.Set
	// form is how a version is written, or "" if there is no way to. One that starts with a dash is an option.
	form string
	// naming has the options whose value is a package, and idle those with which the verb installs nothing.
	naming, idle argv.Set
}

const rpmForm = "NAME-VERSION"

var systemManagers = []systemManager{
	{programs: "apt apt-get aptitude apt-fast", verbs: "install", valued: "-o --option -t --target-release -c", form: "NAME=VERSION"},
	{programs: "apk", verbs: "add", valued: "-t --virtual -X --repository -p --root --arch --cache-dir", form: "NAME=VERSION"},
	{
		programs: "dnf dnf5 yum microdnf tdnf", verbs: "install in groupinstall", form: rpmForm,
		valued: "--setopt --enablerepo --disablerepo --repo --installroot --releasever -x --exclude",
	},
	{programs: "zypper", verbs: "install in", valued: "-r --repo --from -t --type -R --root", form: "NAME=VERSION"},
	{programs: "pacman yay paru", verbs: "-S --sync", valued: "--config -r --root --overwrite --ignore --cachedir", idle: "-s -i -c -l -g -p"},
	{programs: "pkg", verbs: "install", valued: "-r --repository", form: rpmForm},
	{programs: "opkg port tlmgr", verbs: "install"},
	{programs: "brew", verbs: "install reinstall upgrade"},
	{programs: "snap", verbs: "install", valued: "--channel --revision", form: "--revision"},
	{programs: "flatpak", verbs: "install"},
	{
		programs: "choco", verbs: "install upgrade", form: "--version",
		valued: "--version -s --source --params --package-parameters --ia --installargs --install-arguments --timeout --execution-timeout",
	},
	{
		programs: "winget", verbs: "install add upgrade", form: "--version", naming: "--id --name",
		valued: "--id --name -v --version -s --source --scope -a --architecture -l --location --override --custom",
	},
	{programs: "scoop", verbs: "install", valued: "-a --arch", form: "NAME@VERSION"},
}

func (m *systemManager) versioned(spec string, line argv.Line) bool {
	switch {
	case m.form == rpmForm:
		return hasRPMVersion(spec)
	case strings.HasPrefix(m.form, "-"):
		return line.Value(argv.Set(m.form+" -v")).Value != ""
	}
	return m.form != "" && strings.Contains(spec, strings.TrimSuffix(strings.TrimPrefix(m.form, "NAME"), "VERSION"))
}

func (m *systemManager) help() string {
	const image = "use an image that has the packages"
	switch {
	case m.form == "":
		return image
	case strings.HasPrefix(m.form, "-"):
		return "add " + m.form + ", or " + image
	}
	return "write " + m.form + " and install from a snapshot of the archive, or " + image
}

func (m *systemManager) read(c *call) {
	line := argv.Syntax{Valued: m.valued}.Parse(c.Args)
	verb, _, _ := strings.Cut(string(m.verbs), " ")
	if !line.Has(m.verbs) {
		verb = line.Shift()
	}
	if !m.verbs.Has(verb) || line.Has(m.idle) {
		return
	}
	line.Operands = append(line.Operands, line.Values(m.naming)...)
	var names []string
	open := ""
	for _, operand := range line.Operands {
		switch {
		case m.versioned(operand.Value, line), argv.Set(".deb .rpm .apk .snap .nupkg .config").Has(path.Ext(operand.Value)):
		case strings.HasSuffix(operand.Value, "}"):
			open = operand.Value
		default:
			names = append(names, operand.Value)
		}
	}
	switch {
	case len(names) > 0:
		c.report(model.Install{
			Ecosystem: model.System, Verdict: model.Floating, Subject: strings.Join(names, " "),
			Message: "`" + c.Name + " " + verb + "` names no version for " + listed(names),
			Help:    m.help(),
		})
	case open != "":
		c.unknown(model.System, open, "the repository does not say what "+open+" is")
	}
}

// hasRPMVersion reports whether a name ends in a version, as in tool-1.2 or tool-1.2-3.el9.
func hasRPMVersion(spec string) bool {
	for _, part := range strings.Split(spec, "-")[1:] {
		if part != "" && part[0] >= '0' && part[0] <= '9' && strings.ContainsAny(part, ".:*") {
			return true
		}
	}
	return false
}
