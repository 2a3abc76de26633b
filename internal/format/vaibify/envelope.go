package vaibify

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/checksum"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// An Envelope is all that vaibify keeps in a repository. A part is nil if its file is absent, or
// if Problems has it.
type Envelope struct {
	// Projects also has those that do not load: see [Project.Loads].
	Projects      []*Project
	Manifest      *checksum.List
	Environment   *Environment
	Assessor      *Assessor
	Attestation   *Record
	Reproductions []*Record
	Receipt       *Receipt
	// Problems says, by path, why a file cannot be read.
	Problems map[string]*engine.Problem

	pinned map[string]*checksum.Entry
}

// Load reads the envelope of a repository. It is nil for one that is not published with vaibify.
var Load = &engine.Loader[*Envelope]{Load: load}

func load(s *engine.Snapshot) *Envelope {
	if !Present(s) {
		return nil
	}
	e := &Envelope{Problems: map[string]*engine.Problem{}, pinned: map[string]*checksum.Entry{}}
	for _, dir := range projectDirs {
		for _, f := range jsonFiles(s, dir) {
			project := read(s, e, projectParser, f)
			if project == nil {
				project = &Project{File: f, Name: fileStem(f), unreadable: true}
			}
			e.Projects = append(e.Projects, project)
		}
	}
	e.Environment = read(s, e, environmentParser, s.File(EnvironmentPath))
	e.Assessor = read(s, e, assessorParser, s.File(AssessorPath))
	e.Attestation = read(s, e, RecordParser, s.File(AttestationPath))
	e.Receipt = read(s, e, receiptParser, s.File(ReceiptPath))
	for _, f := range jsonFiles(s, ReproductionsDir) {
		if record := read(s, e, RecordParser, f); record != nil {
			e.Reproductions = append(e.Reproductions, record)
		}
	}
	switch manifest := read(s, e, checksum.Parser, s.File(ManifestPath)); {
	case manifest == nil:
	case manifest.Fault != nil:
		e.Problems[ManifestPath] = manifest.Fault
		s.Reject(manifest.Fault)
	default:
		e.Manifest = manifest
		for _, entry := range slices.Backward(manifest.Entries) {
			e.pinned[entry.Path] = entry
		}
	}
	return e
}

func read[T any](s *engine.Snapshot, e *Envelope, parser *engine.Parser[*T], f *engine.File) *T {
	value, ok := parser.Get(s, f)
	if !ok && f != nil {
		_, err := parser.Peek(f)
		e.Problems[f.Path] = engine.AsProblem(f, err)
	}
	return value
}

// Pinned returns the manifest's entry for a path, or nil.
func (e *Envelope) Pinned(name string) *checksum.Entry { return e.pinned[name] }

// Claim returns the manifest as a list all of whose files must be there.
func (e *Envelope) Claim() checksum.Claim {
	return checksum.Claim{List: e.Manifest, Complete: true, Update: "run `lockcheck envelope seal`"}
}

// ErrSeveralProjects says that a project must be chosen.
var ErrSeveralProjects = errors.New("the repository has several projects")

// Choose returns the project with a name, file name or path. With no name there must be only one.
func (e *Envelope) Choose(name string) (*Project, error) {
	var names []string
	var found []*Project
	for _, p := range e.Projects {
		names = append(names, strconv.Quote(p.Name)+" ("+p.File.Path+")")
		if name == "" || name == p.Name || name == fileStem(p.File) || name == p.File.Name() || path.Clean(name) == p.File.Path {
			found = append(found, p)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(names) == 0:
		return nil, fmt.Errorf("there is no project file in %s", strings.Join(projectDirs, " or "))
	case name == "":
		return nil, fmt.Errorf("%w: %s", ErrSeveralProjects, strings.Join(names, ", "))
	case len(found) == 0:
		return nil, fmt.Errorf("no project is called %q; there is %s", name, strings.Join(names, ", "))
	}
	return nil, fmt.Errorf("several projects are called %q, so give a path: %s", name, strings.Join(names, ", "))
}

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

func fileStem(f *engine.File) string { return strings.TrimSuffix(f.Name(), path.Ext(f.Path)) }

// object reads a JSON document that must be an object.
func object(r *engine.Reading) (*tree.Node, error) {
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	root, err := tree.JSON(r)
	if err != nil {
		return nil, err
	}
	return root, root.Want(tree.Map)
}

// integer returns a whole number, and false for anything else.
func integer(n *tree.Node) (int64, bool) {
	value, err := strconv.ParseInt(n.Value(), 10, 64)
	if err != nil || n.Kind() != tree.Number {
		return 0, false
	}
	return value, true
}

// given reports whether a value was captured: null and absence both say that it was not.
func given(n *tree.Node) bool { return n.Kind() > tree.Null }

// first returns the first value that was captured.
func first(nodes ...*tree.Node) *tree.Node {
	if i := slices.IndexFunc(nodes, given); i >= 0 {
		return nodes[i]
	}
	return nil
}

// field returns a member's text. For one that is absent, the span is that of the object's own key.
func field(object *tree.Node, key string) model.Text {
	text := object.Get(key).Text()
	text.Span = text.Span.Or(place(object))
	return text
}

// place returns a short span for a value that may run over many lines.
func place(n *tree.Node) engine.Span {
	start := n.Span()
	start.End = start.Start
	return n.Key().Span.Or(start)
}
