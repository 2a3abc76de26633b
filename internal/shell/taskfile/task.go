package taskfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// follow follows a task, which may be nil, with the variables of its caller. Of from, only what says whether it runs or may fail counts.
func (r *run) follow(t *task, given map[string]string, from shell.Start) {
	if t == nil || len(given) == 0 && r.done[t] || !r.tasks.Spend(0) {
		return
	}
	r.done[t] = r.done[t] || len(given) == 0
	s, start := (&scope{given, t.scope}).inner(), t.start
	start.Conditional, start.Mask = from.Conditional || mayBeSkipped(t.node), from.Mask
	s.values["TASK"] = t.name
	r.walker.Enter("task "+t.node.Key().Span.File.Path+" "+t.name, func() {
		r.define(t.node.Get("vars"), s, start, nil)
		start.Dir = model.Join(start.Dir, r.expand("dir", t.node.Get("dir").Text(), s))
		s.values["TASK_DIR"] = start.Dir
		start.Flags = slices.Concat(start.Flags, t.node.Get("set").Values())
		start = r.export(t.node.Get("env"), s, start)
		for _, dependency := range t.node.Get("deps").Items() {
			r.each(dependency, s, func(s *scope) { r.call(t, dependency, s, start) })
		}
		for _, test := range slices.Concat(t.node.Get("if").OneOrMany(), t.node.Get("status").Items()) {
			r.shell(test, s, start, &engine.Note{Span: test.Span(), Message: "it only decides whether the task runs"})
		}
		for _, precondition := range t.node.Get("preconditions").Items() {
			r.shell(shortFor(precondition, "sh"), s, start, nil)
		}
		r.commands(t, s, start)
	})
}

func mayBeSkipped(node *tree.Node) bool {
	return cmp.Or(node.Get("status"), node.Get("platforms"), node.Get("if")) != nil
}

func (r *run) commands(t *task, s *scope, start shell.Start) {
	var deferred []*tree.Node
	for _, command := range commandsOf(t.node) {
		if later := command.Get("defer"); later != nil {
			deferred = append(deferred, later)
		} else {
			r.each(command, s, func(s *scope) { r.command(t, command, s, start) })
		}
	}
	for _, command := range slices.Backward(deferred) {
		r.command(t, command, s, start)
	}
}

func (r *run) command(t *task, command *tree.Node, s *scope, start shell.Start) {
	start.Conditional = start.Conditional || mayBeSkipped(command)
	start.Flags = slices.Concat(start.Flags, command.Get("set").Values())
	mask := start.Mask
	if ignored := cmp.Or(command.Get("ignore_error"), t.node.Get("ignore_error")); ignored.True() {
		mask = &engine.Note{Span: ignored.Key().Span, Message: "ignore_error tells Task to ignore its failure"}
	}
	if command.Get("task") == nil {
		r.shell(shortFor(command, "cmd"), s, start, mask)
		return
	}
	start.Mask = mask
	r.call(t, command, s, start)
}

// call follows the task that a dependency or a command of another names.
func (r *run) call(caller *task, call *tree.Node, s *scope, start shell.Start) {
	name, fromRoot := strings.CutPrefix(r.expand("task", shortFor(call, "task").Text(), s), ":")
	if !fromRoot {
		name = caller.prefixes[0] + name
	}
	given := s.inner()
	r.define(call.Get("vars"), given, start, nil)
	r.follow(r.find(name), given.values, start)
}

// each calls follow for each literal item of a node's `for`, or else once.
func (r *run) each(node *tree.Node, s *scope, follow func(*scope)) {
	loop := node.Get("for")
	items := loop.Values()
	if list, found := s.get(loop.Get("var").Value()); found && loop.Get("split") == nil {
		items = strings.Fields(list)
	}
	if len(items) == 0 {
		follow(s)
	}
	for _, item := range items {
		if r.tasks.Spend(0) {
			follow(&scope{map[string]string{cmp.Or(loop.Get("as").Value(), "ITEM"): item}, s})
		}
	}
}

// shell follows a text for Task's own shell, which reads the language of bash.
func (r *run) shell(text *tree.Node, s *scope, start shell.Start, mask *engine.Note) {
	if text.Kind() != tree.String {
		return
	}
	sources := slices.CompactFunc(r.render(text.Text(), s), func(a, b *script.Source) bool { return a.Text() == b.Text() })
	for _, source := range sources {
		r.tasks.Run(start, shell.Line{Source: source, Conditional: len(sources) > 1, Mask: mask})
	}
}
