//go:build unix

package bench

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"time"
)

// build builds lockcheck as a release is built, unless LOCKCHECK names a binary to measure.
func build(b testing.TB) string {
	if named := os.Getenv("LOCKCHECK"); named != "" {
		return named
	}
	binary := filepath.Join(b.TempDir(), "lockcheck")
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "../cmd/lockcheck")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return binary
}

// A contender is a command line and what its runs have cost.
type contender struct {
	dir  string
	args []string
	// finished has the exit codes that say that it did its work.
	finished []int
	// do, if set, is timed in place of a command line. after tidies up, and is not timed.
	do, after func()

	times  []time.Duration
	cpu    time.Duration // of the last run
	peakMB float64
}

func (c *contender) run(b *testing.B) {
	start := time.Now()
	if c.do != nil {
		c.do()
	} else {
		c.execute(b)
	}
	if c.times = append(c.times, time.Since(start)); c.after != nil {
		c.after()
	}
}

func (c *contender) execute(b *testing.B) {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir = c.dir
	err := cmd.Run()
	if cmd.ProcessState == nil || !slices.Contains(c.finished, cmd.ProcessState.ExitCode()) {
		b.Fatalf("%s: %v", cmd, err)
	}
	c.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" { // which alone counts bytes
		peak *= 1024
	}
	c.peakMB = max(c.peakMB, peak/1e6)
}

func (c *contender) medianMS() float64 {
	return slices.Sorted(slices.Values(c.times))[len(c.times)/2].Seconds() * 1000
}

// race runs each contender once to fill the caches, and then in turns, so that a change in the
// machine's load meets them all alike.
func race(b *testing.B, contenders ...*contender) {
	// On Linux a child's peak memory starts from its parent's, so ours is made small first.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // other systems have no such file
	for _, c := range contenders {
		c.run(b)
		c.times = nil
	}
	for b.Loop() {
		for _, c := range contenders {
			c.run(b)
		}
	}
	b.ReportMetric(0, "ns/op") // that of all contenders together
}

func report(b *testing.B, c *contender) {
	b.ReportMetric(c.medianMS(), "ms")
	b.ReportMetric(c.peakMB, "MB")
}

// peer returns the program that a variable names or, failing that, the one on the path, or "".
func peer(variable, name string) string {
	found, _ := exec.LookPath(cmp.Or(os.Getenv(variable), name))
	return found
}

func BenchmarkVersion(b *testing.B) {
	version := &contender{args: []string{build(b), "--version"}, finished: []int{0}}
	race(b, version)
	report(b, version)
}
