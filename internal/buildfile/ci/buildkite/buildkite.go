// Package buildkite reads Buildkite's pipelines: commands, plugins, and the images that steps run in.
package buildkite

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/pipeline"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell"
)

// Format describes pipelines. Any file may be uploaded as one, so those in .buildkite are told by their steps.
var Format = pipeline.System{Name: "Buildkite", Claims: named, Certain: certain, Recognizes: hasSteps, Read: pipeline.Each(read)}.Format()

func named(name string) bool {
	return certain(name) || strings.Contains(pipeline.Stem(name, ".buildkite/"), "/.buildkite/")
}

// certain matches the names for which `buildkite-agent pipeline upload` looks by itself.
func certain(name string) bool {
	if !strings.Contains(name, "buildkite") || !slices.Contains([]string{".yml", ".yaml", ".json"}, path.Ext(name)) {
		return false
	}
	stem := "/" + strings.TrimSuffix(name, path.Ext(name))
	return stem == "/buildkite" || stem == "/buildkite/pipeline" || strings.HasSuffix(stem, "/.buildkite/pipeline")
}

func hasSteps(root *tree.Node) bool {
	return root.Get("steps") != nil || slices.ContainsFunc(root.Items(), func(step *tree.Node) bool {
		return pipeline.HasAny(step, "command", "commands", "plugins", "group", "trigger")
	})
}

var (
	matrixMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{\s*matrix(?:\.[\w.-]+)?\s*\}\}`) })
	scriptMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\$|\\\$|` + matrixMark().String()) })
)

// A scope is what one run of a step sees.
type scope struct {
	*pipeline.Reader
	root *tree.Node
	// variables are those that the upload puts in, and env those that a command gets.
	variables expand.Variables
	env       jobs.Env
	row       pipeline.Row
}

func read(r *pipeline.Reader, root *tree.Node) {
	s := scope{Reader: r, root: root, variables: expand.Variables{}}
	for _, member := range root.Get("env").Members() {
		name := member.Key().Value
		s.variables[name] = pipeline.Interpolate(member.Value(), s.variables).SetAt(name, member.Span())
	}
	s.env = jobs.Env{"CI": jobs.Literal("true"), "BUILDKITE_BUILD_CHECKOUT_PATH": jobs.Literal(model.Checkout)}
	for name, value := range s.variables {
		s.env[name] = jobs.Word(value, root.Get("env", name).Span())
	}
	s.images(root)
	if root.Kind() == tree.List {
		s.steps(root)
	}
	s.steps(root.Get("steps"))
}

// marks replaces the values of the matrix, and $$ and \$, which keep a variable for the shell.
func (s scope) marks() pipeline.Marks {
	return pipeline.Marks{Pattern: scriptMark(), Value: func(mark string) expand.Value {
		if strings.HasSuffix(mark, "$") {
			return expand.Value{Text: "$"}
		}
		name := strings.Trim(mark, "{ \t}")
		if value := s.row[strings.TrimPrefix(name, "matrix.")]; value != nil {
			return expand.Value{Text: value.Value()}.SetAt(name, value.Span())
		}
		return expand.Missing(name)
	}}
}

// value returns a setting as the agent gets it.
func (s scope) value(text model.Text) expand.Value {
	uploaded := pipeline.Interpolate(strings.ReplaceAll(text.Value, "$$", "$"), s.variables)
	text.Value = uploaded.Text
	return pipeline.Then(uploaded, s.Expand(text, pipeline.Marks{Pattern: matrixMark(), Value: s.marks().Value}))
}

func (s scope) image(node *tree.Node) { s.Image(node, s.value(node.Text())) }

// images reads those that a pipeline or a step asks of its agent.
func (s scope) images(owner *tree.Node) {
	s.image(owner.Get("image"))
	// An agent's tags are free text, and some use this one for a virtual machine.
	if tag := owner.Get("agents", "image"); strings.ContainsAny(tag.Value(), ":@") {
		s.image(tag)
	}
	s.pod(owner.Get("podSpecPatch"))
}

func (s scope) steps(list *tree.Node) {
	for _, node := range s.Items(list) {
		switch {
		case node.Kind() == tree.List: // an alias of several steps
			s.steps(node)
		case node.Get("steps") != nil:
			s.steps(node.Get("steps"))
		case node.Get("command").Kind() == tree.Map:
			s.step(node.Get("command"))
		case node.Kind() == tree.Map:
			s.step(node)
		}
	}
}

func (s scope) step(node *tree.Node) {
	base := s.env
	for _, s.row = range s.rows(node.Get("matrix")) {
		s.env = s.Env(base, node.Get("env"), s.marks())
		step := jobs.Step{Start: shell.Start{Shell: "bash", Flags: []string{"-e"}, Env: s.env}}
		if onWindows(node.Get("agents"), s.root.Get("agents")) {
			step.Shell = "cmd"
		}
		if soft := node.Get("soft_fail"); soft.True() || slices.ContainsFunc(soft.Items(), hidesFailure) {
			pipeline.Tolerate(&step, soft)
		}
		s.images(node)
		job := &jobs.Plain{Name: cmp.Or(node.Get("label"), node.Get("name"), node.Get("key"), node).Text()}
		for _, words := range s.plugins(node.Get("plugins")) {
			job.Steps = append(job.Steps, jobs.Step{Start: step.Start, Words: words})
		}
		s.commands(&step, cmp.Or(node.Get("command"), node.Get("commands"), node.Get("script")))
		if len(step.Scripts) > 0 {
			job.Steps = append(job.Steps, step)
		}
		s.Add(job)
	}
}

func (s scope) commands(step *jobs.Step, node *tree.Node) {
	if node.Kind() != tree.List {
		s.Script(step, node, s.marks())
	}
	for _, item := range node.Items() {
		s.commands(step, item)
	}
}

func hidesFailure(rule *tree.Node) bool {
	status := rule.Get("exit_status").Value()
	return status == "1" || status == "*"
}

// onWindows judges by the first of some sets of agent tags that is given.
func onWindows(agents ...*tree.Node) bool {
	for tag := range cmp.Or(agents...).All() {
		if jobs.NamesWindows(tag.Text()) {
			return true
		}
	}
	return false
}

// rows returns the runs of a matrix. The variable of one with a single list is called matrix.
func (s scope) rows(matrix *tree.Node) []pipeline.Row {
	setup := cmp.Or(matrix.Get("setup"), matrix)
	rows := s.Rows(setup.Members())
	if len(setup.Items()) > 0 {
		rows = nil
		for _, value := range s.Items(setup) {
			rows = append(rows, pipeline.Row{"matrix": value})
		}
	}
	for _, adjustment := range s.Items(matrix.Get("adjustments")) {
		row := pipeline.RowOf(adjustment.Get("with"))
		if len(row) == 0 {
			row["matrix"] = adjustment.Get("with")
		}
		if adjustment.Get("skip") == nil {
			rows = append(rows, row)
		}
	}
	if matrix.Get("adjustments") != nil {
		for value := range matrix.All() {
			s.Spare(value, "`adjustments` repeat the values of the matrix: add the digest by hand, in both places")
		}
	}
	return rows
}
