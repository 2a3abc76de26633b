// Package jstest has what the tests of the JavaScript lock formats share.
package jstest

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

// A Project is a made-up graph with a hash for each package.
type Project struct {
	locktest.Graph
	Integrity map[*locktest.Package]string
}

// NewProject makes up a project.
func NewProject(r *rand.Rand) Project {
	p := Project{Graph: locktest.NewGraph(r), Integrity: map[*locktest.Package]string{}}
	for _, pkg := range p.All {
		p.Integrity[pkg] = "sha512-" + locktest.Base64(r, 64)
	}
	return p
}

// URL returns where a registry keeps a package.
func URL(pkg *locktest.Package) string {
	return fmt.Sprintf("https://npm.example.org/%[1]s/-/%[1]s-%s.tgz", pkg.Name, pkg.Version)
}

// Range returns the spec with which everything asks for a package.
func Range(pkg *locktest.Package) string { return "^" + pkg.Version[:1] + ".0.0" }

// Ranges returns a JSON map of dependencies.
func Ranges(packages []*locktest.Package) string {
	lines := make([]string, len(packages))
	for i, pkg := range packages {
		lines[i] = fmt.Sprintf("%q: %q", pkg.Name, Range(pkg))
	}
	return "{" + strings.Join(lines, ", ") + "}"
}

// Manifest returns the project's package.json.
func (p Project) Manifest() string {
	return "{\n\"name\": \"app\",\n\"dependencies\": " + Ranges(p.Direct) + "\n}\n"
}

// CorruptedHash cuts a character off a package's hash.
func (p Project) CorruptedHash(file string, pkg *locktest.Package) locktest.Mutation {
	return locktest.Mutation{Path: file, Old: p.Integrity[pkg], New: strings.TrimSuffix(p.Integrity[pkg], "=")}
}

// ChangedRequirement asks for a major version that is not locked.
func (Project) ChangedRequirement() locktest.Mutation {
	return locktest.Mutation{Path: "package.json", Old: `"^`, New: `"^1`}
}

// AddedRequirement asks for a package that is not locked.
func (Project) AddedRequirement() locktest.Mutation {
	return locktest.Mutation{Path: "package.json", Old: `": {`, New: `": {"pine": "^1.0.0", `, Rule: "manifest-in-sync"}
}
