package cocoapods

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
)

// packageOf returns the pod of a spec, without its edges.
func (l *lockFile) packageOf(s spec) *model.Package {
	name := podOf(s.name)
	pkg := &model.Package{Name: name, Version: s.detail, Identity: name.Value}
	pkg.Floating = s.detail.Value == "" || strings.ContainsAny(s.detail.Value, "~<>=*,")
	if asked := l.external[name.Value]; asked != nil {
		setExternal(pkg, asked, l.checkout[name.Value])
		return pkg
	}
	if repo := l.repos[name.Value]; strings.ContainsAny(repo.Value, ":/") {
		pkg.Source.URL = repo
	} else {
		pkg.Source.Implied = true // "trunk", or a lock too old to say
	}
	// The checksum is of the podspec. The code that this points to has none, so the pod is fixed by version only.
	pkg.Artifacts = []model.Artifact{{ID: "podspec"}}
	if sum := l.checksums[name.Value]; sum.Value != "" {
		pkg.Artifacts[0].Hashes = []model.Hash{podspecHash(sum)}
		pkg.Artifacts, pkg.HashOptional = append(pkg.Artifacts, model.Artifact{ID: "source"}), true
	}
	return pkg
}

func podspecHash(sum model.Text) model.Hash {
	hash := digest.Hex("sha1", sum)
	hash.Weak = false // the format has nothing better
	return hash
}

// setExternal describes a pod that comes from no spec repository. What was checked out counts before what was asked for.
func setExternal(pkg *model.Package, asked, got options) {
	if got == nil {
		got = asked
	}
	switch repository := cmp.Or(got["git"], got["hg"]); {
	case cmp.Or(asked["path"], asked["local"]).Value != "":
		pkg.Source = model.Source{Kind: model.FromPath, URL: cmp.Or(asked["path"], asked["local"])}
	case repository.Value != "":
		pkg.Source = model.Source{Kind: model.FromVCS, URL: repository, Revision: cmp.Or(got["commit"], got["revision"], got["tag"], got["branch"])}
	case got["http"].Value != "":
		archive := model.Artifact{ID: "archive", URL: got["http"]}
		for _, algorithm := range []string{"sha256", "sha1"} {
			if archive.Hashes == nil {
				archive.Hashes = digest.OptionalHex(algorithm, cmp.Or(got[algorithm], asked[algorithm]))
			}
		}
		pkg.Source, pkg.Artifacts = model.Source{Kind: model.FromURL, URL: archive.URL}, []model.Artifact{archive}
	case cmp.Or(asked["podspec"], got["svn"]).Value != "":
		pkg.Source, pkg.HashOptional = model.Source{Kind: model.FromURL, URL: cmp.Or(asked["podspec"], got["svn"])}, true
	default:
		pkg.Source.Kind = model.FromPlugin
	}
}
