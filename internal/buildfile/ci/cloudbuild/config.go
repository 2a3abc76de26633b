// Package cloudbuild reads the images in which the steps of Google Cloud Build run.
package cloudbuild

import (
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/shell"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A step is the image of one step, as written and after substitution.
type step struct {
	written model.Text
	value   expand.Value
}

var parser = &engine.Parser[[]step]{Limit: tree.YAMLLimit, Parse: parse}

func named(name string) bool {
	return format.IsYAML(name) && strings.Contains(name[strings.LastIndexByte(name, '/')+1:], "cloudbuild") &&
		!strings.HasPrefix(name, ".github/")
}

func parse(r *engine.Reading) ([]step, error) {
	documents, err := tree.YAMLDocuments(r)
	if err != nil {
		return nil, engine.Doubt(r.File, err)
	}
	if len(documents) != 1 || documents[0].Get("steps").Item(0).Get("name") == nil {
		return nil, engine.ErrOtherFormat
	}
	lexer, substitutions := shell.NewLex('\\'), expand.Variables{}
	for _, member := range documents[0].Get("substitutions").Members() {
		name := member.Key().Value
		substitutions[name] = substitutions.Expand(lexer, member.Value()).SetAt(name, member.Span())
	}
	var steps []step
	built := map[string]bool{}
	for _, node := range documents[0].Get("steps").Items() {
		if name := node.Get("name").Text(); name.Value != "" && !built[name.Value] {
			steps = append(steps, step{name, substitutions.Expand(lexer, name.Value)})
		}
		// A later step can run in an image that this one builds.
		words := strings.Fields(strings.Join(append(node.Get("args").Values(), node.Get("script").Value()), " "))
		if slices.Contains(words, "build") {
			for _, word := range words {
				built[strings.Trim(word[strings.IndexByte(word, '=')+1:], `"'`)] = true
			}
		}
	}
	return steps, nil
}

// Usage returns the images of every build configuration.
func Usage(s *engine.Snapshot) usage.Usage {
	var u usage.Usage
	for _, file := range s.FindBuilt(named) {
		steps, _ := parser.Get(s, file)
		for _, st := range steps {
			u.Use(image.Use(model.InCI, st.written, st.value))
		}
	}
	return u
}
