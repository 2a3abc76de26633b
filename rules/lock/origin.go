package lock

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/fact"
)

// origin says, for a baseline, where a package comes from, in words that its next version leaves
// alone. Of a registry that is the host, since some put a hash into each path.
func origin(pkg *model.Package) string {
	url := pkg.Source.URL
	if url.Value == "" && len(pkg.Artifacts) > 0 {
		url = pkg.Artifacts[0].URL
	}
	if pkg.Source.Kind == model.FromRegistry {
		return parseAddress(url).host
	}
	address, _, _ := strings.Cut(url.Value, "#")
	if pkg.Source.Revision.Value != "" {
		address = strings.TrimRight(strings.TrimSuffix(address, pkg.Source.Revision.Value), "@/")
	}
	return fact.Unversioned(address)
}
