package grade

import (
	"github.com/lockcheck/lockcheck/internal/results/envelope"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// A Plan is what a rerun is held to. It is taken from the commit before anything runs.
type Plan struct {
	// Files are the manifest's entries, in its order.
	Files []Pinned
	// Steps are those that are executed.
	Steps []Step
}

// A Role says what a rerun does with a pinned file.
type Role string

// The roles.
const (
	Output  Role = "output"
	Input   Role = "pinned-input"
	Carried Role = "carried"
)

// A Pinned file is an entry of the manifest.
type Pinned struct {
	// Path is clean, and Written is how the manifest spells it.
	Path, Written string
	SHA256        string
	Role          Role
}

// A Step is one that is executed.
type Step struct {
	Label, Name, Dir string
	Commands         []vaibify.Command
	Outputs          []vaibify.Output
	Suites           []Suite
}

// A Suite is a test file, with the checks that its standards call for.
type Suite struct {
	vaibify.StandardSet
	Standards []vaibify.Standard
	// Unparsable says that the file of standards is there and cannot be read.
	Unparsable bool
}

// NewPlan reads the plan of a project that is ready to reproduce.
func NewPlan(subject envelope.Subject) Plan {
	roles := map[string]Role{}
	for _, output := range subject.Project.Carried() {
		roles[output.Path.Path] = Carried
	}
	for _, output := range subject.Project.Produced() {
		roles[output.Path.Path] = Output
	}
	var plan Plan
	for _, entry := range subject.Manifest.Entries {
		role, declared := roles[entry.Path]
		if !declared {
			role = Input
		}
		plan.Files = append(plan.Files, Pinned{Path: entry.Path, Written: entry.Name.Value, SHA256: entry.Hash.Digest, Role: role})
	}
	for _, s := range subject.Project.Steps {
		if !s.Executed() {
			continue
		}
		step := Step{Label: s.Label, Name: s.Name.Value, Dir: s.Dir, Commands: s.Invocations(), Outputs: s.Outputs}
		for _, set := range s.StandardSets(subject.Snapshot) {
			if file := subject.Snapshot.File(set.StandardsPath); file != nil {
				standards, err := vaibify.StandardsParser.Peek(file)
				step.Suites = append(step.Suites, Suite{StandardSet: set, Standards: standards, Unparsable: err != nil})
			}
		}
		plan.Steps = append(plan.Steps, step)
	}
	return plan
}
