package image

import (
	"cmp"
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
)

//go:embed tag-plus-digest.md
var tagPlusDigestDoc string

var tagPlusDigest = &engine.Rule{
	Code: "IMG001", Name: "tag-plus-digest", Category: category, Severity: engine.Error,
	Summary:  "Every container image is pinned by digest.",
	Doc:      tagPlusDigestDoc,
	Settings: []*engine.Setting{requireTag},
	Run:      checkTagPlusDigest,
}

var requireTag = &engine.Setting{
	Owner: "tag-plus-digest", Key: "require-tag", Kind: engine.BoolSetting, Strict: &engine.Value{Bool: true},
	Doc: "Also report a digest with no tag beside it. On under the strict preset.",
}

func checkTagPlusDigest(p *engine.Pass) {
	needsTag := requireTag.Get(p.Snapshot).Bool
	for _, ref := range inputs.References.Get(p.Snapshot) {
		if ref.Kind != model.Image {
			continue
		}
		finding := engine.Finding{Span: ref.Written.Span, Subject: ref.Resolved, Related: ref.Origins}
		if ref.Site == model.InDeployment {
			finding.Severity = engine.Warning
		}
		switch {
		case ref.Unresolved != "":
			finding.Severity, finding.Subject = engine.Unknown, ref.Written.Value
			finding.Message = "the image " + ref.Written.Value + " cannot be judged: " + ref.Unresolved
		case ref.Fault != "":
			finding.Message, finding.Help = ref.Resolved+" has an invalid digest: "+ref.Fault, addDigest(ref)
		case ref.Digest == "":
			finding.Message, finding.Help = ref.Resolved+" is not pinned by digest", addDigest(ref)
		case ref.Tag == "" && needsTag:
			finding.Message = ref.Name + " has a digest but no tag, so nobody can tell which version it is"
			finding.Help = "write " + ref.Name + ":TAG@" + ref.Digest
		default:
			continue
		}
		p.Report(finding)
	}
}

func addDigest(ref *model.Reference) string {
	if ref.Varies != "" {
		return "one digest cannot serve every " + ref.Varies + ": give it a default, or write a pinned stage for each value"
	}
	tagged := ref.Name + ":" + cmp.Or(ref.Tag, "latest")
	return "write " + tagged + "@sha256:…, with the digest that `docker buildx imagetools inspect " + tagged + "` prints"
}
