package lock

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
)

// compareReferences holds images, actions and hooks to the pins that the base has for them, in any file.
func compareReferences(p *engine.Pass) {
	type pin struct{ source, value string }
	digests, tags := map[pin][]string{}, map[pin][]string{}
	for _, old := range inputs.References.Get(p.Base) {
		if old.Pinned() && old.Tag != "" {
			byTag, byDigest := pin{old.Source, versionIn(old)}, pin{old.Source, old.Digest}
			digests[byTag], tags[byDigest] = append(digests[byTag], old.Digest), append(tags[byDigest], old.Tag)
		}
	}
	for _, ref := range inputs.References.Get(p.Snapshot) {
		was, named := digests[pin{ref.Source, versionIn(ref)}], tags[pin{ref.Source, ref.Digest}]
		f := engine.Finding{
			Span: ref.Written.Span, Severity: engine.Warning, Subject: ref.Name, Content: ref.Tag + ref.Digest,
			Help: acceptHelp, Fallback: true,
		}
		switch {
		case !ref.Pinned(), slices.Contains(was, ref.Digest):
			continue
		case len(was) > 0 && ref.Release() && model.IsCommit(ref.Digest):
			f.Severity = engine.Error
			f.Message = fmt.Sprintf("%s %s is the same release as at the base, but its commit was replaced", ref.Name, ref.Tag)
			f.Help = "correct the version in the comment; if that is right, " + acceptHelp
		case len(was) > 0 && ref.Release(): // an image is often built again under its tag, on a newer base
			f.Message = fmt.Sprintf("%s %s is the same release as at the base, but its digest was replaced", ref.Name, ref.Tag)
		case len(named) > 0 && !slices.ContainsFunc(named, func(old string) bool { return mayBeOneRelease(old, ref.Tag) }):
			f.Message = fmt.Sprintf("%s %s has the pin that %s had at the base, and the pin decides what is used", ref.Name, ref.Tag, named[0])
			f.Help = "if the newer version is meant, remove the pin and run `lockcheck pin`"
		default:
			continue
		}
		p.Report(f)
	}
}

// versionIn returns a reference's tag, without the v that version comments add and drop at will.
func versionIn(ref *model.Reference) string {
	if ref.Kind == model.Image {
		return ref.Tag
	}
	return strings.TrimPrefix(ref.Tag, "v")
}

// mayBeOneRelease reports whether two tags can rightly name the same content, as 3.12 and 3.12.1-slim can.
func mayBeOneRelease(a, b string) bool {
	numbers := func(tag string) string {
		tag = strings.TrimPrefix(tag, "v")
		return tag[:len(tag)-len(strings.TrimLeft(tag, "0123456789."))] + "."
	}
	a, b = numbers(a), numbers(b)
	return a == "." || b == "." || strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}
