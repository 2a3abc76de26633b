//go:build integration

package integration_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A driftBench is where one tool's trials run, one after another.
type driftBench struct {
	driftTool
	s     *sandbox
	score *driftScore
}

// A driftTrial is a project before and after one edit.
type driftTrial struct {
	seed           int
	kind           string
	locked, edited tree
}

type driftFinding struct{ Rule, Severity, Path, Subject, Message, Help string }

func (f driftFinding) String() string {
	return fmt.Sprintf("%s: %s: %s (%s); help: %s", f.Path, f.Severity, f.Message, f.Rule, f.Help)
}

// lay leaves nothing in the project's directory but some files.
func (b driftBench) lay(files tree) {
	must(b.s.t, os.RemoveAll(b.s.dir))
	for name, text := range files {
		b.s.write(name, text)
	}
}

// findings returns lockcheck's errors and warnings.
func (b driftBench) findings() []driftFinding {
	out := b.s.run(0, lockcheck, "run", "--only", "lock,general", "--format", "json", "--exit-zero")
	var report struct{ Findings []driftFinding }
	must(b.s.t, json.Unmarshal([]byte(out.stdout), &report))
	// That the test's registries have no encryption is no matter of drift.
	return slices.DeleteFunc(report.Findings, func(f driftFinding) bool { return f.Severity == "unknown" || f.Rule == "trusted-source" })
}

// compare puts a trial to lockcheck and to the tool, and scores it.
func (b driftBench) compare(tr driftTrial) outcome {
	b.lay(tr.edited)
	found := b.findings()
	errs := slices.ContainsFunc(found, func(f driftFinding) bool { return f.Severity == "error" })
	said, refusal := b.shell(b.s, b.frozen)
	result := agreed
	switch {
	case refusal != nil && tr.kind == asWritten:
		result = unsettled
	case refusal != nil && len(found) == 0:
		result = missed
	case refusal != nil:
	case tr.kind == asWritten && len(found) > 0:
		result = falseFinding
	case errs && b.lacksSomething(tr):
		result = stricter
	case errs:
		result = falseFinding
	}
	if result == missed || result == falseFinding || result == unsettled {
		b.report(tr, result, found, b.frozen, said)
	}
	b.score.add(b.release, tr.kind, result)
	if result == agreed || result == stricter {
		b.followHelp(tr, found)
	}
	return result
}

// helpCommand matches help that needs no editing by hand. Its groups are a file to delete first, and the command.
var helpCommand = regexp.MustCompile("^(?:delete (\\S+?),? (?:and|then) )?run `([^`]+)`")

// followHelp does what each finding's help says, for as long as the finding is there, and expects all to go.
func (b driftBench) followHelp(tr driftTrial, found []driftFinding) {
	if len(found) == 0 {
		return
	}
	b.lay(tr.edited)
	var followed []string
	var script, said string
	for {
		found = slices.DeleteFunc(found, func(f driftFinding) bool { return !helpCommand.MatchString(f.Help) })
		next := slices.IndexFunc(found, func(f driftFinding) bool { return !slices.Contains(followed, f.Help) })
		if next < 0 {
			break
		}
		help := found[next].Help
		match := helpCommand.FindStringSubmatch(help)
		command := match[2]
		if match[1] != "" {
			command = "rm " + match[1] + "; " + command
		}
		out, _ := b.shell(b.s, command) // the findings tell
		followed, script, said = append(followed, help), script+command+"; ", said+out
		found = b.findings()
	}
	switch {
	case len(followed) == 0:
		b.score.add(b.release, tr.kind, byHand)
	case len(found) == 0:
		b.score.add(b.release, tr.kind, helped)
	case b.canBeLocked(tr.edited): // or else no command could help
		b.report(tr, notHelped, found, script, said)
		b.score.add(b.release, tr.kind, notHelped)
	}
}

func (b driftBench) canBeLocked(files tree) bool {
	b.lay(files)
	_, err := b.shell(b.s, "rm "+b.lockFile+"; "+b.relock)
	return err == nil
}

// report describes a disagreement, and keeps its files if LOCKCHECK_DRIFT_KEEP names a directory.
func (b driftBench) report(tr driftTrial, result outcome, found []driftFinding, command, said string) {
	t := b.s.t
	text := fmt.Sprintf("%s: %s, %s (make drift TOOL=%[2]s SEED=%[4]d TRIALS=1)\n", result, b.release, tr.kind, tr.seed)
	text += changedLines("-", tr.locked, tr.edited) + changedLines("+", tr.edited, tr.locked)
	for _, f := range found {
		text += f.String() + "\n"
	}
	text += "$ " + command + "\n" + lastLines(said)
	if keep := os.Getenv("LOCKCHECK_DRIFT_KEEP"); keep != "" {
		kept := sandbox{t: t, dir: filepath.Join(keep, fmt.Sprintf("%s-%d-%s", b.release, tr.seed, tr.kind))}
		for folder, files := range map[string]tree{"locked": tr.locked, "edited": tr.edited} {
			for name, content := range files {
				kept.write(filepath.Join(folder, name), content)
			}
		}
		kept.write("report.txt", text+"\n")
	}
	if result == falseFinding || result == notHelped {
		t.Error(text)
	} else {
		t.Log(text)
	}
}

// changedLines lists, for each file, the lines that it has more often than its counterpart.
func changedLines(sign string, files, others tree) (text string) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		lines := strings.Split(strings.ReplaceAll(files[name], "\r", ""), "\n")
		for other := range strings.Lines(others[name] + "\n") {
			if i := slices.Index(lines, strings.TrimRight(other, "\r\n")); i >= 0 {
				lines = slices.Delete(lines, i, i+1)
			}
		}
		if len(lines) > 0 {
			text += fmt.Sprintf("%s %s: %.300s\n", sign, name, strings.Join(strings.Fields(strings.Join(lines, " ")), " "))
		}
	}
	return text
}

// lastLines is the end of a tool's output, where its reason stands.
func lastLines(said string) string {
	said, _, _ = strings.Cut(said, "npm error Clean install a project") // the page of usage that follows
	lines := strings.Split(strings.TrimSpace(said), "\n")
	return strings.Join(lines[max(0, len(lines)-8):], "\n")
}
