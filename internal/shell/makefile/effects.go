package makefile

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// This file has the functions that do more than give a value: $(shell) and $(eval).

// capture notes a command that make runs for its output.
func (r *Run) capture(command string) {
	if command = r.expand(command); r.everCaptured[command] || r.at.File == nil {
		return
	}
	if r.everCaptured == nil {
		r.everCaptured = map[string]bool{}
	}
	r.everCaptured[command] = true
	r.captured = append(r.captured, script.Of(model.Text{Value: command, Span: r.at}))
}

// followCaptured follows the commands that expansion has run since the last call.
func (r *Run) followCaptured(tasks *shell.Tasks, start shell.Start) {
	start.Shell, start.Flags = "sh", nil
	for _, source := range r.captured {
		mask := &engine.Note{Span: source.Span(0, len(source.Text())), Message: "make uses only its output, and not its status"}
		tasks.Run(start, shell.Line{Source: source, Mask: mask})
	}
	r.captured = nil
}

// eval reads what a text expands to as lines of the Makefile.
func (r *Run) eval(text string) {
	outer := r.template
	r.template, r.depth = engine.Span{}, r.depth+1
	defer func() { r.template, r.depth = outer, r.depth-1 }()
	text = strings.ReplaceAll(r.expand(text), "\\\n", " ")
	from := r.template.Or(r.at)
	var at place
	for raw := range strings.Lines(text) {
		l := line{span: from, text: strings.TrimSpace(raw), indented: raw[0] == '\t', evaluated: true}
		if !l.indented {
			l.text = joined(raw)
		}
		if l.text != "" && r.spend(len(raw)) {
			r.read(l, &at)
		}
	}
}
