package engine

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// distrust marks the ignores that the trusted file, which may be nil, does not have on the same
// statement. Each of its own vouches for one, so that a copy is not honoured.
func distrust(uses []*IgnoreUse, trusted *File) {
	// An extent is how many lines an ignore and its statement take up before and after the comment.
	type extent struct{ before, after int }
	type passage struct {
		extent
		text string
	}
	passageAt := func(f *File, comment int, e extent) passage {
		text := f.Span(f.Line(comment-e.before).Start, f.Line(comment+e.after).End).Text()
		return passage{e, strings.ReplaceAll(text, "\r\n", "\n")}
	}
	passages := make([]passage, len(uses))
	extents := map[string][]extent{} // by the line of the comment
	for i, use := range uses {
		f := use.Span.File
		line := f.Position(use.Span.Start).Line
		e := extent{max(line-f.Position(use.statement.Start).Line, 0), max(f.Position(use.statement.End).Line-line, 0)}
		passages[i] = passageAt(f, line, e)
		if text := f.Line(line).Text(); !slices.Contains(extents[text], e) {
			extents[text] = append(extents[text], e)
		}
	}
	vouched := map[passage]int{}
	if trusted != nil {
		for line := trusted.Position(len(trusted.Text())).Line; line > 0; line-- {
			for _, e := range extents[trusted.Line(line).Text()] {
				vouched[passageAt(trusted, line, e)]++
			}
		}
	}
	for i, use := range uses {
		vouched[passages[i]]--
		use.distrusted = vouched[passages[i]] < 0
	}
}

// trustedFindings has what rules find in the trusted revision. A statement that is unchanged can still
// come to mean something else, through a variable that is set elsewhere.
type trustedFindings struct {
	runner *runner
	ran    map[*Rule]bool
	facts  map[trustedFact]bool
	// followed has the rules whose facts are also there under today's paths.
	followed map[*Rule]bool
	renames  func() Renames
}

type trustedFact struct {
	rule       *Rule
	path, fact string
}

func newTrustedFindings(r *runner) *trustedFindings {
	if r.job.Trusted == nil {
		return nil
	}
	job := r.job
	if job.Snapshot = job.Trusted; !job.Trusted.options.equal(r.job.Snapshot.options) { // or else it may be loaded already, as the base
		job.Snapshot = job.Trusted.Under(r.job.Snapshot.options)
	}
	t := &trustedFindings{
		runner: &runner{ctx: r.ctx, job: job, plan: r.plan},
		ran:    map[*Rule]bool{}, facts: map[trustedFact]bool{}, followed: map[*Rule]bool{}, renames: func() Renames { return nil },
	}
	if job.Renamed != nil {
		t.renames = sync.OnceValue(job.Renamed)
	}
	return t
}

// file returns the trusted revision's version of a file, whatever its name was there, or nil.
func (t *trustedFindings) file(name string) *File {
	trusted := t.runner.job.Trusted
	if f := trusted.File(name); f != nil {
		return f
	}
	for from, to := range t.renames() {
		if to == name {
			return trusted.File(from)
		}
	}
	return nil
}

// has reports whether the trusted revision has the finding too. A rule is run there only once an ignore of it is needed.
func (t *trustedFindings) has(f *Finding) bool {
	if t == nil || f.Rule.Run == nil || f.Rule.Needs != 0 { // what these find does not follow from one revision's files
		return true
	}
	if !t.ran[f.Rule] {
		t.ran[f.Rule] = true
		for _, old := range t.runner.each([]*Rule{f.Rule}, f.Rule.Run) {
			for _, fact := range old.Facts {
				t.facts[trustedFact{f.Rule, old.Span.File.Path, fact}] = true
			}
		}
	}
	lacks := func(fact string) bool { return !t.facts[trustedFact{f.Rule, f.Span.File.Path, fact}] }
	if !t.followed[f.Rule] && slices.ContainsFunc(f.Facts, lacks) {
		t.followed[f.Rule] = true
		for _, old := range slices.Collect(maps.Keys(t.facts)) {
			if old.rule == f.Rule {
				t.facts[trustedFact{old.rule, t.renames().Path(old.path), t.renames().Reword(old.fact)}] = true
			}
		}
	}
	return !slices.ContainsFunc(f.Facts, lacks)
}
