package js

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// SpecKind says where a spec looks for a package.
type SpecKind uint8

// The kinds of spec.
const (
	// Release is a range, version or dist-tag in a registry.
	Release SpecKind = iota
	Git
	Tarball
	Path
	Workspace
	// Protocol is any other: a catalog, a patch, a runtime, or one that a plugin adds.
	Protocol
)

// A Spec is what a dependency asks for.
type Spec struct {
	Kind SpecKind
	// Alias is the real name of a release that is installed under another.
	Alias string
	// Value is the range or tag of a release, and the whole spec otherwise.
	Value string
}

// ParseSpec classifies the text of a spec.
func ParseSpec(text string) Spec {
	text = strings.TrimSpace(text)
	if rest, ok := strings.CutPrefix(text, "npm:"); ok {
		if name, wanted := SplitDescriptor(rest); wanted != "" || strings.HasPrefix(name, "@") {
			return Spec{Alias: name, Value: wanted}
		}
		return Spec{Value: rest} // Yarn's spelling of a range, or else a bare name, which takes anything as a tag does
	}
	return Spec{Kind: kindOf(text), Value: text}
}

func kindOf(spec string) SpecKind {
	scheme, _, hasScheme := strings.Cut(spec, ":")
	switch {
	case !hasScheme && !strings.Contains(spec, "/") && !strings.HasPrefix(spec, ".") && !strings.HasSuffix(spec, ".tgz"):
		return Release
	case scheme == "file", scheme == "link", scheme == "portal", strings.IndexByte("./~", spec[0]) >= 0:
		return Path
	case scheme == "workspace":
		return Workspace
	case scheme == "http", scheme == "https":
		if address, _, _ := strings.Cut(spec, "#"); isRepositoryURL(address) || strings.Contains(spec, "#commit=") {
			return Git
		}
		return Tarball
	case scheme == "git", scheme == "ssh", scheme == "github", scheme == "gitlab", scheme == "bitbucket", scheme == "gist",
		strings.HasPrefix(scheme, "git+"), strings.HasPrefix(scheme, "git@"):
		return Git
	case hasScheme && !strings.Contains(scheme, "/"):
		return Protocol
	}
	if repository, _, _ := strings.Cut(spec, "#"); strings.Count(repository, "/") == 1 && !strings.HasSuffix(repository, ".tgz") {
		return Git // OWNER/NAME
	}
	return Path
}

// SplitDescriptor splits "name@spec". The name may have a scope.
func SplitDescriptor(descriptor string) (name, spec string) {
	if i := strings.IndexByte(descriptor[min(1, len(descriptor)):], '@'); i >= 0 {
		return descriptor[:i+1], descriptor[i+2:]
	}
	return descriptor, ""
}

// SplitText is [SplitDescriptor] with spans.
func SplitText(descriptor model.Text) (name, spec model.Text) {
	before, after := SplitDescriptor(descriptor.Value)
	return descriptor.Slice(0, len(before)), descriptor.Slice(len(descriptor.Value)-len(after), len(descriptor.Value))
}

// Accepts reports whether a locked package may be what a dependency of that name asks for.
// It says no only where the lock shows that it is not.
func (s Spec) Accepts(name string, pkg *model.Package) bool {
	source := pkg.Source
	switch s.Kind {
	case Release:
		if source.Kind == model.FromRegistry && !strings.EqualFold(pkg.Name.Value, cmp.Or(s.Alias, name)) && s.Value != pkg.Name.Value {
			return false
		}
		return Satisfies(pkg.Version.Value, s.Value)
	case Git:
		return acceptsRepository(s.Value, source)
	case Tarball:
		address, _, _ := strings.Cut(s.Value, "#")
		if source.URL.Value == "" { // pnpm locks the address of a registry's tarball as that release
			return source.Kind != model.FromRegistry || strings.Contains(address, "/-/") && Mismatch(address, pkg.Name.Value, pkg.Version.Value) == ""
		}
		return withoutUser(source.URL.Value) == withoutUser(address) || source.Kind == model.FromVCS
	case Path, Workspace:
		return source.Kind != model.FromRegistry
	case Protocol:
	}
	return true
}

func acceptsRepository(spec string, source model.Source) bool {
	if source.Kind == model.FromRegistry {
		return false
	}
	if source.Kind != model.FromVCS {
		return true
	}
	address, revision, _ := strings.Cut(spec, "#")
	if revision = commitIn(revision); model.IsCommit(revision) && model.IsCommit(source.Revision.Value) {
		return strings.EqualFold(revision, source.Revision.Value)
	}
	return strings.HasPrefix(spec, "gist:") || repository(address) == repository(source.URL.Value)
}

// sameSpec reports whether two specs differ at most in spelling.
func sameSpec(a, b string) bool {
	if a == b {
		return true
	}
	x, y := ParseSpec(a), ParseSpec(b)
	switch {
	case x.Kind != y.Kind:
		return false
	case x.Kind == Git:
		first, firstRevision, _ := strings.Cut(a, "#")
		second, secondRevision, _ := strings.Cut(b, "#")
		return repository(first) == repository(second) && firstRevision == secondRevision
	case x.Kind == Path:
		return localPath(a) == localPath(b)
	}
	return x.Alias == y.Alias && cmp.Or(x.Value, "*") == cmp.Or(y.Value, "*")
}
