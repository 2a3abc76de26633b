package pip

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

var archiveSuffixes = []string{".whl", ".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tbz", ".tar.xz", ".txz", ".tar"}

// readEntry reads a requirement, which for pip may also be a bare URL or path.
func readEntry(text model.Text) (*Entry, error) {
	entry := &Entry{Span: text.Span}
	var err error
	if !isLocation(text.Value) {
		entry.Requirement, err = pep508.Parse(text)
		return entry, err
	}
	separator := ";"
	if strings.Contains(text.Value, "://") {
		separator = "; " // a URL may hold a semicolon
	}
	location, marker, _ := text.Cut(separator)
	entry.URL = location.Trim()
	entry.Name = model.Text{Value: nameInLocation(entry.URL.Value), Span: entry.URL.Span}
	entry.Marker, err = pep508.Marker(marker.Value)
	return entry, err
}

func isLocation(text string) bool {
	first := text
	if i := strings.IndexAny(text, " \t@;=<>["); i >= 0 {
		first = text[:i]
	}
	return strings.HasPrefix(first, ".") || strings.HasPrefix(first, "file:") || strings.HasPrefix(first, "git+") ||
		strings.Contains(first, "/") || strings.Contains(strings.TrimRight(first, `\`), `\`) || isArchive(first)
}

func isArchive(name string) bool {
	return slices.ContainsFunc(archiveSuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// nameInLocation returns the name that #egg= or a wheel's file name gives, or "".
func nameInLocation(location string) string {
	location, fragment, _ := strings.Cut(location, "#")
	values, _ := url.ParseQuery(fragment) // what can be read is enough
	name := values.Get("egg")
	if name == "" && strings.HasSuffix(location, ".whl") {
		name, _, _ = strings.Cut(path.Base(location), "-")
	}
	if i := strings.IndexAny(name, "[=<>"); i >= 0 {
		name = name[:i]
	}
	return pep508.Name(name)
}

// label names the entry in messages.
func (e *Entry) label() string { return cmp.Or(e.Name.Value, e.URL.Value) }

// Source says where a URL or path, as pip and uv spell them, leads.
func Source(location model.Text) model.Source {
	scheme, rest, _ := strings.Cut(location.Value, "://")
	scheme = strings.ToLower(scheme)
	system, _, prefixed := strings.Cut(scheme, "+")
	switch {
	case location.Value == "":
		return model.Source{Kind: model.FromRegistry}
	case prefixed && slices.Contains([]string{"git", "hg", "svn", "bzr"}, system), scheme == "git":
		source := model.Source{Kind: model.FromVCS}
		source.URL, _, _ = location.Cut("#")
		// The revision follows the last @ of the path. One before the path ends a user name.
		if at := strings.LastIndexByte(source.URL.Value, '@'); at > len(source.URL.Value)-len(upToFragment(rest))+strings.IndexByte(rest, '/') {
			source.URL, source.Revision = source.URL.Slice(0, at), source.URL.Slice(at+1, len(source.URL.Value))
		}
		return source
	case rest == "" || scheme == "file":
		return model.Source{Kind: model.FromPath, URL: location}
	}
	return model.Source{Kind: model.FromURL, URL: location}
}

func upToFragment(location string) string {
	location, _, _ = strings.Cut(location, "#")
	return location
}

// fragmentHashes returns the hash that a URL carries, as in #sha256=….
func fragmentHashes(location model.Text) []model.Hash {
	var hashes []model.Hash
	for _, rest, more := location.Cut("#"); more; {
		var pair model.Text
		pair, rest, more = rest.Cut("&")
		if strings.HasPrefix(pair.Value, "sha") || strings.HasPrefix(pair.Value, "md5=") {
			hashes = append(hashes, digest.Prefixed(pair, "="))
		}
	}
	return hashes
}

// Version returns the one version that the entry stands for: its exact pin, or that in the name of
// the archive at its URL. It is empty if there is none.
func (e *Entry) Version() string {
	if version, exact := e.Specifier.Exact(); exact || Source(e.URL).Kind != model.FromURL {
		return version
	}
	location, _, _ := strings.Cut(upToFragment(e.URL.Value), "?")
	file, _ := url.PathUnescape(path.Base(location)) // a name that cannot be read gives no version
	if stem, wheel := strings.CutSuffix(file, ".whl"); wheel {
		_, rest, _ := strings.Cut(stem, "-")
		version, _, _ := strings.Cut(rest, "-")
		return version
	}
	for _, suffix := range archiveSuffixes {
		stem, archive := strings.CutSuffix(file, suffix)
		if hyphen := strings.LastIndexByte(stem, '-'); archive && hyphen > 0 && pep508.Name(stem[:hyphen]) == e.Name.Value {
			return stem[hyphen+1:]
		}
	}
	return ""
}

// IsWheel reports whether the entry's URL names a wheel.
func (e *Entry) IsWheel() bool {
	location, _, _ := strings.Cut(upToFragment(e.URL.Value), "?")
	return strings.HasSuffix(location, ".whl")
}

// AllHashes returns the hashes of its options, and those that its URL carries.
func (e *Entry) AllHashes() []model.Hash { return slices.Concat(e.Hashes, fragmentHashes(e.URL)) }

// Package presents the entry as part of a lock.
func (e *Entry) Package() *model.Package {
	pkg := &model.Package{
		Name:      model.Text{Value: e.label(), Span: e.Name.Span},
		Identity:  e.label() + ";" + e.Marker,
		Condition: e.Marker,
		Source:    Source(e.URL),
		Artifacts: []model.Artifact{{Hashes: e.AllHashes()}},
	}
	if e.orphaned {
		pkg.UnhashedBy = "plain-requirements"
	}
	if e.Editable && e.URL.Value == "" { // a directory whose name could be a package's
		pkg.Source = model.Source{Kind: model.FromPath, URL: e.Name}
	}
	if pkg.Source.Kind == model.FromURL {
		file, _, _ := strings.Cut(upToFragment(e.URL.Value), "?")
		if wheel := nameInLocation(file); wheel != "" && wheel != e.Name.Value && !strings.ContainsAny(file, "$%") {
			pkg.Artifacts[0].URL, pkg.Artifacts[0].Mismatch = e.URL, wheel
		}
	}
	if pkg.Source.Kind == model.FromRegistry {
		version, exact := e.Specifier.Exact()
		pkg.Version, pkg.Floating = e.Range, !exact
		if exact {
			start := strings.LastIndex(e.Range.Value, version)
			pkg.Version = e.Range.Slice(start, start+len(version))
		}
	}
	return pkg
}
