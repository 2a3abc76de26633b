package lockpolicy

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

// A Family is a sound policy together with the files that it names.
type Family struct {
	*Policy
	// Members has one entry for each output, in the same order.
	Members []*Member
	// Manifests has each manifest that can be read: the compiler's, then the inputs as they are met.
	Manifests []*pip.File
	// Supplements has each audit supplement that can be read, by path.
	Supplements map[string]*pip.File
	// Absent has the files that are called for and are not there.
	Absent []Absence

	members map[*Output]*Member
	named   map[string]bool
	files   []*engine.File
}

// A Member is one output as the repository has it.
type Member struct {
	*Output
	// Inputs has the manifests that go into it, inherited and included ones too, sorted by path.
	Inputs []Input
	// Incomplete says that some input is absent or cannot be read.
	Incomplete bool
	// File and Linked are nil if the output is absent or cannot be read.
	File   *pip.File
	Linked *model.Lock
}

// An Input is a manifest as one lock takes it.
type Input struct {
	*pip.File
	// Constraint says that it only limits versions, and Inherited that it comes with an extended lock.
	Constraint, Inherited bool
}

// An Absence is a file that is called for and is not there.
type Absence struct {
	// Path has the span of the text that calls for it.
	Path model.Text
	// Generated says that it is an output.
	Generated bool
}

// LoadFamily loads the files that the policy names. It is nil unless there is a sound policy.
var LoadFamily = &engine.Loader[*Family]{Load: gather}

func gather(s *engine.Snapshot) *Family {
	p := Load.Get(s)
	if !p.Sound() {
		return nil
	}
	f := &Family{Policy: p, Supplements: map[string]*pip.File{}, members: map[*Output]*Member{}, named: map[string]bool{p.File.Path: true}}
	g := gatherer{Family: f, snapshot: s, listed: map[*pip.File]bool{}, missed: map[model.Text]bool{}}
	if p.Compiler != "" {
		g.manifest(model.Text{Value: p.Compiler, Span: p.At("compiler")})
	}
	for _, lock := range p.Locks {
		for _, output := range lock.Outputs {
			member := &Member{Output: output}
			g.findInputs(member)
			if member.File = g.read(model.Text{Value: output.Path, Span: lock.At("output")}); member.File != nil {
				member.Linked = f.link(member)
			}
			f.Members, f.members[output] = append(f.Members, member), member
		}
	}
	if p.Audit != nil {
		g.auditFiles()
	}
	return f
}

// Member returns an output as the repository has it.
func (f *Family) Member(o *Output) *Member { return f.members[o] }

// Names reports whether a file is the policy or is called for by it. It accepts a nil family.
func (f *Family) Names(path string) bool { return f != nil && f.named[path] }

// Paths returns the files that [Family.Names] accepts, sorted.
func (f *Family) Paths() []string { return slices.Sorted(maps.Keys(f.named)) }

// Files returns the requirements files among them that can be read. It accepts a nil family.
func (f *Family) Files() []*engine.File {
	if f == nil {
		return nil
	}
	return f.files
}

// CompilerManifest returns the manifest that pins uv, or nil.
func (f *Family) CompilerManifest() *pip.File {
	if len(f.Manifests) == 0 || f.Manifests[0].Path() != f.Compiler {
		return nil
	}
	return f.Manifests[0]
}

// CompilerVersion returns the version of uv that writes the locks. It is empty unless the
// compiler's manifest holds that pin and nothing else.
func (f *Family) CompilerVersion() string {
	manifest := f.CompilerManifest()
	if manifest == nil || len(manifest.Entries) != 1 || len(manifest.Includes) > 0 {
		return ""
	}
	entry := manifest.Entries[0]
	if version, exact := entry.Specifier.Exact(); exact && len(entry.Specifier) == 1 && entry.Name.Value == "uv" && entry.Marker == "" {
		return version
	}
	return ""
}

// Supplied returns, for each package that a member inherits from a lock with only one index, that index.
func (f *Family) Supplied(m *Member) map[string]*Index {
	supplied := map[string]*Index{}
	for _, lower := range m.Extends {
		if file := f.members[lower].File; file != nil && lower.OnlyIndex != nil {
			for _, entry := range file.Entries {
				supplied[entry.Name.Value] = lower.OnlyIndex
			}
		}
	}
	return supplied
}

type gatherer struct {
	*Family
	snapshot *engine.Snapshot
	listed   map[*pip.File]bool
	missed   map[model.Text]bool
}

// find returns a file that is called for, or records its absence.
func (g *gatherer) find(path model.Text) *engine.File {
	g.named[path.Value] = true
	file := g.snapshot.File(path.Value)
	if file == nil && !g.missed[path] {
		g.missed[path], g.Absent = true, append(g.Absent, Absence{Path: path, Generated: g.Output(path.Value) != nil})
	}
	return file
}

func (g *gatherer) read(path model.Text) *pip.File {
	file := g.find(path)
	parsed, ok := pip.Parser.Get(g.snapshot, file)
	if ok {
		g.files = append(g.files, file)
	} else if file != nil && file.Absence() == nil {
		// Elsewhere such a file might not be meant for pip. Here the policy says that it is.
		_, err := pip.Parser.Peek(file)
		if problem, placed := errors.AsType[*engine.Problem](err); placed && problem.Kind == engine.Doubtful {
			g.snapshot.Reject(engine.Problemf(problem.Span, "%s", problem.Message))
		}
	}
	return parsed
}

func (g *gatherer) manifest(path model.Text) *pip.File {
	file := g.read(path)
	if file != nil && !g.listed[file] {
		if g.listed[file] = true; g.Output(path.Value) == nil {
			g.Manifests = append(g.Manifests, file)
		}
	}
	return file
}

func (g *gatherer) findInputs(m *Member) {
	type call struct {
		path       model.Text
		constraint bool
	}
	var calls []call
	for i, input := range m.Lock.Inputs {
		calls = append(calls, call{path: model.Text{Value: input, Span: m.Lock.Item("inputs", i)}})
	}
	inputs := map[*pip.File]Input{}
	for i := 0; i < len(calls); i++ {
		file := g.manifest(calls[i].path)
		known, seen := inputs[file]
		if m.Incomplete = m.Incomplete || file == nil; file == nil {
			continue
		}
		inputs[file] = Input{File: file, Constraint: calls[i].constraint && (!seen || known.Constraint)}
		for _, include := range file.Includes {
			if !seen {
				calls = append(calls, call{model.Text{Value: file.TargetPath(include), Span: include.Path.Span}, include.Constraint})
			}
		}
	}
	for _, lower := range m.Extends {
		m.Incomplete = m.Incomplete || g.members[lower].Incomplete
		for _, input := range g.members[lower].Inputs {
			if own, seen := inputs[input.File]; !seen || own.Constraint && !input.Constraint {
				inputs[input.File] = Input{File: input.File, Constraint: input.Constraint, Inherited: true}
			}
		}
	}
	m.Inputs = slices.SortedFunc(maps.Values(inputs), func(a, b Input) int { return cmp.Compare(a.Path(), b.Path()) })
}

func (g *gatherer) auditFiles() {
	if g.Audit.Accepted != "" {
		g.find(model.Text{Value: g.Audit.Accepted, Span: g.Audit.At("accepted")})
	}
	for _, surface := range g.Audit.Surfaces {
		for i, path := range surface.Supplements {
			if file := g.read(model.Text{Value: path, Span: surface.Item("supplements", i)}); file != nil {
				g.Supplements[path] = file
			}
		}
	}
}
