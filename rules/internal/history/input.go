package history

import (
	"cmp"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/results/claims"
	"github.com/lockcheck/lockcheck/internal/results/notebook"
)

// An Input is one thing that a revision builds from, of whatever kind.
type Input struct {
	// Kind and Name say what it is, and stay the same from one version to the next.
	Kind, Name string
	// Shown is what a message calls it.
	Shown string
	Span  engine.Span
	// Pin is the path of the file that pins it. It is empty if nothing does.
	Pin string
	// Held tells one pin of it from another: a version, a digest or an address.
	Held string
	// Doubt says why it cannot be told whether it is pinned.
	Doubt string
	// Together says that all inputs of its file stand or fall together, as those of a manifest with no lock do.
	Together bool

	// standsIn says that it can take the place of an input of another name, since its own is computed or varies.
	standsIn bool
}

// pinnedIf returns the input as pinned by its own file, if it is.
func (in Input) pinnedIf(pinned bool) Input {
	if pinned {
		in.Pin = in.Span.File.Path
	}
	return in
}

// inventory lists the inputs of a snapshot. It leaves out the packages of the locks that another
// snapshot has unchanged, since they are many and cannot have lost a pin.
func inventory(s, other *engine.Snapshot) []Input {
	var all []Input
	for _, lock := range inputs.Locks.Get(s) {
		if twin := lockAt(other, lock.File.Path); twin == nil || !Unchanged(lock, twin) {
			all = append(all, packages(lock)...)
		}
	}
	return slices.Concat(all, requirements(s), packageManagers(s), references(s), commands(s), hashedFiles(s))
}

// Unchanged reports whether two locks pin the same. Their text does not show that where other files hold the hashes.
func Unchanged(a, b *model.Lock) bool {
	return a.File.Text() == b.File.Text() && a.Hashless == b.Hashless && (!a.Hashless || slices.Equal(digests(a), digests(b)))
}

// digests returns the hashes of a lock's packages. Those of a hashless lock are of committed archives.
func digests(lock *model.Lock) []string {
	var all []string
	for _, pkg := range lock.Packages {
		for hash := range pkg.Hashes() {
			all = append(all, hash.Digest)
		}
	}
	return all
}

func lockAt(s *engine.Snapshot, name string) *model.Lock {
	return locks.At(inputs.Locks.Get(s), name)
}

func packages(lock *model.Lock) []Input {
	var all []Input
	for _, pkg := range lock.Packages {
		if pkg.Pin() == model.PinnedLocally || pkg.Pin() == model.Unpinned && pkg.HashOptional && !lock.Hashless {
			continue
		}
		in := Input{
			Kind: string(cmp.Or(pkg.Ecosystem, lock.Ecosystem)), Name: pkg.Name.Value, Shown: pkg.Name.Value,
			Span: pkg.Name.Span.Or(lock.File.Whole()), Held: pkg.Version.Value, Together: lock.Hashless,
		}
		if pkg.Pin() == model.PinUnknown {
			in.Doubt = "it " + cmp.Or(pkg.Doubt, "is fetched by a plugin")
		}
		in = in.pinnedIf(pkg.Pin().Fixed())
		for hash := range pkg.Hashes() {
			if in.Pin != "" && hash.Span.File != nil {
				in.Pin = hash.Span.File.Path // a file of checksums may lend them
			}
		}
		all = append(all, in)
	}
	return all
}

// requirements lists what manifests ask for. Those of a lock with no hashes are left to its packages.
func requirements(s *engine.Snapshot) []Input {
	var all []Input
	add := func(m *model.Manifest, r model.Requirement, pin string, together bool) {
		all = append(all, Input{
			Kind: string(m.Ecosystem), Name: r.Name.Value, Shown: r.Name.Value,
			Span: r.Name.Span.Or(m.File.Whole()), Pin: pin, Held: r.Locked.Value, Together: together,
		})
	}
	answered := map[*engine.File]bool{}
	for _, lock := range inputs.Locks.Get(s) {
		if !s.Listed(lock.File.Path) {
			continue
		}
		hashed := slices.ContainsFunc(lock.Packages, func(pkg *model.Package) bool { return pkg.Pin().Fixed() && pkg.Pin() != model.PinnedLocally })
		for _, m := range lock.Manifests {
			answered[m.File] = true
			for _, r := range m.Requirements {
				switch {
				case r.Fit == model.Absent && !r.Soft:
					add(m, r, "", false)
				case r.Fit != model.Withdrawn && hashed:
					add(m, r, lock.File.Path, false)
				}
			}
		}
	}
	for _, m := range inputs.Manifests.Get(s) {
		for _, r := range m.Requirements {
			if !answered[m.File] {
				add(m, r, "", true)
			}
		}
	}
	return all
}

