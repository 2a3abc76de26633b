package flake

import (
	"cmp"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// load reads a flake.lock and compares it with its flake.nix. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	file, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	lock := &model.Lock{File: f, Format: "nix", Ecosystem: model.Nix, Packages: file.packages, Relock: locks.In(f.Dir(), relock), Tidy: true}
	nix := s.Beside(f, manifestName)
	if inputs, ok := nixParser.Get(s, nix); ok {
		requirements := compare(inputs, file.root)
		lock.Manifests = []*model.Manifest{{File: nix, Ecosystem: model.Nix, Requirements: requirements, Lock: lock.Relock}}
	}
	return lock
}

// loadManifest reads a flake.nix by itself. It returns nil if it cannot be read.
func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	inputs, ok := nixParser.Get(s, f)
	if !ok {
		return nil
	}
	manifest := &model.Manifest{File: f, Ecosystem: model.Nix}
	for _, declared := range declarations(inputs) {
		manifest.Requirements = append(manifest.Requirements, declared.requirement())
		manifest.Lock = locks.In(f.Dir(), relock)
	}
	return manifest
}

// declarations leaves out "self", which is the flake and no input of it.
func declarations(inputs *attribute) []*attribute {
	return slices.DeleteFunc(slices.Clone(inputs.all()), func(a *attribute) bool { return a.name.Value == "self" })
}

func (a *attribute) requirement() model.Requirement {
	return model.Requirement{Name: a.name, Wanted: a.text("url")}
}

func compare(inputs *attribute, root *node) []model.Requirement {
	var requirements []model.Requirement
	for _, declared := range declarations(inputs) {
		in := root.named[declared.name.Value]
		if in == nil {
			absent := declared.requirement()
			absent.Fit = model.Absent
			requirements = append(requirements, absent)
			continue
		}
		requirements = append(requirements, judge(declared, in))
		if in.follows || in.target == nil {
			continue
		}
		// Nix only warns of an override for an input that the dependency does not have.
		for _, override := range declared.get("inputs").all() {
			if inner := in.target.named[override.name.Value]; inner != nil && (override.get("follows") != nil || override.get("url") != nil) {
				r := judge(override, inner)
				r.Name.Value = declared.name.Value + "/" + r.Name.Value
				requirements = append(requirements, r)
			}
		}
	}
	for _, in := range root.inputs {
		if !inputs.opaque && inputs.get(in.name.Value) == nil {
			requirements = append(requirements, model.Requirement{Name: in.name, Fit: model.Withdrawn})
		}
	}
	return requirements
}

func judge(declared *attribute, in *input) model.Requirement {
	r := declared.requirement()
	follows, wanted := declared.get("follows"), declared.reference()
	switch {
	case declared.opaque, follows != nil && follows.opaque:
	case follows != nil:
		r.Wanted = model.Text{Value: "following " + cmp.Or(follows.value.Value, "the flake itself"), Span: follows.value.Span}
		if !in.follows || in.key.Value != follows.value.Value {
			r.Fit, r.Locked = model.Unsatisfied, in.describe()
		}
	case in.follows && wanted.kind != "", !in.follows && in.target != nil && wanted.differs(in.target.original):
		r.Fit, r.Locked = model.Unsatisfied, in.describe()
		r.Wanted = cmp.Or(r.Wanted, model.Text{Value: wanted.String()})
	}
	return r
}

// reference returns what a declaration asks for, by attributes or by a URL.
func (a *attribute) reference() reference {
	if slices.ContainsFunc(a.children, func(child *attribute) bool { return child.opaque && child.name.Value != "flake" }) {
		return reference{}
	}
	if a.get("type") != nil {
		if r := newReference(a.text); r.versioned() {
			return r
		}
		return reference{}
	}
	return parseReference(a.text("url").Value)
}

// describe says what the lock has for an input.
func (in *input) describe() model.Text {
	if in.follows || in.target == nil {
		return model.Text{Value: "it following " + cmp.Or(in.key.Value, "the flake itself"), Span: in.name.Span}
	}
	return model.Text{Value: in.target.original.String(), Span: in.target.pkg.Name.Span}
}
