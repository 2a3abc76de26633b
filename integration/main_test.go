//go:build integration

// Package integration_test uses the built binary together with real programs. A program that is
// missing fails its test: .ci/run installs them all.
package integration_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// module is the top of this repository, and lockcheck the binary built from it.
var module, lockcheck string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "lockcheck-integration-")
	if err == nil {
		module, err = filepath.Abs("..")
	}
	if err == nil {
		lockcheck = filepath.Join(dir, "lockcheck")
		build := exec.Command("go", "build", "-o", lockcheck, "./cmd/lockcheck")
		build.Dir, build.Stderr = module, os.Stderr
		err = build.Run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	m.Run()
}

// A sandbox is a temporary directory in which a test runs programs.
type sandbox struct {
	t   *testing.T
	dir string
	// env is added to the test's own environment.
	env []string
}

func newSandbox(t *testing.T) *sandbox {
	return &sandbox{t: t, dir: t.TempDir(), env: []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.org",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.org",
	}}
}

func (s *sandbox) path(name string) string { return filepath.Join(s.dir, name) }

func (s *sandbox) write(name, content string) {
	s.t.Helper()
	must(s.t, errors.Join(os.MkdirAll(filepath.Dir(s.path(name)), 0o777), os.WriteFile(s.path(name), []byte(content), 0o666)))
}

func (s *sandbox) read(name string) string {
	s.t.Helper()
	data, err := os.ReadFile(s.path(name))
	if err != nil {
		s.t.Fatal(err)
	}
	return string(data)
}

// command prepares a program to run in the sandbox.
func (s *sandbox) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), program, args...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), s.env...)
	return cmd
}

// output is what a program printed.
type output struct{ stdout, stderr string }

// run runs a program, and ends the test unless it exits with the code that is wanted.
func (s *sandbox) run(want int, program string, args ...string) output {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := s.command(program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != want {
		s.t.Fatalf("%s: %v, want exit code %d\n%s%s", cmd, err, want, &stdout, &stderr)
	}
	return output{stdout.String(), stderr.String()}
}

// commit commits everything in the sandbox, making it a repository if it is none.
func (s *sandbox) commit() {
	s.t.Helper()
	s.run(0, "git", "init", "--quiet", "--initial-branch=main")
	s.run(0, "git", "add", "--all")
	s.run(0, "git", "commit", "--quiet", "--allow-empty", "--message=test")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func orFatal[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
