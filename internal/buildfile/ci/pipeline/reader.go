package pipeline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

const (
	// maxWork bounds what templates, parameters and matrices make of the files of one system.
	// A unit is one value, or bytesPerUnit of text.
	maxWork      = 2_000_000
	bytesPerUnit = 16
	// maxDepth is as deep as Azure lets templates nest.
	maxDepth = 100
)

// A Reader collects what the files of one system use and run.
type Reader struct {
	usage.Usage
	Snapshot *engine.Snapshot

	parser      *engine.Parser[[]*tree.Node]
	jobs        []*jobs.Plain
	roots       map[*tree.Node]bool
	spared      map[engine.Span]string
	work, depth int
	// stopped has the files in which the limit on work has been reported.
	stopped []*engine.File
}

// Documents returns those of a file. The engine reports one that cannot be read.
func (r *Reader) Documents(file *engine.File) []*tree.Node {
	documents, _ := r.parser.Get(r.Snapshot, file)
	for _, root := range documents {
		if !r.roots[root] {
			r.roots[root] = true
			r.doubtLostKeys(root)
		}
	}
	return documents
}

// doubtLostKeys finds a setting that was pasted with a no-break space after its colon, and so reads as text.
func (r *Reader) doubtLostKeys(root *tree.Node) {
	for node := range root.All() {
		for _, text := range []model.Text{node.Key(), node.Text()} {
			key, _, found := strings.Cut(text.Value, ":\u00a0")
			if found && !strings.Contains(key, " ") && !argv.Set("name label displayName description").Has(node.Key().Value) {
				r.Doubt(text.Span, "a no-break space follows `%s:`, so YAML does not take it for a key", key)
			}
		}
	}
}

// Doubt says why a part of a file is not checked. The engine keeps one reason for each file.
func (r *Reader) Doubt(at engine.Span, why string, args ...any) {
	r.Snapshot.Reject(engine.Problemf(at, why, args...).Of(engine.Doubtful))
}

// Spend charges units of work to a place, and reports whether reading may go on.
func (r *Reader) Spend(at engine.Span, units int) bool {
	if r.work += units; r.work <= maxWork {
		return true
	}
	if at.File != nil && !slices.Contains(r.stopped, at.File) {
		r.stopped = append(r.stopped, at.File)
		r.Doubt(at, "the pipelines expand to more than the limit of %d values, so the rest is not checked", maxWork)
	}
	return false
}

// Enter follows what a place calls, unless that goes past a limit, as a call of itself does.
func (r *Reader) Enter(at engine.Span, follow func()) {
	if r.depth == maxDepth {
		r.Doubt(at, "this nests deeper than the limit of %d levels, so it is not checked", maxDepth)
	} else if r.Spend(at, 1+r.depth) {
		r.depth++
		follow()
		r.depth--
	}
}

// Is reports whether a node is of a kind. Any other that is not empty is an error, since to pass over it would hide it.
func (r *Reader) Is(node *tree.Node, kind tree.Kind) bool {
	if err := node.WantOrNull(kind); err != nil {
		r.Snapshot.Reject(engine.AsProblem(node.Span().File, err))
	}
	return node.Kind() == kind && r.Spend(node.Span(), len(node.Items())+len(node.Members()))
}

// Items returns the values of what must be a list.
func (r *Reader) Items(node *tree.Node) []*tree.Node {
	if !r.Is(node, tree.List) {
		return nil
	}
	return node.Items()
}

// Members returns the values of what must be a mapping.
func (r *Reader) Members(node *tree.Node) []*tree.Node {
	if !r.Is(node, tree.Map) {
		return nil
	}
	return node.Members()
}

// Entries returns the values of what may be a list or a mapping.
func (r *Reader) Entries(node *tree.Node) []*tree.Node {
	if node.Kind() == tree.Map {
		return r.Members(node)
	}
	return r.Items(node)
}

// Add records a job.
func (r *Reader) Add(job *jobs.Plain) {
	if len(job.Steps) > 0 {
		r.jobs = append(r.jobs, job)
	}
}

// shareShells has a script that one job gives to sh followed in every job. Such a script is written to suit Windows too.
func (r *Reader) shareShells() {
	followed := map[engine.Span]shell.Start{}
	var others []*jobs.Step
	for _, job := range r.jobs {
		for i, step := range job.Steps {
			switch {
			case len(step.Scripts) == 0:
			case script.IsShell(cmp.Or(step.Shell, "sh")):
				followed[step.Scripts[0].Span] = step.Start
			case len(step.Scripts) == 1:
				others = append(others, &job.Steps[i])
			}
		}
	}
	for _, step := range others {
		if start, ok := followed[step.Scripts[0].Span]; ok {
			step.Shell, step.Flags = start.Shell, start.Flags
		}
	}
}

func (r *Reader) tasks() []jobs.Task {
	tasks := make([]jobs.Task, len(r.jobs))
	for i, job := range r.jobs {
		tasks[i].Follow = job.Follow
	}
	return tasks
}

// Whole names a job that is all of a file.
func Whole(root *tree.Node) model.Text {
	file := root.Span().File
	return model.Text{Value: file.Path, Span: file.Whole()}
}

// MountsFor says where the jobs of a file find the repository, for a system that looks for its files at the root.
// One that lies deeper may have come with a project that was copied in.
func MountsFor(root *tree.Node) *model.Mount {
	file := root.Span().File
	if dir := file.Dir(); dir == path.Base(dir) && strings.HasPrefix(dir, ".") {
		return jobs.Checkout()
	}
	return jobs.GuessedDir(file, model.Checkout)
}
