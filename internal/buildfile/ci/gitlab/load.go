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

// pipelines loads each pipeline of the repository, and those that they trigger.
var pipelines = &engine.Loader[[]*Pipeline]{Load: loadAll}

// A start is a file with which a pipeline begins, and what the job that triggers it hands over.
type start struct {
	file              *engine.File
	inputs, variables expand.Definitions
}

func loadAll(s *engine.Snapshot) []*Pipeline {
	// The shallowest come first, so that a file which the root includes is no pipeline of its own.
	files := s.FindBuilt(named)
	slices.SortStableFunc(files, func(a, b *engine.File) int {
		return cmp.Or(cmp.Compare(strings.Count(a.Path, "/"), strings.Count(b.Path, "/")), cmp.Compare(len(a.Path), len(b.Path)))
	})
	files = append(files, slices.DeleteFunc(s.FindBuilt(inTemplates), func(f *engine.File) bool { return !isComponent(s, f) })...)
	var pipelines []*Pipeline
	read, started := map[*engine.File]bool{}, map[string]bool{}
	for _, file := range files {
		if read[file] {
			continue
		}
		for queue := []start{{file: file}}; len(queue) > 0; queue = queue[1:] {
			key := signature(queue[0].file, queue[0].inputs) + signature(queue[0].file, queue[0].variables)
			if started[key] {
				continue
			}
			if started[key] = true; len(started) > len(files)+maxIncluded {
				s.Reject(engine.Problemf(file.Whole(), "the pipeline triggers more than the limit of %d others", maxIncluded))
				break
			}
			l := loader{
				snapshot: s, merger: merger{top: map[string]layers{}},
				merged: map[string]bool{}, inputs: expand.Definitions{}, inputSets: map[*engine.File][]expand.Definitions{},
			}
			pipelines = append(pipelines, l.load(queue[0]))
			queue = append(queue, l.children...)
			for included := range l.inputSets {
				read[included] = true
			}
		}
	}
	return pipelines
}

type loader struct {
	merger
	snapshot *engine.Snapshot
	// merged has the signature of each inclusion.
	merged   map[string]bool
	names    []string
	includes []*tree.Node
	children []start
	// inputSets has the inputs of each inclusion of a file, and inputs those on which all agree.
	inputSets map[*engine.File][]expand.Definitions
	inputs    expand.Definitions
}

func (l *loader) load(from start) *Pipeline {
	l.merge(from.file, from.inputs)
	p := &Pipeline{File: from.file, defaults: l.job(l.top["default"].first().Key(), nil)}
	maps.Copy(p.defaults.Variables, l.inputs)
	for _, name := range l.names {
		if strings.HasPrefix(name, ".") || slices.Contains(keywords, name) || l.top[name].first().Kind() != tree.Map {
			continue
		}
		own := l.extended(name)
		for _, inputs := range l.inputsOf(own) {
			job := l.job(own.first().Key(), own)
			job.receive(from.variables)
			if trigger := l.get(own, "trigger"); len(trigger) > 0 {
				l.trigger(job, trigger, inputs)
				continue
			}
			maps.Copy(job.Variables, inputs)
			p.Jobs = append(p.Jobs, job)
		}
	}
	if !l.spend() || len(l.merged) > maxIncluded {
		l.snapshot.Reject(engine.Problemf(from.file.Whole(),
			"the pipeline refers to itself, or goes past the limit of %d levels, %d values or %d files", maxNesting, maxSteps, maxIncluded))
		l.children = nil
		return &Pipeline{File: from.file, defaults: &Job{}}
	}
	p.includes = l.includes
	return p
}

// trigger notes the child pipelines of a job, which get its variables.
func (l *loader) trigger(job *Job, trigger layers, inputs expand.Definitions) {
	variants := job.variants()
	if forward := l.get(l.get(trigger, "forward"), "yaml_variables").first(); forward != nil && !forward.True() {
		variants = []*Job{{}}
	}
	for _, entry := range l.items(l.get(trigger, "include").first()) {
		for _, file := range l.follow(entry) {
			for _, variant := range variants {
				l.children = append(l.children, start{file, passed(cmp.Or(entry.Get("inputs"), l.get(trigger, "inputs").first()), inputs), variant.Variables})
			}
		}
	}
}

// merge adds a file below those that are there, and then what it includes, the last one first.
func (l *loader) merge(file *engine.File, given expand.Definitions) {
	key := signature(file, given)
	if l.merged[key] || len(l.merged) > maxIncluded {
		return
	}
	l.merged[key] = true
	doc, _ := parser.Get(l.snapshot, file)
	inputs := l.defineInputs(file, doc.inputs, given)
	if len(l.inputSets[file]) == 1 {
		for _, member := range doc.root.Members() {
			name := member.Key().Value
			if l.top[name] == nil {
				l.names = append(l.names, name)
			}
			l.top[name] = append(l.top[name], member)
		}
	}
	for _, entry := range slices.Backward(l.items(doc.root.Get("include"))) {
		for _, included := range slices.Backward(l.follow(entry)) {
			l.merge(included, passed(entry.Get("inputs"), inputs))
		}
	}
}

// follow returns the files of a local include, and records any other, and one that leads nowhere.
func (l *loader) follow(entry *tree.Node) []*engine.File {
	if name, ok := ownComponent(entry.Get("component").Value()); ok {
		if file := cmp.Or(l.snapshot.File("templates/"+name+".yml"), l.snapshot.File("templates/"+name+"/template.yml")); file != nil {
			return []*engine.File{file}
		}
	}
	local := path.Clean(strings.TrimPrefix(cmp.Or(entry.Get("local"), entry).Value(), "/"))
	if strings.Contains(local, "*") && !strings.ContainsAny(local, "$:") {
		glob := strings.ReplaceAll(local, "**.", "**/*.")
		return l.snapshot.Find(func(name string) bool { return format.IsYAML(name) && doublestar.MatchUnvalidated(glob, name) })
	}
	if file := l.snapshot.File(local); file != nil && local != "." {
		return []*engine.File{file}
	}
	l.includes = append(l.includes, entry)
	return nil
}

// ownComponent returns the name of a component that is taken from this very commit.
func ownComponent(address string) (string, bool) {
	name, revision, _ := strings.Cut(address, "@")
	return path.Base(name), isThisCommit(revision)
}

func isThisCommit(revision string) bool { return strings.Trim(revision, "${}") == "CI_COMMIT_SHA" }
