//go:build integration

package integration_test

import (
	"cmp"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"
)

// trialsPerProject counts the lock as it was written, and the edits that are each made to that.
const trialsPerProject = 10

// A driftTool is a package manager with a way to make up projects for it.
type driftTool struct {
	packageManager
	// frozen is the command that fails if the lock is out of date.
	frozen string
	// entry matches a package in the lock. Its groups say which release that is.
	entry  *regexp.Regexp
	invent func(dice) driftProject
}

// A driftProject is a random project.
type driftProject interface {
	files() tree
	// edits are by kind. Each changes either the project, or the files as the tool has left them.
	// One that does not apply changes nothing.
	edits(locked tree) map[string]func()
}

// A tree is the content of files, by path.
type tree = map[string]string

// TestDrift has real tools lock random projects, edits those, and compares each tool's frozen check with lockcheck.
// False findings and help that does not help fail it; misses are counted. `make drift` sets its variables.
func TestDrift(t *testing.T) {
	t.Parallel()
	tools := map[string]func(*testing.T, string) driftTool{
		npmRelease12: nodeDrift, pnpmRelease10: nodeDrift, pnpmRelease12: nodeDrift, yarnRelease1: nodeDrift, yarnRelease4: nodeDrift,
		bunRelease: nodeDrift, uvRelease: uvDrift, cargoRelease: cargoDrift, "go": goDrift,
	}
	first := orFatal(strconv.Atoi(cmp.Or(os.Getenv("LOCKCHECK_DRIFT_SEED"), "1")))(t)
	trials := orFatal(strconv.Atoi(cmp.Or(os.Getenv("LOCKCHECK_DRIFT_TRIALS"), "180")))(t)
	projects := 1 + (trials-1)/(trialsPerProject*len(tools))
	var score driftScore
	t.Cleanup(func() { t.Log("\n" + score.String()) })
	for _, release := range slices.Sorted(maps.Keys(tools)) {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			tool := tools[release](t, release)
			// All projects have one home, so that the tool's caches stay warm.
			bench := driftBench{tool, tool.project(t, tool.locked), &score}
			for seed, done := first, 0; done < projects; seed++ {
				if bench.tryProject(seed) {
					done++
				} else if failed := seed + 1 - first - done; failed > 3+done {
					t.Fatalf("%d projects cannot be locked", failed)
				}
			}
		})
	}
}

// tryProject runs the trials of one seed. It reports false if the project asks for the impossible.
func (b driftBench) tryProject(seed int) bool {
	locked := b.invent(b.newDice(seed)).files()
	b.lay(locked)
	if said, err := b.shell(b.s, b.relock); err != nil {
		b.s.t.Logf("seed %d cannot be locked: %s", seed, lastLines(said))
		return false
	}
	for name := range locked {
		locked[name] = b.s.read(name)
	}
	locked[b.lockFile] = b.s.read(b.lockFile)
	if result := b.compare(driftTrial{seed, asWritten, locked, locked}); result != agreed {
		return result != unsettled // each edit would only show the same again
	}

	d, tried := b.newDice(seed), 1
	kinds := slices.Sorted(maps.Keys(b.edits(b.invent(d), locked, d)))
	for _, i := range d.Perm(len(kinds)) {
		if edited := b.edit(seed, i, kinds[i], locked); tried < trialsPerProject && !maps.Equal(edited, locked) {
			b.compare(driftTrial{seed, kinds[i], locked, edited})
			tried++
		}
	}
	return true
}

// edit returns the files of a seed's project after one edit.
func (tool driftTool) edit(seed, number int, kind string, locked tree) tree {
	d, edited := tool.newDice(seed), maps.Clone(locked)
	project := tool.invent(d)
	before := project.files()
	d.source.Seed(d.Uint64(), uint64(number)) // or each edit would choose the same member and package
	tool.edits(project, edited, d)[kind]()
	after := project.files()
	for name := range before {
		if _, stays := after[name]; !stays {
			delete(edited, name)
		}
	}
	for name, text := range after {
		if text != before[name] {
			edited[name] = text
		}
	}
	return edited
}
