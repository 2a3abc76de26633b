package reproduce

import (
	"context"
	"fmt"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/record"
	"github.com/lockcheck/lockcheck/internal/git"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// checkAuthor refuses to replace an attestation unless git shows that it is the user's own.
func checkAuthor(ctx context.Context, clone string) error {
	const instead = "to file a rerun of somebody else's project, use --record"
	repo := git.Find(clone)
	committer, tracked, err := repo.LastCommitter(ctx, vaibify.AttestationPath)
	if err != nil {
		return fmt.Errorf("git cannot say whose attestation this clone holds: %w\n%s", err, instead)
	} else if !tracked {
		return nil
	}
	switch user := repo.UserEmail(ctx); {
	case user == "":
		return fmt.Errorf("the attestation was committed by %s, and git has no user.email; if it is yours, set that\n%s", committer, instead)
	case !strings.EqualFold(user, committer):
		return fmt.Errorf("the attestation was committed by %s, and your user.email is %s\n%s\n"+
			"to take the project over, first commit the removal of %s", committer, user, instead, vaibify.AttestationPath)
	}
	return nil
}

// afterAttesting says what the author does next.
func afterAttesting(a record.Account) string {
	switch {
	case a.Assessment.Verdict.ExitCode() != 0:
		return "the attestation says that the rerun failed; repair the step or make its outputs again, seal, commit, and attest again"
	case a.Subject.Environment.Archive == nil:
		return "the image is not archived; run `lockcheck envelope deposit image --publish`, seal, commit, and attest again"
	case a.Subject.Environment.Archive.Service() == vaibify.Sandbox:
		return "commit these files, then run `lockcheck envelope deposit project --sandbox`"
	}
	return "commit these files, then run `lockcheck envelope deposit project`"
}
