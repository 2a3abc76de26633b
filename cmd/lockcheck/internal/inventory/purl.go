package inventory

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/package-url/packageurl-go"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
)

// A purl is a package URL in the making. The zero value is none.
type purl struct{ packageurl.PackageURL }

// newPurl takes all of a name before its last slash for the namespace.
func newPurl(kind, name, version string) purl {
	namespace, name := path.Split(name)
	return purl{packageurl.PackageURL{Type: kind, Namespace: namespace, Name: name, Version: version}}
}

// with adds a qualifier. One that is empty is dropped in the end.
func (u purl) with(key, value string) purl {
	u.Qualifiers = append(u.Qualifiers, packageurl.Qualifier{Key: key, Value: value})
	return u
}

// purl returns the pin's package URL, or "" if any would name something else.
func (p *Pin) purl() string {
	var u purl
	if p.ref != nil {
		u = p.referencePurl()
	} else {
		u = p.packagePurl()
	}
	if u.Normalize() != nil || strings.ContainsAny(u.Namespace+u.Name, "${}*") { // a variable or a hidden secret
		return ""
	}
	return u.ToString()
}

func (p *Pin) referencePurl() purl {
	ref, revision := p.ref, p.Version
	if ref.Pinned() {
		revision = ref.Digest
	}
	switch {
	case ref.Unresolved != "" || ref.Name == "":
		return purl{}
	case ref.Kind == model.Image && p.Name == ref.Name:
		registry, name, _ := strings.Cut(ref.Source, "/")
		if registry == "docker.io" {
			registry, name = "", strings.TrimPrefix(name, "library/")
		}
		return newPurl(packageurl.TypeDocker, name, revision).with("repository_url", registry)
	case ref.Kind == model.Feature && p.Name == ref.Name && ref.Source != "" && !strings.Contains(p.Name, "://"):
		u := newPurl(packageurl.TypeOCI, path.Base(ref.Source), "").with("repository_url", ref.Source).with("tag", p.Version)
		if ref.Pinned() {
			u.Version = ref.Digest
		}
		return u
	case ref.Kind == model.Action:
		server, rest := "https://github.com", p.Name
		if a := parseAddress(p.Name); a.host != "" {
			server, rest = a.scheme+"://"+a.host, a.path
		}
		parts := append(strings.SplitN(rest, "/", 3), "", "")
		u := repositoryPurl(parseAddress(server+"/"+parts[0]+"/"+parts[1]), revision)
		u.Subpath = parts[2]
		return u
	case ref.Kind == model.Hook:
		return repositoryPurl(parseAddress(p.Name), revision)
	}
	return genericPurl(p.Kind, p.Name, revision).with("download_url", parseAddress(p.Name).String())
}

// repositoryPurl names a revision of a git repository, or of a forge's archive of one.
func repositoryPurl(a address, revision string) purl {
	parts := strings.Split(strings.TrimSuffix(a.path, ".git"), "/")
	forge := map[string]string{"github.com": packageurl.TypeGithub, "bitbucket.org": packageurl.TypeBitbucket}[a.host]
	switch {
	case a.host == "":
		return purl{}
	case forge != "" && len(parts) >= 2:
		return newPurl(forge, parts[0]+"/"+parts[1], revision)
	}
	return newPurl("git", a.host+"/"+strings.Join(parts, "/"), revision)
}

// genericPurl is for what the specification has no type for. The kind is the namespace, so that two kinds never share a name.
func genericPurl(kind, name, version string) purl {
	if a := parseAddress(name); a.host != "" {
		name = path.Base(a.path)
	}
	return newPurl(packageurl.TypeGeneric, kind+"/"+name, version)
}

