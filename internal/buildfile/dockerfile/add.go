package dockerfile

import (
	"strconv"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/parser"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// The minor versions of docker/dockerfile:1 from which ADD takes the checksum of a file, and the commit of a repository.
const (
	fileChecksums = 6
	gitChecksums  = 16
)

// addEditor is the [model.Editor] of an ADD that fetches. Like a list of words, it has no pipeline.
type addEditor struct {
	script.List
	file *File
	// single says that the ADD has one source, as a checksum requires.
	single bool
}

// Edit implements [model.Editor].
func (addEditor) Edit(w model.Word, value string) (engine.Edit, bool) {
	return engine.Edit{Span: w.Span, NewText: value}, w.Span.Text() == w.Value && !strings.ContainsAny(value, " \t\r\n$\"'\\`")
}

// Insert implements [model.Editor], for a checksum after the keyword.
func (e addEditor) Insert(after model.Word, values []string) (engine.Edit, bool) {
	sum, isChecksum := strings.CutPrefix(values[0], "--checksum=")
	needed := gitChecksums
	if strings.HasPrefix(sum, "sha256:") {
		needed = fileChecksums
	}
	if !isChecksum || len(values) > 1 || !e.single || !strings.EqualFold(after.Span.Text(), "ADD") || !e.file.hasSyntax(needed) {
		return engine.Edit{}, false
	}
	at, text := after.Span.File.Span(after.Span.End, after.Span.End), " "+values[0]
	if rest, _, _ := strings.Cut(at.File.Text()[at.End:], "\n"); strings.TrimSpace(rest) != string(e.file.Escape) {
		text += " " + string(e.file.Escape) + rest[len(strings.TrimSuffix(rest, "\r")):] + "\n   "
	}
	return engine.Edit{Span: at, NewText: text}, true
}

// hasSyntax reports whether the file is built by at least a minor version of docker/dockerfile:1.
// With no syntax line it is the builder's own, which is trusted only with the checksums of files.
func (f *File) hasSyntax(minor int) bool {
	name, _, _, found := parser.DetectSyntax([]byte(f.File.Text()))
	if !found {
		return minor <= fileChecksums
	}
	name, _, _ = strings.Cut(name, "@")
	image, tag, _ := strings.Cut(name, ":")
	version, _, _ := strings.Cut(tag, "-")
	parts := strings.Split(version, ".")
	if len(parts) == 1 {
		return strings.Contains(image, "docker/dockerfile") && version != "experimental" && version != "0"
	}
	written, _ := strconv.Atoi(parts[1])
	return strings.Contains(image, "docker/dockerfile") && parts[0] == "1" && written >= minor
}
