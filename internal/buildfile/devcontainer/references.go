package devcontainer

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// containers loads each dev container of the repository.
var containers = &engine.Loader[[]*File]{Load: func(s *engine.Snapshot) []*File {
	return format.ParseEach(s, Parser, s.FindBuilt(Named))
}}

// lockParser gives the digest of each feature, by its identifier in lower case.
var lockParser = &engine.Parser[expand.Definitions]{Parse: func(r *engine.Reading) (expand.Definitions, error) {
	digests := expand.Definitions{}
	if strings.TrimSpace(r.Text) == "" { // an empty file asks the tool to write the lock
		return digests, nil
	}
	root, err := tree.JSONC(r)
	for _, feature := range root.Get("features").Members() {
		digests[strings.ToLower(feature.Key().Value)] = feature.Get("integrity").Text()
	}
	return digests, cmp.Or(err, root.Want(tree.Map), root.Get("features").Want(tree.Map))
}}

// readUsage returns the images and features of all dev containers.
func readUsage(s *engine.Snapshot) usage.Usage {
	var u usage.Usage
	for _, f := range containers.Get(s) {
		if f.Image.Value != "" {
			u.Use(image.Use(model.InDeployment, f.Image, substitute(f.Image.Value)))
		}
		if f.Dockerfile.Value != "" {
			build := usage.Build{From: f.File, Dockerfile: s.Beside(f.File, f.Dockerfile.Value), Args: expand.Variables{}}
			for name, value := range f.BuildArgs {
				build.Args[name] = substitute(value.Value).SetAt(name, value.Span)
			}
			build.Contexts = slices.Sorted(maps.Keys(f.BuildContexts))
			for _, name := range build.Contexts {
				u.Add(image.Context(model.InDeployment, f.BuildContexts[name], substitute(f.BuildContexts[name].Value)))
			}
			u.Builds = append(u.Builds, build)
		}
		u.Use(f.features(s)...)
		u.Addresses = append(u.Addresses, f.Features...)
	}
	return u
}

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{([^}:]*(?::[^}:]*)?)(:[^}]*)?\}`) })

// substitute replaces ${localEnv:NAME:DEFAULT} by its default. All other variables are the user's own.
func substitute(text string) expand.Value {
	var value expand.Value
	from := 0
	for _, m := range variable().FindAllStringSubmatchIndex(text, -1) {
		value.Append(expand.Value{Text: text[from:m[0]]})
		if m[4] >= 0 {
			value.Append(expand.Value{Text: text[m[4]+1 : m[5]]})
		} else {
			value.Append(expand.Missing(text[m[2]:m[3]]))
		}
		from = m[1]
	}
	value.Append(expand.Value{Text: text[from:]})
	return value
}

func (f *File) features(s *engine.Snapshot) []*model.Reference {
	lock := s.Beside(f.File, strings.TrimSuffix(f.File.Name(), ".json")+"-lock.json")
	if lock != nil && !s.Listed(lock.Path) {
		lock = nil
	}
	digests, readable := lockParser.Get(s, lock)
	var references []*model.Reference
	for _, id := range f.Features {
		if strings.HasPrefix(id.Value, ".") {
			continue
		}
		ref := &model.Reference{Site: model.InDeployment, Written: id, Resolved: id.Value, Name: id.Value}
		if !strings.Contains(id.Value, "://") {
			ref = image.Reference(model.InDeployment, id, strings.ToLower(id.Value))
		}
		ref.Kind = model.Feature
		switch digest := digests[strings.ToLower(id.Value)]; {
		case ref.Digest != "" || ref.Unresolved != "":
		case digest.Value != "":
			ref.Digest, ref.Fault, ref.Lock = digest.Value, image.DigestFault(digest.Value, "sha256"), digest.Span
		case lock != nil && !readable:
			ref.Exempt = lock.Name() + " may record it, but cannot be read"
		}
		if !ref.Pinned() && ref.Unresolved == "" {
			f.advise(ref, lock != nil)
		}
		references = append(references, ref)
	}
	return references
}

// ComposeFiles returns the compose files that dev containers name.
func ComposeFiles(s *engine.Snapshot) []*engine.File {
	var files []*engine.File
	for _, f := range containers.Get(s) {
		for _, name := range f.ComposeFiles {
			files = append(files, s.Beside(f.File, name.Value))
		}
	}
	return files
}
