package download

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
)

const (
	byPin     = "run `lockcheck pin`, or "
	checkIt   = "`echo \"HASH  FILE\" | " + linuxCheck + " || exit 1`"
	saveFirst = "save it to a file, and use that only after " + checkIt
)

// Disputed returns the help of a download whose repair was dropped, since the runs of its line need different ones.
func Disputed(help string) string {
	if cure, ok := strings.CutPrefix(help, byPin); ok {
		return "the command differs from run to run, and each address needs a pin of its own: " + cure
	}
	return help
}

// help returns what a person can do about a download.
func (p *payload) help(repaired bool, why obstacle) string {
	switch {
	case repaired:
		return byPin + p.cure()
	case why == "":
		return p.cure()
	case why == keyChanges:
		return string(why) + ": commit the key, and use that copy"
	case why == moves && p.use == run && p.path == "":
		return string(why) + " and run `lockcheck pin`, or commit a copy of the script and run that"
	case why == moves:
		return string(why) + " and run `lockcheck pin`"
	case why == followsIt || why == onWindows:
		return string(why) + ", " + p.cure()
	}
	return string(why) + ": " + p.cure()
}

func (p *payload) cure() string {
	_, isRaw := lookup.ParseRaw(p.url.Value)
	switch c, name := p.command, revision(p.url.Value); {
	case p.advice != "":
		return p.advice
	case c.Name == "ADD" && p.repository:
		return "add --checksum=COMMIT, with the full commit that is meant"
	case c.Name == "ADD":
		return "add --checksum=sha256:…, with the hash that `sha256sum` prints for the file"
	case p.repository && c.Editor == nil: // an action does the cloning
		return "give the step a full commit as `ref`"
	case p.repository && c.Is("git clone") && gitSyntax.Parse(c.Args).Has("--depth"):
		return "follow it with `git -C DIR fetch --depth 1 origin COMMIT && git -C DIR checkout COMMIT`, with a full commit"
	case p.repository:
		return "follow it with `git -C DIR checkout COMMIT`, with a full commit"
	case name != "" && p.badCheck == nil && (isRaw || lookup.Moves(p.url.Value)):
		return "put a full commit in the URL in place of " + name
	case p.key:
		return "commit the key and use that copy, or " + saveFirst
	case p.target != "" && (p.target != stdout || c.OutputFile.Value != ""):
		return "follow it with " + checkIt
	}
	option := map[string]string{"curl": "with -o FILE", "wget": "with -O FILE in place of -O-"}[strings.TrimSuffix(path.Base(p.command.Name), "2")]
	return "save it " + cmp.Or(option, "to a file") + ", and use that only after " + checkIt
}
