package yarn

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

const newestVersion = 10

func parseBerry(r *engine.Reading) (lockFile, error) {
	root, err := tree.LossyYAML(r)
	if err != nil {
		return lockFile{}, err
	}
	version := root.Get("__metadata", "version")
	number, _ := strconv.Atoi(version.Value())
	if number > newestVersion {
		r.Newer(version.Span())
	}
	file := lockFile{berry: true, version: number, cacheKey: root.Get("__metadata", "cacheKey").Text(), entries: make([]entry, 0, len(root.Members()))}
	for _, node := range root.Members() {
		if node.Key().Value == "__metadata" {
			continue
		}
		e, err := readBerryEntry(node, file.cacheKey.Value)
		if err != nil {
			return lockFile{}, err
		}
		file.entries = append(file.entries, e)
	}
	return file, root.Want(tree.Map)
}

func readBerryEntry(node *tree.Node, cacheKey string) (entry, error) {
	e := entry{descriptors: splitHeader(node.Key())}
	name, reference := js.SplitText(node.Get("resolution").Text())
	if len(e.descriptors) == 0 || reference.Value == "" {
		return entry{}, engine.Problemf(node.Key().Span.Or(node.Span()), `the entry has no resolution of the form "name@reference"`)
	}
	e.Name, e.Version, e.Binaries = name, node.Get("version").Text(), js.Binaries(node)
	var err error
	if e.needs, err = js.AppendSection(nil, node.Get("dependencies"), js.AnySection); err != nil {
		return entry{}, err
	}
	e.locate(reference)
	if e.reference = reference; e.Source.Kind == model.FromPath {
		e.node = node
	}
	artifact := model.Artifact{Span: node.Get("resolution").Span()}
	if checksum := node.Get("checksum").Text(); checksum.Value != "" {
		if key, digits, found := checksum.Cut("/"); found {
			cacheKey, checksum = key.Value, digits
		}
		artifact.Hashes = []model.Hash{digest.Hex("sha512", checksum)}
		artifact.Hashes[0].Algorithm = "yarn-" + cacheKey
	}
	// The checksum covers Yarn's own archive, whose bytes depend on the cache key and on any patch.
	if artifact.ID = "zip " + cacheKey; strings.HasPrefix(reference.Value, "patch:") {
		e.Build = patchOf(reference.Value)
		artifact.ID += " " + reference.Value
	}
	if e.Source.Kind != model.FromPath {
		artifact.Mismatch = e.mismatch(reference.Value)
		e.Artifacts = []model.Artifact{artifact}
	}
	// Yarn hashes no package that only some platforms install, or the lock would differ between them.
	e.Condition = node.Get("conditions").Value()
	e.HashOptional = e.Condition != ""
	return e, nil
}

// patchOf names the patch of a reference by the hash that Yarn gives its content.
func patchOf(reference string) string {
	return strings.TrimSpace("patch " + parameter(reference, "hash"))
}

// locate sets the source that a resolution's reference names.
func (e *entry) locate(reference model.Text) {
	reference, parameters, _ := reference.Cut("::")
	switch protocol, rest, _ := reference.Cut(":"); protocol.Value {
	case "npm":
		e.Floating = !js.IsExact(rest.Value)
		if _, archive, found := parameters.Cut("__archiveUrl="); found {
			e.Source.URL, _, _ = archive.Cut("&")
			e.Source.URL.Value, _ = url.QueryUnescape(e.Source.URL.Value) // Yarn could not fetch what does not decode
		}
		e.Source.Implied = e.Source.URL.Value == ""
	case "workspace":
		e.Source, e.workspace, e.Version, e.Root = model.Source{Kind: model.FromPath, URL: rest}, rest, model.Text{}, true
	case "patch":
		// What it patches has an entry of its own.
	default:
		js.Locate(&e.Package, reference, nil, true)
		e.Artifacts = nil
	}
}

// mismatch returns what an entry resolves to, if its descriptors ask the registry for something
// else. Its name is then the one that they ask for.
func (e *entry) mismatch(reference string) string {
	reference, _, _ = strings.Cut(reference, "::")
	version, isRelease := strings.CutPrefix(reference, "npm:")
	for _, descriptor := range e.descriptors {
		name, text := js.SplitDescriptor(descriptor.Value)
		spec := js.ParseSpec(text)
		name = cmp.Or(spec.Alias, name)
		if strings.HasPrefix(text, "npm:") && spec.Value != e.Name.Value && (name != e.Name.Value || !isRelease) {
			resolved := e.Name.Value + " " + version
			e.Name.Value = name
			return resolved
		}
	}
	switch {
	case !isRelease || e.Floating:
		return ""
	case !js.SameVersion(version, e.Version.Value):
		return e.Name.Value + " " + version
	}
	return js.Mismatch(e.Source.URL.Value, e.Name.Value, version)
}
