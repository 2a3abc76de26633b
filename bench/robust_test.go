//go:build unix

package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

// An ordeal is a repository that is meant to exhaust lockcheck.
type ordeal struct {
	name  string
	build func(r repository, size int)
	// small is the size for the test, and large that for the benchmark.
	small, large int
	// want matches the output, whose format is line by default.
	want, format   string
	inGit, verbose bool
	// stops says that the run cannot go on, as without its configuration.
	stops bool
}

// bystander is a file with a finding, which no ordeal may hide.
const bystander = "a-bystander/Dockerfile"

func place(name string) string { return regexp.QuoteMeta(name) + `:\d+:\d+: ` }

// TestOrdeals checks what is said about each ordeal, and that the other files are still checked.
func TestOrdeals(t *testing.T) {
	binary := build(t)
	for _, o := range ordeals() {
		t.Run(o.name, func(t *testing.T) {
			t.Parallel()
			o.verify(t, o.prepare(t, binary, o.small))
		})
	}
}

// BenchmarkOrdeals runs each ordeal at its full size. The targets are 3 s and 1 GB.
func BenchmarkOrdeals(b *testing.B) {
	binary := build(b)
	for _, o := range ordeals() {
		b.Run(o.name, func(b *testing.B) {
			c := o.prepare(b, binary, o.large)
			o.verify(b, c)
			for b.Loop() {
				c.run(b)
			}
			report(b, c)
			b.ReportMetric(c.cpu.Seconds()*1000, "cpu-ms")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func (o ordeal) prepare(t testing.TB, binary string, size int) *contender {
	r := repository{t: t, dir: t.ArtifactDir(), inGit: o.inGit}
	r.write(bystander, "FROM bystander:1\n")
	r.write(".lockcheck.yaml", "settings: {notebook: {include: ['*.ipynb']}}\n")
	o.build(r, size)
	r.track()
	finished := 1
	if o.stops || strings.Contains(o.name, "/.lockcheck") {
		finished = 2
	}
	// Unlike a cap on address space, this one does not count what the Go runtime only reserves.
	const capped = `ulimit -d 1048576 && exec "$@"`
	return &contender{
		dir: r.dir, finished: []int{finished},
		args: []string{"sh", "-c", capped, "sh", binary, "--root", ".", "--format", cmp.Or(o.format, "line"), fmt.Sprint("--verbose=", o.verbose)},
	}
}

func (o ordeal) verify(t testing.TB, c *contender) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute) // only so that a hang names its ordeal
	defer cancel()
	cmd := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	cmd.Dir = c.dir
	out, err := cmd.CombinedOutput()
	switch code := cmd.ProcessState.ExitCode(); {
	case code != c.finished[0]:
		t.Fatalf("%v, want exit code %d\n%.600s", err, c.finished[0], out)
	case code == 1 && !strings.Contains(string(out), "bystander:1"):
		t.Fatalf("%s was not checked\n%.600s", bystander, out)
	case !regexp.MustCompile(o.want).Match(out):
		t.Fatalf("nothing matches %s in\n%.600s", o.want, out)
	}
}

// A repository is a directory that an ordeal fills.
type repository struct {
	t     testing.TB
	dir   string
	inGit bool
}

func (r repository) check(errs ...error) {
	if err := errors.Join(errs...); err != nil {
		r.t.Fatal(err)
	}
}

func (r repository) path(name string) string { return filepath.Join(r.dir, name) }

func (r repository) write(name, text string) {
	r.check(os.MkdirAll(filepath.Dir(r.path(name)), 0o777), os.WriteFile(r.path(name), []byte(text), 0o666))
}

func (r repository) sparse(name string, size int64) {
	r.write(name, "")
	r.check(os.Truncate(r.path(name), size))
}

func (r repository) link(name, target string) { r.check(os.Symlink(target, r.path(name))) }

func (r repository) fifo(name string) {
	r.check(os.RemoveAll(r.path(name)), syscall.Mkfifo(r.path(name), 0o666))
}

// track tells git of the new files, if this is to be a git repository.
func (r repository) track() {
	if r.inGit {
		const add = `cd "$0" && git init -q && git ls-files -z --others | git update-index --add -z --stdin`
		r.check(exec.Command("sh", "-c", add, r.dir).Run())
	}
}
