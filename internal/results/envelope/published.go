package envelope

import (
	"path"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// BasenamesUnique checks that no two published files share a base name, since a deposit is flat.
func (s Subject) BasenamesUnique() []engine.Finding {
	if !s.loads() {
		return nil
	}
	var f findings
	first, reported := map[string]vaibify.Path{}, map[string]bool{}
	for _, file := range slices.Concat(s.envelopeFiles(), s.publishedFiles()) {
		base := path.Base(file.Path)
		earlier, taken := first[base]
		switch {
		case !taken:
			first[base] = file
		case earlier.Path != file.Path && !reported[file.Path]:
			reported[file.Path] = true
			f.fail(file.Written.Span, base, "%s and %s have the same base name, and a deposit has no directories", earlier.Path, file.Path).
				help("rename one of them")
			f[len(f)-1].Related = []engine.Note{{Span: earlier.Written.Span, Message: "the other file"}}
		}
	}
	return f
}

func wholeFile(f *engine.File) vaibify.Path {
	return vaibify.Path{Path: f.Path, Written: model.Text{Value: f.Path, Span: f.Whole()}}
}

// envelopeFiles returns the files of the envelope that exist.
func (s Subject) envelopeFiles() []vaibify.Path {
	var files []vaibify.Path
	for _, name := range vaibify.EnvelopePaths() {
		if f := s.Snapshot.File(name); f != nil {
			files = append(files, wholeFile(f))
		}
	}
	return files
}

// publishedFiles returns what Level 2 publishes: the project files and all that the project declares.
func (s Subject) publishedFiles() []vaibify.Path {
	var files []vaibify.Path
	for _, project := range s.Projects {
		files = append(files, wholeFile(project.File))
	}
	return append(files, slices.DeleteFunc(s.Project.Declared(s.Snapshot), func(d vaibify.Path) bool { return d.Path == "" })...)
}
