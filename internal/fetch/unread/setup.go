package unread

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// setupScripts returns the Ruby and Python programs, among those that a project keeps to be run by hand, that install packages by name.
func setupScripts(s *engine.Snapshot, seen map[*engine.File]bool) []*Project {
	var found []sighting
	for _, f := range s.FindBuilt(maySetUp) {
		kind := map[string]string{"ruby": "Ruby script", "python": "Python script"}[strings.TrimRight(path.Base(shell.Interpreter(f)), "0123456789.")]
		if kind == "" || seen[f] {
			continue
		}
		if at, installs := runsInstaller(f); installs {
			found = append(found, sighting{kind: kind, dir: ".", at: at})
		}
	}
	return group(found)
}

func maySetUp(name string) bool {
	dir, base, found := strings.Cut(name, "/")
	return found && argv.Set("bin script scripts").Has(dir) && !strings.Contains(base, "/") &&
		(path.Ext(base) == "" || argv.Set(".rb .py").Has(path.Ext(base)))
}

// runsInstaller looks for a line that starts an installer. Many more only tell the reader to.
func runsInstaller(f *engine.File) (engine.Span, bool) {
	const (
		starters = "system|subprocess.|check_call(|run("
		commands = `"gem install |'gem install |"gem", "install"|'gem', 'install'|` + installers
	)
	offset := 0
	for line := range strings.Lines(f.Text()) {
		if code, _, _ := strings.Cut(line, "#"); strings.Contains(code, "install") {
			for command := range strings.SplitSeq(commands, "|") {
				before, _, found := strings.Cut(code, command)
				if found && slices.ContainsFunc(strings.Split(starters, "|"), func(word string) bool { return strings.Contains(before, word) }) {
					return f.Span(offset+len(before), offset+len(before)+len(command)), true
				}
			}
		}
		offset += len(line)
	}
	return engine.Span{}, false
}
