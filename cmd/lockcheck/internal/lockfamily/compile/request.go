package compile

import (
	"fmt"
	"maps"
	"slices"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily/pytool"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

// A request is all that goes into one lock.
type request struct {
	policy *lockpolicy.Policy
	output *lockpolicy.Output
	// The lines below are requirements as uv reads them, with credentials filled in.
	dependencies, constraints, seeds []string
	// bound has the index of each package that does not come from the lock's own source.
	bound map[string]*lockpolicy.Index
	// direct has the packages that dependencies asks for under no marker.
	direct map[string]bool
	// wanted has the entries of the manifests, by name.
	wanted map[string][]*pip.Entry
	// urls has the address of each index, with credentials filled in.
	urls map[*lockpolicy.Index]string
}

func newRequest(repo *lockfamily.Repo, member *lockpolicy.Member, secrets *pytool.Secrets) (*request, error) {
	r := &request{
		policy: repo.Policy, output: member.Output, bound: boundIndexes(repo, member),
		direct: map[string]bool{}, wanted: map[string][]*pip.Entry{}, urls: map[*lockpolicy.Index]string{},
	}
	var err error
	add := func(file *pip.File, constraint bool) {
		for _, entry := range file.Entries {
			if err == nil {
				err = r.add(entry, constraint, secrets)
			}
		}
	}
	for _, input := range member.Inputs {
		add(input.File, input.Constraint)
		for _, entry := range input.Entries {
			r.wanted[entry.Name.Value] = append(r.wanted[entry.Name.Value], entry)
		}
	}
	for i, lower := range slices.Concat(member.Extends, member.AgreesWith) {
		file := repo.Member(lower).File
		if file == nil {
			return nil, fmt.Errorf("it builds on %s, which is missing; restore that", lower.Path)
		}
		add(file, i >= len(member.Extends))
	}
	for _, index := range append(slices.Collect(maps.Values(r.bound)), repo.Source(member.Output)) {
		if index != nil && err == nil {
			r.urls[index], err = secrets.Expand(index.URL)
		}
	}
	return r, err
}

func (r *request) add(entry *pip.Entry, constraint bool, secrets *pytool.Secrets) error {
	line := entry.Name.Value
	if entry.Extras != "" && !constraint {
		line += "[" + entry.Extras + "]"
	}
	line += entry.Range.Value
	if entry.URL.Value != "" {
		url, err := secrets.Expand(entry.URL.Value)
		if err != nil {
			return err
		}
		line += " @ " + url
		delete(r.bound, entry.Name.Value)
	}
	if line = withMarker(line, entry.Marker); constraint {
		r.constraints = append(r.constraints, line)
		return nil
	}
	r.dependencies = append(r.dependencies, line)
	r.direct[entry.Name.Value] = r.direct[entry.Name.Value] || entry.Marker == ""
	return nil
}

// boundIndexes takes what a lower lock got from its only index from there too, as that is what is installed.
func boundIndexes(repo *lockfamily.Repo, member *lockpolicy.Member) map[string]*lockpolicy.Index {
	bound := repo.Supplied(member)
	if member.OnlyIndex != nil {
		return bound
	}
	for name, bindings := range repo.Bound(member.Platform) {
		if member.Platform != nil || isUniform(repo.Policy, bindings) {
			bound[name] = repo.Index[bindings[0].Index]
		}
	}
	return bound
}

// isUniform reports whether a package's bindings send it to one index on all platforms.
func isUniform(policy *lockpolicy.Policy, bindings []*lockpolicy.Binding) bool {
	for _, platform := range policy.Platforms {
		if !slices.ContainsFunc(bindings, func(b *lockpolicy.Binding) bool { return b.Covers(platform) && b.Index == bindings[0].Index }) {
			return false
		}
	}
	return true
}

// indirect returns the bound packages that could arrive without being asked for, sorted.
func (r *request) indirect() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.bound)), func(name string) bool { return r.direct[name] })
}
