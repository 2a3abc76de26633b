package yarn

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// normalVersion is the first whose Yarn takes "npm:^1" and "^1" for the same in a resolution.
const normalVersion = 7

// builtIn has the packages that Yarn's own extensions add to others. The lock has no edges to them.
const builtIn = ` @babel/core @babel/plugin-proposal-private-property-in-object @babel/plugin-transform-for-of
 @babel/runtime @babel/template @babel/types @styled-system/should-forward-prop @types/keyv @types/responselike @types/unist
 acorn babel-loader babel-polyfill classnames cross-spawn csstype debug duplexify fastq fs-extra gatsby-core-utils got
 jest-matcher-utils json-parse-even-better-errors lodash logform magic-string mkdirp mkdirp-infer-owner node-gyp null-loader
 prop-types protobufjs ramda react-fast-compare read-file-relative request resolve semver tabbable tar temp
 testcafe-hammerhead tiny-warning underscore vscode-jsonrpc vscode-languageserver-protocol yamlparser`

// connectAll gives each package its edges, and makes a root of each that Yarn may need by a way
// that has none.
func (b berryGraph) connectAll() {
	for name := range strings.FieldsSeq(builtIn) {
		b.unexplained[name] = true
	}
	for i, pkg := range b.lock.Packages {
		e := &b.entries[i]
		pkg.Edges = make([]model.Edge, 0, len(e.needs))
		for _, need := range e.needs {
			pkg.Edges = append(pkg.Edges, b.connect(e, need))
		}
		for _, need := range b.extensions.For(e.Name.Value, e.Version.Value) {
			if need.Section == js.Prod && !slices.ContainsFunc(e.needs, func(own js.Dependency) bool { return own.Name.Value == need.Name.Value }) {
				pkg.Edges = append(pkg.Edges, b.extend(e, need))
			}
		}
		if patched, found := strings.CutPrefix(e.reference.Value, "patch:"); found {
			source, _, _ := strings.Cut(patched, "#")
			name, _ := js.SplitDescriptor(format.Unescape(source))
			b.unexplained[name], pkg.Root = true, true
		}
	}
	for i, pkg := range b.lock.Packages {
		pkg.Root = pkg.Root || slices.ContainsFunc(b.entries[i].descriptors, func(descriptor model.Text) bool {
			name, _ := js.SplitDescriptor(descriptor.Value)
			return b.unexplained[name]
		})
	}
}

func (b berryGraph) target(d js.Dependency) *model.Package {
	if pkg := b.find(d.Name.Value, d.Spec.Value); pkg != nil {
		return pkg
	}
	return b.find(d.Name.Value, "npm:"+d.Spec.Value)
}

// bound reports whether a spec may be locked under another text. The descriptor of a path or a patch
// has its dependent added, and a plugin may turn a protocol into anything.
func bound(d js.Dependency) bool {
	kind := js.ParseSpec(d.Spec.Value).Kind
	return kind == js.Path || kind == js.Protocol
}

func (b berryGraph) connect(from *entry, written js.Dependency) model.Edge {
	need := b.catalogs.Expand(written)
	target, kind := b.target(need), model.NeedsOne
	if o := b.resolution(from, written); o != nil { // before any catalog is looked at
		// A resolution leaves the edge as it was, and locks only its replacement.
		target, kind = b.replace(o, need), model.MayDangle
	} else if b.blind || bound(written) || b.overridden[need.Name.Value] && (b.version < normalVersion || b.plugins) {
		kind = model.MayDangle
	}
	if kind == model.MayDangle && target == nil {
		b.unexplained[need.Name.Value] = true
	}
	if from.Root && target != nil { // its ranges are held against its manifest
		return js.Edge(need, target, kind, false)
	}
	return b.edge(need, target, kind)
}

// extend returns the edge for a dependency that a package extension adds, and notes it if the lock lacks it.
func (b berryGraph) extend(from *entry, need js.Dependency) model.Edge {
	edge := b.connect(from, need)
	// The version of a project is not in the lock.
	if edge.Dangles() && from.Version.Value != "" {
		b.unmet[need.Name.Span] = model.Requirement{Name: need.Name, Wanted: need.Spec, Fit: model.Absent}
	}
	edge.Kind = model.MayDangle
	return edge
}

// resolution returns the first that applies to a dependency, or nil. Its ranges are compared as text.
func (b berryGraph) resolution(from *entry, need js.Dependency) *js.Override {
	same := func(selected, text string) bool {
		return selected == "" || selected == strings.TrimPrefix(text, "npm:")
	}
	overrides := b.overrides[need.Name.Value]
	for i, o := range overrides {
		below := len(o.Parents) == 0 || len(o.Parents) == 1 && o.Parents[0].Name == from.Name.Value && same(o.Parents[0].Range, from.reference.Value)
		if below && same(o.Range, need.Spec.Value) && !strings.Contains(o.Key.Value, "*/") { // Yarn warns of a glob, and passes over it
			return &overrides[i]
		}
	}
	return nil
}

// replace returns the package that a resolution puts in the place of a dependency, and notes it if the lock has none.
func (b berryGraph) replace(o *js.Override, need js.Dependency) *model.Package {
	replacement := b.catalogs.Expand(js.Dependency{Name: need.Name, Spec: o.Spec})
	target := b.target(replacement)
	unsure := b.version < normalVersion && (o.Range != "" || len(o.Parents) > 0) || b.plugins && replacement.InCatalog()
	if unsure {
		b.unexplained[need.Name.Value] = true
	}
	if target == nil && !unsure && !b.hasBound(replacement) {
		r := o.Unmet(nil)
		if locked := b.target(need); locked != nil && js.ParseSpec(replacement.Spec.Value).Kind == js.Release {
			if r = o.Unmet(locked); js.ParseSpec(replacement.Spec.Value).Accepts(need.Name.Value, locked) {
				r.Fit, r.Recorded = model.Restated, need.Spec
			}
		}
		b.unmet[o.Key.Span] = r
	}
	return target
}

// hasBound reports whether the lock may have a dependency under another text.
func (b berryGraph) hasBound(d js.Dependency) bool {
	protocol, _, _ := strings.Cut(d.Spec.Value, ":")
	known := slices.Contains([]string{"patch", "file", "link", "portal"}, protocol)
	return bound(d) && (!known || b.protocols[d.Name.Value+"@"+protocol])
}

// noteUnmet adds the resolutions and extensions that the lock does not follow, in the order of their files.
func (b berryGraph) noteUnmet() {
	js.Note(b.lock, slices.SortedFunc(maps.Values(b.unmet), func(x, y model.Requirement) int {
		return cmp.Or(cmp.Compare(x.Name.Span.File.Path, y.Name.Span.File.Path), cmp.Compare(x.Name.Span.Start, y.Name.Span.Start))
	})...)
}
