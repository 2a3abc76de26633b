package policy

import (
	"fmt"
	"iter"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/pep440"
)

// A pair is a package of a lower lock and the entries of the same name in an upper one.
type pair struct {
	layer model.Layer
	lower *model.Package
	upper []*model.Package
}

// counterparts yields a pair for each package in the cumulative layers of a lock, or in the others.
func counterparts(upper *model.Lock, cumulative bool) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		if len(upper.Layers) == 0 {
			return
		}
		byName := map[string][]*model.Package{}
		for _, pkg := range upper.Packages {
			byName[pkg.Name.Value] = append(byName[pkg.Name.Value], pkg)
		}
		for _, layer := range upper.Layers {
			for _, lower := range layer.Lower.Packages {
				if layer.Cumulative == cumulative && !yield(pair{layer, lower, byName[lower.Name.Value]}) {
					return
				}
			}
		}
	}
}

// together returns the upper entries that are installed together with the lower one.
// Two different markers may exclude each other, so they prove nothing.
func (p pair) together() []*model.Package {
	return slices.DeleteFunc(slices.Clone(p.upper), func(pkg *model.Package) bool {
		inexact := pkg.Floating || p.lower.Floating || pkg.Version.Value == "" || p.lower.Version.Value == ""
		return inexact || pkg.Condition != p.lower.Condition && p.lower.Condition != ""
	})
}

func (p pair) differs() bool {
	entries := p.together()
	return len(entries) > 0 && !slices.ContainsFunc(entries, func(pkg *model.Package) bool {
		return pep440.Equal(pkg.Version.Value, p.lower.Version.Value)
	})
}

func (p pair) conflict(upper *model.Lock, relation string) engine.Finding {
	pkg := p.together()[0]
	return engine.Finding{
		Span: pkg.Version.Span, Subject: pkg.Name.Value,
		Message: fmt.Sprintf("%s is at %s, but %s, which this lock %s, has %s",
			pkg.Name.Value, pkg.Version.Value, p.layer.Lower.File.Path, relation, p.lower.Version.Value),
		Help:    fmt.Sprintf("remove the entry and %s, with %s as a constraint", upper.RelockHelp(), p.layer.Lower.File.Path),
		Related: p.notes(relation),
	}
}

func (p pair) notes(relation string) []engine.Note {
	return []engine.Note{
		{Span: p.lower.Name.Span, Message: "locked here as " + p.lower.String()},
		{Span: p.layer.Span, Message: "this says that the lock " + relation + " " + p.layer.Lower.File.Path},
	}
}
