package format

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// These stand for working directories that the repository does not give, as [model.Checkout] does.
const (
	// CallerDir is that of a script whose caller is not known.
	CallerDir = "/current-directory"
	// ImageDir is that of a base image.
	ImageDir = "/image-directory"
)

// WithoutStandIns takes out of a text about a command the directories that stand for unknown ones.
// Such a directory starts a path and is not written in the command, so a real one of the same name stays.
func WithoutStandIns(c *model.Command, text string) string {
	standIns := []string{model.Checkout, CallerDir}
	if c.Job.Kind == model.ImageStage {
		standIns = []string{ImageDir}
	}
	for _, dir := range standIns {
		written := func(w model.Word) bool { return pathIn(w.Span.Text(), dir) >= 0 || pathIn(w.Origin.Text(), dir) >= 0 }
		if slices.ContainsFunc(c.Args, written) {
			continue
		}
		var shown strings.Builder
		for i := pathIn(text, dir); i >= 0; i = pathIn(text, dir) {
			shown.WriteString(text[:i])
			text = text[i+len(dir)+1:]
		}
		text = shown.String() + text
	}
	return text
}

// pathIn returns where a text has the first path that starts in a directory, or -1.
func pathIn(text, dir string) int {
	for from := 0; ; {
		i := strings.Index(text[from:], dir+"/")
		if i < 0 {
			return -1
		}
		before := text[:from+i]
		if before == "" || strings.ContainsAny(before[len(before)-1:], " =\"'`") || strings.HasSuffix(before, "file:") || strings.HasSuffix(before, "file://") {
			return len(before)
		}
		from += i + 1
	}
}
