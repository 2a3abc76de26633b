package js

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// Locate gives a package, which has its name and version, the source and hashes that its entry
// records. The address is empty for a release in the configured registry. Direct says that the
// address was asked for as such, and so need not be a registry's.
func Locate(pkg *model.Package, address model.Text, hashes []model.Hash, direct bool) {
	artifact := model.Artifact{ID: "tarball", Hashes: hashes}
	switch kind := kindOf(address.Value); {
	case kind == Git:
		// Tools pack a repository anew on each machine, so none of them checks a hash for one.
		address, fragment, _ := address.Cut("#")
		commit := commitIn(fragment.Value)
		start := strings.Index(fragment.Value, commit)
		pkg.Source = model.Source{Kind: model.FromVCS, URL: address, Revision: fragment.Slice(start, start+len(commit))}
		return
	case kind == Path, kind == Workspace:
		pkg.Source = model.Source{Kind: model.FromPath, URL: address}
	case kind == Protocol && !strings.Contains(address.Value, "://"):
		pkg.Source = model.Source{Kind: model.FromPlugin, URL: address}
	default:
		artifact.URL, _, _ = address.Cut("#")
		pkg.Source = model.Source{Kind: model.FromRegistry, URL: artifact.URL}
		if revision, ok := archivedRevision(artifact.URL); ok {
			pkg.Source.Kind, pkg.Source.Revision = model.FromVCS, revision
		} else if direct {
			pkg.Source.Kind = model.FromURL
		} else if pkg.Floating = !IsExact(pkg.Version.Value); !pkg.Floating {
			artifact.Mismatch = Mismatch(artifact.URL.Value, pkg.Name.Value, pkg.Version.Value)
		}
	}
	if len(hashes) > 0 || artifact.URL.Value != "" {
		pkg.Artifacts = []model.Artifact{artifact}
	}
}

// ExpectRelease is for an entry that is asked for only by version. Tools install whatever the lock
// says, so a repository there takes the place of the release unnoticed.
func ExpectRelease(pkg *model.Package) {
	if pkg.Source.Kind != model.FromVCS || !pkg.Pin().Fixed() {
		return
	}
	artifact := model.Artifact{Span: pkg.Source.URL.Span}
	if len(pkg.Artifacts) > 0 {
		artifact = pkg.Artifacts[0]
	}
	artifact.Mismatch = "the repository " + repository(pkg.Source.URL.Value) + ", which nothing asks for"
	pkg.Artifacts = []model.Artifact{artifact}
}

// commitIn picks the revision out of a URL's fragment, to which Yarn and pnpm add other fields.
func commitIn(fragment string) string {
	if _, commit, found := strings.Cut(fragment, "commit="); found {
		fragment = commit
	}
	fragment, _, _ = strings.Cut(fragment, "&")
	fragment, _, _ = strings.Cut(fragment, "::")
	return fragment
}

// Mismatch returns the release that a registry's URL is for, if that is not the given one. Only
// the layouts NAME/-/BASE-VERSION.tgz and download/@SCOPE/BASE/VERSION/ID tell.
func Mismatch(address, name, version string) string {
	_, address, _ = strings.Cut(format.Unescape(format.WithoutQuery(address)), "://")
	address = path.Clean(address)
	at := strings.LastIndex(address, "/-/")
	if at < 0 || !strings.HasSuffix(address, ".tgz") {
		_, release, _ := strings.Cut(address, "/download/@")
		if steps := strings.Split(release, "/"); len(steps) == 4 && IsExact(steps[2]) {
			return unless("@"+steps[0]+"/"+steps[1], steps[2], name, version)
		}
		return ""
	}
	parent, base := path.Split(address[:at])
	named := base
	if scope := path.Base(parent); strings.HasPrefix(scope, "@") {
		named = address[at-len(base)-1-len(scope) : at]
	}
	file := strings.TrimSuffix(path.Base(address), ".tgz")
	if len(file) > len(base) && strings.EqualFold(file[:len(base)], base) && IsExact(file[len(base)+1:]) {
		return unless(named, file[len(base)+1:], name, version)
	}
	// The file is not named after its directory. Some registries put the scope into its name.
	stem, release := splitFileName(file)
	switch {
	case release == "":
		return ""
	case named != base && strings.HasSuffix(stem, base), strings.EqualFold(stem, path.Base(name)):
		return unless(named, release, name, version)
	}
	return stem + " " + release
}

// splitFileName splits "BASE-VERSION". It returns no version for a name of another form.
func splitFileName(file string) (base, version string) {
	for i := range len(file) {
		if _, _, isVersion := triple(file[i+1 : min(i+64, len(file))]); file[i] == '-' && isVersion {
			return file[:i], file[i+1:]
		}
	}
	return file, ""
}

// unless returns the release that was found, unless it is the one that is wanted.
func unless(foundName, foundVersion, name, version string) string {
	if strings.EqualFold(foundName, name) && SameVersion(foundVersion, version) {
		return ""
	}
	return foundName + " " + foundVersion
}

// archiveMarks stand between the repository and the revision in the URL of a forge's archive.
var archiveMarks = []string{
	"/repository/archive.tar.gz?ref=", "/repository/archive.tar.gz?sha=", "/-/archive/",
	"/archive/", "/tar.gz/", "/legacy.tar.gz/", "/tarball/", "/get/",
}

// archivedRevision returns the commit, branch or tag that a forge's archive is made from.
func archivedRevision(address model.Text) (revision model.Text, ok bool) {
	if !isForge(address.Value) {
		return model.Text{}, false
	}
	for _, mark := range archiveMarks {
		if _, revision, ok = address.Cut(mark); ok {
			if end := strings.IndexAny(revision.Value, "/.?&"); end >= 0 && model.IsCommit(revision.Value[:end]) {
				return revision.Slice(0, end), true
			}
			return revision.Slice(0, len(strings.TrimSuffix(revision.Value, ".tar.gz"))), true
		}
	}
	return model.Text{}, false
}

// isForge reports whether a URL is on a host whose archives package managers take for commits.
func isForge(address string) bool {
	host, _, _ := strings.Cut(withoutUser(address), "/")
	return slices.Contains([]string{"github.com", "codeload.github.com", "gitlab.com", "bitbucket.org"}, host)
}

func isRepositoryURL(address string) bool {
	return strings.HasSuffix(address, ".git") || isForge(address) && strings.Count(strings.TrimRight(withoutUser(address), "/"), "/") == 2
}

// withoutUser returns a URL from its host on.
func withoutUser(address string) string {
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	authority, _, _ := strings.Cut(address, "/")
	return address[strings.LastIndexByte(authority, '@')+1:]
}

// repository returns OWNER/NAME, also from the URL of an archive.
func repository(address string) string {
	if isForge(address) {
		for _, mark := range archiveMarks {
			address, _, _ = strings.Cut(address, mark)
		}
	}
	return format.RepositoryName(address)
}

func localPath(spec string) string {
	return path.Clean(strings.ReplaceAll(strings.TrimPrefix(spec, "file:"), `\`, "/"))
}
