package mise

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

type entry struct {
	model.Package
	backend string
}

// downloaders are the backends that can record a checksum for every file. The others hand the work to
// a package manager or a plugin, or record checksums for some tools only.
var downloaders = []string{"aqua", "github", "gitlab", "forgejo", "http"}

var lockParser = &engine.Parser[[]entry]{Interim: true, Parse: parseLock}

func parseLock(r *engine.Reading) ([]entry, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for _, tool := range root.Get("tools").Members() {
		for _, node := range tool.OneOrMany() {
			e, err := parseEntry(tool.Key(), node)
			if err != nil {
				return nil, err
			}
			entries = append(entries, e)
		}
	}
	return entries, root.Get("tools").Want(tree.Map)
}

func parseEntry(name model.Text, node *tree.Node) (entry, error) {
	e := entry{backend: cmp.Or(node.Get("backend").Value(), name.Value)}
	e.Name, e.Version, e.Root = name, cmp.Or(node.Get("version"), node).Text(), true
	e.Floating = e.Version.Value == "" || e.Version.Value == "latest" || e.Version.Value == "lts" || strings.ContainsAny(e.Version.Value, "^~*<>")
	var options []string
	for _, option := range node.Get("options").Members() {
		options = append(options, option.Key().Value+"="+option.Value())
	}
	slices.Sort(options)
	e.Build = strings.Join(options, ",")
	e.Identity = name.Value + " " + e.Version.Value + " " + e.Build
	// The oldest locks have a checksum for each file's name, in place of platforms.
	platforms := slices.Concat(node.Get("platforms").Members(), node.Get("checksums").Members())
	for _, member := range node.Members() {
		if strings.HasPrefix(member.Key().Value, "platforms.") {
			platforms = append(platforms, member)
		}
	}
	for _, platform := range platforms {
		if platform.Kind() != tree.String && platform.Kind() != tree.Map {
			return e, platform.Want(tree.Map)
		}
		e.readPlatform(platform)
	}
	backend, _, _ := strings.Cut(e.backend, ":")
	e.HashOptional = !slices.Contains(downloaders, backend) || len(platforms) > 0 && len(e.Artifacts) == 0
	if node.Kind() == tree.String {
		return e, nil
	}
	return e, cmp.Or(node.Want(tree.Map), node.Get("version").Want(tree.String), node.Get("platforms").Want(tree.Map))
}

// readPlatform adds a platform's file. A table with neither a URL nor a checksum names none.
func (e *entry) readPlatform(platform *tree.Node) {
	file := model.Artifact{
		ID: strings.TrimPrefix(platform.Key().Value, "platforms."), URL: platform.Get("url").Text(), Span: platform.Key().Span,
		Incidental: true, Unversioned: true,
	}
	if sum := cmp.Or(platform.Get("checksum"), platform).Text(); strings.HasPrefix(sum.Value, "blake3:") {
		file.Hashes = []model.Hash{digest.HexOfSize("blake3", 32, model.Text{Value: sum.Value[len("blake3:"):], Span: sum.Span})}
	} else if sum.Value != "" {
		file.Hashes = []model.Hash{digest.Prefixed(sum, ":", "sha256", "blake3", "sha512", "sha384", "sha224", "sha1", "md5")}
	}
	if file.URL.Value != "" || file.Hashes != nil {
		e.Artifacts = append(e.Artifacts, file)
	}
}
