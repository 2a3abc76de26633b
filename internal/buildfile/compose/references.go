package compose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// maxExtends bounds a chain of extends, and so ends a cycle.
const maxExtends = 32

// A project is all compose files of a repository.
type project struct {
	usage.Usage
	snapshot  *engine.Snapshot
	files     map[*engine.File]*file
	users     map[*engine.File][]user
	variables map[*file][]expand.Variables
	// outputs are the images that name the result of a build.
	outputs map[output]bool
}

// An output is an image as one directory's files write it, so that another service can run it too.
type output struct {
	dir, image string
	// automatic says that a plain `docker compose up` sees it. A build in an optional file does nothing for that.
	automatic bool
}

func (own *service) output() output {
	return output{own.file.Dir(), own.image.Value, own.file.automatic()}
}

// readUsage returns the images that compose files pull and build. It picks them from candidates,
// and also reads those that other files name.
func readUsage(s *engine.Snapshot, candidates, named []*engine.File) usage.Usage {
	p := project{
		snapshot: s, files: map[*engine.File]*file{}, outputs: map[output]bool{},
		users: map[*engine.File][]user{}, variables: map[*file][]expand.Variables{},
	}
	var files []*file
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
		files, services, queue = append(files, f), append(services, f.services...), append(queue, p.link(f)...)
	}
	for _, f := range files {
		p.addRemotes(f)
	}
	for _, own := range services {
		p.addBuild(own)
	}
	for _, own := range services {
		p.addImage(own)
	}
	return p.Usage
}

// link returns the files that a file includes or extends, and notes it as their user.
func (p *project) link(f *file) (used []*engine.File) {
	note := func(name string, u user) {
		if other := p.snapshot.Beside(f.File, name); other != nil && other != f.File && !slices.Contains(p.users[other], u) {
			p.users[other], used = append(p.users[other], u), append(used, other)
		}
	}
	for _, included := range f.includes {
		note(included.path.Value, user{f, included})
	}
	for _, own := range f.services {
		note(cmp.Or(own.parentFile, f.Name()), user{file: f})
	}
	return used
}

// addRemotes records what a file fetches beside its services.
func (p *project) addRemotes(f *file) {
	for _, included := range f.includes {
		p.Addresses = append(p.Addresses, included.path)
		if _, artifact, ok := included.path.Cut("oci://"); ok {
			p.pull(f, artifact)
			continue
		}
		for _, value := range p.values(f, included.path.Value) {
			p.Fetch(included.path, value, "is included")
		}
	}
	for _, name := range f.models {
		p.pull(f, name)
	}
}

func (p *project) pull(f *file, written model.Text) {
	for _, value := range p.values(f, written.Value) {
		p.Use(image.Use(model.InDeployment, written, value))
	}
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

func (p *project) addImage(own *service) {
	for _, written := range own.mounted {
		p.pull(own.file, written)
	}
	if own.image.Value == "" {
		return
	}
	for _, value := range p.values(own.file, own.image.Value) {
		ref := image.Use(model.InDeployment, own.image, value)
		if p.outputs[own.output()] && !p.pulls(own) {
			p.Built = append(p.Built, ref)
			continue
		}
		if own.pullPolicy == "never" && ref.Digest == "" {
			ref.Exempt = "it is never pulled"
		}
		p.Use(ref)
	}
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
