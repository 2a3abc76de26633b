package vaibify

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// Addresses returns each text of a repository's envelope that holds a URL.
func Addresses(s *engine.Snapshot) []model.Text {
	e := Load.Get(s)
	if e == nil {
		return nil
	}
	var found []model.Text
	for _, p := range e.Projects {
		found = append(found, p.addresses...)
	}
	for _, r := range append(slices.Clone(e.Reproductions), e.Attestation) {
		if r != nil {
			found = append(found, r.addresses...)
		}
	}
	if e.Environment != nil {
		found = append(found, e.Environment.addresses...)
	}
	if e.Receipt != nil {
		found = append(found, e.Receipt.addresses...)
	}
	return found
}

// copies are the keys under which a project embeds other files, or what a test printed.
var copies = []string{"sContent", "sStandardsContent", "sLastOutput"}

func addresses(root *tree.Node) []model.Text {
	var found []model.Text
	for n := range root.All() {
		if strings.Contains(n.Value(), "://") && !slices.Contains(copies, n.Key().Value) {
			found = append(found, n.Text())
		}
	}
	return found
}
