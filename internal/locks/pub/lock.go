package pub

import (
	"cmp"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/version"
)

// An origin is a source of a package, as both a manifest and a lock describe it.
type origin struct {
	// kind is "hosted", "git", "path" or "sdk".
	kind string
	// address is a URL, a path or the name of an SDK.
	address model.Text
	// ref and dir pick a revision and a folder of a repository.
	ref, dir string
}

type entry struct {
	model.Package
	origin
	// overridden says that an override chose it.
	overridden bool
}

var lockParser = &engine.Parser[[]entry]{Limit: tree.YAMLLimit, Interim: true, Parse: parseLock}

func parseLock(r *engine.Reading) ([]entry, error) {
	root, err := tree.YAML(r)
	if err != nil {
		return nil, err
	}
	packages := root.Get("packages")
	if packages == nil && root.Get("sdks") == nil {
		return nil, engine.Problemf(r.File.Whole(), `the lock has no "packages"`)
	}
	var entries []entry
	for _, node := range packages.Members() {
		if err := cmp.Or(node.Want(tree.Map), node.Get("source").Want(tree.String)); err != nil {
			return nil, err
		}
		if node.Get("source") == nil {
			return nil, engine.Problemf(node.Key().Span, `%s has no "source"`, node.Key().Value)
		}
		entries = append(entries, parseEntry(node))
	}
	return entries, packages.WantOrNull(tree.Map)
}

func parseEntry(node *tree.Node) entry {
	description := node.Get("description")
	e := entry{overridden: node.Get("dependency").Value() == "direct overridden"}
	e.Name, e.Version = node.Key(), node.Get("version").Text()
	e.kind, e.address = node.Get("source").Value(), description.Get("url").Text()
	switch e.kind {
	case "hosted":
		e.Source = model.Source{URL: e.address, Implied: e.address.Value == ""}
		e.Floating = !version.IsSemVer(e.Version.Value)
		archive := model.Artifact{ID: "archive", Hashes: digest.OptionalHex("sha256", description.Get("sha256").Text())}
		if name := description.Get("name"); name != nil && name.Value() != e.Name.Value {
			archive.Span, archive.Mismatch = name.Span(), name.Value()
		}
		e.Artifacts = []model.Artifact{archive}
	case "git":
		e.ref, e.dir = description.Get("ref").Value(), description.Get("path").Value()
		e.Source = model.Source{Kind: model.FromVCS, URL: e.address, Revision: description.Get("resolved-ref").Text()}
	case "path":
		e.address = description.Get("path").Text()
		e.Source = model.Source{Kind: model.FromPath, URL: e.address}
	case "sdk":
		e.address, e.Source.Kind = description.Text(), model.FromParent
	default:
		e.Source.Kind, e.Doubt = model.FromPlugin, "has a source that lockcheck does not know"
	}
	return e
}
