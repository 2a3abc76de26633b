package swiftpm

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// load reads a Package.resolved and compares it with the manifests beside it. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	file, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	lock := &model.Lock{File: f, Format: "swiftpm", Ecosystem: model.Swift, Relock: relock(f)}
	pins := map[string]*pin{}
	for i := range file.pins {
		p := &file.pins[i]
		lock.Packages = append(lock.Packages, &p.Package)
		// A mirror or a registry may stand in for a repository, under another identity.
		_, unscoped, _ := strings.Cut(p.Name.Value, ".")
		if other := cmp.Or(identityOf(p.Source.URL.Value), unscoped); pins[other] == nil {
			pins[other] = p
		}
		pins[p.Name.Value] = p
	}
	lock.Manifests = compareAll(s, f, file.originHash, pins)
	return lock
}

func relock(f *engine.File) string {
	if project, found := strings.CutSuffix(f.Path, "/"+InProject); found {
		return "xcodebuild -resolvePackageDependencies -project " + locks.Quote(project)
	}
	if workspace, found := strings.CutSuffix(f.Path, "/"+InWorkspace); found {
		return "xcodebuild -resolvePackageDependencies -workspace " + locks.Quote(workspace) + " -scheme SCHEME"
	}
	return locks.In(f.Dir(), create)
}

// compareAll allows for a package with a manifest for each release of Swift, of which the lock serves one.
// That is the one which originHash names or, failing that, any which fits.
func compareAll(s *engine.Snapshot, lock *engine.File, originHash string, pins map[string]*pin) []*model.Manifest {
	var judged, unjudged []*model.Manifest
	origin := -1
	for _, name := range append([]string{path.Join(lock.Dir(), manifestName)}, s.Glob(lock.Dir(), variantNames)...) {
		if m, ok := manifestParser.Get(s, s.File(name)); ok {
			if raw, _ := m.file.Raw(); fmt.Sprintf("%x", sha256.Sum256([]byte(raw))) == originHash {
				origin = len(judged)
			}
			judged, unjudged = append(judged, m.compare(pins)), append(unjudged, loadManifest(s, m.file))
		}
	}
	switch {
	case origin >= 0:
		unjudged[origin] = judged[origin]
	case !slices.ContainsFunc(judged, func(m *model.Manifest) bool { return locks.Met(m) }):
		return judged
	}
	return unjudged
}

func (m *manifest) compare(pins map[string]*pin) *model.Manifest {
	// A package that is local, or at a branch or commit, can put such a state in place of any version of another.
	local, unversioned := map[string]bool{}, false
	for _, d := range m.dependencies {
		local[d.name.Value] = local[d.name.Value] || d.local
		unversioned = unversioned || d.local || d.branch != "" || d.revision != ""
	}
	return m.model(func(r *model.Requirement, d dependency) {
		switch p := pins[d.name.Value]; {
		case !d.sure, local[d.name.Value], p == nil && m.traits:
		case p == nil:
			r.Fit = model.Absent
		case !d.takes(p):
			r.Fit, r.Locked, r.Soft = model.Unsatisfied, p.state(), unversioned && d.least != "" && p.Version.Value == ""
		case p.Source.URL.Value != "" && d.url.Value != "" && format.RepositoryName(d.url.Value) != format.RepositoryName(p.Source.URL.Value):
			// Another package may know it by an earlier address.
			r.Fit, r.Wanted, r.Locked, r.Soft = model.Unsatisfied, d.url, p.Source.URL, true
		}
	})
}

// state says what a pin is at.
func (p *pin) state() model.Text {
	switch {
	case p.Version.Value != "":
		return p.Version
	case p.branch.Value != "":
		return model.Text{Value: "the branch " + p.branch.Value, Span: p.branch.Span}
	}
	return model.Text{Value: cmp.Or(p.Source.Revision.Value, "no version"), Span: p.Source.Revision.Span}
}
