// Package gomod reads go.sum, and the go.mod and go.work files that say what it must hold.
package gomod

import (
	"strings"

	"golang.org/x/mod/module"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/digest"
)

// The two artifacts of a module.
const (
	content    = "its content"
	definition = "its go.mod"
)

// sums is one go.sum or go.work.sum.
type sums struct {
	// entries has one package for all the lines about a version of a module.
	entries []model.Package
	index   map[module.Version]int
	// latest has the last version listed of each module.
	latest map[string]model.Text
}

var sumParser = &engine.Parser[*sums]{Parse: parseSums}

func parseSums(r *engine.Reading) (*sums, error) {
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	lines := strings.Count(r.Text, "\n")
	s := &sums{index: make(map[module.Version]int, lines/2), latest: map[string]model.Text{}}
	var room [3]model.Text
	for line := range format.Lines(r.File) {
		switch fields := appendFields(room[:0], line); len(fields) {
		case 0:
		case 3:
			s.add(fields[0], fields[1], digest.H1(fields[2]))
		default:
			return nil, engine.Problemf(line.Span, "expected a module, a version and a hash, found %d words", len(fields))
		}
	}
	return s, nil
}

func appendFields(fields []model.Text, line model.Text) []model.Text {
	end := 0
	for field := range strings.FieldsSeq(line.Value) {
		start := end + strings.Index(line.Value[end:], field)
		end = start + len(field)
		fields = append(fields, model.Text{Value: field, Span: line.Span.File.Span(line.Span.Start+start, line.Span.Start+end)})
	}
	return fields
}

func (s *sums) add(name, version model.Text, hash model.Hash) {
	artifact := model.Artifact{ID: content, Hashes: []model.Hash{hash}, Incidental: true}
	if bare, found := strings.CutSuffix(version.Value, "/go.mod"); found {
		artifact.ID, artifact.Unversioned, version = definition, true, version.Slice(0, len(bare))
	}
	key := module.Version{Path: name.Value, Version: version.Value}
	i, known := s.index[key]
	if !known {
		i = len(s.entries)
		s.index[key], s.latest[key.Path] = i, version
		s.entries = append(s.entries, model.Package{Name: name, Version: version})
	}
	s.entries[i].Artifacts = append(s.entries[i].Artifacts, artifact)
}

// has reports whether there is a line for one artifact of a module.
func (s *sums) has(m module.Version, id string) bool {
	if i, known := s.index[m]; known {
		for _, artifact := range s.entries[i].Artifacts {
			if artifact.ID == id {
				return true
			}
		}
	}
	return false
}
