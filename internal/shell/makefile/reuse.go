package makefile

import (
	"maps"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// Many jobs and recipes call make on one Makefile. Those for which it reads the same share one reading.

// maxReadings is how many readings of one Makefile are kept.
const maxReadings = 8

// A reading is a run that has read its Makefiles and made nothing. Nobody may change it.
type reading struct {
	*Run
	names []string
}

// readings keeps with a Makefile its latest readings.
var readings engine.Memo[struct{}, []reading]

// restart is [Start], unless an earlier reading serves.
func restart(view *script.View, call Call, names []string) *Run {
	file := call.Open(names[0])
	if file == nil || call.IgnoresErrors.File != nil {
		return Start(view, call, names...)
	}
	earlier, calledBefore := readings.Load(file, struct{}{})
	for _, kept := range earlier {
		if kept.serves(call, names) {
			return kept.resume(view, call)
		}
	}
	run := Start(view, call, names...)
	if !calledBefore || run.Problem != nil || run.call.IgnoresErrors.File != nil { // most are called once, and are not worth their memory
		readings.Store(file, struct{}{}, earlier)
		return run
	}
	run.view, run.call.Open, run.call.Glob = nil, nil, nil // they would keep the snapshot alive
	kept := reading{run, names}
	readings.Store(file, struct{}{}, append([]reading{kept}, earlier[:min(len(earlier), maxReadings-1)]...))
	return kept.resume(view, call)
}

// serves reports whether a call would read the same files to the same result.
func (r reading) serves(call Call, names []string) bool {
	if call.Dir != r.call.Dir || !slices.Equal(names, r.names) || !slices.EqualFunc(call.Overrides, r.call.Overrides, sameValue) ||
		r.heeds(call.Env, r.call.Env) || r.heeds(r.call.Env, call.Env) {
		return false
	}
	return !slices.ContainsFunc(r.opened, func(o opening) bool { return call.Open(o.name) != o.file }) &&
		!slices.ContainsFunc(r.globbed, func(g globbing) bool { return !slices.Equal(call.Glob(g.pattern), g.names) })
}

// heeds reports whether the reading depends on a variable that one environment has, and another lacks or gives another value.
func (r reading) heeds(env, other map[string]model.Word) bool {
	for name, word := range env {
		if value, ok := other[name]; ok && sameValue(word, value) {
			continue
		}
		if r.asked[name] || slices.ContainsFunc(r.borrowed, func(d *definitions) bool { return d.assignments[name] != nil }) {
			return true
		}
	}
	return false
}

func sameValue(a, b model.Word) bool { return a.Value == b.Value && a.Varies == b.Varies }

// resume returns a run that goes on from the reading. It starts with no variable or rule of its own.
func (r reading) resume(view *script.View, call Call) *Run {
	for _, o := range r.opened {
		r.parser.Get(view.Snapshot, o.file) // which tells this snapshot of its problems and ignores
	}
	run := *r.Run
	run.view, run.call, run.base, run.asked = view, call, r.Run, nil
	run.variables, run.rules, run.made = map[string]*variable{}, map[string][]*rule{}, map[string]bool{}
	run.included, run.everCaptured = maps.Clone(r.included), maps.Clone(r.everCaptured)
	run.exported, run.patterns, run.targets = slices.Clip(r.exported), slices.Clip(r.patterns), slices.Clip(r.targets)
	run.borrowed, run.captured, run.opened, run.globbed = slices.Clip(r.borrowed), slices.Clip(r.captured), nil, nil
	return &run
}

// inherited returns a variable of the environment.
func (r *Run) inherited(name string) (model.Word, bool) {
	if r.asked != nil {
		r.asked[name] = true
	}
	word, ok := r.call.Env[name]
	return word, ok
}

// own returns the variable of a name that the Makefiles or the command line have set, or nil.
func (r *Run) own(name string) *variable {
	v := r.variables[name]
	if v == nil && r.base != nil && r.base.variables[name] != nil {
		v = new(*r.base.variables[name]) // expansion marks it
		r.variables[name] = v
	}
	return v
}
