package cocoapods

import (
	"cmp"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version/dotted"
)

// load reads a Podfile.lock and compares it with its Podfile. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	file, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	g := newGraph(file)
	lock := &model.Lock{File: f, Format: "cocoapods", Ecosystem: model.CocoaPods, Packages: g.packages, Relock: locks.In(f.Dir(), create)}
	for _, pkg := range g.packages {
		// The checksum of an external pod varies with the machine, so only its form is judged.
		if name := pkg.Name.Value; file.external[name] != nil && file.checksums[name].Value != "" {
			lock.Anchors = append(lock.Anchors, model.Anchor{Source: name, Hash: podspecHash(file.checksums[name])})
		}
	}
	project := &model.Package{Name: model.Text{Value: podfileName, Span: f.Whole()}, Source: model.Source{Kind: model.FromPath}, Root: true, Group: true}
	for _, dependency := range file.dependencies {
		project.Edges = append(project.Edges, g.direct(dependency))
	}
	lock.Packages = append(lock.Packages, project)
	if p, ok := podfileParser.Get(s, s.Beside(f, podfileName)); ok {
		g.compare(lock, p)
	}
	return lock
}

// A graph has one package for each pod, whatever the number of its subspecs.
type graph struct {
	*lockFile
	packages []*model.Package
	// named has the packages by their own names and by those of their specs.
	named map[string]*model.Package
	// dangling has the names that DEPENDENCIES asks for in vain.
	dangling map[string]bool
}

func newGraph(file *lockFile) *graph {
	g := &graph{lockFile: file, named: map[string]*model.Package{}, dangling: map[string]bool{}}
	seen := map[string]bool{}
	for _, s := range file.specs {
		pkg := g.named[podOf(s.name).Value]
		if pkg == nil || seen[s.name.Value] || pkg.Version.Value != s.detail.Value {
			pkg = file.packageOf(s)
			g.packages = append(g.packages, pkg)
		}
		g.named[pkg.Name.Value], g.named[s.name.Value], seen[s.name.Value] = pkg, pkg, true
	}
	for _, s := range file.specs {
		for _, need := range s.needs {
			if pkg, target := g.named[s.name.Value], podOf(need.name); target.Value != pkg.Name.Value {
				pkg.Edges = append(pkg.Edges, g.indirect(target))
			}
		}
	}
	return g
}

// indirect returns a pod's need for another. The lock lists those of other platforms too, which have neither an entry nor a checksum.
func (g *graph) indirect(name model.Text) model.Edge {
	edge := model.Edge{Name: name}
	if target := g.named[name.Value]; target != nil {
		edge.Targets = []*model.Package{target}
	} else if g.checksums[name.Value].Value == "" {
		edge.Kind = model.MayDangle
	}
	return edge
}

// direct returns the edge for a line of DEPENDENCIES.
func (g *graph) direct(need item) model.Edge {
	edge := model.Edge{Name: need.name}
	switch target := g.named[need.name.Value]; {
	case target == nil:
		g.dangling[need.name.Value] = true
	case g.external[target.Name.Value] == nil && !target.Floating && dotted.Violates(target.Version.Value, need.detail.Value):
		edge.Name.Value, edge.Refused = need.name.Value+" "+need.detail.Value, target
	default:
		edge.Targets = []*model.Package{target}
	}
	return edge
}

// compare judges the literal lines of a Podfile, unless its checksum shows that the lock was made from it.
func (g *graph) compare(lock *model.Lock, p *podfile) {
	m, recorded := p.model(), g.podfileChecksum
	lock.Manifests = []*model.Manifest{m}
	actual := p.checksum(recorded.Value)
	if recorded.Value != "" { // locks from before CocoaPods 1.0 have none
		lock.Stamps = []model.Stamp{{What: "PODFILE CHECKSUM", Recorded: recorded, Actual: actual, Source: p.file.Whole(), Soft: true}}
	}
	for i, pod := range p.pods {
		if actual != recorded.Value && !pod.conditional && !g.dangling[pod.Name.Value] {
			g.judge(&m.Requirements[i], pod)
		}
	}
}

func (g *graph) judge(r *model.Requirement, p pod) {
	pkg := g.named[p.Name.Value]
	if pkg == nil {
		r.Fit = model.Absent
		return
	}
	if !pkg.Floating && dotted.Violates(pkg.Version.Value, p.Constraint.Value) {
		r.Fit, r.Locked = model.Unsatisfied, pkg.Version
		return
	}
	recorded := g.external[pkg.Name.Value]
	for _, option := range []string{"git", "commit", "tag", "branch"} {
		wanted, have := p.Options[option], recorded[option]
		same := wanted.Value == have.Value || option == "git" && format.BareAddress(wanted.Value) == format.BareAddress(have.Value)
		if wanted.Value != "" && !same {
			r.Fit, r.Wanted = model.Unsatisfied, wanted
			r.Locked = model.Text{Value: cmp.Or(have.Value, "no :"+option), Span: have.Span.Or(pkg.Name.Span)}
			return
		}
	}
}
