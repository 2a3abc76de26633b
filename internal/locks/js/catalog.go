package js

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// Catalogs are the named sets of specs that a dependency can refer to, as "catalog:NAME". Each node
// may have the members `catalog` and `catalogs`, and the first with an entry counts.
type Catalogs []*tree.Node

// InCatalog reports whether a dependency refers to a catalog.
func (d Dependency) InCatalog() bool { return strings.HasPrefix(d.Spec.Value, "catalog:") }

// Expand puts a catalog's spec in the place of a reference to it.
func (c Catalogs) Expand(d Dependency) Dependency {
	if !d.InCatalog() {
		return d
	}
	catalog := cmp.Or(strings.TrimSpace(d.Spec.Value[len("catalog:"):]), "default")
	for _, holder := range c {
		entry := holder.Get("catalogs", catalog, d.Name.Value)
		if catalog == "default" {
			entry = cmp.Or(holder.Get("catalog", d.Name.Value), entry)
		}
		if entry != nil {
			d.Spec = cmp.Or(entry.Get("specifier"), entry).Text() // as pnpm's lock has it
			break
		}
	}
	return d
}

// Record returns the record of a dependency as a lock has it, which may refer to a catalog.
func (c Catalogs) Record(d Dependency) Record {
	record := Record{Dependency: c.Expand(d)}
	if d.InCatalog() {
		record.Reference = d.Spec
	}
	return record
}
