package vaibify

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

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
