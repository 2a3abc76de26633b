// Package pytool runs uv, pip and pip-audit so that nothing but their arguments steers them, and
// so that no secret comes back in what they print.
package pytool

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// A Tool is a program and the surroundings that it runs in.
type Tool struct {
	// Path is absolute.
	Path string
	Dir  string
	Env  []string
	// Secrets hides the credentials that were put into its arguments.
	Secrets *Secrets
	// Log, if set, gets each line of standard output as it comes, without secrets.
	Log func(line string)
}

// Find returns the absolute path of a program, or an error that names the flag to give it with.
// Links are kept, since a virtual environment's Python is one.
func Find(program, flag string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", fmt.Errorf("cannot run %s: %w; install it, or name it with %s", program, errors.Unwrap(err), flag)
	}
	return filepath.Abs(path)
}

// FindPython returns the interpreter that the user named, or else the first on PATH.
func FindPython(named string) (string, error) {
	usual := "python3"
	if runtime.GOOS == "windows" {
		usual = "python" // a virtual environment there has no other name for it
	}
	return Find(cmp.Or(named, usual), "--python")
}

// A Failure is a program that ran and did not succeed.
type Failure struct {
	Program string
	Code    int
	// Output is what it printed on standard error, without secrets.
	Output string
}

func (f *Failure) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s exited with code %d\n%s", f.Program, f.Code, f.Output))
}

// Run runs the tool, and returns its standard output, unless that is logged, even if it fails.
func (t Tool) Run(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, t.Path, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = t.Dir, t.Env, &stdout, &stderr
	if t.Log != nil {
		cmd.Stdout = &lineWriter{each: func(line string) { t.Log(t.Secrets.Hide(line)) }}
	}
	cmd.WaitDelay = time.Second // a build that it started may hold the pipes open
	err := cmd.Run()
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		output := strings.ReplaceAll(t.Secrets.Hide(stderr.String()), "\r\n", "\n")
		err = &Failure{Program: filepath.Base(t.Path), Code: exit.ExitCode(), Output: output}
	}
	return stdout.String(), err
}

// A lineWriter hands on whole lines, since a secret may be split between two writes.
type lineWriter struct {
	each    func(line string)
	pending []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		if w.pending = append(w.pending, line...); bytes.HasSuffix(line, []byte("\n")) {
			w.each(strings.TrimRight(string(w.pending), "\r\n"))
			w.pending = w.pending[:0]
		}
	}
	return len(data), nil
}
