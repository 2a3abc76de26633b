package compose

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/dockerfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// addBuild merges the layers of a service, the weakest first, and records its build if it has one.
func (p *project) addBuild(own *service) {
	var named *service
	var merged *usage.Build
	dir, context, name := "", ".", "Dockerfile"
	for _, layer := range slices.Backward(p.layers(own)) {
		if layer.image.Value != "" {
			named = layer
		}
		b := layer.build
		if b == nil {
			continue
		}
		merged = cmp.Or(merged, &usage.Build{From: own.file.File, Args: expand.Variables{}, Unsure: expand.Variables{}})
		value := func(text string) expand.Value { return p.values(layer.file, text)[0] }
		if dir == "" || b.context.Value != "" {
			dir, context = layer.file.Dir(), value(b.context.Value).Text
		}
		if name = cmp.Or(value(b.dockerfile.Value).Text, name); b.inline.Value != "" {
			name = expand.Outside
		}
		for arg, text := range b.args {
			merged.Args[arg] = value(text.Value).SetAt(arg, text.Span)
		}
		for _, arg := range b.passedOn {
			merged.Unsure[arg.Value] = value("${"+arg.Value+"}").SetAt(arg.Value, arg.Span)
		}
		merged.Contexts = slices.AppendSeq(merged.Contexts, maps.Keys(b.contexts))
		for _, tag := range b.tags {
			merged.Tags = append(merged.Tags, value(tag).Text)
		}
	}
	if merged == nil {
		return
	}
	if named != nil && !p.pulls(own) && !strings.Contains(named.image.Value, "@sha256:") { // no build can be given a digest
		p.outputs[output{named.file.Dir(), named.image.Value, false}] = true
		p.outputs[output{named.file.Dir(), named.image.Value, own.file.automatic()}] = true
		merged.Tags = append(merged.Tags, p.values(named.file, named.image.Value)[0].Text)
	}
	merged.Dockerfile = usage.Locate(p.snapshot, dir, context, name)
	p.Builds = append(p.Builds, *merged)
	if own.build != nil {
		p.addSources(own, *merged)
	}
}

// addSources records what the build section itself pulls.
func (p *project) addSources(own *service, build usage.Build) {
	sources := []model.Text{own.build.context}
	for _, name := range slices.Sorted(maps.Keys(own.build.contexts)) {
		sources = append(sources, own.build.contexts[name])
	}
	p.Addresses = append(p.Addresses, sources...)
	for _, source := range sources {
		for _, value := range p.values(own.file, source.Value) {
			p.Add(image.Context(model.InDeployment, source, value))
		}
	}
	inline := own.build.inline
	if inline.Value == "" {
		return
	}
	f, err := dockerfile.Parser.Peek(engine.NewFile("Dockerfile", []byte(strings.ReplaceAll(inline.Value, "$$", "$"))))
	if err != nil {
		p.Use(image.Unresolved(model.InDockerfile, model.Text{Value: "of dockerfile_inline", Span: inline.Span}, "it cannot be read"))
		return
	}
	rest := inline.Span
	for _, ref := range f.Images(build) {
		ref.Written.Span, ref.Origins = inline.Span, nil
		if i := strings.Index(rest.Text(), ref.Written.Value); i >= 0 {
			ref.Written.Span = rest.File.Span(rest.Start+i, rest.Start+i+len(ref.Written.Value))
			rest.Start = ref.Written.Span.End
		}
		p.Use(ref)
	}
}