// packageManagers lists the tools that manifests name, and those that the locks beside the other manifests call for.
func packageManagers(s *engine.Snapshot) []Input {
	formats := map[string][]string{} // by directory
	for _, lock := range inputs.Locks.Get(s) {
		formats[lock.File.Dir()] = append(formats[lock.File.Dir()], lock.Format)
	}
	var all []Input
	add := func(name string, at engine.Span, pinned bool) {
		all = append(all, Input{Kind: "package manager", Name: name, Shown: "the package manager " + name, Span: at}.pinnedIf(pinned))
	}
	for _, m := range inputs.Manifests.Get(s) {
		if m.Tool != nil {
			add(m.Tool.Name.Value, m.Tool.Name.Span, m.Tool.Pin().Fixed())
			continue
		}
		for _, format := range formats[m.File.Dir()] {
			add(format, m.File.Whole(), false)
		}
	}
	return all
}

func references(s *engine.Snapshot) []Input {
	var all []Input
	add := func(ref *model.Reference, doubt string) {
		in := Input{
			Kind: string(ref.Kind), Name: cmp.Or(ref.Source, ref.Written.Value), Shown: cmp.Or(ref.Name, ref.Written.Value),
			Span: ref.Written.Span, Held: ref.Digest, Doubt: doubt, standsIn: doubt != "",
		}
		all = append(all, in.pinnedIf(ref.Pinned()))
	}
	for _, ref := range inputs.References.Get(s) {
		if ref.Exempt == "" || ref.Kind == model.Image { // an action may refuse to run at a commit, but an image can always keep its digest
			add(ref, ref.Unresolved)
		}
	}
	for _, ref := range inputs.BuiltImages.Get(s) {
		add(ref, "it is taken for an image that the repository builds, and is pulled wherever that build has not run")
		all[len(all)-1].standsIn = ref.Site != model.InDeployment // a service built under another name is a new one
	}
	return all
}

func commands(s *engine.Snapshot) []Input {
	var all []Input
	for _, install := range inputs.Installs.Get(s) {
		if install.Ecosystem == model.System || install.Ecosystem == "" {
			continue
		}
		in := Input{
			Kind: string(install.Ecosystem) + " install", Name: install.Subject, Shown: "what `" + install.Command.Name + "` installs",
			Span: install.Command.Span, standsIn: install.Verdict != model.Floating || len(install.Locks) > 0,
		}
		in = in.pinnedIf(install.Verdict == model.Fixed)
		if len(install.Locks) > 0 {
			in.Name = install.Locks[0]
			if in.Pin != "" {
				in.Pin = install.Locks[0]
			}
		}
		all = append(all, in)
	}
	for _, d := range inputs.Downloads.Get(s) {
		url := engine.Redact(d.URL.Value)
		in := Input{
			Kind: "download", Name: fact.Unversioned(url), Shown: "the download of " + url,
			Span: d.Command.Span, Held: url, standsIn: d.Verdict == model.Unknowable,
		}
		all = append(all, in.pinnedIf(d.Verdict == model.Fixed && d.By != model.ByVersion))
	}
	return all
}

// hashedFiles lists the repository's own files that a checksum list, or their source hashes, pin.
func hashedFiles(s *engine.Snapshot) []Input {
	var all []Input
	for _, claim := range claims.All.Get(s) {
		for _, entry := range claim.Entries {
			all = append(all, Input{Kind: listedFile, Name: entry.Path, Shown: entry.Path, Span: entry.Name.Span}.pinnedIf(true))
		}
	}
	for _, nb := range notebook.Active.Get(s) {
		all = append(all, Input{Kind: markedNotebook, Name: nb.File.Name(), Shown: "its outputs", Span: nb.File.Whole()}.pinnedIf(true))
	}
	return all
}

const (
	listedFile     = "listed file"
	markedNotebook = "notebook"
)
