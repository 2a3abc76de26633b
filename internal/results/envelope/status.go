package envelope

import (
	"cmp"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
)

// A State is the answer to a criterion, or to a whole level.
type State string

// The states. Unknown is neither a failure nor a pass.
const (
	Met           State = "met"
	NotMet        State = "not-met"
	Unknown       State = "unknown"
	NotApplicable State = "not-applicable"
)

// A Result is the answer to one criterion.
type Result struct {
	ID    string
	Level Level
	// Title says what must hold.
	Title string
	State State
	// Reason says why it is not simply met, and Next what to do about that.
	Reason, Next string
	// Findings are all the causes, gravest first. The place of one may be zero.
	Findings []engine.Finding
}

// Evidence is what was learnt outside the snapshot: for each criterion that was looked into, what is
// wrong or still unknown.
type Evidence map[string][]engine.Finding

// InGit returns the evidence that the snapshot is of a git work tree.
func InGit() Evidence { return Evidence{inRepository: nil} }

// Readiness answers the six readiness rules, in order. Together they are less than any level.
func (s Subject) Readiness() []Result { return s.judgeAll(readiness(), nil) }

// UpToAttested answers the readiness rules, and then what the level [Attested] adds to them.
func (s Subject) UpToAttested() []Result { return s.judgeAll(append(readiness(), attested()...), nil) }

// Status answers all that [Subject.UpToAttested] does, and then each criterion of Levels 1 to 3.
func (s Subject) Status(evidence Evidence) []Result { return s.judgeAll(criteria(), evidence) }

func (s Subject) judgeAll(all []criterion, evidence Evidence) []Result {
	results := make([]Result, len(all))
	for i, c := range all {
		results[i] = s.judge(c, evidence)
	}
	return results
}

func (s Subject) judge(c criterion, evidence Evidence) Result {
	r := Result{ID: c.id, Level: c.level, Title: c.title, State: Met}
	if c.exempt != nil {
		if r.Reason = c.exempt(s); r.Reason != "" {
			r.State = NotApplicable
			return r
		}
	}
	for _, check := range c.checks {
		r.Findings = append(r.Findings, check(s)...)
	}
	outside, looked := evidence[c.id]
	r.Findings = slices.DeleteFunc(append(r.Findings, outside...), func(f engine.Finding) bool { return f.Severity == engine.Warning })
	if len(r.Findings) == 0 {
		r.Findings = s.obstacles(c)
	}
	slices.SortStableFunc(r.Findings, func(a, b engine.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	switch gravest := Gravest(r.Findings); {
	case gravest == engine.Error:
		r.State, r.Reason, r.Next = NotMet, r.Findings[0].Message, r.Findings[0].Help
	case gravest == engine.Unknown:
		r.State, r.Reason, r.Next = Unknown, r.Findings[0].Message, r.Findings[0].Help
	case c.beyond != nil && !looked:
		r.State, r.Reason, r.Next = Unknown, c.beyond.reason, c.beyond.next
	}
	return r
}

// obstacles says which file, being absent or unreadable, kept a criterion's checks from looking.
// An unreadable one fails the criterion that owns it, and leaves every other criterion unknown.
func (s Subject) obstacles(c criterion) []engine.Finding {
	var f findings
	for _, name := range c.needs {
		name = s.pathOf(name)
		switch problem := s.Problems[name]; {
		case problem != nil:
			f = append(f, unreadable(problem))
			if !c.owns || name != s.pathOf(c.needs[0]) {
				f[len(f)-1].Severity = engine.Unknown
			}
		case s.absent(name):
			f.doubt(engine.Span{}, name, "there is no %s to judge by", name).help("see to the criteria above that are not met")
		case name == s.Project.File.Path && !s.loads():
			f.doubt(s.Project.File.Whole(), name, "the project does not load").help("see to the first readiness rule")
		}
	}
	return f
}

func (s Subject) pathOf(need string) string { return cmp.Or(need, s.Project.File.Path) }

// StateOf sums up the results at one level. Readiness counts only for the levels that rest on a rerun.
func StateOf(results []Result, level Level) State {
	state := Met
	for _, r := range results {
		switch included := r.Level == level || level.Includes(r.Level) && (r.Level != Ready || level.Includes(Attested)); {
		case included && r.State == NotMet:
			return NotMet
		case included && r.State == Unknown:
			state = Unknown
		}
	}
	return state
}
