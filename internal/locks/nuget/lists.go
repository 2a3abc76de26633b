package nuget

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// loadList reads a file that names one version of each package, and has no place for a hash.
func loadList(s *engine.Snapshot, f *engine.File, parser *engine.Parser[[]*model.Package]) *model.Lock {
	packages, ok := parser.Get(s, f)
	if !ok {
		return nil
	}
	return &model.Lock{Packages: packages, Hashless: true}
}

func listed(name, version model.Text) *model.Package {
	pkg := locks.Declared(lower(name), version)
	pkg.Identity = pkg.Name.Value
	if version.Value == "" || strings.ContainsAny(version.Value, "*,") {
		pkg.Floating, pkg.Settle = true, "name one version"
	}
	return pkg
}

var toolsParser = &engine.Parser[[]*model.Package]{Parse: func(r *engine.Reading) (packages []*model.Package, err error) {
	root, err := tree.JSONC(r)
	if err := cmp.Or(err, root.Want(tree.Map), root.Get("tools").Want(tree.Map)); err != nil {
		return nil, err
	}
	for _, tool := range root.Get("tools").Members() {
		pkg := listed(tool.Key(), tool.Get("version").Text())
		pkg.Binaries = tool.Get("commands").Values()
		packages = append(packages, pkg)
	}
	return packages, nil
}}

var packagesParser = &engine.Parser[[]*model.Package]{Parse: func(r *engine.Reading) (packages []*model.Package, err error) {
	root, err := tree.XMLRoot(r, "packages")
	for n := range root.Each("package") {
		if n.Get("@id") == nil {
			return nil, engine.Problemf(n.Key().Span, "the package has no id")
		}
		pkg := listed(n.Get("@id").Text(), n.Get("@version").Text())
		pkg.Identity += " " + pkg.Version.Value // a list of build tools may have two versions of one
		packages = append(packages, pkg)
	}
	return packages, err
}}
