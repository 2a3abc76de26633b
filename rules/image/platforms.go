package image

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/imageledger"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
)

// A need is a platform that an entry of the ledger must list, and the reason.
type need struct{ platform, why string }

// checkPlatforms reports an entry that lacks a platform which it had at the base, or which the lock
// policy has and the repository builds on.
func checkPlatforms(p *engine.Pass, ledger *imageledger.Ledger, references []*model.Reference) {
	needs := platformsAtBase(p, ledger)
	for _, ref := range references {
		// An entry with no platforms is of an image that has no index, and so does not say which it serves.
		if entry := ledger.Find(ref.Source, ref.Tag); entry != nil && len(entry.Platforms) > 0 && isBuiltOn(ref) {
			needs[entry] = append(needs[entry], platformsOfPolicy(p.Snapshot)...)
		}
	}
	for entry, needed := range needs {
		name, reported := entry.Reference.Value, map[string]bool{}
		for _, n := range needed {
			if !entry.Faulty && !entry.Has(n.platform) && !reported[n.platform] {
				reported[n.platform] = true
				p.Report(engine.Finding{
					Span: entry.Reference.Span, Subject: name, Facts: fact.Of(entry.Source, n.platform),
					Message: name + " has no digest for " + n.platform + ", which " + n.why,
					Help:    "delete the entry and run `lockcheck pin`; if the platform is still missing, the image does not serve it",
				})
			}
		}
	}
}

// isBuiltOn accepts the base of a Dockerfile and the image of a dev container, and no service or tool.
func isBuiltOn(ref *model.Reference) bool {
	return ref.Site == model.InDockerfile || strings.HasSuffix(ref.Written.Span.File.Path, "devcontainer.json")
}

func platformsOfPolicy(s *engine.Snapshot) []need {
	policy := lockpolicy.Load.Get(s)
	if !policy.Sound() {
		return nil
	}
	var needs []need
	for _, platform := range policy.Platforms {
		if arch := map[string]string{"x86_64": "amd64", "aarch64": "arm64"}[platform.Arch()]; arch != "" && platform.OS() == "linux" {
			needs = append(needs, need{"linux/" + arch, "the lock policy has as " + platform.Name})
		}
	}
	return needs
}

// platformsAtBase follows an entry to a new tag of its image, too.
func platformsAtBase(p *engine.Pass, ledger *imageledger.Ledger) map[*imageledger.Entry][]need {
	needs := map[*imageledger.Entry][]need{}
	if p.Base == nil || imageledger.Load(p.Base) == nil {
		return needs
	}
	base, added := imageledger.Load(p.Base), map[string][]*imageledger.Entry{}
	for _, entry := range ledger.Entries {
		if base.Find(entry.Source, entry.Tag) == nil {
			added[entry.Source] = append(added[entry.Source], entry)
		}
	}
	for _, old := range base.Entries {
		entry := ledger.Find(old.Source, old.Tag)
		if entry == nil && len(added[old.Source]) == 1 {
			entry = added[old.Source][0]
		}
		if entry == nil || old.Faulty {
			continue
		}
		for _, platform := range old.Platforms {
			needs[entry] = append(needs[entry], need{platform.Name.Value, "it had at the base"})
		}
	}
	return needs
}
