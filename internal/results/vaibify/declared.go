package vaibify

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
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

// StepsDigest names what a rerun does: each step's directory and expanded commands, and whether it
// runs at all. The manifest does not pin the project file, so it says nothing of these.
// Attestations store the result, so what is hashed must never change.
func (p *Project) StepsDigest() string {
	sum := sha256.New()
	for _, step := range p.Steps {
		fmt.Fprintf(sum, "step %t %d:%s\n", step.Executed(), len(step.Dir), step.Dir)
		for _, command := range step.Commands {
			expanded := p.Expand(command.Text.Value, "/work")
			fmt.Fprintf(sum, "%s %d:%s\n", command.Section, len(expanded), expanded)
		}
	}
	return fmt.Sprintf("sha256:%x", sum.Sum(nil))
}
