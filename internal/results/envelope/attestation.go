package envelope

import (
	"maps"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// AttestationCurrent checks that the author's last rerun passed, and still speaks for today's project.
func (s Subject) AttestationCurrent() []engine.Finding {
	var f findings
	switch a := s.Attestation; {
	case s.absent(vaibify.AttestationPath):
		f.fail(s.ClaimedAt, "absent", "there is no attestation").help(s.advice(s.reattest(), "verify Level 3 in vaibify"))
	case a == nil:
	case a.Schema > vaibify.AttestationSchema:
		f.doubt(a.SchemaAt, "schema", "the attestation has schema %d, and lockcheck reads up to %d", a.Schema, vaibify.AttestationSchema).help(upgrade)
	case a.Status.Value == "":
		f.fail(a.Status.Span, "failed", "the attestation does not say that a rerun passed").help(s.reattest())
	case a.Status.Value != "passed":
		f.fail(a.Status.Span, "failed", "the attested rerun failed%s", parenthesis(a.Verdict.Value)).help("repair what failed, then " + s.reattest())
	case a.Schema < vaibify.AttestationSchema:
		f.fail(a.SchemaAt, "historical", "the attestation is historical: schema %d compared bytes only, and no longer counts", a.Schema).help(s.reattest())
	case a.Historical.File != nil:
		f.fail(a.Historical, "historical", "the attestation is marked as historical, and no longer counts").help(s.reattest())
	case a.Policy.Value != vaibify.Policy:
		f.fail(a.Policy.Span, "historical", "the attestation is historical: its policy is %q, not %s", a.Policy.Value, vaibify.Policy).help(s.reattest())
	case s.loads() && a.ProfileID.Value != s.Project.ProfileID():
		f.fail(a.ProfileID.Span, "historical", "the attestation is historical: its profile is %q, and the project's is %s",
			a.ProfileID.Value, s.Project.ProfileID()).help(s.reattest())
	case !ranAsReleased(a):
		f.fail(a.ProfileID.Span, "historical", "the attestation is historical: its settings are not those of %s", a.ProfileID.Value).help(s.reattest())
	case s.Manifest != nil && !s.Names(a) && !s.reportedConverted(a):
		f.fail(a.ManifestDigest.Span, "stale", "the attestation is stale: the manifest has changed since the rerun").help(s.reattest())
	case s.loads() && a.StepsDigest.Value != "" && a.StepsDigest.Value != s.Project.StepsDigest():
		f.fail(a.StepsDigest.Span, "steps", "the attestation is stale: a step's command or directory has changed since the rerun").help(s.reattest())
	}
	return f
}

func parenthesis(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

func ranAsReleased(a *vaibify.Record) bool {
	released, known := vaibify.Released(a.ProfileID.Value)
	return !known || maps.Equal(a.Requested, released.Requested)
}

// Names reports whether a record is about today's manifest.
func (s Subject) Names(r *vaibify.Record) bool {
	return s.Manifest != nil && r.ManifestDigest.Value == vaibify.ManifestDigest(s.Manifest.File)
}

// reportedConverted reports whether the manifest is a record's own, saved in a form that is already reported.
func (s Subject) reportedConverted(r *vaibify.Record) bool {
	plain := engine.NewFile(vaibify.ManifestPath, []byte(strings.ReplaceAll(s.Manifest.File.Text(), "\r\n", "\n")))
	return s.Reported("checksum-complete") && vaibify.Misread(s.Manifest) != nil && r.ManifestDigest.Value == vaibify.ManifestDigest(plain)
}
