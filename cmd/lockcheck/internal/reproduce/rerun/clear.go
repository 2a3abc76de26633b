package rerun

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/archive"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/grade"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// A Clearing is what never enters the container, so that no leftover can pass for a result.
type Clearing struct {
	// Outputs and Scratch are as the project declares them, sorted.
	Outputs, Scratch []string
	// places has the declared path for each place that it comes to once links are followed.
	places map[string]string
}

// PlanClearing refuses a project whose outputs or scratch directories hold what a rerun must keep.
func PlanClearing(subject envelope.Subject, plan grade.Plan, files *archive.Archive) (Clearing, error) {
	outputs, scratch := map[string]bool{}, map[string]bool{}
	for _, output := range subject.Project.Produced() {
		outputs[output.Path.Path] = true
	}
	for _, step := range subject.Project.Steps {
		for _, dir := range step.Scratch {
			if step.Executed() && dir.Path != "" {
				scratch[dir.Path] = true
			}
		}
	}
	c := Clearing{Outputs: slices.Sorted(maps.Keys(outputs)), Scratch: slices.Sorted(maps.Keys(scratch)), places: map[string]string{}}
	for _, name := range slices.Concat(c.Outputs, c.Scratch) {
		place, err := placeOf(files, name)
		if err != nil {
			return Clearing{}, fmt.Errorf("%s cannot be cleared before the rerun: %w", name, err)
		}
		c.places[place] = name
	}
	protected := vaibify.EnvelopePaths()
	for _, file := range plan.Files {
		if file.Role != grade.Output {
			protected = append(protected, file.Path)
		}
	}
	for _, name := range protected {
		place, _ := placeOf(files, name) // one that cannot be found lies in no cleared place
		cleared := c.covering(place)
		// A link may lead to an output, which is made again, but not into a scratch directory.
		if target, _ := files.Resolve(name); scratch[c.covering(target)] {
			cleared = c.covering(target)
		}
		if cleared != "" && subject.Snapshot.File(name) != nil {
			return Clearing{}, fmt.Errorf("clearing %s before the rerun would delete %s, which no automatic step makes; correct %s",
				cleared, name, subject.Project.File.Path)
		}
	}
	return c, nil
}

// placeOf follows the links above a path. A link at the path itself is cleared, not followed.
func placeOf(files *archive.Archive, name string) (string, error) {
	dir, err := files.Resolve(path.Dir(name))
	return path.Join(dir, path.Base(name)), err
}

// covering returns the declared path whose clearing takes a place with it, or "".
func (c Clearing) covering(place string) string {
	for above := range format.Upward(place) {
		if name, cleared := c.places[above]; cleared {
			return name
		}
	}
	return ""
}
