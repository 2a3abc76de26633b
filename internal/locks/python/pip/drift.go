package pip

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// A Drift compares one lock with its manifests.
type Drift struct {
	lock       *File
	locked     map[string][]*Entry
	asked      map[string]bool
	manifests  []*model.Manifest
	incomplete bool
	verbatim   bool
	targets    Targets
}

// NewDrift starts a comparison with a lock.
func NewDrift(lock *File) *Drift {
	return &Drift{lock: lock, locked: lock.ByName(), asked: map[string]bool{}}
}

// ByName returns a file's entries under their names.
func (f *File) ByName() map[string][]*Entry {
	named := map[string][]*Entry{}
	for _, entry := range f.Entries {
		named[entry.Name.Value] = append(named[entry.Name.Value], entry)
	}
	return named
}

// Serves records where a policy has the lock installed, so that markers can be evaluated. Such a
// lock is also held to the URLs and hashes of its manifests.
func (d *Drift) Serves(targets Targets) { d.targets = targets }

// Incomplete records that some manifest could not be read, so that nothing counts as withdrawn.
func (d *Drift) Incomplete() { d.incomplete = true }

// Expect records that some packages may be asked for, though they are not compared.
func (d *Drift) Expect(names ...string) {
	for _, name := range names {
		d.asked[name] = true
	}
}

// Verbatim records that the lock's compiler leaves no package out.
func (d *Drift) Verbatim() { d.verbatim = true }

// Compare adds a manifest. One that holds constraints asks for nothing, and only limits versions.
func (d *Drift) Compare(f *File, constraint bool) *model.Manifest {
	manifest := f.Manifest()
	d.incomplete = d.incomplete || f.Variable
	for i, wanted := range f.Entries {
		d.asked[wanted.Name.Value] = true
		requirement := &manifest.Requirements[i]
		requirement.Fit, requirement.Locked = d.fit(wanted)
		entries := d.locked[wanted.Name.Value]
		if constraint && requirement.Fit != model.Unsatisfied {
			requirement.Fit = model.Met
		} else if !constraint && requirement.Fit == model.Met && SwitchedOff(entries, d.targets.Needing(wanted.Marker)) {
			requirement.Fit, requirement.Locked = model.Unsatisfied, model.Text{Value: "it " + OnlyWhere(entries), Span: entries[0].Span}
		}
	}
	d.manifests = append(d.manifests, manifest)
	return manifest
}

func (d *Drift) fit(wanted *Entry) (model.Fit, model.Text) {
	name := wanted.Name.Value
	candidates := d.locked[name]
	switch {
	case name == "" || wanted.Editable && Source(wanted.URL).Kind != model.FromVCS:
		return model.Met, model.Text{} // a path or URL does not say which package it holds
	case wanted.Marker != "":
		// A compiler drops what does not apply where it runs, so only a known target or its own copy of the marker proves anything.
		needing := d.targets.Needing(wanted.Marker)
		if len(candidates) == 0 && len(needing) > 0 {
			return d.fitOfAbsent(name), model.Text{}
		}
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(e *Entry) bool {
			return e.Marker != wanted.Marker && !slices.ContainsFunc(needing, e.isOn)
		})
	case len(candidates) == 0:
		return d.fitOfAbsent(name), model.Text{}
	}
	for _, entry := range candidates {
		if pkg := entry.Package(); !satisfies(entry, pkg, wanted) {
			if entry.URL.Value != "" {
				return model.Unsatisfied, entry.URL
			}
			return model.Unsatisfied, pkg.Version
		}
		if len(d.targets.Compiled) == 0 {
			continue
		}
		if other := departure(entry, wanted); other.Value != "" {
			return model.Unsatisfied, other
		}
	}
	return model.Met, model.Text{}
}

// departure returns the URL or hash by which an entry admits another file than the one that is wanted.
func departure(entry, wanted *Entry) model.Text {
	if wanted.URL.Value != "" && upToFragment(wanted.URL.Value) != upToFragment(entry.URL.Value) {
		return entry.URL
	}
	approved := wanted.Approved()
	for _, hash := range entry.AllHashes() {
		if len(approved) > 0 && hash.Fault == "" && hash.Algorithm == "sha256" && !approved[hash.Digest] {
			return model.Text{Value: "the hash " + hash.String(), Span: hash.Span}
		}
	}
	return model.Text{}
}

// Approved returns the SHA-256 digests to which an entry of a manifest limits its package.
func (e *Entry) Approved() map[string]bool {
	approved := map[string]bool{}
	for _, hash := range e.AllHashes() {
		if hash.Algorithm == "sha256" {
			approved[hash.Digest] = true
		}
	}
	return approved
}

func (d *Drift) fitOfAbsent(name string) model.Fit {
	switch {
	case d.verbatim:
		return model.Absent
	case name == "pip", name == "setuptools", name == "distribute", slices.Contains(d.lock.Omitted, name):
		return model.Met // pip-compile leaves these out unless told otherwise
	case d.lock.Variable, len(d.lock.Includes) > 0, slices.ContainsFunc(d.locked[""], isRemote):
		return model.Undecided
	}
	return model.Absent
}

func isRemote(e *Entry) bool { return Source(e.URL).Kind != model.FromPath }

func satisfies(entry *Entry, pkg *model.Package, wanted *Entry) bool {
	source := Source(wanted.URL)
	switch {
	case slices.ContainsFunc(entry.Via, func(via string) bool { return strings.HasPrefix(via, "--override") }):
		return true
	case source.Kind == model.FromVCS:
		// A compiler may turn a branch into its commit.
		return pkg.Source.Kind == model.FromVCS && (!model.IsCommit(source.Revision.Value) || !model.IsCommit(pkg.Source.Revision.Value) ||
			strings.EqualFold(source.Revision.Value, pkg.Source.Revision.Value))
	case source.Kind == model.FromURL:
		return path.Base(upToFragment(wanted.URL.Value)) == path.Base(upToFragment(entry.URL.Value))
	}
	return pkg.Floating || wanted.Allows(pkg.Version.Value)
}

// Manifests returns the manifests that were compared. A package that the lock says one of them
// asked for, and that none asks for now, is added to that one as withdrawn.
func (d *Drift) Manifests() []*model.Manifest {
	if d.incomplete || d.asked[""] {
		return d.manifests
	}
	for _, entry := range d.lock.Entries {
		if d.asked[entry.Name.Value] || entry.Name.Value == "" {
			continue
		}
		for _, manifest := range d.manifests {
			if slices.ContainsFunc(entry.Via, func(via string) bool { return names(via, manifest) }) {
				manifest.Requirements = append(manifest.Requirements, model.Requirement{Name: entry.Name, Fit: model.Withdrawn})
				break
			}
		}
	}
	return d.manifests
}

// names reports whether an annotation names a manifest. Its path is relative to wherever the compiler ran.
func names(via string, manifest *model.Manifest) bool {
	file, ok := strings.CutPrefix(via, "-r ")
	if _, project, found := strings.Cut(via, " ("); found && !ok { // as in "app (pyproject.toml)"
		file, ok = strings.CutSuffix(project, ")")
	}
	return ok && strings.HasSuffix("/"+manifest.File.Path, "/"+path.Clean(file))
}
