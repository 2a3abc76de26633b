// Package yarn reads yarn.lock in both its formats: that of Yarn 1, called classic, and that of
// Yarn 2 and later, called berry.
package yarn

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// A lockFile is a lock whose edges are still text.
type lockFile struct {
	berry    bool
	version  int
	cacheKey model.Text
	entries  []entry
}

// An entry is a package with the descriptors, "name@spec", that resolve to it.
type entry struct {
	model.Package
	descriptors []model.Text
	needs       []js.Dependency
	// workspace is the directory of a project, which only berry has entries for.
	workspace model.Text
	// reference is what berry resolves the descriptors to, and node is the whole entry of a local folder.
	reference model.Text
	node      *tree.Node
}

var lockParser = &engine.Parser[lockFile]{Interim: true, Parse: func(r *engine.Reading) (lockFile, error) {
	// This is how Yarn tells them apart too.
	if strings.HasPrefix(r.Text, "__metadata:") || strings.Contains(r.Text, "\n__metadata:") {
		return parseBerry(r)
	}
	entries, err := parseClassic(r)
	return lockFile{entries: entries}, err
}}

// A graph is a lock with the projects that it is for.
type graph struct {
	entries      []entry
	lock         *model.Lock
	byDescriptor map[string]*model.Package
	projects     []js.Project
	overrides    js.Overrides
	// overridden has the names for which an entry need not be in the range of its descriptors.
	overridden map[string]bool
	// blind says that some manifest is absent or unreadable, so that not all roots and overrides are known.
	blind bool
}

// load reads a yarn.lock and compares it with its workspace. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	file, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	root := js.ManifestIn(s, f.Dir())
	g := &graph{
		entries: file.entries, byDescriptor: make(map[string]*model.Package, 2*len(file.entries)),
		lock:      &model.Lock{File: f, Format: "yarn", Ecosystem: model.NPM, Relock: locks.In(f.Dir(), js.Create("yarn")), OneRegistry: true},
		overrides: js.ReadOverrides(root.Setting("resolutions"), nil), overridden: map[string]bool{}, blind: root == nil,
	}
	for name := range g.overrides {
		g.overridden[name] = true
	}
	for i := range file.entries {
		g.add(&file.entries[i])
	}
	if file.berry {
		g.lock.HashScheme = file.cacheKey
		g.projects = js.BerryMembers.Projects(s, f.Dir(), root.Workspaces())
		g.linkBerry(s, file.version)
	} else {
		g.projects = js.ClassicMembers.Projects(s, f.Dir(), root.Workspaces())
		g.linkClassic(s)
	}
	return g.lock
}

// add makes a package of an entry. One that repeats a descriptor takes the identity of the first.
func (g *graph) add(e *entry) {
	pkg := new(e.Package)
	pkg.Identity = e.descriptors[0].Value
	for _, descriptor := range e.descriptors {
		if earlier := g.byDescriptor[descriptor.Value]; earlier == nil {
			g.byDescriptor[descriptor.Value] = pkg
		} else if earlier != pkg {
			pkg.Identity, pkg.Root = earlier.Identity, true // a repeat, rather than a stray
		}
	}
	g.lock.Packages = append(g.lock.Packages, pkg)
}

// find returns the package for a descriptor, or nil.
func (g *graph) find(name, spec string) *model.Package { return g.byDescriptor[name+"@"+spec] }

// edge names the range of a dependency that is not there, since the lock may have others of its name.
func (g *graph) edge(need js.Dependency, target *model.Package, kind model.EdgeKind) model.Edge {
	edge := js.Edge(need, target, kind, !g.blind && !g.overridden[need.Name.Value])
	if target == nil {
		edge.Name.Value += "@" + need.Spec.Value
	}
	return edge
}

// splitHeader returns the descriptors of an entry, without their quotes.
func splitHeader(header model.Text) []model.Text {
	var descriptors []model.Text
	// Slicing a text compares it with its span, which for a long header must not happen at each comma.
	verbatim := header.Span.Text() == header.Value
	for start := 0; start < len(header.Value); {
		rest := header.Value[start:]
		quoted := len(rest) - len(strings.TrimLeft(rest, " "))
		if rest[min(quoted, len(rest)-1)] == '"' {
			quoted += 1 + strings.IndexByte(rest[quoted+1:], '"')
		}
		tail, _, _ := strings.Cut(rest[quoted:], ",")
		end := start + quoted + len(tail)
		part := model.Text{Value: header.Value[start:end], Span: header.Span}
		if verbatim {
			part.Span.Start, part.Span.End = header.Span.Start+start, header.Span.Start+end
		}
		if part = unquote(part.Trim()); part.Value != "" {
			descriptors = append(descriptors, part)
		}
		start = end + 1
	}
	return descriptors
}

func unquote(text model.Text) model.Text {
	if len(text.Value) < 2 || text.Value[0] != '"' || text.Value[len(text.Value)-1] != '"' {
		return text
	}
	text = text.Slice(1, len(text.Value)-1)
	if strings.Contains(text.Value, `\`) {
		text.Value = strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(text.Value)
	}
	return text
}
