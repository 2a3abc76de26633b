//go:build unix

package bench

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/git"
	"github.com/lockcheck/lockcheck/rules"
)

// BenchmarkPeers compares a default run with each peer that is installed, and with the floor:
// listing the files and reading those that lockcheck reads.
func BenchmarkPeers(b *testing.B) {
	binary := build(b)
	listing := "git ls-files -z --cached --others --exclude-standard -x " + strings.Join(engine.ForeignDirs(), "/ -x ") + "/"
	eachRepository(b, func(b *testing.B, dir string) ratios {
		peers := peersFor(dir)
		peers["floor"] = &contender{dir: dir, finished: []int{0}, args: append([]string{"sh", "-c", listing + ` && cat -- "$@"`, "sh"}, filesRead(b, dir)...)}
		return against(b, &contender{dir: dir, args: []string{binary}, finished: []int{0, 1}}, peers)
	})
}

func peersFor(dir string) map[string]*contender {
	peers := map[string]*contender{}
	if zizmor := peer("ZIZMOR", "zizmor"); zizmor != "" {
		peers["zizmor"] = &contender{dir: dir, args: []string{zizmor, "--offline", "-q", "--no-progress", "."}, finished: []int{0, 11, 12, 13, 14}}
	}
	if osv := peer("OSV_SCANNER", "osv-scanner"); osv != "" { // with no database it extracts the packages, and then stops
		args := []string{osv, "scan", "source", "--offline", "--no-resolve", "-r", "."}
		peers["osv-scanner"] = &contender{dir: dir, args: args, finished: []int{0, 1, 127, 128}}
	}
	_, err := os.Stat(filepath.Join(dir, "package-lock.json"))
	if lint := peer("LOCKFILE_LINT", "lockfile-lint"); lint != "" && err == nil {
		peers["lockfile-lint"] = &contender{dir: dir, args: []string{lint, "-p", "package-lock.json", "-s", "-n", "-i", "-a", "npm"}, finished: []int{0, 1}}
	}
	return peers
}

// A recorder is a work tree that notes which files are opened.
type recorder struct {
	*engine.Dir
	paths []string

	mu     sync.Mutex
	opened map[string]bool
}

func (r *recorder) List() ([]string, error) { return r.paths, nil }

func (r *recorder) Open(name string) (io.ReadCloser, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	file, err := r.Dir.Open(name)
	if err == nil {
		r.opened[name] = true
	}
	return file, err
}

func filesRead(b *testing.B, root string) []string {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	repo := git.Find(root)
	if repo == nil {
		b.Fatalf("%s: %v", root, git.ErrNoRepository)
	}
	listing, err := repo.Files(b.Context(), engine.ForeignDirs()...)
	check(err)
	dir, err := engine.OpenDir(root)
	check(err)
	defer dir.Close()
	source := &recorder{Dir: dir, paths: listing.Paths, opened: map[string]bool{}}
	snapshot, err := engine.NewSnapshot(source, engine.Options{})
	check(err)
	registry, err := engine.NewRegistry(rules.All()...)
	check(err)
	_, err = engine.Run(b.Context(), engine.Job{Registry: registry, Snapshot: snapshot})
	check(err)
	return slices.Sorted(maps.Keys(source.opened))
}
