package envelope

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// ManifestSound checks that there is a manifest, and that vaibify reads it as it looks.
func (s Subject) ManifestSound() []engine.Finding {
	var f findings
	switch {
	case s.absent(vaibify.ManifestPath):
		at := s.ClaimedAt
		if environment := s.Snapshot.File(vaibify.EnvironmentPath); environment != nil {
			at = environment.Whole()
		}
		f.fail(at, vaibify.ManifestPath, "there is no %s", vaibify.ManifestPath).help(runSeal)
	case s.Manifest == nil:
	case len(s.Manifest.Entries) == 0:
		f.fail(s.Manifest.File.Whole(), vaibify.ManifestPath, "the manifest has no entries").help(runSeal)
	default:
		if fault := vaibify.Misread(s.Manifest); fault != nil {
			f.fail(fault.Span, "form", "vaibify cannot read the manifest: %s", fault.Message).
				help("if git converted it, mark it `-text` in .gitattributes and check it out again; otherwise " + runSeal)
		} else if fault := vaibify.Untidy(s.Manifest); fault != nil {
			f.warn(fault.Span, "form", "%s", fault.Message).help(runSeal)
		}
	}
	return f
}

// hasEntries reports whether there is a manifest to hold other things to.
func (s Subject) hasEntries() bool { return s.Manifest != nil && len(s.Manifest.Entries) > 0 }

// reportedAbsent reports whether the lack of a file is already reported at its entry in the manifest.
func (s Subject) reportedAbsent(name string) bool {
	return s.absent(name) && s.hasEntries() && s.Pinned(name) != nil && s.Reported("checksum-match")
}

// manifestPathsSafe checks that each entry is inside the repository, once.
func (s Subject) manifestPathsSafe() []engine.Finding {
	if s.Manifest == nil {
		return nil
	}
	return s.Claim().BadPaths(s.Snapshot)
}

// manifestMatches checks each file against its entry.
func (s Subject) manifestMatches() []engine.Finding {
	if s.Manifest == nil {
		return nil
	}
	return s.Claim().Mismatches(s.Snapshot)
}

// ManifestComplete checks that the manifest holds the whole required set.
func (s Subject) ManifestComplete() []engine.Finding {
	if !s.hasEntries() || !s.loads() {
		return nil
	}
	f := findings(s.DeclarationsResolve())
	for _, required := range s.Project.Required(s.Snapshot) {
		if s.Pinned(required.Path) != nil {
			continue
		}
		help := runSeal
		if s.absent(required.Path) {
			help = "the file is absent too: make it or drop its declaration, then " + runSeal
		}
		f.fail(s.Manifest.File.Whole(), required.Path, "the manifest lacks %s", required.Path).help(help)
		f[len(f)-1].Related = []engine.Note{{Span: required.Written.Span, Message: "declared here"}}
	}
	return f
}

// EntriesBelong checks that the manifest holds no record of a rerun, and warns of files that a clone lacks.
func (s Subject) EntriesBelong() []engine.Finding {
	if s.Manifest == nil {
		return nil
	}
	var f findings
	for _, e := range s.Manifest.Entries {
		switch {
		case vaibify.Unpinnable(e.Path):
			f.fail(e.Name.Span, e.Path, "the manifest must never hold %s, which itself depends on the manifest", e.Path).help(runSeal)
		case e.Path != "" && !s.absent(e.Path) && !s.shipped(e.Path):
			f.warn(e.Name.Span, e.Path, "git does not track %s, so a clone lacks it", e.Path).help("add it with `git add --force`")
		}
	}
	return f
}

// shipped reports whether git tracks a file, or the submodule or link above it.
func (s Subject) shipped(name string) bool {
	return slices.ContainsFunc(slices.Collect(format.Upward(name)), s.Snapshot.Tracked)
}
