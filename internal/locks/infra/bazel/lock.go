package bazel

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// A lockFile has the hashes of the files that Bazel has read from registries.
type lockFile struct {
	// selected are the modules that have a source.json, which holds the hash of their archive.
	selected []*model.Package
	// others are the files that only took part in the selection.
	others []model.Anchor
	// seen has each release whose MODULE.bazel was read.
	seen map[release]bool
}

type release struct{ name, version string }

var lockParser = &engine.Parser[*lockFile]{Parse: parseLock}

func parseLock(r *engine.Reading) (*lockFile, error) {
	root, err := tree.JSON(r)
	if err != nil {
		return nil, err
	}
	hashes, version := root.Get("registryFileHashes"), root.Get("lockFileVersion")
	switch {
	case version == nil:
		return nil, engine.Problemf(r.File.Whole(), "the lock has no lockFileVersion")
	case hashes == nil: // the version changes with most releases of Bazel, so the layout decides
		return nil, engine.UnknownVersion(version.Span())
	}
	lock := &lockFile{seen: map[release]bool{}}
	for _, entry := range hashes.Members() {
		if entry.Value() != "not found" {
			lock.add(entry.Key(), entry.Text())
		}
	}
	return lock, hashes.Want(tree.Map)
}

// add records a file, whose address is REGISTRY/modules/NAME/VERSION/FILE if it is a module's.
func (l *lockFile) add(url, sum model.Text) {
	var name, version, file model.Text
	const modules = "/modules/"
	if i := strings.LastIndex(url.Value, modules); i >= 0 {
		name, version, _ = url.Slice(i+len(modules), len(url.Value)).Cut("/")
		version, file, _ = version.Cut("/")
	}
	if file.Value == manifestName {
		l.seen[release{name.Value, version.Value}] = true
	}
	if file.Value != "source.json" {
		l.others = append(l.others, model.Anchor{Source: url.Value, Hash: digest.Hex("sha256", sum)})
		return
	}
	artifact := model.Artifact{ID: file.Value, URL: url, Hashes: digest.OptionalHex("sha256", sum)}
	l.selected = append(l.selected, &model.Package{
		Name: name, Version: version, Artifacts: []model.Artifact{artifact},
		Source: model.Source{URL: url.Slice(0, strings.LastIndex(url.Value, modules))},
	})
}

func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	parsed, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	lock := &model.Lock{File: f, Format: "bazel", Ecosystem: model.Bazel, Packages: parsed.selected, Anchors: parsed.others, Relock: locks.In(f.Dir(), relock)}
	selected := map[string]model.Text{}
	for _, pkg := range parsed.selected {
		selected[pkg.Name.Value] = pkg.Version
	}
	lock.Manifests = manifests(s, s.Beside(f, manifestName))
	unrecorded := mayGoUnrecorded(s.Beside(f, ".bazelrc"))
	for _, manifest := range lock.Manifests {
		for i := range manifest.Requirements {
			r := &manifest.Requirements[i]
			r.Locked = selected[r.Name.Value] // which may be higher than what is asked for
			switch {
			case r.Locked.Value == "" && unrecorded:
				r.Fit = model.Undecided
			case r.Locked.Value == "":
				r.Fit = model.Absent
			case r.Wanted.Value != "" && !parsed.seen[release{r.Name.Value, r.Wanted.Value}]:
				r.Fit = model.Unsatisfied
			}
		}
	}
	return lock
}

// mayGoUnrecorded reports whether settings take modules from a place that the lock says nothing of.
func mayGoUnrecorded(bazelrc *engine.File) bool {
	if bazelrc == nil {
		return false
	}
	text := bazelrc.Text()
	return strings.Contains(text, "file://") || strings.Contains(text, "--override_module")
}
