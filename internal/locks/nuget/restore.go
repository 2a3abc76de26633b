package nuget

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// A Restored is a project that a restore takes in.
type Restored struct {
	// Lock is the path of its lock, which the repository may lack.
	Project, Lock string
	// Needs says that it asks for a package, and Adopted that it wants a lock.
	Needs, Adopted bool
	// LockedMode is what it sets RestoreLockedMode to, perhaps under a condition, or "".
	LockedMode string
}

// Restores returns the projects of a project or solution file, with those that they refer to.
func Restores(s *engine.Snapshot, f *engine.File) (all []Restored) {
	queue, seen := []string{f.Path}, map[string]bool{}
	if !IsProject(f.Path) {
		queue = members(f)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		p := projects.Get(s).byPath[queue[0]]
		if p == nil || seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		all = append(all, Restored{
			Project: p.file.Path, Lock: p.lock, Needs: len(p.references) > 0,
			Adopted: p.properties["restorepackageswithlockfile"].is("true"), LockedMode: p.properties["restorelockedmode"].Value,
		})
		for _, n := range p.needs {
			queue = append(queue, n.path)
		}
	}
	return all
}

// IsSolution reports whether a path is that of a list of projects.
func IsSolution(name string) bool {
	ext := path.Ext(name)
	return ext == ".sln" || ext == ".slnx" || ext == ".slnf"
}

// members returns the projects of a solution. Each of its three formats has their paths in double quotes.
func members(solution *engine.File) (paths []string) {
	for quoted := range strings.SplitSeq(solution.Text(), `"`) {
		if IsProject(quoted) {
			paths = append(paths, pathFrom(solution, quoted))
		}
	}
	return paths
}
