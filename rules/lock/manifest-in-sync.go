package lock

import (
	"cmp"
	_ "embed"
	"fmt"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks/python/layer"
)

//go:embed manifest-in-sync.md
var manifestInSyncDoc string

var manifestInSync = &engine.Rule{
	Code: "LCK011", Name: "manifest-in-sync", Category: category, Severity: engine.Error,
	Aliases: []string{"lock-closure-completeness", "lock-sufficiency"},
	Summary: "Every lock satisfies its manifests.",
	Doc:     manifestInSyncDoc,
	Run:     checkManifestInSync,
}

func checkManifestInSync(p *engine.Pass) {
	heirs := staleHeirs(inputs.Locks.Get(p.Snapshot))
	for _, lock := range inputs.Locks.Get(p.Snapshot) {
		explained, layered := false, layer.Reported(p.Running, lock)
		for _, manifest := range lock.Manifests {
			if manifest.Inherited && p.Running("cumulative-subset") || manifest.Outdated && p.Running("input-digest") {
				continue
			}
			for _, requirement := range manifest.Requirements {
				if requirement.Fit != model.Met && !layered[requirement.Name.Value] {
					finding := drift(lock, manifest, requirement)
					blameSetting(&finding, requirement, heirs)
					explained = explained || finding.Severity == engine.Error
					p.Report(finding)
				}
			}
		}
		for _, stamp := range lock.Stamps {
			// A changed requirement changes the stamp too, and says more.
			if stamp.Recorded.Value != stamp.Actual && !explained {
				p.Report(staleStamp(lock, stamp))
			}
		}
	}
}

// staleHeirs counts, for each setting, the locks that inherit it and were made for another value.
func staleHeirs(locks []*model.Lock) map[engine.Span]int {
	heirs := map[engine.Span]int{}
	for _, lock := range locks {
		for _, manifest := range lock.Manifests {
			for _, r := range manifest.Requirements {
				if at := r.Wanted.Span; r.Fit == model.Restated && at.File != nil && at.File != manifest.File {
					heirs[at]++
				}
			}
		}
	}
	return heirs
}

// blameSetting makes a setting that several locks inherit the cause of their findings.
func blameSetting(f *engine.Finding, r model.Requirement, heirs map[engine.Span]int) {
	if at := r.Wanted.Span; r.Fit == model.Restated && heirs[at] > 1 {
		f.Cause = fmt.Sprintf("the locks that inherit %s from %s are out of date", r.Name.Value, at.File.Path)
		f.Help += ", and the same for each other lock that inherits it"
	}
}

func drift(lock *model.Lock, manifest *model.Manifest, r model.Requirement) engine.Finding {
	asked, name := strings.TrimSpace(r.Name.Value+" "+r.Wanted.Value), lock.File.Path
	finding := engine.Finding{
		Span: r.Name.Span, Severity: engine.Error, Subject: r.Name.Value, Facts: fact.Of(asked),
		Related: []engine.Note{{Span: r.Locked.Span.Or(r.Recorded.Span).Or(lock.File.Whole()), Message: "the lock"}},
	}
	finding.Help, finding.Cause = remedy(lock, r.Help)
	if r.Soft {
		finding.Severity = engine.Warning
	}
	switch r.Fit {
	case model.Met:
	case model.Absent:
		finding.Message = fmt.Sprintf("%s is required, but %s lacks it", asked, name)
	case model.Unsatisfied:
		finding.Span = r.Wanted.Span.Or(finding.Span)
		finding.Message = fmt.Sprintf("%s is required, but %s has %s", asked, name, r.Locked.Value)
	case model.Restated:
		finding.Span, finding.Severity = r.Wanted.Span.Or(finding.Span), engine.Warning
		finding.Message = fmt.Sprintf("%s is required, but %s was made for %s", asked, name, cmp.Or(r.Recorded.Value, "any version"))
	case model.Withdrawn:
		finding.Severity = engine.Warning
		finding.Message = fmt.Sprintf("%s is locked as a requirement of %s, which no longer asks for it", r.Name.Value, manifest.File.Path)
		finding.Related = []engine.Note{{Span: manifest.File.Whole(), Message: "the manifest"}}
	case model.Undecided:
		finding.Severity, finding.Help, finding.Cause, finding.Facts = engine.Unknown, "", "", nil
		finding.Message = fmt.Sprintf("%s is required, and the repository does not show whether %s satisfies that", asked, name)
	}
	finding.Message = manifest.Clauses.Cite("manifest-in-sync", cmp.Or(r.Message, finding.Message))
	return finding
}

func staleStamp(lock *model.Lock, stamp model.Stamp) engine.Finding {
	finding := engine.Finding{
		Span: stamp.Recorded.Span.Or(stamp.Source), Subject: stamp.What, Facts: fact.Of(stamp.What, stamp.Actual),
		Message: fmt.Sprintf("%s has changed since %s recorded its %s", stamp.Source.File.Path, lock.File.Path, stamp.What),
		Related: []engine.Note{{Span: stamp.Source, Message: "the manifest"}},
	}
	finding.Help, finding.Cause = remedy(lock, stamp.Help)
	if stamp.Soft { // its recipe may be wrong, and then it differs anew after every update
		finding.Severity, finding.Facts = engine.Warning, nil
	}
	return finding
}
