package reproduce

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// open chooses the project of a staged commit. Its configuration is read only to settle that choice.
func (o Options) open(files engine.Source) (envelope.Subject, error) {
	snapshot, err := engine.NewSnapshot(files, engine.Options{})
	if err != nil {
		return envelope.Subject{}, err
	}
	subject, err := envelope.Open(snapshot, o.Project)
	if errors.Is(err, vaibify.ErrSeveralProjects) {
		if c, configErr := config.Read(o.Registry, config.InRoot(snapshot.File)); configErr == nil {
			subject, err = envelope.Open(snapshot.Under(engine.Options{Settings: c.Settings}), "")
		}
	}
	if err != nil && subject.Envelope != nil && len(subject.Projects) > 0 {
		return subject, usageError{err}
	}
	return subject, err
}

// admit refuses a project that is not ready to reproduce, or whose rerun could prove nothing.
func admit(subject envelope.Subject) error {
	for i, rule := range subject.Readiness() {
		if rule.State == envelope.NotMet || rule.State == envelope.Unknown {
			return envelope.Refusal(fmt.Sprintf("the project is not reproduction-ready: it fails rule %d, %s (%s)", i+1, rule.ID, rule.Title), rule.Findings[0])
		}
	}
	const cannot = "the project cannot be rerun"
	for _, finding := range slices.Concat(subject.Rerunnable(), subject.TokensResolve(), subject.PolicyKnown()) {
		if finding.Severity != engine.Warning {
			return envelope.Refusal(cannot, finding)
		}
	}
	if problem := subject.Problems[vaibify.AssessorPath]; problem != nil {
		return fmt.Errorf("%s, because its comparison policy cannot be read\n%w", cannot, problem)
	}
	profile := subject.Environment.Profile
	if _, known := vaibify.Released(profile.ID); len(profile.Faults) > 0 {
		return fmt.Errorf("%s, because its execution profile is not allowed\n%w", cannot, profile.Faults[0])
	} else if !known {
		message := "lockcheck does not know the profile " + profile.ID
		return envelope.Refusal(cannot, engine.Finding{Span: profile.Span, Message: message, Help: "upgrade lockcheck"})
	}
	for _, step := range subject.Project.Steps {
		if step.Executed() && step.Dir == "" {
			return envelope.Refusal(cannot, engine.Finding{Span: step.Name.Span, Message: "this step's directory keeps a token", Help: "write it out"})
		}
	}
	return nil
}
