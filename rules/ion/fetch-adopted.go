package ion

import (
	"cmp"
	_ "embed"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
)

//go:embed fetch-adopted.md
var fetchAdoptedDoc string

var fetchAdopted = &engine.Rule{
	Code: "ION008", Name: "fetch-adopted", Category: category, Severity: engine.Error,
	Aliases: []string{"lock-fetch-adopted-absent"},
	Summary: "No fetch entry repeats what another lock in the atom pins.",
	Doc:     fetchAdoptedDoc,
	Run:     checkFetchAdopted,
}

func checkFetchAdopted(p *engine.Pass) {
	locks := ion.Locks.Get(p.Snapshot)
	atoms := map[string]bool{}
	for _, lock := range locks {
		atoms[lock.File.Dir()] = true
	}
	for _, lock := range locks {
		if len(lock.Fetches) == 0 {
			continue
		}
		pins := adopted{}
		for _, other := range inputs.Locks.Get(p.Snapshot) {
			if other.Ecosystem != model.Ion && atomOf(other.File, atoms) == lock.File.Dir() {
				pins.add(other)
			}
		}
		for _, fetch := range lock.Fetches {
			if pkg := pins.find(fetch); pkg != nil {
				p.Report(engine.Finding{
					Span: fetch.Name.Span, Subject: fetch.Edge(), Facts: fact.Of(fetch.Edge(), pkg.Name.Value),
					Message: fmt.Sprintf("%s is %s, which %s already pins (lock-fetch-adopted-absent)", fetch.Edge(), pkg, pkg.Name.Span.File.Path),
					Help:    "remove the edges to it, then run `lockcheck ion purge`",
					Related: []engine.Note{{Span: pkg.Name.Span, Message: "pinned here"}},
				})
			}
		}
	}
}

// atomOf returns the directory of the nearest atom that holds a file, or "".
func atomOf(f *engine.File, atoms map[string]bool) string {
	for dir := range format.Upward(f.Dir()) {
		if atoms[dir] {
			return dir
		}
	}
	return ""
}

// adopted finds a pinned package by a digest, by its URL, or by how its URL ends on any mirror.
type adopted map[string]*model.Package

func (a adopted) add(lock *model.Lock) {
	for _, pkg := range lock.Packages {
		if pkg.Pin() != model.PinnedByHash {
			continue
		}
		keys := []string{withoutFragment(pkg.Source.URL.Value)}
		if pkg.Source.Kind == model.FromRegistry { // whose URL may be the registry's own
			keys = registryPaths(cmp.Or(pkg.Ecosystem, lock.Ecosystem), pkg)
		}
		for _, artifact := range pkg.Artifacts {
			keys = append(keys, withoutFragment(artifact.URL.Value))
		}
		for hash := range pkg.Hashes() {
			keys = append(keys, hash.String())
		}
		for _, key := range keys {
			if key != "" {
				a[key] = cmp.Or(a[key], pkg)
			}
		}
	}
}

// registryPaths returns the ends of the paths under which registries serve a release. Many locks
// record no URL, and ion's usual algorithm is none of theirs.
func registryPaths(ecosystem model.Ecosystem, pkg *model.Package) []string {
	if paths := tools.Ecosystem(ecosystem).ReleasePaths; paths != nil {
		return paths(pkg.Name.Value, pkg.Version.Value)
	}
	return nil
}

func (a adopted) find(fetch ion.Fetch) *model.Package {
	address := withoutFragment(fetch.URL.Value)
	pkg := a[address]
	if sum := ion.Bytes(fetch.Digest.Value); sum != nil {
		prefix := fetch.Hash().Algorithm + ":"
		pkg = cmp.Or(pkg, a[prefix+hex.EncodeToString(sum)], a[prefix+base64.StdEncoding.EncodeToString(sum)])
	}
	address, _, _ = strings.Cut(address, "?")
	for i := 1; pkg == nil && i < len(address); i++ {
		// What follows an npm scope is not the package of that name.
		if address[i] == '/' && len(address)-i <= longestPath && !strings.HasPrefix(path.Base(address[:i]), "@") {
			pkg = a[address[i:]]
		}
	}
	return pkg
}

// longestPath keeps the search linear in a URL of any length.
const longestPath = 1024

func withoutFragment(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return address
}
