package engine

import "sync"

// A trace is what some work asked of a snapshot, and told it. The work's result stands for any
// other snapshot that gives the same answers.
type trace struct {
	options Options

	mu      sync.Mutex
	files   map[string]*File
	answers map[question]bool
	checks  []func(*Snapshot) bool
	told    []func(*Snapshot)
	// open says that the work asked something too wide to ask again, such as a loader or the list of all paths.
	open bool
}

// A question about a path has the answer yes or no.
type question struct {
	kind questionKind
	path string
}

type questionKind int

const (
	isDir questionKind = iota
	isListed
	isHeld
)

func (q question) ask(s *state) bool {
	plain := Snapshot{state: s}
	switch q.kind {
	case isDir:
		return plain.isDir(q.path)
	case isListed:
		return plain.listed(q.path)
	default:
		return plain.holds(q.path)
	}
}

func (s *Snapshot) answer(q question) bool {
	yes := q.ask(s.state)
	s.note(func(t *trace) { t.answers[q] = yes })
	return yes
}

// note changes the snapshot's trace, if it has one.
func (s *Snapshot) note(change func(*trace)) {
	if t := s.trace; t != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		change(t)
	}
}

// untraced is for every question that a trace cannot repeat. It keeps the work from standing for another snapshot.
func (s *Snapshot) untraced() *Snapshot {
	if s.trace == nil {
		return s
	}
	s.note(func(t *trace) { t.open = true })
	return &Snapshot{state: s.state}
}

// enter changes a file's entry in the ledger.
func (s *Snapshot) enter(f *File, change func(*entry)) {
	s.note(func(t *trace) { t.told = append(t.told, func(other *Snapshot) { other.enter(f, change) }) })
	s.ledger.update(f, change)
}

// replay reports whether another snapshot gives the same answers and, if so, tells it the same.
func (t *trace) replay(s *Snapshot) bool {
	if t.open || !t.options.equal(s.options) {
		return false
	}
	for name, file := range t.files {
		if s.File(name) != file {
			return false
		}
	}
	for q, yes := range t.answers {
		if s.answer(q) != yes {
			return false
		}
	}
	for _, same := range t.checks {
		if !same(s) {
			return false
		}
	}
	for _, tell := range t.told {
		tell(s)
	}
	return true
}

// kept is the last result of some work, and what that depends on.
type kept[V any] struct {
	mu    sync.Mutex
	value V
	trace *trace
}

// Reuse does some work, unless it has been done for f under key, in a snapshot that had the same
// answers to all that it asked. The work must ask only the snapshot that it is given, and only until it returns.
func (m *Memo[K, V]) Reuse(s *Snapshot, f *File, key K, work func(*Snapshot) V) V {
	type reused memoKey[K, V]
	stored, _ := f.parsed.LoadOrStore(reused{m, key}, new(kept[V]))
	k := stored.(*kept[V])
	k.mu.Lock() // a snapshot and its base, which load side by side, then do it once
	defer k.mu.Unlock()
	if k.trace == nil || !k.trace.replay(s) {
		t := &trace{options: s.options, files: map[string]*File{}, answers: map[question]bool{}}
		k.value, k.trace = work(&Snapshot{state: s.untraced().state, trace: t}), t
	}
	return k.value
}
