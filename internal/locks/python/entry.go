package python

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// Entry starts a package from a table with a name and a version.
func Entry(node *tree.Node, source model.Source) (*model.Package, error) {
	name, version := node.Get("name"), node.Get("version")
	if err := cmp.Or(node.Want(tree.Map), name.Want(tree.String), version.Want(tree.String)); err != nil {
		return nil, err
	}
	if name.Value() == "" {
		return nil, engine.Problemf(node.Span(), "the package has no name")
	}
	return &model.Package{
		Name: Name(name.Text()), Version: version.Text(), Source: source,
		Floating: source.Kind == model.FromRegistry && !IsExact(version.Value()),
	}, nil
}

// IsExact reports whether text names one version. It need not follow PEP 440: old releases do not.
func IsExact(version string) bool {
	return strings.ContainsAny(version, "0123456789") && !strings.ContainsAny(version, "*<>=~^,| ")
}

// An Index holds packages by name.
type Index map[string][]*model.Package

// NewIndex indexes packages.
func NewIndex(packages []*model.Package) Index {
	index := make(Index, len(packages))
	for _, pkg := range packages {
		index[pkg.Name.Value] = append(index[pkg.Name.Value], pkg)
	}
	return index
}

// Link returns copies of packages with their edges resolved by name. An edge for which excused
// is true may dangle.
func Link(unlinked []*model.Package, excused func(name string) bool) ([]*model.Package, Index) {
	packages := make([]*model.Package, len(unlinked))
	for i, pkg := range unlinked {
		packages[i] = new(*pkg)
	}
	index := NewIndex(packages)
	for _, pkg := range packages {
		edges := make([]model.Edge, len(pkg.Edges))
		for i, edge := range pkg.Edges {
			if edge.Targets = index[edge.Name.Value]; excused(edge.Name.Value) {
				edge.Kind = model.MayDangle
			}
			edges[i] = edge
		}
		pkg.Edges = edges
	}
	return packages, index
}

// MarkRoots marks the packages that a manifest asks for. One from a path or URL always counts,
// since a manifest may ask for it without its name.
func (index Index) MarkRoots(wanted []Dependency) {
	asked := make(map[string]bool, len(wanted))
	for _, d := range wanted {
		asked[d.Name.Value] = true
	}
	for name, packages := range index {
		for _, pkg := range packages {
			pkg.Root = asked[name] || asked[""] && pkg.Source.Kind != model.FromRegistry
		}
	}
}

// IsInstaller reports whether a package is one that older tools left out of their locks.
func IsInstaller(name string) bool {
	return name == "pip" || name == "setuptools" || name == "wheel" || name == "distribute"
}

// AddFiles gives a package the files that tables such as {file = "…", hash = "sha256:…"} describe.
func AddFiles(pkg *model.Package, files []*tree.Node) error {
	pkg.Artifacts = make([]model.Artifact, len(files))
	hashes := make([]model.Hash, len(files)) // one allocation, as a package may have hundreds
	for i, file := range files {
		address, hash := file.Get("url"), file.Get("hash")
		if err := cmp.Or(file.Want(tree.Map), address.Want(tree.String), hash.Want(tree.String)); err != nil {
			return err
		}
		location := address
		if location == nil {
			location = cmp.Or(file.Get("file"), file.Get("path"), file.Get("filename"))
		}
		pkg.Artifacts[i] = model.Artifact{ID: FileName(location.Value()), URL: address.Text(), Span: cmp.Or(location, file).Span()}
		if hash.Value() != "" {
			hashes[i] = digest.Prefixed(hash.Text(), ":")
			pkg.Artifacts[i].Hashes = hashes[i : i+1 : i+1]
		}
	}
	CheckFileNames(pkg)
	return nil
}

// FileName returns the last element of a URL or path.
func FileName(location string) string {
	location = format.WithoutQuery(location)
	return format.Unescape(location[strings.LastIndexByte(location, '/')+1:])
}

// CheckFileNames marks each artifact whose ID is the file name of another release.
func CheckFileNames(pkg *model.Package) {
	if pkg.Floating || pkg.Source.Kind != model.FromRegistry && pkg.Source.Kind != model.FromURL {
		return
	}
	usual := strings.ReplaceAll(pkg.Name.Value, "-", "_") + "-" + pkg.Version.Value
	for i := range pkg.Artifacts {
		file := pkg.Artifacts[i].ID
		if rest, ok := strings.CutPrefix(file, usual); !ok || !strings.HasPrefix(rest, "-") && rest != ".tar.gz" {
			pkg.Artifacts[i].Mismatch = mismatch(pkg, file)
		}
	}
}

func mismatch(pkg *model.Package, file string) string {
	indexed := pkg.Source.Kind == model.FromRegistry
	var name, version string
	if strings.HasSuffix(file, ".whl") {
		name, version, _ = strings.Cut(file, "-")
		version, _, _ = strings.Cut(version, "-")
	} else if indexed { // elsewhere an archive may be called anything
		name, version = splitArchive(file, pkg.Name.Value)
	}
	sameName := pep508.Name(name) == pkg.Name.Value
	if sameName && (!indexed || version == pkg.Version.Value || pkg.Version.Value == "") {
		return ""
	}
	found, ok := pep440.Parse(version)
	locked, lockedOK := pep440.Parse(pkg.Version.Value)
	if !ok || sameName && (!lockedOK || found.Public().Compare(locked.Public()) == 0) {
		return ""
	}
	return pep508.Name(name) + " " + version
}

// splitArchive splits the name of a source archive, in which both parts may hold hyphens.
func splitArchive(file, expected string) (name, version string) {
	for _, suffix := range []string{".tar.gz", ".zip", ".tar.bz2", ".tar.xz", ".tgz"} {
		stem, ok := strings.CutSuffix(file, suffix)
		if !ok {
			continue
		}
		at := len(expected)
		if at+1 >= len(stem) || stem[at] != '-' || stem[at+1] > '9' || pep508.Name(stem[:at]) != expected {
			at = strings.LastIndexByte(stem, '-')
		}
		if at > 0 {
			return stem[:at], stem[at+1:]
		}
	}
	return "", ""
}
