package reporters

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

var (
	githubLevels   = [...]string{engine.Unknown: "notice", engine.Warning: "warning", engine.Error: "error"}
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// writeGitHub writes a workflow command for each finding, which GitHub Actions shows as an annotation.
func writeGitHub(w io.Writer, r *Report) error {
	out := bufio.NewWriter(w)
	for _, f := range r.Findings {
		start, end := region(f.Span)
		path := Plain(r.forgePath(f.Span.File))
		fmt.Fprintf(out, "::%s file=%s,line=%d,endLine=%d", githubLevels[f.Severity], githubProperty.Replace(path), start.Line, end.Line)
		if start.Line == end.Line { // GitHub takes columns only then
			fmt.Fprintf(out, ",col=%d,endColumn=%d", start.Column, end.Column)
		}
		// The log shows only the message, so that has the place too.
		message := fmt.Sprintf("%s:%d:%d: %s", path, start.Line, start.Column, withHelp(f, "\n"))
		fmt.Fprintf(out, ",title=%s::%s\n", githubProperty.Replace(f.Rule.Code+" "+f.Rule.Name), githubMessage.Replace(message))
	}
	return out.Flush()
}
