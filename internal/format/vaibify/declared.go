package vaibify

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// Declared returns each file that the project's steps declare, once, in the order of the file.
// A declaration that keeps a token is there too, with an empty path.
func (p *Project) Declared(s *engine.Snapshot) []Path {
	var all []Path
	for _, step := range p.Steps {
		all = append(append(all, step.Inputs...), step.Scripts...)
		for _, output := range step.Outputs {
			all = append(all, output.Path)
		}
		for _, test := range step.Tests {
			if p.ArchiveTests {
				test = test.Locate(s, step)
				all = append(all, test.File, test.Standards)
			}
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(d Path) bool {
		again := d.Path != "" && seen[d.Path]
		seen[d.Path] = true
		return again || d.Written.Value == "" || Unpinnable(d.Path)
	})
}

// Required returns what the manifest must hold, sorted: the envelope's files that exist, and all
// that the project declares. The former have no Written.
func (p *Project) Required(s *engine.Snapshot) []Path {
	var required []Path
	for _, name := range EnvelopePaths() {
		if name != ManifestPath && s.File(name) != nil {
			required = append(required, Path{Path: name})
		}
	}
	required = slices.DeleteFunc(append(required, p.Declared(s)...), func(d Path) bool { return d.Path == "" })
	slices.SortStableFunc(required, func(a, b Path) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(required, func(a, b Path) bool { return a.Path == b.Path })
}

// Produced returns the outputs that a rerun makes again.
func (p *Project) Produced() []Output { return p.outputsOf((*Step).Executed) }

// Carried returns the outputs of interactive steps, which a rerun takes as given.
func (p *Project) Carried() []Output { return p.outputsOf(func(s *Step) bool { return s.Interactive }) }

func (p *Project) outputsOf(wanted func(*Step) bool) []Output {
	var outputs []Output
	for _, step := range p.Steps {
		for _, output := range step.Outputs {
			if wanted(step) && output.Path.Path != "" {
				outputs = append(outputs, output)
			}
		}
	}
	return outputs
}

// A StandardSet is a test file and the standards that it reads.
type StandardSet struct {
	Category                Section
	TestPath, StandardsPath string
}

// StandardSets pairs each test file of a category with its standards, which go by name:
// test_CATEGORY_x.py reads the CATEGORY_standards_x.json beside it. That file may be absent.
func (s *Step) StandardSets(snapshot *engine.Snapshot) []StandardSet {
	var sets []StandardSet
	for _, test := range s.Tests {
		name := test.Locate(snapshot, s).File.Path
		suffix, paired := strings.CutPrefix(strings.TrimSuffix(path.Base(name), ".py"), "test_"+string(test.Section))
		if paired && test.Section != Legacy && path.Ext(name) == ".py" && (suffix == "" || suffix[0] == '_') {
			sets = append(sets, StandardSet{test.Section, name, path.Join(path.Dir(name), string(test.Section)+"_standards"+suffix+".json")})
		}
	}
	return sets
}

// A Standard is one expected check.
type Standard struct {
	// Name is what stands in brackets in the name of its test case.
	Name string
	// File is the file that it is aimed at: see [StandardSet.Target].
	File model.Text
}

// Target returns the path from the root of the file that a standard is aimed at.
func (set StandardSet) Target(standard Standard) string {
	return path.Join(path.Dir(set.TestPath), "..", standard.File.Value)
}

// StandardsParser reads a file of standards, of any category.
var StandardsParser = &engine.Parser[[]Standard]{Parse: func(r *engine.Reading) ([]Standard, error) {
	root, err := object(r)
	if err != nil {
		return nil, err
	}
	var standards []Standard
	for _, n := range root.Get("listStandards").Items() {
		standards = append(standards, Standard{
			Name: first(n.Get("sFileName"), n.Get("sName")).Value(),
			File: first(n.Get("sFileName"), n.Get("sDataFile")).Text(),
		})
	}
	return standards, nil
}}
