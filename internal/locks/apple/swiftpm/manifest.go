package swiftpm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// A manifest is what the literals of a Package.swift say.
type manifest struct {
	file         *engine.File
	dependencies []dependency
	binaries     []Binary
	// traits says that it has optional features, and what only those need is left out of the lock.
	traits bool
}

// A dependency is one call of .package.
type dependency struct {
	// name is its identity, or empty if that is computed. Only one from a repository has a url.
	name, url model.Text
	local     bool
	// sure says that the call always counts.
	sure bool
	requirement
}

// A Binary is an archive that a manifest names. The lock does not have it.
type Binary struct {
	URL, Checksum model.Text
	// Computed says that the checksum is there, but is no literal.
	Computed bool
}

var manifestParser = &engine.Parser[*manifest]{Parse: parseManifest}

func parseManifest(r *engine.Reading) (*manifest, error) {
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	if strings.TrimSpace(r.Text) == "" {
		return nil, engine.Problemf(r.File.Whole(), "the file is empty, so it describes no package")
	}
	// Ordinary sources may have this name too. They show none of the marks of a manifest.
	if !slices.ContainsFunc([]string{"PackageDescription", "swift-tools-version", ".package("}, func(sign string) bool { return strings.Contains(r.Text, sign) }) {
		return nil, engine.ErrOtherFormat
	}
	r.Comments("//")
	tokens, err := tokenize(r)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	m, p := &manifest{file: r.File}, newProgram(tokens)
	for i := range tokens {
		switch {
		case p.reads(i, ". package ("):
			r.Statement(tokens[i].Span.Start, tokens[tokens[i+2].end].Span.End)
			m.dependencies = append(m.dependencies, p.dependency(i))
		case p.reads(i, ". binaryTarget ("):
			r.Statement(tokens[i].Span.Start, tokens[tokens[i+2].end].Span.End)
			m.addBinary(p, p.arguments(i+2))
		case p.reads(i, "traits :") && p.at(tokens[i].parent-1).is("Package"):
			m.traits = true
		}
	}
	return m, nil
}

// dependency reads the call whose dot is at an index.
func (p *program) dependency(dot int) dependency {
	call, arguments := stretch{dot, p.at(dot+2).end + 1}, p.arguments(dot+2)
	if p.reads(dot-3, "Package . Dependency") {
		call.from -= 3
	}
	d := dependency{url: p.text(arguments["url"]), sure: p.surelyListed(call), requirement: p.requirement(arguments)}
	_, d.local = arguments["path"]
	d.name = cmp.Or(d.url, p.text(arguments["id"]), p.text(arguments["path"]))
	d.name.Value = identityOf(d.name.Value)
	return d
}

func (m *manifest) addBinary(p *program, arguments map[string]stretch) {
	url, remote := arguments["url"]
	if !remote {
		return
	}
	b := Binary{URL: p.text(url)}
	if b.URL.Value == "" {
		b.URL = model.Text{Value: expand.Outside, Span: p.at(url.from).Span}
	}
	if sum, given := arguments["checksum"]; given {
		b.Checksum = p.text(sum)
		b.Computed = b.Checksum.Span.File == nil
	}
	m.binaries = append(m.binaries, b)
}

// Binaries returns the archives that the manifest in a file names.
func Binaries(s *engine.Snapshot, f *engine.File) []Binary {
	if m, ok := manifestParser.Get(s, f); ok {
		return m.binaries
	}
	return nil
}

// loadManifest reads a Package.swift by itself. It returns nil if it cannot be read.
func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	m, ok := manifestParser.Get(s, f)
	if !ok {
		return nil
	}
	return m.model(func(*model.Requirement, dependency) {})
}

// model returns the manifest with its remote dependencies, each as judge leaves it.
func (m *manifest) model(judge func(*model.Requirement, dependency)) *model.Manifest {
	result := &model.Manifest{File: m.file, Ecosystem: model.Swift}
	for _, d := range m.dependencies {
		if d.local || d.name.Value == "" {
			continue
		}
		r := model.Requirement{Name: d.name, Wanted: d.wanted}
		judge(&r, d)
		result.Requirements, result.Lock = append(result.Requirements, r), locks.In(m.file.Dir(), create)
		if d.url.Value != "" {
			result.Registries = append(result.Registries, model.Registry{URL: d.url, Role: model.BoundRegistry})
		}
	}
	return result
}
