package install

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters"
)

// A Report says what became of each stage of a plan. It is also the command's JSON.
type Report struct {
	Version int           `json:"version"`
	Stages  []listedStage `json:"stages"`
}

type listedStage struct {
	Name     string   `json:"name"`
	Lock     string   `json:"lock"`
	Platform string   `json:"platform"`
	Command  []string `json:"command"`
	// Reinstall has the packages that were there already, and are installed anew to check their hashes.
	Reinstall []string `json:"reinstall"`
	Status    string   `json:"status"`
}

// Report describes a plan that was run, as far as any failure, or that was only made.
func (p *Plan) Report(ran bool, failure *StageError) Report {
	report, reached := Report{Version: 1}, ran
	for _, stage := range p.Stages {
		listed := listedStage{Name: stage.Lock.Name, Lock: stage.Path, Platform: stage.Platform.String(), Reinstall: []string{}, Status: "planned"}
		for _, word := range append([]string{p.target.Path}, stage.args(stage.Path)...) {
			listed.Command = append(listed.Command, engine.Redact(word))
		}
		for _, entry := range stage.Present {
			listed.Reinstall = append(listed.Reinstall, entry.Name.Value)
		}
		if failure != nil && failure.Stage == stage {
			listed.Status, reached = "failed", false
		} else if reached {
			listed.Status = "installed"
		}
		report.Stages = append(report.Stages, listed)
	}
	return report
}

// WriteInstalled names the locks that were installed.
func (r Report) WriteInstalled(w io.Writer, display func(string) string) error {
	out := bufio.NewWriter(w)
	for _, stage := range r.Stages {
		if stage.Status == "installed" {
			fmt.Fprintln(out, "installed", display(stage.Lock))
		}
	}
	return out.Flush()
}

// WriteCommands writes the stages as a shell script.
func (r Report) WriteCommands(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, stage := range r.Stages {
		fmt.Fprintf(out, "# %s\n%s\n", reporters.Plain(stage.title()), reporters.Plain(shellLine(stage.Command)))
	}
	return out.Flush()
}

func (s listedStage) title() string {
	if len(s.Reinstall) == 0 {
		return s.Name
	}
	return s.Name + ", after reinstalling " + strings.Join(s.Reinstall, ", ")
}

func shellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if strings.ContainsAny(word, " \t'\"\\$&;|<>()*?[]{}#~`!") {
			quoted[i], _ = syntax.Quote(word, syntax.LangBash) // it fails only for a NUL, which no argument can hold
		}
	}
	return strings.Join(quoted, " ")
}
