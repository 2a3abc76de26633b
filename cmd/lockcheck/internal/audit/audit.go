// Package audit looks up the advisories of a lock family, and reconciles them with the accepted ones.
package audit

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/lockpolicy"
)

// A Report is the outcome of an audit. It is also the command's JSON.
type Report struct {
	Version  int       `json:"version"`
	Surfaces []Surface `json:"surfaces"`
	// Stale has the acceptances that no advisory calls for any more.
	Stale []Stale `json:"stale"`
}

// A Surface is what was found in one set of locks.
type Surface struct {
	Name       string      `json:"name"`
	Audited    []Release   `json:"audited"`
	NotAudited []Unaudited `json:"notAudited"`
	Advisories []Advisory  `json:"advisories"`
}

// A Release is a package at its public version.
type Release struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// An Unaudited is a locked package that the advisory service cannot know.
type Unaudited struct {
	Name string `json:"name"`
	// Version is as locked, local tag included.
	Version string   `json:"version"`
	Lock    string   `json:"lock"`
	Source  string   `json:"source"`
	Hashes  []string `json:"hashes"`
	Audited bool     `json:"audited"`
	Reason  string   `json:"reason"`
}

// An Advisory is a known flaw of a release.
type Advisory struct {
	ID          string   `json:"id"`
	Aliases     []string `json:"aliases"`
	Package     string   `json:"package"`
	Version     string   `json:"version"`
	FixVersions []string `json:"fixVersions"`
	Accepted    bool     `json:"accepted"`
}

// A Stale is an acceptance on a surface where its advisory does not appear.
type Stale struct {
	ID      string `json:"id"`
	Package string `json:"package"`
	Surface string `json:"surface"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
}

// Unaccepted counts the advisories that are new.
func (r *Report) Unaccepted() (n int) {
	for _, surface := range r.Surfaces {
		for _, advisory := range surface.Advisories {
			if !advisory.Accepted {
				n++
			}
		}
	}
	return n
}

// A Service returns the advisories of some releases, or an error unless it has looked at all of them.
type Service func(context.Context, []Release) ([]Advisory, error)

// Run audits every surface of a family that passes the offline rules.
func Run(ctx context.Context, repo *lockfamily.Repo, service Service) (*Report, error) {
	if repo.Audit == nil {
		return nil, fmt.Errorf("%s has no [audit.surface.NAME] table; add one that lists the locks to audit", repo.File.Path)
	}
	if err := repo.Verify(ctx, lockfamily.Any); err != nil {
		return nil, err
	}
	report := &Report{Version: 1, Stale: []Stale{}}
	for _, surface := range repo.Audit.Surfaces {
		projected, err := project(repo, surface)
		if err != nil {
			return nil, err
		}
		report.Surfaces = append(report.Surfaces, projected)
	}
	if err := report.checkAllowlist(repo.Audit); err != nil {
		return nil, err
	}
	for i := range report.Surfaces {
		surface := &report.Surfaces[i]
		if len(surface.Audited) == 0 {
			continue
		}
		advisories, err := service(ctx, surface.Audited)
		if err != nil {
			return nil, fmt.Errorf("auditing the surface %q: %w", surface.Name, err)
		}
		surface.Advisories = append(surface.Advisories, advisories...)
	}
	if repo.Audit.Accepted != "" {
		accepted, err := lockpolicy.AcceptedParser.Peek(repo.Snapshot.File(repo.Audit.Accepted))
		if err != nil {
			return nil, err
		}
		report.reconcile(accepted.Acceptances)
	}
	return report, nil
}

// project reduces a surface to public versions with no markers, which pip-audit would evaluate for
// the machine that it runs on.
func project(repo *lockfamily.Repo, surface *lockpolicy.Surface) (Surface, error) {
	projected := Surface{Name: surface.Name, Audited: []Release{}, NotAudited: []Unaudited{}, Advisories: []Advisory{}}
	holdings, _ := repo.Holdings(surface) // the rules have seen to it that none is missing
	versions := map[string]string{}
	for _, holding := range holdings {
		switch name := holding.Name.Value; {
		case slices.Contains(repo.Audit.NonPyPI, name):
			projected.NotAudited = append(projected.NotAudited, unaudited(repo, holding))
		case holding.URL.Value != "" || holding.Public == "":
			return projected, fmt.Errorf("%s in %s is no public release, so it cannot be audited; list it in audit.non-pypi", name, holding.Member.Path)
		default:
			versions[name] = holding.Public
		}
	}
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		projected.Audited = append(projected.Audited, Release{name, versions[name]})
	}
	return projected, nil
}

func unaudited(repo *lockfamily.Repo, holding lockpolicy.Holding) Unaudited {
	name := holding.Name.Value
	record := Unaudited{Name: name, Version: holding.Version, Lock: holding.Member.Path, Source: holding.URL.Value, Reason: "non-pypi"}
	index := repo.Source(holding.Member.Output)
	if bindings := repo.Bound(holding.Member.Platform)[name]; len(bindings) > 0 {
		index = repo.Index[bindings[0].Index]
	}
	if record.Source == "" && index != nil {
		record.Source = index.URL
	}
	record.Source = engine.Redact(record.Source)
	for _, hash := range holding.AllHashes() {
		record.Hashes = append(record.Hashes, hash.String())
	}
	record.Hashes = slices.Compact(slices.Sorted(slices.Values(record.Hashes)))
	return record
}

// checkAllowlist refuses an exemption that nothing uses, under which a package could later slip in.
func (r *Report) checkAllowlist(audit *lockpolicy.Audit) error {
	for _, name := range audit.NonPyPI {
		holds := func(s Surface) bool {
			return slices.ContainsFunc(s.NotAudited, func(u Unaudited) bool { return u.Name == name })
		}
		if !slices.ContainsFunc(r.Surfaces, holds) {
			return fmt.Errorf("audit.non-pypi lists %s, which no lock has; remove it", name)
		}
	}
	return nil
}

func (r *Report) reconcile(acceptances []*lockpolicy.Acceptance) {
	for _, acceptance := range acceptances {
		for i, name := range acceptance.Surfaces {
			surface := slices.IndexFunc(r.Surfaces, func(s Surface) bool { return s.Name == name })
			if surface < 0 || !r.Surfaces[surface].accept(acceptance) {
				at := acceptance.Item("surfaces", i)
				r.Stale = append(r.Stale, Stale{acceptance.ID, acceptance.Package, name, at.File.Path, at.File.Position(at.Start).Line})
			}
		}
	}
}

func (s *Surface) accept(acceptance *lockpolicy.Acceptance) (used bool) {
	isNamed := func(id string) bool { return strings.EqualFold(id, acceptance.ID) }
	for i, advisory := range s.Advisories {
		if advisory.Package == acceptance.Package && (isNamed(advisory.ID) || slices.ContainsFunc(advisory.Aliases, isNamed)) {
			s.Advisories[i].Accepted, used = true, true
		}
	}
	return used
}
