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

// maxExtends bounds a chain of extends, and so ends a cycle.
const maxExtends = 32

// A project is all compose files of a repository.
type project struct {
	usage.Usage
	snapshot *engine.Snapshot
	files    map[*engine.File]*file
	// outputs are the images that name the result of a build.
	outputs map[output]bool
}

// An output is an image as one directory's files write it, so that another service can run it too.
type output struct{ dir, image string }

func (own *service) output() output { return output{own.file.Dir(), own.image.Value} }

// Usage returns the images that compose files pull and build. It picks them from candidates,
// and also reads those that other files name.
func Usage(s *engine.Snapshot, candidates, named []*engine.File) usage.Usage {
	p := project{snapshot: s, files: map[*engine.File]*file{}, outputs: map[output]bool{}}
	var services []*service
	queue := slices.DeleteFunc(slices.Clone(candidates), func(f *engine.File) bool { return !likely(s, f) })
	for queue = append(queue, named...); len(queue) > 0; queue = queue[1:] {
		if _, seen := p.files[queue[0]]; seen {
			continue
		}
		f, ok := parser.Get(s, queue[0])
		if p.files[queue[0]] = f; !ok {
			continue
		}
		services, p.Addresses = append(services, f.services...), append(p.Addresses, f.includes...)
		for _, included := range f.includes {
			queue = append(queue, s.Beside(f.File, included.Value))
		}
		for _, own := range f.services {
			queue = append(queue, s.Beside(f.File, cmp.Or(own.parentFile, f.Name())))
		}
	}
	for _, own := range services {
		p.addBuild(own)
	}
	for _, own := range services {
		p.addImage(own)
	}
	return p.Usage
}

// layers returns a service, what it extends, and what it overrides in the default file beside it.
func (p *project) layers(own *service) []*service {
	var all []*service
	follow := func(at *service) {
		for range maxExtends {
			if at == nil {
				return
			}
			all = append(all, at)
			at = p.service(at.file, cmp.Or(at.parentFile, at.file.Name()), at.parent)
		}
	}
	follow(own)
	if !slices.Contains(defaultNames, own.file.Name()) {
		for _, name := range defaultNames {
			follow(p.service(own.file, name, own.name))
		}
	}
	return all
}

func (p *project) service(from *file, path, name string) *service {
	if f := p.files[p.snapshot.Beside(from.File, path)]; f != nil && name != "" {
		return f.byName[name]
	}
	return nil
}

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
		value := func(text string) expand.Value { return layer.file.interpolate(p.snapshot, text) }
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
	if named != nil && !p.pulls(own) {
		p.outputs[named.output()] = true
		merged.Tags = append(merged.Tags, named.file.interpolate(p.snapshot, named.image.Value).Text)
	}
	merged.Dockerfile = usage.Locate(p.snapshot, dir, context, name)
	p.Builds = append(p.Builds, *merged)
	if own.build != nil {
		p.addSources(own, *merged)
	}
}

// addSources records what the build section itself pulls.
func (p *project) addSources(own *service, build usage.Build) {
	p.Addresses = append(p.Addresses, own.build.context)
	for _, name := range slices.Sorted(maps.Keys(own.build.contexts)) {
		source := own.build.contexts[name]
		p.Addresses = append(p.Addresses, source)
		if _, written, ok := source.Cut("docker-image://"); ok {
			p.Use(image.Use(model.InDeployment, written, own.file.interpolate(p.snapshot, written.Value)))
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

func (p *project) addImage(own *service) {
	if own.image.Value == "" {
		return
	}
	ref := image.Use(model.InDeployment, own.image, own.file.interpolate(p.snapshot, own.image.Value))
	if p.outputs[own.output()] && !p.pulls(own) {
		p.Built = append(p.Built, ref)
		return
	}
	if own.pullPolicy == "never" && ref.Digest == "" {
		ref.Exempt = "it is never pulled"
	}
	p.Use(ref)
}

// pulls reports whether a service pulls its image even if a build has made one of that name.
func (p *project) pulls(own *service) bool {
	for _, layer := range p.layers(own) {
		if policy := layer.pullPolicy; policy != "" {
			return policy == "always" || policy == "daily" || policy == "weekly" || strings.HasPrefix(policy, "every_")
		}
	}
	return false
}
