//go:build integration

package integration_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// manyFiles is enough that writing takes a good part of a run.
const manyFiles = 40

func TestKilledFixLeavesWholeFiles(t *testing.T) {
	s := newSandbox(t)
	lock := string(orFatal(os.ReadFile(filepath.Join(module, "fixtures/canonical-form/order/tables/atom.lock")))(t))
	for i := range manyFiles {
		s.write(fmt.Sprintf("p%d/atom.lock", i), lock)
	}
	s.killRepeatedly("--fix", "--only", "canonical-form")
}

func TestKilledStampLeavesWholeFiles(t *testing.T) {
	s := newSandbox(t)
	s.write(".lockcheck.yaml", "settings: {notebook: {include: ['*.ipynb']}}\n")
	const notebook = `{"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [{"cell_type": "code", "id": "a", "execution_count": 1,
 "metadata": {}, "source": "print(1)", "outputs": [{"output_type": "stream", "name": "stdout", "text": "%s"}]}]}`
	for i := range manyFiles {
		s.write(fmt.Sprintf("n%d.ipynb", i), fmt.Sprintf(notebook, strings.Repeat("1", 100_000)))
	}
	s.killRepeatedly("stamp", "--all-active")
}

func TestKilledPinLeavesWholeFiles(t *testing.T) {
	host := startGitHost(t)
	host.release("acme/setup", "v1.0.0")
	s := newOnlineSandbox(t, host.url)
	for i := range manyFiles {
		s.write(fmt.Sprintf(".github/workflows/w%d.yml", i), "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: acme/setup@v1.0.0\n")
	}
	s.killRepeatedly("pin")
}

// A script stands in for uv here, since only the writing matters.
func TestKilledLockWriteLeavesWholeFiles(t *testing.T) {
	tools, s := newSandbox(t), newSandbox(t)
	for _, name := range []string{"uv", "python3"} {
		tools.write(name, "#!/bin/sh\n[ \"$1\" = --version ] && exec echo 'uv 0.9.4'\necho 'birch==2.0 --hash=sha256:"+strings.Repeat("a", 64)+"' >\"$5\"\n")
		tools.run(0, "chmod", "+x", name)
	}
	s.env = append(s.env, "PATH="+tools.dir+string(os.PathListSeparator)+os.Getenv("PATH"), "TMPDIR="+tools.dir)
	policy := "schema = 1\ncompiler = \"uv.in\"\npython = \"3.12.0\"\n"
	for i := range 10 {
		policy += fmt.Sprintf("[[lock]]\nname = \"app%d\"\ninputs = [\"app.in\"]\noutput = \"app%[1]d.txt\"\n", i)
	}
	s.write("requirements/lock-policy.toml", policy)
	s.write("uv.in", "uv==0.9.4\n")
	s.write("app.in", "birch\n")
	s.run(0, lockcheck, "lock", "write")
	s.write("app.in", "birch>=2\n")
	s.killRepeatedly("lock", "write")
}

// killRepeatedly kills a command at moments spread over its writing.
// Each file must then be old or new, and running it again must finish the work.
func (s *sandbox) killRepeatedly(args ...string) {
	const kills = 30
	old := s.contents()
	s.run(0, lockcheck, args...)
	finished := s.contents()
	if maps.Equal(old, finished) {
		s.t.Fatal("the command changed nothing")
	}
	interrupted := 0
	for kill := range kills {
		for name, text := range old {
			s.write(name, text)
		}
		// Even kills wait for the first temporary file, and odd ones for the first file to be replaced.
		begun := func() bool { return len(s.temporaries()) > 0 }
		if kill%2 == 1 {
			most := 0
			begun = func() bool {
				now := len(s.temporaries())
				most = max(most, now)
				return now < most
			}
		}
		s.killWhen(begun, time.Duration(kill/2*kill/2)*20*time.Microsecond, args)

		if len(s.temporaries()) > 0 {
			interrupted++
		}
		now := s.contents()
		for name := range finished {
			if now[name] != old[name] && now[name] != finished[name] {
				s.t.Fatalf("%s is neither old nor new:\n%.500s", name, now[name])
			}
		}
		if kill%10 < 2 {
			s.run(0, lockcheck, args...)
			if !maps.Equal(s.contents(), finished) {
				s.t.Fatal("running again did not finish the work")
			}
		}
		for _, name := range s.temporaries() {
			_ = os.Remove(name) // or the next kill comes at once, which is a moment too
		}
	}
	if s.t.Logf("%d of %d kills came in the middle of writing", interrupted, kills); interrupted == 0 {
		s.t.Error("so the test proves nothing")
	}
}

// killWhen starts lockcheck and kills it some time after a condition holds, unless it ends first.
func (s *sandbox) killWhen(condition func() bool, delay time.Duration, args []string) {
	cmd := s.command(lockcheck, args...)
	must(s.t, cmd.Start())
	ended := make(chan struct{}, 1)
	go func() {
		_ = cmd.Wait() // it is meant to be killed
		ended <- struct{}{}
	}()
	for len(ended) == 0 && !condition() {
		time.Sleep(100 * time.Microsecond)
	}
	time.Sleep(delay)
	_ = cmd.Process.Kill() // it may have ended
	<-ended
}

func isTemporary(name string) bool { return strings.HasPrefix(filepath.Base(name), ".lockcheck-") }

func (s *sandbox) names() (names []string) {
	_ = fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error { // files may vanish meanwhile
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func (s *sandbox) temporaries() (paths []string) {
	for _, name := range s.names() {
		if isTemporary(name) {
			paths = append(paths, s.path(name))
		}
	}
	return paths
}

func (s *sandbox) contents() map[string]string {
	contents := map[string]string{}
	for _, name := range s.names() {
		if !isTemporary(name) {
			contents[name] = s.read(name)
		}
	}
	return contents
}
