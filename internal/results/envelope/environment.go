package envelope

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// ImagePinned checks that the environment names an image by its content.
func (s Subject) ImagePinned() []engine.Finding {
	var f findings
	switch e := s.Environment; {
	case s.reportedAbsent(vaibify.EnvironmentPath):
	case s.absent(vaibify.EnvironmentPath):
		f.fail(s.ClaimedAt, vaibify.EnvironmentPath, "there is no %s, so no image is pinned", vaibify.EnvironmentPath).
			help(s.advice("build the image, and run `lockcheck envelope capture IMAGE`", "capture the environment in vaibify"))
	case e != nil && e.Newer.Value != "":
		f.doubt(e.Newer.Span, "schema", "the environment has schema %s, and lockcheck reads only 1", e.Newer.Value).help(upgrade)
	case e == nil, e.ImagePinned():
	case e.HostMode.File != nil:
		return s.containerized()
	case e.Image.Value == "" && e.UnpinnedReason != "":
		f.fail(e.Image.Span, "image", "no image is pinned: %s", e.UnpinnedReason).help(s.recapture())
	case e.Image.Value == "":
		f.fail(e.Image.Span, "image", "no image is pinned").help(s.recapture())
	default:
		f.fail(e.Image.Span, "image", "the image %s is not pinned by content, as NAME@sha256:… or an image id would be", e.Image.Value).help(s.recapture())
	}
	return f
}

// containerized checks that the project does not run on its author's own machine.
func (s Subject) containerized() []engine.Finding {
	var f findings
	if e := s.Environment; e != nil && e.HostMode.File != nil {
		f.fail(e.HostMode, "image", "the project runs on the host, so no image is pinned").help(s.advice(s.recapture(), "containerize the project in vaibify"))
	}
	return f
}

// ArchitectureRecorded checks that the image's platform is known, which its digest does not tell.
func (s Subject) ArchitectureRecorded() []engine.Finding {
	var f findings
	switch e := s.Environment; {
	case e == nil, e.Platform() != "", e.HostMode.File != nil:
	case e.Architecture.Value == "":
		f.fail(e.Architecture.Span, "architecture", "the image's architecture is not recorded, and its digest does not tell").help(s.recapture())
	default:
		f.fail(e.Architecture.Span, "architecture", "%q is not an architecture such as amd64 or arm/v7", e.Architecture.Value).help(s.recapture())
	}
	return f
}

// EnvironmentTidy warns of an unrecorded epoch, and of the marker that belongs to one checkout alone.
func (s Subject) EnvironmentTidy() []engine.Finding {
	var f findings
	if e := s.Environment; e != nil && e.Epoch == 0 {
		f.warn(e.EpochAt, "epoch", "iSourceDateEpoch is not recorded as a positive whole number, so a rerun stamps figures with its own time").
			help(s.recapture())
	}
	if marker := s.Snapshot.File(vaibify.ArchiveMarkerPath); marker != nil && s.Snapshot.Tracked(marker.Path) {
		f.warn(marker.Whole(), marker.Path, "this marker is committed, so every clone takes its image for one loaded from the deposit").
			help("remove it with `git rm --cached " + marker.Path + "`, and ignore it")
	}
	return f
}

// ProfileSound checks that the recorded profile keeps to the allowlist, and is the project's.
func (s Subject) ProfileSound() []engine.Finding {
	if s.Environment == nil {
		return nil
	}
	var f findings
	recorded := s.Environment.Profile
	for _, fault := range recorded.Faults {
		f.fail(fault.Span, fault.Span.Text(), "%s", fault.Message).help(s.recapture())
	}
	switch released, known := vaibify.Released(recorded.ID); {
	case len(f) > 0:
	case s.loads() && s.Project.ProfileID() != recorded.ID:
		f.fail(recorded.Span, "profile", "the environment records the profile %s, and the project runs as %s", recorded.ID, s.Project.ProfileID()).
			help("run the steps again and " + s.recapture())
		f[0].Related = []engine.Note{{Span: s.Project.Profile.Span, Message: "the project's profile"}}
	case !known:
		f.doubt(recorded.Span, "profile", "lockcheck does not know the profile %s, so its settings are not checked", recorded.ID).help(upgrade)
	case !recorded.SameSettings(released):
		f.fail(recorded.Span, "profile", "the recorded settings are not those of the profile %s", recorded.ID).help(s.recapture())
	}
	return f
}

// DeterminismAnswered checks that the author chose between speed and repeatable files.
func (s Subject) DeterminismAnswered() []engine.Finding {
	if !s.loads() {
		return nil
	}
	const help = "answer the determinism question in vaibify"
	var f findings
	answer, profile := s.Project.Repeatability, s.Project.Profile
	switch version, matches := strings.CutPrefix(profile.Value, answer.Value+"-v"); {
	case answer.Value != "speed" && answer.Value != "across":
		f.fail(answer.Span, "determinism", `the determinism question is unanswered: sRepeatabilityAnswer is neither "speed" nor "across"`).help(help)
	case profile.Value == "":
		f.fail(profile.Span, "determinism", "the determinism question is half answered: there is no sExecutionProfile").help(help)
	case !matches || version == "" || strings.Trim(version, "0123456789") != "":
		f.fail(profile.Span, "determinism", "the profile %s does not go with the answer %q", profile.Value, answer.Value).help(help)
	}
	return f
}
