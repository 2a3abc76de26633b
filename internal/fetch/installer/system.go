package installer

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

func systemCommand(c *call) {
	valued, verb, form := argv.Set("-o --option -t --target-release -c"), "install", "NAME=VERSION"
	versioned := func(spec string) bool { return strings.Contains(spec, "=") }
	switch c.Name {
	case "apk":
		valued, verb = "-t --virtual -X --repository -p --root --arch --cache-dir", "add"
	case "dnf", "yum", "microdnf":
		valued, form = "--setopt --enablerepo --disablerepo --repo --installroot --releasever -x --exclude", "NAME-VERSION"
		versioned = hasRPMVersion
	}
	line := argv.Syntax{Valued: valued}.Parse(c.Args)
	if line.Shift() != verb {
		return
	}
	var names []string
	open := ""
	for _, operand := range line.Operands {
		switch {
		case versioned(operand.Value), argv.Set(".deb .rpm .apk").Has(path.Ext(operand.Value)):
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
			Help:    "write " + form + " and install from a snapshot of the archive, or use an image that has the packages",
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
