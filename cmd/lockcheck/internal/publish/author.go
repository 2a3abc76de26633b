// Package publish turns an ordinary repository into a published project: it writes the project and
// environment files, and deposits the image and the commit.
package publish

import (
	"errors"
	"fmt"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// An Author works on a project in its own repository.
type Author struct {
	Workspace *workspace.Workspace
	Subject   envelope.Subject
	// Say reports progress, and Tell the result.
	Say, Tell func(format string, args ...any)
}

// checkRepository refuses a project that no commit could carry to a rerun.
func checkRepository(w *workspace.Workspace) error {
	if w.Git == nil {
		return errors.New("only a commit can be published, and this is no git repository; run `git init`, and commit your files")
	} else if w.Git.Top != w.Root {
		return fmt.Errorf("a project must be at the top of its git repository; pass --root %s", w.Git.Top)
	}
	return nil
}

// check refuses a project whose files cannot be read, since to rewrite them would lose what they say.
func (a Author) check() error {
	const heading = "the project cannot be worked on"
	if loads := a.Subject.Readiness()[0]; loads.State != envelope.Met {
		return envelope.Refusal(heading, loads.Findings[0])
	}
	if problem := a.Subject.Problems[vaibify.EnvironmentPath]; problem != nil {
		return fmt.Errorf("%s, because its environment cannot be read; repair or remove the file\n%w", heading, problem)
	}
	if e := a.Subject.Environment; e != nil && e.Newer.Value != "" {
		return envelope.Refusal(heading, a.Subject.ImagePinned()[0])
	}
	return checkRepository(a.Workspace)
}

// refuse returns the first finding of some checks that is more than a warning, as an error.
func refuse(heading string, subject envelope.Subject, checks ...envelope.Check) error {
	for _, check := range checks {
		for _, finding := range check(subject) {
			if finding.Severity != engine.Warning {
				return envelope.Refusal(heading, finding)
			}
		}
	}
	return nil
}