func (p *Pin) packagePurl() purl {
	source, from := p.pkg.Source, parseAddress(p.Source)
	revision := cmp.Or(p.commit(), source.Revision.Span.Redact(source.Revision.Value))
	u := p.releasePurl(from)
	switch {
	case source.Kind == model.FromPath, source.Kind == model.FromPlugin: // a public package may have the same name
		return purl{}
	case source.Kind == model.FromVCS && u.Type == packageurl.TypeGeneric:
		return repositoryPurl(from, revision)
	case source.Kind == model.FromVCS && u.Type == packageurl.TypeSwift:
		u.Version = cmp.Or(u.Version, revision)
	case source.Kind == model.FromVCS:
		if from.host == "" {
			return purl{}
		}
		return u.with("vcs_url", strings.TrimSuffix("git+"+from.String()+"@"+revision, "@"))
	case source.Kind == model.FromURL:
		return u.with("download_url", from.String())
	case source.Implied, source.Hint, source.URL.Value == "", from.isPublic(model.Ecosystem(p.Kind)):
	case slices.ContainsFunc(p.pkg.Artifacts, func(a model.Artifact) bool { return a.URL.Value == source.URL.Value }):
		return u.with("download_url", from.String())
	default:
		return u.with("repository_url", from.String())
	}
	return u
}

// releasePurl names a package as its ecosystem's type asks, whatever its source.
func (p *Pin) releasePurl(from address) purl {
	name, version := p.Name, p.exactVersion()
	switch model.Ecosystem(p.Kind) {
	case model.NPM, model.PyPI, model.Cargo, model.Composer, model.Pub, model.Bazel:
		return newPurl(p.Kind, name, version)
	case model.Go:
		return newPurl(packageurl.TypeGolang, name, version)
	case model.RubyGems:
		return newPurl(packageurl.TypeGem, name, version).with("platform", p.pkg.Condition)
	case model.Maven:
		return newPurl(packageurl.TypeMaven, strings.Replace(name, ":", "/", 1), version)
	case model.NuGet: // scanners compare the name as it is spelt
		if written := strings.Trim(p.pkg.Name.Span.Text(), `"'`); strings.EqualFold(written, name) {
			name = written
		}
		return newPurl(packageurl.TypeNuget, name, version)
	case model.Hex:
		if organisation, ok := strings.CutPrefix(p.pkg.Source.Registry, "hexpm:"); ok {
			name = organisation + "/" + name
		}
		return newPurl(packageurl.TypeHex, name, version)
	case model.CocoaPods:
		pod, subspec, _ := strings.Cut(name, "/")
		u := newPurl(packageurl.TypeCocoapods, pod, version)
		u.Subpath = subspec
		return u
	case model.Swift:
		return newPurl(packageurl.TypeSwift, from.host+"/"+strings.TrimSuffix(from.path, ".git"), version)
	case model.Conda:
		return condaPurl(newPurl(packageurl.TypeConda, name, version).with("build", p.Build), from)
	default:
		return genericPurl(p.Kind, name, version)
	}
}

// condaPurl adds what an address of the form CHANNEL/SUBDIR/FILE says.
func condaPurl(u purl, from address) purl {
	parts := strings.Split(from.path, "/")
	last := len(parts) - 1
	for _, kind := range []string{"conda", "tar.bz2"} {
		if last >= 2 && strings.HasSuffix(parts[last], "."+kind) {
			return u.with("channel", strings.Trim(parts[last-2], "*")).with("subdir", parts[last-1]).with("type", kind)
		}
	}
	return u
}

// isPublic reports whether an address is that of the registry which a purl of an ecosystem stands for anyway.
func (a address) isPublic(ecosystem model.Ecosystem) bool {
	hosts := tools.Ecosystem(ecosystem).PublicHosts
	switch ecosystem { // their locks always name a host
	case model.RubyGems:
		hosts = []string{"rubygems.org"}
	case model.Conda:
		hosts = []string{"*.anaconda.org", "*.anaconda.com"}
	case model.PyPI:
		hosts = append(slices.Clip(hosts), "files.pythonhosted.org")
	default:
	}
	return slices.ContainsFunc(hosts, func(pattern string) bool {
		matched, _ := path.Match(pattern, a.host) // the patterns are sound
		return matched
	})
}
