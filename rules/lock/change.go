package lock

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// A change is how an entry differs from the same release at the base. The zero value is none.
type change struct {
	severity engine.Severity
	span     engine.Span
	what     string
}

func graver(a, b change) change {
	if b.severity > a.severity {
		return b
	}
	return a
}

// A comparison knows what changed of a lock as a whole.
type comparison struct {
	// retargeted says that it is for other platforms or interpreters, and so rightly lists other files.
	retargeted bool
	// rehashed says that its tool now computes hashes in another way.
	rehashed bool
}

// change returns the gravest change against the earlier entry that pkg is most like. A lock
// may hold one release several times, for other platforms or from other sources.
func (since comparison) change(earlier []*model.Package, pkg *model.Package) change {
	if pkg.Source.Tagged && !slices.ContainsFunc(earlier, func(old *model.Package) bool { return !otherCommit(old, pkg) }) {
		return withSource(earlier[0], pkg, change{engine.Error, pkg.Source.Revision.Span, "its commit was replaced"})
	}
	var akin []*model.Package
	for _, old := range earlier {
		if sharesAFile(old, pkg) {
			akin = append(akin, old)
		}
	}
	if len(akin) == 0 {
		if !slices.ContainsFunc(earlier, func(old *model.Package) bool { return old.Condition == pkg.Condition }) {
			return withSource(earlier[0], pkg, change{}) // another platform has files of its own
		}
		return withSource(earlier[0], pkg, addedFile(&model.Package{}, pkg, len(earlier[0].Artifacts) > 0 && !since.rehashed))
	}
	mildest := change{severity: engine.Error + 1}
	for _, old := range akin {
		if c := entryChange(old, pkg, since.retargeted); c.severity < mildest.severity {
			mildest = c
		}
		if mildest.severity == 0 {
			break
		}
	}
	return mildest
}

func otherCommit(old, pkg *model.Package) bool {
	was, now := old.Source.Revision.Value, pkg.Source.Revision.Value
	return model.IsCommit(was) && model.IsCommit(now) && !strings.EqualFold(was, now)
}

func sharesAFile(old, pkg *model.Package) bool {
	files := byID(old)
	return len(pkg.Artifacts) == 0 || slices.ContainsFunc(pkg.Artifacts, func(a model.Artifact) bool { return files[a.ID] != nil })
}

// byID gathers the hashes of each file. Some tools list one name several times, with a hash each.
func byID(pkg *model.Package) map[string]*model.Artifact {
	files := make(map[string]*model.Artifact, len(pkg.Artifacts))
	for _, artifact := range pkg.Artifacts {
		file := cmp.Or(files[artifact.ID], &model.Artifact{})
		file.Hashes, files[artifact.ID] = append(file.Hashes, artifact.Hashes...), file
	}
	return files
}

func entryChange(old, pkg *model.Package, retargeted bool) change {
	added := addedFile(old, pkg, len(old.Artifacts) > 0)
	worst, files, unseen := added, byID(pkg), byID(old)
	for _, was := range old.Artifacts {
		gathered := unseen[was.ID]
		delete(unseen, was.ID)
		switch now := files[was.ID]; {
		case gathered == nil:
		case now != nil:
			worst = graver(worst, hashChange(gathered.Hashes, now.Hashes))
		case len(was.Hashes) == 0, was.Incidental:
		case len(files) == 0:
			worst = graver(worst, change{severity: engine.Error, what: "its hashes were dropped"})
		case !retargeted:
			worst = graver(worst, dropped("the hash of "+was.ID, added.severity > 0))
		}
	}
	return withSource(old, pkg, worst)
}

// dropped judges the loss of one hash among several. By itself that lets no new bytes in.
func dropped(hash string, replaced bool) change {
	if replaced {
		return change{severity: engine.Error, what: hash + " was dropped, and another was added"}
	}
	return change{severity: engine.Warning, what: hash + " was dropped"}
}

func addedFile(old, pkg *model.Package, wasHashed bool) change {
	known := byID(old)
	for _, artifact := range pkg.Artifacts {
		if wasHashed && known[artifact.ID] == nil && len(artifact.Hashes) > 0 && !artifact.Incidental {
			return change{engine.Warning, artifact.Hashes[0].Span, "a hash was added for " + cmp.Or(artifact.ID, "another file")}
		}
	}
	return change{}
}

func hashChange(was, now []model.Hash) change {
	gone, added := lacking(was, now), lacking(now, was)
	sound := func(h model.Hash) bool { return !h.Weak && h.Fault == "" }
	for _, hash := range added {
		if slices.ContainsFunc(gone, func(h model.Hash) bool { return h.Algorithm == hash.Algorithm }) {
			return change{engine.Error, hash.Span, "a " + hash.Algorithm + " hash was replaced"}
		}
	}
	switch {
	case len(was) == 0:
		return change{}
	case len(now) > 0 && slices.ContainsFunc(was, sound) && !slices.ContainsFunc(now, sound):
		return change{engine.Error, now[0].Span, "its hash was weakened to " + now[0].Algorithm}
	case len(now) > 0 && len(added) == len(now):
		return change{engine.Unknown, now[0].Span, "its hash is now " + now[0].Algorithm + ", which cannot be compared with " + was[0].Algorithm}
	case len(now) == 0:
		return change{severity: engine.Error, what: "a hash was dropped"}
	case slices.ContainsFunc(gone, sound):
		return dropped("a hash", len(added) > 0)
	case len(added) > 0:
		return change{engine.Warning, added[0].Span, "a hash was added"}
	}
	return change{}
}

// lacking returns the hashes of a that b lacks. One that no tool could use was never a pin.
func lacking(a, b []model.Hash) []model.Hash {
	type value struct{ algorithm, digest string }
	held := make(map[value]bool, len(b))
	for _, hash := range b {
		held[value{hash.Algorithm, hash.Digest}] = true
	}
	return slices.DeleteFunc(slices.Clone(a), func(h model.Hash) bool { return h.Fault != "" || held[value{h.Algorithm, h.Digest}] })
}

func withSource(old, pkg *model.Package, c change) change {
	was, now, at := sourceOf(old), sourceOf(pkg), addressOf(pkg).Span
	if was == now && len(old.Artifacts) > 0 && len(pkg.Artifacts) > 0 { // an index may keep its files elsewhere
		was, now, at = parseAddress(old.Artifacts[0].URL).host, parseAddress(pkg.Artifacts[0].URL).host, pkg.Artifacts[0].URL.Span
	}
	if was == now || was == "" || now == "" || pkg.Source.Hint {
		return c
	}
	if c.severity >= engine.Warning {
		c.what += ", and it now comes from " + now
		return c
	}
	return change{engine.Warning, at, "it now comes from " + now + " and not " + was}
}

func addressOf(pkg *model.Package) model.Text {
	if pkg.Source.URL.Value == "" && len(pkg.Artifacts) > 0 {
		return pkg.Artifacts[0].URL
	}
	return pkg.Source.URL
}

// sourceOf returns the host that a package comes from, with the path for a repository.
func sourceOf(pkg *model.Package) string {
	address := addressOf(pkg).Value
	parsed, err := url.Parse(address)
	switch {
	case err != nil || parsed.Host == "":
		return address
	case pkg.Source.Kind == model.FromVCS:
		return parsed.Host + parsed.Path
	}
	return parsed.Host
}
