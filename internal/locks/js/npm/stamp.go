package npm

import (
	"crypto/sha512"
	"encoding/base64"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// stamp compares the patches and package extensions that npm 12 records. Earlier releases pass over
// both, and Bun has the same fields.
func (g *graph) stamp(s *engine.Snapshot, lock *model.Lock, root *js.Manifest) {
	sure := g.version >= 4 || g.major >= 12
	if !sure && (g.major > 0 || g.version < 3 || s.Beside(lock.File, "bun.lock") != nil) {
		return
	}
	add := func(what string, recorded model.Text, actual string) {
		source := root.Setting(what).Key().Span.Or(root.File.Whole())
		lock.Stamps = append(lock.Stamps, model.Stamp{What: what, Recorded: recorded, Actual: actual, Source: source, Soft: !sure})
	}
	actual := ""
	if extensions := root.Setting("packageExtensions"); extensions != nil {
		actual = integrity(canonical(extensions))
	}
	add("packageExtensions", g.extensionsHash, actual)
	recorded, declared := g.patches(s, lock, root.Setting("patchedDependencies"))
	add("patchedDependencies", model.Text{Value: strings.Join(recorded, " ")}, strings.Join(declared, " "))
}

// patches returns the sorted paths of the patches that entries have, and of those that the manifest
// declares for some entry. It stamps the content of each that is in both.
func (g *graph) patches(s *engine.Snapshot, lock *model.Lock, declarations *tree.Node) (recorded, declared []string) {
	if declarations == nil && g.version < 4 {
		return nil, nil
	}
	hashes, versions := map[string]model.Text{}, map[string][]string{}
	for _, n := range g.nodes {
		versions[n.pkg.Name.Value] = append(versions[n.pkg.Name.Value], n.version.Value)
		if n.patch != nil {
			hashes[path.Clean(n.patch.path)] = n.patch.integrity
		}
	}
	for _, declaration := range declarations.Members() {
		name, wanted := js.SplitDescriptor(declaration.Key().Value)
		file := path.Clean(declaration.Value())
		hash, applied := hashes[file]
		if applied || slices.ContainsFunc(versions[name], func(version string) bool { return js.Satisfies(version, wanted) }) {
			declared = append(declared, file)
		}
		if f, content := js.Patch(s, lock, declaration.Text()); f != nil && applied {
			lock.Stamps = append(lock.Stamps, model.Stamp{What: "hash for " + declaration.Key().Value, Recorded: hash, Actual: integrity(content), Source: f.Whole()})
		}
	}
	slices.Sort(declared)
	return slices.Sorted(maps.Keys(hashes)), slices.Compact(declared)
}

func integrity(content string) string {
	sum := sha512.Sum512([]byte(content))
	return "sha512-" + base64.StdEncoding.EncodeToString(sum[:])
}

// canonical writes package extensions, which hold no lists, as JSON with sorted keys and no spaces.
func canonical(node *tree.Node) string {
	if node.Kind() == tree.String {
		return strconv.Quote(node.Value())
	}
	if node.Kind() != tree.Map {
		return node.Value()
	}
	var members []string
	for _, member := range js.SortedMembers(node) {
		members = append(members, strconv.Quote(member.Key().Value)+":"+canonical(member))
	}
	return "{" + strings.Join(members, ",") + "}"
}
