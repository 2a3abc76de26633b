// Package circleci reads CircleCI's configuration: orbs, the images of executors, and commands.
package circleci

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/pipeline"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// Format describes config.yml, and the files beside it with which a pipeline may continue.
var Format = pipeline.System{
	Name: "CircleCI", Read: pipeline.Each(read),
	Claims: func(name string) bool { return strings.Contains(pipeline.Stem(name, ".circleci/"), "/.circleci/") },
	Certain: func(name string) bool {
		return strings.HasSuffix(pipeline.Stem(name, ".circleci/"), "/.circleci/config")
	},
	Recognizes: func(root *tree.Node) bool {
		return pipeline.HasAny(root, "jobs", "orbs", "workflows", "executors") || root.Get("commands").Kind() == tree.Map
	},
}.Format()

type config struct {
	*pipeline.Reader
	root *tree.Node
	// globals are the parameters of the pipeline.
	globals *scope
	// called has the jobs, commands and executors that something uses.
	called map[engine.Span]bool
}

func read(r *pipeline.Reader, root *tree.Node) {
	c := &config{Reader: r, root: root, called: map[engine.Span]bool{}}
	top := &scope{config: c, orb: root}
	c.globals = top // there are none while their defaults are bound
	c.globals = top.call(definition{root, root}, nil)
	orbs := c.orbs(root)
	for _, workflow := range r.Members(root.Get("workflows")) {
		for _, entry := range r.Items(workflow.Get("jobs")) {
			top.invoke(entry)
		}
	}
	// What nothing here uses may be used by a file that is joined to this one, so it is read with its defaults.
	for _, section := range []string{"jobs", "commands", "executors"} {
		for _, orb := range orbs {
			for _, node := range r.Members(orb.Get(section)) {
				// One that is only text is another name for one of an orb.
				if !c.called[node.Span()] && !strings.Contains(node.Value(), "/") && r.Is(node, tree.Map) {
					top.call(definition{node, orb}, nil).job(node.Key(), node, value{})
				}
			}
		}
	}
}

// orbs records those that are imported, and returns the owner and the orbs that are written inside it.
func (c *config) orbs(owner *tree.Node) []*tree.Node {
	inline := []*tree.Node{owner}
	for _, orb := range c.Members(owner.Get("orbs")) {
		if orb.Kind() == tree.Map {
			inline = append(inline, c.orbs(orb)...)
		} else if orb.Kind() != tree.Null {
			c.orb(orb.Text())
		}
	}
	return inline
}

func (c *config) orb(written model.Text) {
	ref := c.Include(pipeline.Remote{
		Called: "orb", Written: written, Value: c.Expand(written, c.globals.marks()), Separator: "@",
		Help: "name a full version, as in @1.2.3, which the registry never changes",
	})
	switch {
	case usage.IsRemote(ref.Resolved):
		ref.Obstacle = "write a full commit in its address"
		parts := strings.Split(path.Dir(ref.Resolved), "/")
		if i := slices.IndexFunc(parts, model.IsCommit); i >= 0 {
			ref.Digest = parts[i]
		} else {
			ref.Lookup = lookup.FillRaw(written)
		}
	case ref.Release():
		ref.Exempt = "an orb has no digest, but the registry never changes a full version"
	}
}

// invoke reads one entry of a workflow, for each run of its matrix.
func (s *scope) invoke(entry *tree.Node) {
	name, given := nameAndArguments(entry)
	def := s.find("jobs", name.Value)
	matrix := given.Get("matrix")
	for node := range matrix.All() {
		s.Spare(node, "the names of jobs hold the values of their matrix: add the digest by hand, also where `requires` or `exclude` repeats it")
	}
	for _, row := range s.Rows(s.Members(matrix.Get("parameters"))) {
		if slices.ContainsFunc(matrix.Get("exclude").Items(), row.Matches) || !s.Spend(entry.Span(), len(row)+len(matrix.Get("exclude").Items())) {
			continue
		}
		caller := &scope{config: s.config, orb: s.orb, matrix: row}
		if def.node != nil {
			caller.call(def, given).job(name, def.node, value{given, caller})
		} else {
			caller.orbJob(name, given)
		}
	}
}

// nameAndArguments splits a use of a job or command, which is a name or a mapping with that one key.
func nameAndArguments(use *tree.Node) (model.Text, *tree.Node) {
	if members := use.Members(); len(members) > 0 {
		return members[0].Key(), members[0]
	}
	return use.Text(), nil
}
