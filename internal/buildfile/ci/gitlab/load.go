package gitlab

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// maxIncluded is more files than GitLab lets one pipeline include.
const maxIncluded = 1000

// Pipelines loads each pipeline of the repository, and those that they trigger.
var Pipelines = &engine.Loader[[]*Pipeline]{Load: loadAll}

// A document is one file of a pipeline.
type document struct {
	root *tree.Node
	// inputs are those of its spec header.
	inputs *tree.Node
}

var parser = &engine.Parser[document]{Limit: tree.YAMLLimit, Parse: func(r *engine.Reading) (document, error) {
	documents, err := tree.YAMLDocuments(r)
	switch {
	case err != nil && strings.Contains(r.Text, "{%"):
		return document{}, format.UnlessTemplate(r, err)
	case err != nil || len(documents) == 0:
		return document{}, err
	case len(documents) == 1:
		return document{root: documents[0]}, documents[0].Want(tree.Map)
	case len(documents) > 2 || documents[0].Get("spec") == nil:
		return document{}, engine.Problemf(documents[len(documents)-1].Span(), "a pipeline is one YAML document, after an optional spec header")
	}
	return document{root: documents[1], inputs: documents[0].Get("spec", "inputs")}, documents[1].Want(tree.Map)
}}

func named(name string) bool {
	return strings.HasSuffix(name, ".gitlab-ci.yml") || strings.HasSuffix(name, ".gitlab-ci.yaml")
}

func loadAll(s *engine.Snapshot) []*Pipeline {
	// The shallowest come first, so that a file which the root includes is no pipeline of its own.
	queue := s.FindBuilt(named)
	slices.SortStableFunc(queue, func(a, b *engine.File) int {
		return cmp.Or(cmp.Compare(strings.Count(a.Path, "/"), strings.Count(b.Path, "/")), cmp.Compare(len(a.Path), len(b.Path)))
	})
	var pipelines []*Pipeline
	read := map[*engine.File]bool{}
	for i := 0; i < len(queue); i++ {
		if !read[queue[i]] {
			l := loader{snapshot: s, merger: merger{top: map[string]layers{}}, seen: map[*engine.File]bool{}, inputs: expand.Definitions{}}
			pipeline := l.load(queue[i])
			maps.Copy(read, l.seen)
			pipelines, queue = append(pipelines, pipeline), append(queue, pipeline.Children...)
		}
	}
	return pipelines
}

type loader struct {
	merger
	snapshot *engine.Snapshot
	seen     map[*engine.File]bool
	names    []string
	includes []*tree.Node
	inputs   expand.Definitions
}

func (l *loader) load(file *engine.File) *Pipeline {
	l.merge(file, nil)
	p := &Pipeline{File: file, defaults: l.job(l.top["default"].first().Key(), nil)}
	maps.Copy(p.defaults.Variables, l.inputs)
	for _, name := range l.names {
		if strings.HasPrefix(name, ".") || slices.Contains(keywords, name) || l.top[name].first().Kind() != tree.Map {
			continue
		}
		own := l.extended(name)
		if trigger := l.get(own, "trigger"); len(trigger) > 0 {
			for _, entry := range l.items(l.get(trigger, "include").first()) {
				p.Children = append(p.Children, l.follow(entry)...)
			}
			continue
		}
		job := l.job(own.first().Key(), own)
		maps.Copy(job.Variables, l.inputs)
		p.Jobs = append(p.Jobs, job)
	}
	if !l.spend() || len(l.seen) > maxIncluded {
		l.snapshot.Reject(engine.Problemf(file.Whole(),
			"the pipeline refers to itself, or goes past the limit of %d levels, %d values or %d files", maxNesting, maxSteps, maxIncluded))
		return &Pipeline{File: file, defaults: &Job{}}
	}
	p.includes = l.includes
	return p
}

// merge adds a file below those that are there, and then what it includes, the last one first.
func (l *loader) merge(file *engine.File, given *tree.Node) {
	if l.seen[file] || len(l.seen) > maxIncluded {
		return
	}
	l.seen[file] = true
	doc, ok := parser.Get(l.snapshot, file)
	if !ok {
		return
	}
	for _, input := range doc.inputs.Members() {
		l.defineInput("inputs."+input.Key().Value, cmp.Or(given.Get(input.Key().Value), input.Get("default")))
	}
	for _, member := range doc.root.Members() {
		name := member.Key().Value
		if l.top[name] == nil {
			l.names = append(l.names, name)
		}
		l.top[name] = append(l.top[name], member)
	}
	for _, entry := range slices.Backward(l.items(doc.root.Get("include"))) {
		for _, included := range slices.Backward(l.follow(entry)) {
			l.merge(included, entry.Get("inputs"))
		}
	}
}

// defineInput leaves an input without a value if two files give it different ones.
func (l *loader) defineInput(name string, value *tree.Node) {
	text := value.Text()
	if other, ok := l.inputs[name]; ok && other.Value != text.Value {
		text.Value = ""
	}
	l.inputs[name] = text
}

// follow returns the files of a local include, and records any other.
func (l *loader) follow(entry *tree.Node) []*engine.File {
	local := cmp.Or(entry.Get("local"), entry).Value()
	if local == "" || strings.Contains(local, "://") {
		l.includes = append(l.includes, entry)
		return nil
	}
	local = path.Clean(strings.TrimPrefix(local, "/"))
	if file := l.snapshot.File(local); file != nil {
		return []*engine.File{file}
	}
	if !strings.Contains(local, "*") {
		return nil
	}
	glob := strings.ReplaceAll(local, "**.", "**/*.")
	return l.snapshot.Find(func(name string) bool { return format.IsYAML(name) && doublestar.MatchUnvalidated(glob, name) })
}
