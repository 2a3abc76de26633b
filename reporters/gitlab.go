package reporters

import (
	"cmp"
	"io"

	"github.com/lockcheck/lockcheck/engine"
)

type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

var gitlabLevels = [...]string{engine.Unknown: "info", engine.Warning: "minor", engine.Error: "major"}

// writeGitLab writes a Code Quality report.
func writeGitLab(w io.Writer, r *Report) error {
	entries := ByCause(r.Findings)
	issues := make([]gitlabIssue, len(entries))
	for i, e := range entries {
		f := e.Lead()
		issues[i] = gitlabIssue{
			Description: f.Rule.Code + " " + f.Rule.Name + ": " + withHelp(f, "; "), // GitLab does not show check_name
			CheckName:   f.Rule.Name, Fingerprint: cmp.Or(e.causeFingerprint(), f.Fingerprint), Severity: gitlabLevels[f.Severity],
		}
		issues[i].Location.Path = r.forgePath(f.Span.File)
		issues[i].Location.Lines.Begin = f.Span.File.Position(f.Span.Start).Line
	}
	return WriteJSON(w, issues)
}
