package pin

import (
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/readback"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
)

// referenceRules are those whose findings the pin of a reference removes.
var referenceRules = []string{"tag-plus-digest", "image-ledger", "action-pin", "hook-pin"}

// questionsAtOnce only has to keep the remote busy, which bounds what is asked of a server.
const questionsAtOnce = 64

// pinReferences writes the digests and commits of references, and keeps the image ledger in step.
func (p *planner) pinReferences() error {
	references := slices.DeleteFunc(slices.Clone(inputs.References.Get(p.snapshot)), func(ref *model.Reference) bool { return !p.concerns(ref) })
	outcomes := iter.Mapper[*model.Reference, outcome]{MaxGoroutines: questionsAtOnce}.Map(references, func(ref **model.Reference) outcome {
		return p.resolve(*ref)
	})
	var repairs []*repair
	var standing []outcome
	bySlot := map[engine.Span]*repair{}
	for _, o := range outcomes {
		switch ref := o.ref; {
		case o.reason != "":
			p.plan.Left = append(p.plan.Left, Left{ref.Written.Span, label(ref), o.reason, o.cause})
		case o.digest == ref.Digest:
			standing = append(standing, o)
		default:
			r := bySlot[ref.Slot.Pin]
			if r == nil {
				r = &repair{fix: ref.Slot.Fill(o.digest, o.tag), at: ref.Written.Span, name: label(ref)}
				bySlot[ref.Slot.Pin], repairs = r, append(repairs, r)
			}
			r.outcomes = append(r.outcomes, o)
		}
	}
	sound, err := p.sift(repairs, func(t *readback.Trial, _ *engine.Result, tried []*repair) []fault { return referenceFaults(t, tried) })
	if err != nil {
		return err
	}
	for _, r := range sound {
		for _, o := range r.outcomes {
			standing = append(standing, o)
			p.plan.Changes = append(p.plan.Changes, Change{Span: o.ref.Slot.Pin, Reference: label(o.ref), From: o.ref.Digest, To: o.digest})
		}
	}
	return p.apply(append(fixesOf(sound), p.keepLedger(&p.plan, standing)...))
}

func (p *planner) concerns(ref *model.Reference) bool {
	f, reported := p.reported[ref.Written.Span]
	movable := ref.Pinned() && ref.Tag != "" && ref.Source != "" && ref.Lock.File == nil && ref.Kind != model.Feature
	return reported && f.Lookup == nil && ref.Exempt == "" ||
		p.update && movable && p.choosesKind(ref) && p.snapshot.Covers(ref.Written.Span.File.Path)
}

// choosesKind reports whether the rule for a reference's kind is among those to repair.
func (p *planner) choosesKind(ref *model.Reference) bool {
	name := "action-pin"
	switch ref.Kind {
	case model.Image:
		name = "tag-plus-digest"
	case model.Hook:
		name = "hook-pin"
	}
	rule := p.job.Registry.Rule(name)
	// What only the configuration disables is moved all the same, since its pin is there.
	return slices.Contains(p.chosen, rule) || !p.narrowed && rule != nil
}

// label names the version that a reference asks for.
func label(ref *model.Reference) string {
	switch tag := inputs.VersionOf(ref).Tag; {
	case ref.Unresolved != "":
		return ref.Written.Value
	case tag == "":
		return ref.Name
	case ref.Kind == model.Image || ref.Kind == model.Feature:
		return ref.Name + ":" + tag
	default:
		return ref.Name + "@" + tag
	}
}

// referenceFaults reads the references again: the same must be there, and differ only in their pins.
func referenceFaults(t *readback.Trial, tried []*repair) (faults []fault) {
	type use struct{ path, source, tag string }
	type pin struct {
		use
		digest string
	}
	useOf := func(ref *model.Reference) use {
		return use{ref.Written.Span.File.Path, ref.Source, inputs.VersionOf(ref).Tag}
	}
	resolved := func(o outcome) use { return use{o.ref.Written.Span.File.Path, o.ref.Source, o.tag} }
	const reason = "the edit would change more than its pin; pin it by hand"
	uses, pins := map[use]bool{}, map[pin]bool{}
	for _, ref := range inputs.References.Get(t.Before) {
		uses[useOf(ref)] = true
	}
	for _, r := range tried {
		for _, o := range r.outcomes {
			uses[resolved(o)], uses[use{source: o.ref.Source, tag: o.tag}] = true, true
		}
	}
	for _, ref := range inputs.References.Get(t.After) {
		uncovered := !ref.Pinned() && uses[use{source: ref.Source, tag: useOf(ref).tag}] // it passed for an image that is built here
		if !uses[useOf(ref)] && !uncovered {
			faults = append(faults, fault{path: ref.Written.Span.File.Path, reason: reason})
		}
		pins[pin{useOf(ref), ref.Digest}] = true
	}
	for _, r := range tried {
		if slices.ContainsFunc(r.outcomes, func(o outcome) bool { return !pins[pin{resolved(o), o.digest}] }) {
			faults = append(faults, fault{path: r.at.File.Path, reason: reason})
		}
	}
	if strayDigests(t.After) > strayDigests(t.Before) {
		faults = append(faults, fault{reason: reason})
	}
	return faults
}

// strayDigests counts the arguments that get a digest from a variable in files that use no image, as where one script reads in another.
func strayDigests(s *engine.Snapshot) (n int) {
	usesImages := map[*engine.File]bool{}
	for _, ref := range inputs.References.Get(s) {
		usesImages[ref.Written.Span.File] = true
	}
	for _, job := range inputs.Commands.Get(s) {
		for _, c := range job.Commands {
			if job.Kind == model.Standalone && !usesImages[c.Span.File] && slices.ContainsFunc(c.Args, hasDigest) {
				n++
			}
		}
	}
	return n
}

func hasDigest(w model.Word) bool { return strings.Contains(w.Value, "@sha256:") }
