package image

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	imagetext "github.com/lockcheck/lockcheck/internal/buildfile/image"
)

// advise says how to give an image or a feature its digest.
func advise(s *engine.Snapshot, ref *model.Reference, f *engine.Finding) {
	tagged := ref.Name + ":" + cmp.Or(ref.Tag, "latest")
	switch other := inputs.PinnedElsewhere(s, ref); {
	case ref.Lookup != nil:
		f.Help, f.Lookup = "run `lockcheck pin` to add the digest", ref.Lookup
	case ref.Obstacle != "":
		f.Help = ref.Obstacle
	case ref.Fault == imagetext.UpperCase && ref.Slot.Open():
		f.Help, f.Suggestion = "write it in lower case, as `lockcheck pin` does", ref.Slot.Fill(strings.ToLower(ref.Digest), "")
	case ref.Fault != "" && !ref.Slot.Open():
		f.Help = "copy the digest again; or remove it with its @, name a tag, and run `lockcheck pin`"
	case ref.Varies != "" && ref.Source != "":
		f.Help = "a digest at the end would override " + ref.Varies + ": let one variable hold the whole name, as in " + tagged +
			", or write each image in full, and then run `lockcheck pin`"
		f.Cause = variableCause(ref)
	case ref.Varies != "":
		f.Help = "if " + ref.Varies + " only picks a mirror, add @sha256:… at the end; if not, name each image in full, with its digest"
	case !ref.Slot.Open():
		f.Help, f.Cause = "write each image in full where it is set, as in "+tagged+", and then run `lockcheck pin`", variableCause(ref)
	case other != nil:
		at := other.Written.Span
		f.Help = fmt.Sprintf("%s:%d pins it: write %s@%s, or run `lockcheck pin`", at.File.Path, at.File.Position(at.Start).Line, tagged, other.Digest)
		f.Suggestion, f.Pinnable = ref.Slot.Fill(other.Digest, other.Tag), true
	default:
		f.Help, f.Pinnable = "run `lockcheck pin` to add the digest", true
	}
}

// variableCause names the definition that has to change, which may be behind many images.
func variableCause(ref *model.Reference) string {
	if len(ref.Origins) == 0 {
		return ""
	}
	at := ref.Origins[0].Span
	return fmt.Sprintf("the images that are named through %s:%d have no digest", at.File.Path, at.File.Position(at.Start).Line)
}

// dropLoneCauses takes away a cause that is behind only one place, whose own message says more.
func dropLoneCauses(findings []engine.Finding) {
	first, shared := map[string]engine.Span{}, map[string]bool{}
	for _, f := range findings {
		first[f.Cause] = first[f.Cause].Or(f.Span)
		shared[f.Cause] = shared[f.Cause] || first[f.Cause] != f.Span
	}
	for i, f := range findings {
		if !shared[f.Cause] {
			findings[i].Cause = ""
		}
	}
}

// shown is the image, or the text that names it if a part that is not known has no name in the file.
func shown(ref *model.Reference) string {
	if ref.Source == "" && ref.Varies != "" && !strings.Contains(ref.Resolved, "${"+ref.Varies+"}") && !strings.Contains(ref.Resolved, "${…}") {
		return strings.Join(strings.Fields(ref.Written.Span.Text()), " ")
	}
	return ref.Resolved
}
