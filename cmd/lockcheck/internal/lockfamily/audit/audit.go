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
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
)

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
	if index := repo.IndexOf(holding); index != nil {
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
