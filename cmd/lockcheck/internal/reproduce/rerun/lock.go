package rerun

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

//go:embed packages.py
var listPackages string

// An inventory is what the image's Python says of itself.
type inventory struct {
	// Installed is in the order of the import path.
	Installed []struct{ Name, Version string }
	// Markers has nil for one that the image has no library to evaluate.
	Markers map[string]*bool
}

// checkLock refuses an image that lacks a locked version, since nothing is installed into it.
// It runs before the project is copied in, so none of its files can answer for the image.
func (s session) checkLock(ctx context.Context) error {
	file := s.Subject.Snapshot.File(vaibify.LockPath)
	if file == nil {
		s.Say("warning: there is no %s to check the image against", vaibify.LockPath)
		return nil
	}
	lock, err := pip.Parser.Peek(file)
	if err != nil {
		return fmt.Errorf("the image cannot be checked against the lock: %w", engine.AsProblem(file, err))
	}
	if len(lock.Includes) > 0 || lock.Variable {
		s.Say("warning: what %s takes from other files or variables is not checked against the image", vaibify.LockPath)
	}
	var markers []string
	for _, entry := range lock.Entries {
		if entry.Marker != "" && !slices.Contains(markers, entry.Marker) {
			markers = append(markers, entry.Marker)
		}
	}
	var image inventory
	answer, err := s.ask(ctx, `python3 -c "$@"`, append([]string{listPackages}, markers...)...)
	if err == nil {
		err = json.Unmarshal([]byte(answer), &image)
	}
	if err != nil {
		return fmt.Errorf("the image needs python3, 3.8 or later, to be checked against %s: %w", vaibify.LockPath, err)
	}
	lacking, doubtful := image.unsatisfied(lock.Entries)
	for _, what := range doubtful {
		s.Say("warning: %s, but the image cannot tell whether that entry's marker holds", what)
	}
	if len(lacking) > 0 {
		return fmt.Errorf("the image does not satisfy %s, and a rerun installs nothing; the author must build the image from the lock, and capture it again\n%s",
			vaibify.LockPath, strings.Join(lacking, "\n"))
	}
	return nil
}

// unsatisfied describes the entries that the image lacks: those that apply to it, and those that may.
func (i inventory) unsatisfied(entries []*pip.Entry) (lacking, doubtful []string) {
	versions := map[string]string{}
	for _, installed := range slices.Backward(i.Installed) {
		versions[pep508.Name(installed.Name)] = installed.Version
	}
	for _, entry := range entries {
		version, present := versions[entry.Name.Value]
		if entry.Name.Value == "" || present && entry.Allows(version) {
			continue
		}
		if !present {
			version = "none"
		}
		what := fmt.Sprintf("%s%s is locked, and the image has %s", entry.Name.Value, entry.Range.Value, version)
		switch holds := i.Markers[entry.Marker]; {
		case entry.Marker == "" || holds != nil && *holds:
			lacking = append(lacking, what)
		case holds == nil:
			doubtful = append(doubtful, what)
		}
	}
	return lacking, doubtful
}
