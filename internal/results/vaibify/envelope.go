package vaibify

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/checksum"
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
	if !present(s) {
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
