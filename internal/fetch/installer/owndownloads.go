package installer

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// ToolDownloads is off by default because most of these tools offer no way to give a hash.
var ToolDownloads = &engine.Setting{
	Owner: "locked-install", Key: "tool-downloads", Kind: engine.BoolSetting, Strict: &engine.Value{Bool: true},
	Doc: "Also report what a tool fetches for itself: a browser, or the back-end that builds a Python package. On under the strict preset.",
}

// An ownDownload is what a tool fetches for itself, which no lock records.
type ownDownload struct {
	programs argv.Set
	// verb is empty for a program that always fetches it.
	verb string
	// idle has the options with which it is not fetched, or is checked.
	idle       argv.Set
	what, help string
}

const (
	browserHelp = "run the job in an image that has it, pinned by digest"
	backEnd     = "the build back-end"
	backEndHelp = "install the back-end from a lock, and build with "
)

var ownDownloads = []ownDownload{
	{programs: "playwright playwright-core patchright", verb: "install", idle: "--dry-run --list", what: "browsers", help: browserHelp},
	{programs: "puppeteer", verb: "browsers install", what: "a browser", help: browserHelp},
	{programs: "cypress", verb: "install", what: "its program", help: browserHelp},
	{programs: "build pyproject-build", idle: "-n --no-isolation", what: backEnd, help: backEndHelp + "--no-isolation"},
	{programs: "uv", verb: "build", idle: "--no-build-isolation --require-hashes", what: backEnd, help: backEndHelp + "--no-build-isolation"},
	{programs: "pdm", verb: "build", idle: "--no-isolation", what: backEnd, help: backEndHelp + "--no-isolation"},
}

// ownDownload reports what the command's tool fetches for itself, also where a package manager starts the tool.
func (c *call) ownDownload() {
	program, args := c.Name, c.Args
	if argv.Set("npx pnpx bunx npm pnpm yarn bun").Has(program) {
		i := slices.IndexFunc(args, func(w model.Word) bool {
			return !strings.HasPrefix(w.Value, "-") && !argv.Set("exec x dlx run").Has(w.Value)
		})
		if i < 0 {
			return
		}
		program, args = nodeName(args[i].Value), args[i+1:]
	}
	if program == "build" && (c.Name != program || path.Base(c.Program.Value) == program) { // a script, and not `python -m build`
		return
	}
	for _, own := range ownDownloads {
		if !own.programs.Has(program) {
			continue
		}
		line := argv.Syntax{}.Parse(args)
		if _, _, ok := afterVerb(line.Operands, []string{own.verb}); ok && !line.Has(own.idle) && !asksForHelp(c.Command) {
			typed := strings.TrimSpace(program + " " + own.verb)
			if program == "build" {
				typed = "python -m build"
			}
			c.report(model.Install{
				Verdict: model.Floating, Subject: typed, Isolated: true,
				Message: "`" + typed + "` fetches " + own.what + " outside any lock", Help: own.help,
			})
		}
	}
}
