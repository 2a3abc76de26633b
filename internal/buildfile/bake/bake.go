// Package bake reads Docker Bake files: the arguments with which their targets build Dockerfiles,
// and the names that they give to build contexts, which a Dockerfile uses as it would an image.
package bake

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/hclfile"
)

// maxSteps bounds the values that one file comes to, with matrices and inheritance.
const maxSteps = 100_000

// A file is a Bake file, with its matrices and inheritance worked out.
type file struct {
	targets  []target
	contexts []string
}

// A target is one build.
type target struct {
	context, dockerfile string
	args                expand.Variables
	// sources has its named contexts, and its main one under "".
	sources map[string]source
}

type source struct {
	written model.Text
	value   expand.Value
}

var parser = &engine.Parser[file]{Limit: hclfile.MaxParsed, Parse: parse}

func named(name string) bool {
	return strings.HasSuffix(name, ".hcl") && strings.Contains(name[strings.LastIndexByte(name, '/')+1:], "bake")
}

// readUsage returns each target and each named context as something that the repository builds.
func readUsage(s *engine.Snapshot) usage.Usage {
	var u usage.Usage
	for _, from := range s.FindBuilt(named) {
		f, _ := parser.Get(s, from)
		u.Builds = append(u.Builds, usage.Build{From: from, Tags: f.contexts})
		for _, t := range f.targets {
			// Paths start where Bake is run, which is beside its file or at the root.
			name := cmp.Or(t.dockerfile, "Dockerfile")
			found := cmp.Or(usage.Locate(s, from.Dir(), t.context, name), usage.Locate(s, t.context, name))
			u.Builds = append(u.Builds, usage.Build{From: from, Dockerfile: found, Args: t.args, Untraced: strings.Contains(t.context+name, expand.Outside)})
			for _, name := range slices.Sorted(maps.Keys(t.sources)) {
				u.Add(image.Context(model.InDockerfile, t.sources[name].written, t.sources[name].value))
			}
		}
	}
	return u
}

type reader struct {
	*engine.Reading
	file
	blocks    map[string]*hclsyntax.Body
	variables scope
	steps     int
}

func parse(reading *engine.Reading) (file, error) {
	body, err := hclfile.Parse(reading)
	if err != nil {
		return file{}, engine.Doubt(reading.File, err)
	}
	r := reader{Reading: reading, blocks: map[string]*hclsyntax.Body{}, variables: scope{}}
	for _, block := range body.Blocks {
		switch {
		case len(block.Labels) != 1:
		case block.Type == "target":
			r.blocks[block.Labels[0]] = block.Body
		case block.Type == "variable":
			r.variables[block.Labels[0]] = attribute(block.Body, "default")
		}
	}
	for name, global := range body.Attributes {
		r.variables[name] = global.Expr
	}
	for _, name := range slices.Sorted(maps.Keys(r.blocks)) {
		r.read(name)
	}
	switch {
	case r.steps > maxSteps:
		return file{}, engine.Problemf(r.File.Whole(), "the targets expand past the limit of %d values", maxSteps)
	case len(r.blocks) == 0:
		return file{}, engine.ErrOtherFormat
	}
	return r.file, nil
}

func (r *reader) read(name string) {
	body := r.blocks[name]
	for context := range members(attribute(body, "contexts")) {
		// A name with a tag or a namespace is an image that one target replaces and others may pull.
		if !strings.ContainsAny(context, ":/") {
			r.contexts = append(r.contexts, context)
		}
	}
	if strings.HasPrefix(name, "_") || name == "docker-metadata-action" { // by custom these are only inherited from
		return
	}
	for _, run := range r.runs(attribute(body, "matrix")) {
		t := target{args: expand.Variables{}, sources: map[string]source{}}
		r.apply(&t, body, run)
		r.targets = append(r.targets, t)
	}
}

// runs returns each combination of a matrix's values. An axis that is computed stays unknown.
func (r *reader) runs(matrix hclsyntax.Expression) []scope {
	runs := []scope{{}}
	for axis, list := range members(matrix) {
		var next []scope
		for _, value := range items((&evaluator{reader: r}).follow(list)) {
			for _, run := range runs {
				if r.steps++; r.steps > maxSteps {
					return nil
				}
				run = maps.Clone(run)
				run[axis], next = value, append(next, run)
			}
		}
		if len(next) > 0 {
			runs = next
		}
	}
	return runs
}

// apply sets what a block inherits, and then its own.
func (r *reader) apply(t *target, body *hclsyntax.Body, run scope) {
	if r.steps++; body == nil || r.steps > maxSteps {
		return
	}
	value := func(expr hclsyntax.Expression) (expand.Value, bool) {
		if r.steps++; r.steps > maxSteps {
			return expand.Value{}, false
		}
		return (&evaluator{reader: r, run: run}).value(expr)
	}
	for _, parent := range items(attribute(body, "inherits")) {
		name, _ := value(parent)
		r.apply(t, r.blocks[name.Text], run)
	}
	if context, set := value(attribute(body, "context")); set {
		t.context, t.sources[""] = context.Text, source{r.written(attribute(body, "context")), context}
	}
	for name, expr := range members(attribute(body, "contexts")) {
		if context, set := value(expr); set {
			t.sources[name] = source{r.written(expr), context}
		}
	}
	if name, set := value(attribute(body, "dockerfile")); set {
		t.dockerfile = name.Text
	} else if attribute(body, "dockerfile-inline") != nil {
		t.dockerfile = "-"
	}
	for name, expr := range members(attribute(body, "args")) {
		if arg, set := value(expr); set {
			t.args[name] = arg.SetAt(name, hclfile.Text(r.Reading, "", expr.Range()).Span)
		}
	}
}

// written returns an expression as the file spells it, less the quotes of a string.
func (r *reader) written(expr hclsyntax.Expression) model.Text {
	at := hclfile.Text(r.Reading, "", expr.Range()).Span
	return usage.Part(model.Text{Span: at}, strings.Trim(at.Text(), `"`))
}
