package gradle

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// A lockfile has the versions that one project resolved. It has no hashes and no edges.
type lockfile struct {
	file    *engine.File
	entries []*entry
	byName  map[string][]*entry
	// configurations has, in lower case, those that it locks, even to nothing.
	configurations map[string]bool
}

type entry struct {
	module
	configurations []string
	// clash is a configuration that an earlier line locks the module for too.
	clash string
}

var lockfileParser = &engine.Parser[*lockfile]{Parse: parseLockfile}

func parseLockfile(r *engine.Reading) (*lockfile, error) {
	r.Comments("#")
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	l := &lockfile{file: r.File, byName: map[string][]*entry{}, configurations: map[string]bool{}}
	holders := map[[2]string]*entry{}
	for line := range format.Lines(r.File) {
		if line = line.Trim(); line.Value == "" || line.Value[0] == '#' {
			continue
		}
		notation, list, found := line.Cut("=")
		if !strings.HasSuffix(r.File.Path, lockName) { // the older layout has a file for each configuration
			list.Value, found = strings.TrimSuffix(r.File.Name(), ".lockfile"), true
		}
		m, ok := parseModule(notation)
		if !found || notation.Value != "empty" && (!ok || strings.Count(notation.Value, ":") < 2) {
			return nil, engine.Problemf(line.Span, "expected GROUP:NAME:VERSION=CONFIGURATIONS")
		}
		e := &entry{module: m, configurations: strings.Split(strings.ToLower(list.Value), ",")}
		for _, configuration := range e.configurations {
			key := [2]string{m.name.Value, configuration}
			if first := holders[key]; first != nil && first != e && e.clash == "" {
				first.clash, e.clash = configuration, configuration
			}
			l.configurations[configuration], holders[key] = true, e
		}
		if ok {
			l.entries, l.byName[m.name.Value] = append(l.entries, e), append(l.byName[m.name.Value], e)
		}
	}
	return l, nil
}

// judge compares a request with the lock, for the configurations that resolve it.
func (l *lockfile) judge(q request) model.Requirement {
	r := model.Requirement{Name: q.name, Wanted: q.module.version}
	resolving := map[string]bool{}
	for _, configuration := range append(resolvers(q.configuration), strings.ToLower(q.configuration)) {
		if l.configurations[configuration] {
			resolving[configuration] = true
		}
	}
	if len(resolving) > 0 {
		r.Fit = model.Absent
	}
	for _, e := range l.byName[q.name.Value] {
		for _, configuration := range e.configurations {
			if !resolving[configuration] {
				continue
			}
			r.Fit, r.Locked = model.Met, e.version
			if refused, sure := refuses(r.Wanted.Value, e.version.Value); refused && !q.computed() && !q.guessed && !dynamic(e.version.Value) {
				r.Fit, r.Soft = model.Unsatisfied, !sure
				return r
			}
		}
	}
	return r
}
