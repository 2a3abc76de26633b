package image

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/buildfile/dockerfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/imageledger"
	"github.com/lockcheck/lockcheck/internal/format/fact"
)

//go:embed tag-plus-digest.md
var tagPlusDigestDoc string

var tagPlusDigest = &engine.Rule{
	Code: "IMG001", Name: "tag-plus-digest", Category: category, Severity: engine.Error,
	Summary:  "Every container image is pinned by digest.",
	Doc:      tagPlusDigestDoc,
	Settings: []*engine.Setting{requireTag, dockerfile.Frontends, imageledger.Setting},
	Run:      checkTagPlusDigest,
}

var requireTag = &engine.Setting{
	Owner: "tag-plus-digest", Key: "require-tag", Kind: engine.BoolSetting, Strict: &engine.Value{Bool: true},
	Doc: "Also report a digest with no tag beside it. On under the strict preset, and with an image ledger.",
}

func needsTag(s *engine.Snapshot) bool {
	value := requireTag.Get(s)
	return value.Bool || !value.Set() && imageledger.File(s) != nil
}

func checkTagPlusDigest(p *engine.Pass) {
	hasLedger := imageledger.File(p.Snapshot) != nil
	var findings []engine.Finding
	for _, ref := range inputs.References.Get(p.Snapshot) {
		if ref.Kind != model.Image && ref.Kind != model.Feature || ref.Exempt != "" {
			continue
		}
		finding := engine.Finding{Span: ref.Written.Span, Severity: engine.Error, Subject: ref.Resolved, Related: ref.Origins, Cause: ref.Cause}
		if ref.Site == model.InDeployment && (!hasLedger || ref.Kind == model.Feature) {
			finding.Severity = engine.Warning
		}
		switch {
		case ref.Unresolved != "" && ref.Interpolated() && p.Running(imageLedgerName) && imageledger.Load(p.Snapshot) != nil:
			continue
		case ref.Unresolved != "":
			finding.Severity, finding.Subject = engine.Unknown, ref.Written.Value
			finding.Message = fmt.Sprintf("the %s %s cannot be judged: %s", ref.Kind, ref.Written.Value, ref.Unresolved)
		case ref.Fault != "":
			finding.Message = ref.Resolved + " has an invalid digest: " + ref.Fault
			advise(p.Snapshot, ref, &finding)
		case ref.Digest == "":
			finding.Message = shown(ref) + " is not pinned by digest"
			advise(p.Snapshot, ref, &finding)
		case ref.Overrides != nil:
			finding.Subject, finding.Related = ref.Written.Value, ref.Overrides.Origins
			finding.Message = overridden(ref)
			finding.Help = "give each image its own digest: let one variable hold the whole name, or write each in full"
		case ref.Tag == "" && ref.Kind == model.Image && needsTag(p.Snapshot):
			finding.Message = ref.Name + " has a digest but no tag, so nobody can tell which version it is"
			finding.Help = "name the version too, as in " + ref.Name + ":TAG@" + ref.Digest
		default:
			continue
		}
		finding.Facts = fact.Image(finding.Subject)
		findings = append(findings, finding)
	}
	dropLoneCauses(findings)
	reportEachPlace(p, findings)
}

// overridden says which images one digest is made to stand for.
func overridden(ref *model.Reference) string {
	named := func(ref *model.Reference) string { return strings.TrimSuffix(ref.Resolved, "@"+ref.Digest) }
	if other := ref.Overrides; other.Varies != "" {
		return named(other) + " stands for several images, and its one digest makes them all the same"
	}
	return named(ref) + " and " + named(ref.Overrides) + " share one digest, so one of them gets the wrong image"
}

// maxOrigins is how many of the places that set its values one finding points to.
const maxOrigins = 20

// reportEachPlace makes one finding of those about the several values that one text takes.
func reportEachPlace(p *engine.Pass, sorted []engine.Finding) {
	for len(sorted) > 0 {
		n := 1
		for n < len(sorted) && sorted[n].Span == sorted[0].Span {
			n++
		}
		gravest := slices.MaxFunc(sorted[:n], func(a, b engine.Finding) int { return cmp.Compare(a.Severity, b.Severity) })
		alike := slices.DeleteFunc(slices.Clone(sorted[:n]), func(f engine.Finding) bool { return f.Severity != gravest.Severity })
		if len(alike) > 1 {
			// What is left to a person is what the help has to be about.
			gravest = alike[max(0, slices.IndexFunc(alike, func(f engine.Finding) bool { return !f.Pinnable }))]
			gravest.Subject, gravest.Suggestion = gravest.Span.Text(), nil
			gravest.Message += fmt.Sprintf(" (one of %d such images that this stands for)", len(alike))
		}
		gravest.Facts, gravest.Related = nil, slices.Clip(gravest.Related)
		for _, f := range sorted[:n] {
			gravest.Facts = append(gravest.Facts, f.Facts...)
			for _, origin := range f.Related {
				if len(gravest.Related) < maxOrigins && !slices.Contains(gravest.Related, origin) {
					gravest.Related = append(gravest.Related, origin)
				}
			}
		}
		p.Report(gravest)
		sorted = sorted[n:]
	}
}
