//go:build integration

package integration_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A packageManager is one release of an installer, with a project that is locked at version 1.0.0 of a package.
type packageManager struct {
	// program is how commands call it, and release the name under which .ci/run installs it.
	program, release string
	// locked is the project as it is committed, and moved what has changed since, so that 2.0.0 is to be had.
	locked, moved world
	// relock writes lockFile, and show prints what has been installed.
	relock, lockFile, show string
	// declared are files for lockcheck alone: given its own version, a tool would go and fetch that.
	declared map[string]string
}

// A world is what a command finds around it.
type world struct {
	files map[string]string
	env   []string
}

// A trial is a shell command, which runs in a Dockerfile unless it is on CI.
type trial struct {
	script string
	files  map[string]string
	onCI   bool
	// lockless keeps the lock out of the image.
	lockless bool
	// refusal is what the tool says if it stops even where nothing has moved.
	refusal string
}

func (tr trial) String() string {
	name := tr.script
	for _, file := range slices.Sorted(maps.Keys(tr.files)) {
		name += " with " + file + " " + strings.TrimSpace(tr.files[file])
	}
	if tr.onCI {
		name += " on CI"
	}
	if tr.lockless {
		name += " with no lock"
	}
	return name
}

// try holds lockcheck to the tool: locked-install warns of a command if, and only if, it installs 2.0.0.
func (m packageManager) try(t *testing.T, trials []trial) {
	if m.relock != "" {
		s := m.project(t, m.locked)
		if out, err := m.shell(s, m.relock); err != nil {
			t.Fatalf("%s: %v\n%s", m.relock, err, out)
		}
		m.locked.files = maps.Clone(m.locked.files)
		m.locked.files[m.lockFile] = s.read(m.lockFile)
	}
	for _, tr := range trials {
		t.Run(tr.String(), func(t *testing.T) {
			t.Parallel()
			got, said := m.install(t, tr, m.moved)
			departs := strings.Contains(got, "2.0.0")
			if tr.refusal != "" {
				wantText(t, said, tr.refusal)
			} else if !departs && !strings.Contains(got, "1.0.0") {
				// It must have stopped because of the move, and not of a mistake in the trial.
				if got, said := m.install(t, tr, world{}); !strings.Contains(got, "1.0.0") {
					t.Fatalf("it installs nothing even from a sound lock:\n%s%s", said, got)
				}
			}
			t.Logf("departs from the lock: %t", departs)
			found := m.judge(t, tr)
			if warned := slices.ContainsFunc(found, func(f installFinding) bool { return f.Severity == "warning" }); warned != departs || !warned && found != nil {
				t.Errorf("departs from the lock: %t, but lockcheck finds %v\n%s", departs, found, said)
			}
		})
	}
}

// project makes a directory in which the tool sees nothing of this machine's settings.
func (m packageManager) project(t *testing.T, worlds ...world) *sandbox {
	// The test's own directory is named after the trial, and tools stumble over such names.
	top := orFatal(os.MkdirTemp("", "lockcheck-trial-"))(t)
	t.Cleanup(func() { _ = os.RemoveAll(top) })
	bin, home := filepath.Join(top, "bin"), filepath.Join(top, "home")
	s := &sandbox{t: t, dir: filepath.Join(top, "app")}
	for _, dir := range []string{bin, home, s.dir} {
		must(t, os.Mkdir(dir, 0o777))
	}
	program := installed(t, m.release)
	must(t, os.Symlink(program, filepath.Join(bin, m.program)))
	must(t, os.Symlink(installed(t, nodeRelease), filepath.Join(bin, "node")))
	// A request for any other host than loopback ends at a proxy that has nothing.
	nowhere := serveFiles(t, func(string) map[string][]byte { return nil })
	s.env = []string{
		"HOME=" + home, "PATH=" + bin + ":" + filepath.Dir(program) + ":" + os.Getenv("PATH"), "NO_COLOR=1",
		"https_proxy=" + nowhere, "no_proxy=127.0.0.1",
	}
	for _, w := range worlds {
		s.env = append(s.env, w.env...)
		for name, content := range w.files {
			s.write(name, content)
		}
	}
	return s
}

func (packageManager) shell(s *sandbox, script string) (string, error) {
	cmd := exec.CommandContext(s.t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = s.dir, s.env
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// install runs a trial. It returns what is then installed, which is nothing if the command failed, and what that said.
func (m packageManager) install(t *testing.T, tr trial, change world) (got, said string) {
	s := m.project(t, m.locked, change, world{files: tr.files})
	if tr.onCI {
		s.env = append(s.env, "CI=true")
	}
	if tr.lockless {
		must(t, os.Remove(s.path(m.lockFile)))
	}
	said, err := m.shell(s, tr.script)
	if err != nil {
		return "", said
	}
	got, _ = m.shell(s, m.show) // its output tells
	return got, said
}

func (m packageManager) judge(t *testing.T, tr trial) []installFinding {
	s := m.project(t, m.locked, world{files: m.declared}, world{files: tr.files})
	if tr.onCI {
		s.write(".gitlab-ci.yml", fmt.Sprintf("build:\n  script: [%q]\n", tr.script))
	} else {
		s.write("Dockerfile", "FROM scratch\nWORKDIR /app\nCOPY . .\nRUN "+tr.script+"\n")
	}
	if tr.lockless {
		s.write(".dockerignore", m.lockFile+"\n")
	}
	return s.installFindings()
}

type installFinding struct{ Severity, Path, Subject, Message string }

// installFindings returns what locked-install reports.
func (s *sandbox) installFindings() []installFinding {
	out, _ := s.command(lockcheck, "run", "--preset", "strict", "--only", "locked-install", "--format", "json").Output() // the report tells
	var report struct{ Findings []installFinding }
	must(s.t, json.Unmarshal(out, &report))
	if len(report.Findings) == 0 {
		return nil
	}
	return report.Findings
}
