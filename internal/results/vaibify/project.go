package vaibify

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// ProjectSchema is the newest schema of a project file that is understood.
const ProjectSchema = 14

// A Project is one workflow, with the keys of older schemas read as today's.
type Project struct {
	File *engine.File
	Name string
	// Newer is the schema version, if it is above [ProjectSchema]. Nothing else is then read.
	Newer model.Text
	// Faults are the reasons why vaibify would not load the file.
	Faults []*engine.Problem

	// PlotDir is a path from the root.
	PlotDir, FigureType string
	Cores               int64
	// ArchiveTests says that the tests and their standards are published.
	ArchiveTests bool
	Steps        []*Step
	Declarations
	Remotes Remotes

	unreadable bool
	addresses  []model.Text
	// outputs has the output that each step token names, by the token's text without its braces.
	outputs map[string]Path
}

// Loads reports whether the file was read and has no fault. Judge no other project's content.
func (p *Project) Loads() bool { return !p.unreadable && p.Newer.Value == "" && len(p.Faults) == 0 }

// A Path is a file that a project declares.
type Path struct {
	// Path is clean and from the root. It is empty if the declaration keeps a token.
	Path string
	// Written is the declaration.
	Written model.Text
}

var projectParser = &engine.Parser[*Project]{Parse: parseProject}

type projectReader struct {
	*Project
	root   *tree.Node
	schema int64
	// mount is where old files say that the repository was, as in "/workspace/tides".
	mount string
}

func parseProject(r *engine.Reading) (*Project, error) {
	root, err := tree.JSON(r)
	if err != nil {
		return nil, err
	}
	p := &Project{File: r.File, Name: cmp.Or(root.Get("sWorkflowName").Value(), fileStem(r.File)), addresses: addresses(root)}
	reader := projectReader{Project: p, root: root, mount: strings.TrimRight(root.Get("sProjectRepoPath").Value(), "/")}
	if reader.want(root, tree.Map) && reader.readSchema() {
		reader.read()
	}
	return p, nil
}

func (r *projectReader) readSchema() bool {
	version := r.root.Get("iWorkflowSchemaVersion")
	var whole bool
	if r.schema, whole = integer(version); given(version) && !whole {
		r.fault(version.Span(), "iWorkflowSchemaVersion must be a whole number")
	}
	if r.schema > ProjectSchema {
		r.Newer = version.Text()
	}
	return r.schema <= ProjectSchema
}

func (r *projectReader) read() {
	r.require(r.root, "the project", "sPlotDirectory", "listSteps")
	r.PlotDir = r.resolve(".", r.text(r.root.Get("sPlotDirectory"))).Path
	r.FigureType = cmp.Or(r.text(r.root.Get("sFigureType")).Value, "pdf")
	r.Cores = -1
	if cores, ok := integer(r.root.Get("iNumberOfCores")); ok {
		r.Cores = cores
	}
	r.ArchiveTests = r.root.Get("bArchiveTests").Kind() != tree.Bool || r.root.Get("bArchiveTests").True()
	r.Declarations, r.Remotes = readDeclarations(r.root), readRemotes(r.root)
	if steps := r.root.Get("listSteps"); r.want(steps, tree.List) {
		for _, n := range steps.Items() {
			if r.want(n, tree.Map) {
				r.Steps = append(r.Steps, r.step(n))
			}
		}
	}
	r.nameSteps()
	r.indexOutputs()
}

func (r *projectReader) fault(at engine.Span, format string, args ...any) {
	r.Faults = append(r.Faults, engine.Problemf(at, format, args...))
}

func (r *projectReader) require(n *tree.Node, what string, keys ...string) {
	for _, key := range keys {
		if n.Get(key) == nil {
			r.fault(place(n), "%s lacks the required key %s", what, key)
		}
	}
}

// want reports whether a value is there and of a kind. Another kind is a fault.
func (r *projectReader) want(n *tree.Node, kind tree.Kind) bool {
	if err := n.Want(kind); err != nil {
		r.Faults = append(r.Faults, engine.AsProblem(r.File, err))
	}
	return n.Kind() == kind
}

// text reads an optional string.
func (r *projectReader) text(n *tree.Node) model.Text {
	if given(n) && r.want(n, tree.String) {
		return n.Text()
	}
	return model.Text{}
}

// texts reads optional lists of strings, without the blank ones.
func (r *projectReader) texts(lists ...*tree.Node) []model.Text {
	var texts []model.Text
	for _, list := range lists {
		if !given(list) || !r.want(list, tree.List) {
			continue
		}
		for _, item := range list.Items() {
			if text := r.text(item); strings.TrimSpace(text.Value) != "" {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

// locate finds a declared path without judging it. It is not ok if it is outside the repository.
func (r *projectReader) locate(dir string, written model.Text) (found Path, ok bool) {
	name := written.Value
	if r.schema < 5 && path.IsAbs(name) {
		if rest, ok := r.unmount(name); ok {
			dir, name = ".", rest
		}
	}
	if strings.Contains(name, "{") || dir == "" {
		return Path{Written: written}, true
	}
	if name, ok = inside(dir, name); !ok {
		name = ""
	}
	return Path{Path: name, Written: written}, ok
}

// resolve is locate for the paths that must lie in the repository. An empty dir is one that keeps a token.
func (r *projectReader) resolve(dir string, written model.Text) Path {
	found, ok := r.locate(dir, written)
	if !ok {
		how := "leaves the repository"
		if path.IsAbs(written.Value) {
			how = "is absolute, and must be relative"
		}
		r.fault(written.Span, "the path %s %s", written.Value, how)
	}
	return found
}

// unmount takes the container's directory off an absolute path of an old file.
func (r *projectReader) unmount(name string) (string, bool) {
	mount := r.mount
	if parts := strings.SplitN(name, "/", 4); mount == "" && len(parts) > 2 && parts[1] == "workspace" {
		mount = "/workspace/" + parts[2]
	}
	rest, ok := strings.CutPrefix(name+"/", mount+"/")
	return path.Clean(rest), ok && mount != ""
}

// nameSteps gives each step its label, and an id if it has none.
func (r *projectReader) nameSteps() {
	taken := map[string]bool{}
	for _, step := range r.Steps {
		if step.ID.Value != "" && taken[step.ID.Value] {
			r.fault(step.ID.Span, "two steps have the id %q", step.ID.Value)
		}
		taken[step.ID.Value] = true
	}
	counts, clashes := map[string]int{}, map[string]int{}
	for i, step := range r.Steps {
		series := "A"
		if step.Interactive {
			series = "I"
		}
		counts[series]++
		step.Label = fmt.Sprintf("%s%02d", series, counts[series])
		if step.ID.Value != "" {
			continue
		}
		words := strings.FieldsFunc(strings.ToLower(step.Name.Value), func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') })
		slug := cmp.Or(strings.Join(words, "-"), fmt.Sprint("step-", i+1))
		for step.ID.Value = slug; taken[step.ID.Value]; {
			clashes[slug]++
			step.ID.Value = fmt.Sprint(slug, "-", clashes[slug]+1)
		}
		taken[step.ID.Value] = true
	}
}
