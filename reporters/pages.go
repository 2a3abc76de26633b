package reporters

import (
	"io"
	"path/filepath"

	"github.com/lockcheck/lockcheck/reporters/overview"
)

// writeMarkdown writes a job summary.
func writeMarkdown(w io.Writer, r *Report) error {
	report := r.saved()
	return overview.One(overview.Repository{Name: report.Name, Report: report}).WriteMarkdown(w)
}

// writeHTML writes a page that stands by itself, and so must say which repository it is about.
func writeHTML(w io.Writer, r *Report) error {
	repository := overview.Repository{Name: r.Name, Report: r.saved()}
	if r.Name == "" && r.Root != "" {
		repository.Name = filepath.Base(r.Root)
	}
	return overview.One(repository).WriteHTML(w)
}
