package envelope

import "github.com/lockcheck/lockcheck/internal/results/vaibify"

// Next steps that several checks share.
const (
	runSeal    = "run `lockcheck envelope seal`"
	regenerate = "generate the rerun kit again in vaibify, then " + runSeal
	upgrade    = "upgrade lockcheck"
)

// advice picks the step that suits the author's tool. A project is vaibify's if it claims one of
// that tool's levels or, with no attestation by lockcheck, has the assessor that only vaibify writes.
func (s Subject) advice(inLockcheck, inVaibify string) string {
	if s.Claimed >= Level1 || s.Claimed != Attested && !s.absent(vaibify.AssessorPath) {
		return inVaibify
	}
	return inLockcheck
}

func (s Subject) recapture() string {
	return s.advice("run `lockcheck envelope capture IMAGE`", "capture the environment again in vaibify") + ", then " + runSeal
}

func (s Subject) depositImage() string {
	return s.advice("run `lockcheck envelope deposit image --publish`", "deposit the pinned image from vaibify") + ", then " + runSeal
}

func (s Subject) reattest() string {
	return s.advice("commit, and run `lockcheck envelope reproduce --attest`", "verify Level 3 again in vaibify")
}

func (s Subject) republish() string {
	return s.advice("publish a new version with `lockcheck envelope deposit project`", "publish the project again from vaibify")
}
