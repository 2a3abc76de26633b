package reporters

import (
	"bufio"
	"fmt"
	"io"

	"github.com/lockcheck/lockcheck/engine"
)

// writeLine writes one line for each finding, as editors and compilers do.
func writeLine(w io.Writer, r *Report) error {
	out := bufio.NewWriter(w)
	for _, f := range r.Findings {
		fmt.Fprintf(out, "%s: %s: %s [%s %s]\n", r.place(f.Span), f.Severity, Plain(f.Message), f.Rule.Code, f.Rule.Name)
	}
	return out.Flush()
}

// place returns path:line:column, from the working directory.
func (r *Report) place(span engine.Span) string {
	return fmt.Sprintf("%s:%d", r.lineOf(span), span.File.Position(span.Start).Column)
}

func (r *Report) lineOf(span engine.Span) string {
	return Plain(fmt.Sprintf("%s:%d", r.pathFrom(r.WorkDir, span.File.Path), span.File.Position(span.Start).Line))
}
