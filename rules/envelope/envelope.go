// Package envelope has the rules for research projects in vaibify's format. Each rule
// names the checks that it reports, and the level from which it does.
package envelope

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

const category = "envelope"

var settings = []*engine.Setting{envelope.LevelSetting, envelope.ProjectSetting}

// Rules returns the rules of the category, by code.
func Rules() []*engine.Rule {
	return []*engine.Rule{
		projectValid,
		checksumComplete,
		environmentPinned,
		executionProfile,
		imageArchived,
		declarationsComplete,
		uniqueBasenames,
		rerunKit,
		attestationCurrent,
		attestationConsistent,
		outputComparable,
		depositMatches,
		publishedCopy,
	}
}

type subject = envelope.Subject

// candidates returns the projects that the envelope may be for, or none if it claims less than a level.
func candidates(p *engine.Pass, from envelope.Level) []subject {
	found := envelope.Candidates(p.Snapshot)
	for i := range found {
		found[i].Reported = func(rule string) bool { return rule == "well-formed" || p.Running(rule) } // that one is never off
	}
	return slices.DeleteFunc(found, func(s subject) bool { return !s.Claimed.Includes(from) })
}

// checkEach reports what every project must satisfy, whichever the envelope is for.
func checkEach(p *engine.Pass, from envelope.Level, checks ...envelope.Check) {
	found := candidates(p, from)
	if len(found) == 0 {
		return
	}
	s := found[0] // the others differ only in their project
	for _, s.Project = range s.Projects {
		for _, c := range checks {
			report(p, c(s))
		}
	}
}

// check reports what the envelope's own project must satisfy. Where there are several and none is
// chosen, an error that holds for only some of them is unknown.
func check(p *engine.Pass, from envelope.Level, checks ...envelope.Check) {
	for _, c := range checks {
		found, certain := gather(p, from, c)
		for i, f := range found {
			if !certain && f.Severity == engine.Error {
				found[i].Severity = engine.Unknown
				found[i].Help = "the envelope may be for another project: name its own in settings.envelope.project"
			}
		}
		report(p, found)
	}
}

// checkAny is for files that are made from one project: that they fit any of them is enough.
func checkAny(p *engine.Pass, from envelope.Level, c envelope.Check) {
	found, certain := gather(p, from, c)
	report(p, slices.DeleteFunc(found, func(f engine.Finding) bool { return !certain && f.Severity == engine.Error }))
}

// gather runs a check for each candidate, and reports whether all of them fail it.
func gather(p *engine.Pass, from envelope.Level, c envelope.Check) (found []engine.Finding, allFail bool) {
	allFail = true
	for _, s := range candidates(p, from) {
		own := c(s)
		found, allFail = append(found, own...), allFail && envelope.Gravest(own) == engine.Error
	}
	return found, allFail
}

// online makes a check of a question for the network, and records a lack of answers.
func online(p *engine.Pass, ask func(*envelope.Survey) []engine.Finding) envelope.Check {
	return func(s subject) []engine.Finding {
		survey := &envelope.Survey{Subject: s, Context: p.Context, Remote: p.Remote}
		found := ask(survey)
		if survey.Unanswered != nil {
			p.Fail(survey.Unanswered)
		}
		return found
	}
}

func report(p *engine.Pass, found []engine.Finding) {
	for _, f := range found {
		p.Report(f)
	}
}
