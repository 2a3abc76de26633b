package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// A list is the dependencies that a chart asks for, or that its lock has.
type list struct {
	file *engine.File
	// dependencies is nil, rather than empty, if the file has no such key. The digest tells the two apart.
	dependencies []dependency
	// version is that of a chart, and digest that of a lock.
	version, digest model.Text
}

type dependency struct {
	name, version, repository model.Text
	hashed                    record
}

var listParser = &engine.Parser[*list]{Limit: tree.YAMLLimit, Parse: parseList}

func parseList(r *engine.Reading) (*list, error) {
	if r.File.Name() == oldLockName && !strings.Contains("\n"+r.Text, "\ndependencies:") { // pip's
		return nil, engine.ErrOtherFormat
	}
	root, err := tree.YAML(r)
	nodes := root.Get("dependencies")
	if err := cmp.Or(err, root.WantOrNull(tree.Map), nodes.WantOrNull(tree.List)); err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	if r.File.Name() == lockName && nodes == nil {
		return nil, engine.Problemf(r.File.Whole(), `the lock has no "dependencies"`)
	}
	if r.File.Name() == chartName && root == nil {
		return nil, engine.Problemf(r.File.Whole(), "the file is empty, so it describes no chart")
	}
	l := &list{file: r.File, version: root.Get("version").Text(), digest: root.Get("digest").Text()}
	if nodes.Kind() == tree.List {
		l.dependencies = []dependency{}
	}
	for _, node := range nodes.Items() {
		if node.Get("name").Value() == "" {
			return nil, format.UnlessTemplate(r, engine.Problemf(node.Span(), "the dependency has no name"))
		}
		d := dependency{name: node.Get("name").Text(), version: node.Get("version").Text(), repository: node.Get("repository").Text(), hashed: recordOf(node)}
		d.version.Value = d.hashed.Version
		l.dependencies = append(l.dependencies, d)
	}
	return l, nil
}

// requested returns what the chart in a directory asks for, or nil if that cannot be read.
func requested(s *engine.Snapshot, dir string) *list {
	chart, ok := listParser.Get(s, s.File(path.Join(dir, chartName)))
	if !ok {
		return nil
	}
	if f := s.File(path.Join(dir, oldListName)); f != nil { // Helm lets it win, whatever the apiVersion
		if old, ok := listParser.Get(s, f); !ok || old.dependencies != nil {
			return old
		}
	}
	return chart
}

// local reports whether the chart lies in charts/, or elsewhere on the machine.
func (d dependency) local() bool {
	return d.repository.Value == "" || strings.HasPrefix(d.repository.Value, "file://")
}

// aliased reports whether the repository is given by a name that only `helm repo add` defines.
func (d dependency) aliased() bool {
	return strings.HasPrefix(d.repository.Value, "@") || strings.HasPrefix(d.repository.Value, "alias:")
}

// floats reports whether a requested dependency may resolve to several versions. 1.2 stands for 1.2.x.
func (d dependency) floats() bool {
	return !d.local() && (!js.IsExact(strings.TrimLeft(d.version.Value, "= ")) || strings.Contains(d.version.Value, ","))
}

// archive returns the committed copy of a version, or nil.
func (d dependency) archive(s *engine.Snapshot) *engine.File {
	if name := path.Join(d.name.Span.File.Dir(), "charts", d.name.Value+"-"+d.version.Value+".tgz"); s.Tracked(name) {
		return s.File(name)
	}
	return nil
}

// Settled reports whether a Chart.yaml names one version of each dependency, which is all that a lock could do.
func Settled(s *engine.Snapshot, chart *engine.File) bool {
	l := requested(s, chart.Dir())
	return l != nil && !slices.ContainsFunc(l.dependencies, dependency.floats)
}

// loadManifest reads a chart's dependencies by themselves. It returns nil if they cannot be read.
func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	l := requested(s, f.Dir())
	if l == nil {
		return nil
	}
	m := l.manifest()
	if m.Lock == "" && LockOf(s, f) == "" { // with a lock, or the want of one, they are counted there
		for _, d := range l.dependencies {
			if !d.local() && d.archive(s) == nil {
				s.Tally(engine.Input{
					Span: d.name.Span, Name: d.name.Value, Kind: string(model.Helm),
					State: engine.InputVersionOnly, Excuse: "Helm records none", Help: commitArchives,
				})
			}
		}
	}
	return m
}

const commitArchives = "commit the archives that Helm puts in charts/"

func (l *list) manifest() *model.Manifest {
	m := &model.Manifest{File: l.file, Ecosystem: model.Helm}
	for _, d := range l.dependencies {
		m.Requirements = append(m.Requirements, model.Requirement{Name: d.name, Wanted: d.version})
		if !d.local() && !d.aliased() {
			m.Registries = append(m.Registries, model.Registry{URL: d.repository, Role: model.BoundRegistry})
		}
		if d.floats() {
			m.Lock = relock(l.file)
		}
	}
	return m
}
