// Package composer reads composer.lock and composer.json.
package composer

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A lockFile is one composer.lock, with its edges still text.
type lockFile struct {
	entries     []entry
	contentHash model.Text
	// pruned says that Composer 2 wrote it, which drops whatever is no longer needed.
	pruned bool
}

type entry struct {
	model.Package
	require     []model.Requirement
	substitutes []string
	// aliased says that it also counts as another version.
	dev, aliased bool
}

var lockParser = &engine.Parser[*lockFile]{Interim: true, Parse: parseLock}

func parseLock(r *engine.Reading) (*lockFile, error) {
	root, err := tree.JSON(r)
	if err != nil {
		return nil, err
	}
	defer root.Release()
	if root.Get("packages") == nil {
		return nil, engine.Problemf(r.File.Whole(), `the lock has no "packages"`)
	}
	l := &lockFile{contentHash: root.Get("content-hash").Text(), pruned: strings.HasPrefix(root.Get("plugin-api-version").Value(), "2.")}
	aliased := map[string]bool{}
	for _, alias := range root.Get("aliases").Items() {
		aliased[strings.ToLower(alias.Get("package").Value())] = true
	}
	for _, section := range []string{"packages", "packages-dev"} {
		list := root.Get(section)
		if err := list.Want(tree.List); err != nil && list.Kind() != tree.Null {
			return nil, err
		}
		for _, node := range list.Items() {
			e, err := parseEntry(node)
			if err != nil {
				return nil, err
			}
			e.dev, e.aliased = section != "packages", aliased[e.Name.Value]
			l.entries = append(l.entries, e)
		}
	}
	return l, nil
}

func parseEntry(node *tree.Node) (entry, error) {
	name, version := node.Get("name"), node.Get("version")
	if err := cmp.Or(node.Want(tree.Map), name.Want(tree.String), wantMap(node.Get("require"))); err != nil {
		return entry{}, err
	}
	if name.Value() == "" {
		return entry{}, engine.Problemf(node.Span(), "the package has no name")
	}
	e := entry{require: links(node.Get("require")), substitutes: substitutes(node)}
	e.Name, e.Version = lower(name.Text()), version.Text()
	e.Identity = e.Name.Value
	e.Floating = e.Version.Value == "" || !isBranch(e.Version.Value) && strings.ContainsAny(e.Version.Value, "^~*<>|, ")
	switch source, dist := node.Get("source"), node.Get("dist"); {
	case dist.Get("type").Value() == "path":
		e.Source = model.Source{Kind: model.FromPath, URL: dist.Get("url").Text()}
	case node.Get("type").Value() == "metapackage":
		e.Source.Kind = model.FromParent // it has no files
	case dist.Kind() == tree.Map:
		e.readDist(dist, source)
	case source.Get("type").Value() == "svn" && strings.Contains(source.Get("reference").Value(), "@"):
		e.Source = model.Source{Kind: model.FromParent, URL: source.Get("url").Text()} // a revision number is all that Subversion has
	case source.Kind() == tree.Map:
		e.Source = model.Source{Kind: model.FromVCS, URL: source.Get("url").Text(), Revision: source.Get("reference").Text()}
	}
	e.Source.Tagged = !isBranch(e.Version.Value)
	return e, nil
}

func isBranch(version string) bool {
	return strings.HasPrefix(version, "dev-") || strings.HasSuffix(version, "-dev")
}

// readDist reads the archive, which is what Composer installs unless it is told otherwise.
func (e *entry) readDist(dist, source *tree.Node) {
	url, reference, commit := dist.Get("url").Text(), dist.Get("reference").Text(), source.Get("reference").Text()
	if reference.Value == "" && model.IsCommit(commit.Value) && strings.Contains(url.Value, commit.Value) {
		reference = commit
	}
	archive := model.Artifact{ID: "dist", URL: url, Mismatch: mismatch(url.Value, reference.Value, source)}
	if shasum := dist.Get("shasum").Text(); shasum.Value != "" {
		hash := digest.Hex("sha1", shasum)
		hash.Weak = false // the format has nothing better
		archive.Hashes = []model.Hash{hash}
	}
	e.Artifacts = []model.Artifact{archive}
	e.Source = model.Source{Kind: model.FromURL, URL: cmp.Or(source.Get("url").Text(), url)}
	if _, _, forge := githubArchive(url.Value); forge || model.IsCommit(reference.Value) ||
		source.Get("type").Value() == "git" && reference.Value == commit.Value {
		e.Source.Kind, e.Source.Revision = model.FromVCS, reference
	}
}

// mismatch says what an archive's URL is for, if that is not the entry's repository and commit.
func mismatch(url, reference string, source *tree.Node) string {
	repository, revision, forge := githubArchive(url)
	origin, onGitHub := strings.CutPrefix(format.BareAddress(source.Get("url").Value()), "github.com/")
	differ := func(a, b string) bool { return model.IsCommit(a) && model.IsCommit(b) && !strings.EqualFold(a, b) }
	switch {
	case forge && onGitHub && !strings.EqualFold(repository, origin):
		return "an archive of " + repository + ", not of " + origin
	case differ(revision, reference):
		return "commit " + revision + ", not " + reference
	case differ(reference, source.Get("reference").Value()):
		return "commit " + reference + ", not " + source.Get("reference").Value()
	}
	return ""
}

// githubArchive splits a URL that ends in /repos/OWNER/NAME/zipball/REVISION.
func githubArchive(url string) (repository, revision string, ok bool) {
	_, rest, _ := strings.Cut(url, "/repos/")
	return strings.Cut(rest, "/zipball/")
}
