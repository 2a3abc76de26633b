package dockerfile

import (
	"github.com/moby/buildkit/frontend/dockerfile/parser"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
)

// Frontends is off by default because Docker recommends a moving tag as the first line of every Dockerfile.
var Frontends = &engine.Setting{
	Owner: "tag-plus-digest", Key: "frontends", Kind: engine.BoolSetting, Strict: &engine.Value{Bool: true},
	Doc: "Also judge the image that the `# syntax=` line of a Dockerfile names. On under the strict preset.",
}

// Frontend returns the image that the syntax line names, if there is one.
func (f *File) Frontend() []*model.Reference {
	name, _, at, found := parser.DetectSyntax([]byte(f.File.Text()))
	if !found || len(at) == 0 {
		return nil
	}
	line := model.Text{Span: linesOf(f.File).at(at[0].Start.Line)}
	return []*model.Reference{image.Reference(model.InDockerfile, usage.Part(line, name), name)}
}
