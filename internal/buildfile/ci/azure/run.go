package azure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/pipeline"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A run is one pipeline with its templates.
type run struct {
	*pipeline.Reader
	reached map[*engine.File]bool
	// containers are the names that resources give to images.
	containers map[string]bool
	// open counts how often each template is being read.
	open map[*engine.File]int
	// isTemplate says that the first file may be part of a pipeline that is kept elsewhere.
	isTemplate bool
}

// maxReentries is how deep a template is followed into itself. A condition ends that, and conditions are not evaluated.
const maxReentries = 2

// inherited is what a pipeline, stage or job hands down.
type inherited struct {
	vars variables
	pool value
}

func (r *run) start(root *tree.Node) {
	r.isTemplate = !certain(root.Span().File.Path) && !pipeline.HasAny(root, "trigger", "pr", "schedules")
	inherited{vars: variables{}}.level(value{Node: root, in: r.bind(root, value{})})
}

// bind returns the scope of a file that is given arguments. Its parameters are a list of declarations, or a mapping of defaults.
func (r *run) bind(root *tree.Node, given value) *scope {
	s, defaults := &scope{run: r, names: map[string]value{}}, &scope{run: r}
	for _, argument := range slices.Backward(given.members()) {
		name := strings.ToLower(argument.key)
		argument.key = ""
		if later, ok := s.names["parameters."+name]; ok {
			argument.otherwise = &later
		}
		s.names["parameters."+name] = argument
	}
	for _, declared := range r.Entries(root.Get("parameters")) {
		name, fallback := declared.Key().Value, declared
		if name == "" {
			name, fallback = declared.Get("name").Value(), declared.Get("default")
		}
		key := "parameters." + strings.ToLower(name)
		if _, isGiven := s.names[key]; !isGiven {
			s.names[key] = value{Node: fallback, in: defaults}
		}
		if declared.Get("values") != nil {
			r.Spare(s.names[key].resolved().Node, "the parameter lists its values: add the digest by hand, there and wherever one is given")
		}
	}
	return s
}

// template reads the local file that an entry names, and reports whether it is one. Of a remote one the repository is judged.
func (v value) template(vars variables, read func(root value)) (local bool) {
	written, r := v.get("template"), v.in.run
	name := (&expander{vars: vars}).text(written)
	if _, repository, ok := strings.Cut(name.Text, "@"); ok && repository != "self" {
		return false
	}
	file := locate(r.Snapshot, v.Span().File, name.Text)
	switch {
	case !name.Known():
		r.Doubt(written.Span(), "the repository gives no value for %s, so this template is not checked", name.Missing)
	case file == nil:
		r.Doubt(cmp.Or(written.Node, v.Node).Span(), "the repository has no template %s", name.Text)
	case r.open[file] < maxReentries:
		r.reached[file] = true
		r.open[file]++
		for _, root := range r.Documents(file) {
			r.Enter(written.Span(), func() { read(value{Node: root, in: r.bind(root, v.get("parameters")), conditional: v.conditional}) })
		}
		r.open[file]--
	}
	return true
}

// level reads a pipeline, a stage or a job, since a pipeline may leave out the levels between it and its steps.
func (from inherited) level(v value) {
	v.conditional = false // whether it runs at all says nothing of what it does
	if v.get("template").Node != nil {
		if !v.template(from.vars, from.level) {
			from.handed(v.get("parameters"))
		}
		return
	}
	for _, block := range v.all("variables") {
		from.vars = from.vars.define(block)
	}
	if pool := v.get("pool"); pool.Node != nil {
		from.pool = pool
	}
	from.resources(v.get("resources"))
	for _, member := range v.members() {
		switch member.key {
		case "extends":
			from.level(member)
		case "stages", "jobs", "phases":
			for _, item := range member.list() {
				from.level(item)
			}
		}
	}
	from.job(v)
}

// list returns the items of what must be a list of mappings. A parameter with no value is one that a caller may fill.
func (v value) list() []value {
	lacks := func(v value, kind tree.Kind) bool {
		_, computed := expression(v.Value())
		return v.Node == nil || computed || v.Kind() == tree.String && v.Value() == "" || !v.in.Is(v.Node, kind)
	}
	if lacks(v.resolved(), tree.List) {
		return nil
	}
	return slices.DeleteFunc(v.items(), func(item value) bool { return lacks(item, tree.Map) })
}

// handed reads the stages, jobs, steps and containers among the arguments of a remote template.
func (from inherited) handed(arguments value) {
	if pool := arguments.get("pool"); pool.Node != nil {
		from.pool = pool
	}
	for _, container := range arguments.get("containers").members() {
		arguments.in.containers[container.key] = true
		from.container(container.resolved())
	}
	for _, argument := range arguments.members() {
		items := argument.items()
		has := func(keys ...string) bool {
			return slices.ContainsFunc(items, func(item value) bool { return pipeline.HasAny(item.Node, keys...) })
		}
		switch name := strings.ToLower(argument.key); {
		case has("stage", "job", "deployment"), has("template") && (strings.HasSuffix(name, "stages") || strings.HasSuffix(name, "jobs")):
			for _, item := range argument.list() {
				from.level(item)
			}
		case has("script", "bash", "pwsh", "powershell", "task"), has("template") && strings.HasSuffix(name, "steps"):
			j := from.newJob(argument)
			j.plain.Mounts = pipeline.AmongOthers() // the template decides what is checked out
			j.steps(argument)
			argument.in.Add(j.plain)
		}
	}
}
