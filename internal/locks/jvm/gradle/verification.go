package gradle

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/jvm"
)

// A verification is one verification-metadata.xml.
type verification struct {
	packages []*model.Package
	sums     jvm.Sums
	trusted  []trust
	// complete says that each module needs an entry: POMs are verified too, and no key may vouch for a file.
	complete bool
	waivers  []model.Text
}

// A trust exempts the files that match all of its patterns: group, name, version and file.
type trust [4]func(string) bool

var verificationParser = &engine.Parser[*verification]{Parse: parseVerification}

func parseVerification(r *engine.Reading) (*verification, error) {
	root, err := tree.XMLRoot(r, "verification-metadata")
	if err != nil {
		return nil, err
	}
	defer root.Release()
	settings := root.Get("configuration")
	signed := settings.Get("verify-signatures").Value() == "true"
	v := &verification{sums: jvm.Sums{}, complete: !signed && settings.Get("verify-metadata").Value() != "false"}
	for n := range settings.Get("trusted-artifacts").Each("trust") {
		t := readTrust(n)
		if v.trusted = append(v.trusted, t); t.matches("\x00", "\x00", "\x00", "\x00.jar") {
			v.waivers = append(v.waivers, model.Text{Value: "a <trust> for every jar", Span: n.Key().Span})
		}
	}
	for component := range root.Get("components").Each("component") {
		group, name := component.Get("@group"), component.Get("@name")
		if group == nil || name == nil || component.Get("@version") == nil {
			return nil, engine.Problemf(component.Key().Span, "a component needs a group, a name and a version")
		}
		pkg := &model.Package{Name: model.Text{Value: group.Value() + ":" + name.Value(), Span: name.Span()}, Version: component.Get("@version").Text()}
		pkg.HashOptional = true
		for artifact := range component.Each("artifact") {
			a := readArtifact(artifact)
			if len(a.Hashes) == 0 && (signed || v.trusts(pkg, a.ID)) {
				continue
			}
			pkg.Artifacts, pkg.HashOptional = append(pkg.Artifacts, a), false
		}
		key := pkg.Name.Value + ":" + pkg.Version.Value
		v.packages, v.sums[key] = append(v.packages, pkg), cmp.Or(v.sums[key], pkg)
	}
	return v, nil
}

// readArtifact marks each file as one that may come and go, since platforms and IDEs add their own.
func readArtifact(n *tree.Node) model.Artifact {
	a := model.Artifact{ID: n.Get("@name").Value(), Span: n.Key().Span, Incidental: true, Unversioned: true}
	for _, sum := range n.Members() {
		algorithm := sum.Key().Value
		if algorithm != "sha256" && algorithm != "sha512" && algorithm != "sha1" && algorithm != "md5" {
			continue
		}
		for _, one := range append([]*tree.Node{sum}, slices.Collect(sum.Each("also-trust"))...) {
			value := one.Get("@value").Text()
			value.Span = value.Span.Or(one.Key().Span)
			hash := digest.Hex(algorithm, value)
			if hash.Fault == "" && hash.Digest != value.Value {
				hash.Fault = "Gradle takes hex digits only in lower case"
			}
			a.Hashes = append(a.Hashes, hash)
		}
	}
	return a
}

func readTrust(n *tree.Node) (t trust) {
	for i, attribute := range []string{"@group", "@name", "@version", "@file"} {
		switch pattern := n.Get(attribute).Value(); {
		case pattern == "":
		case n.Get("@regex").Value() != "true":
			t[i] = func(value string) bool { return value == pattern }
		default:
			if compiled, err := regexp.Compile("^(?:" + pattern + ")$"); err == nil {
				t[i] = compiled.MatchString
			} else { // Java knows more than Go does, so it may match any real name
				t[i] = func(value string) bool { return !strings.HasPrefix(value, "\x00") }
			}
		}
	}
	return t
}

func (t trust) matches(values ...string) bool {
	for i, matches := range t {
		if matches != nil && !matches(values[i]) {
			return false
		}
	}
	return true
}

func (v *verification) trusts(pkg *model.Package, file string) bool {
	group, name, _ := strings.Cut(pkg.Name.Value, ":")
	return slices.ContainsFunc(v.trusted, func(t trust) bool { return t.matches(group, name, pkg.Version.Value, file) })
}

// demands reports whether the build fails unless a module has an entry.
func (v *verification) demands(pkg *model.Package) bool {
	_, name, _ := strings.Cut(pkg.Name.Value, ":")
	stem := name + "-" + pkg.Version.Value
	return v.complete && !pkg.Floating && !v.trusts(pkg, stem+".jar") && !v.trusts(pkg, stem+".pom")
}
