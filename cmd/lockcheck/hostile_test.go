//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/lockcheck/lockcheck/reporters"
)

// hostile would clear a terminal, reorder a line and give orders to three CI systems.
const hostile = "evil\x1b[2J\u202e\r\n::error::a ##[error]b ##vso[task.x]c"

// hostileFiles has that text in paths and names, and the secret swordfish7 in each kind of URL.
func hostileFiles() map[string]string {
	quoted, _ := json.Marshal(hostile) // a string always can be
	fill := strings.NewReplacer("HOSTILE", string(quoted[1:len(quoted)-1]), "HOST", "https://user:swordfish7@host.invalid")
	files := map[string]string{
		"DIR/package.json": `{"dependencies": {"HOSTILE": "HOST/a.tgz", "b": "git+HOST/b.git#HOSTILE"}}`,
		"DIR/package-lock.json": `{"lockfileVersion": 3, "packages": {"node_modules/HOSTILE": {"version": "HOSTILE", "resolved": "HOST/a.tgz"},
			"node_modules/c": {"version": "HOST/c.tgz", "resolved": "https://host.invalid/c.tgz?token=swordfish7", "integrity": "HOSTILE"}}}`,
		"DIR/Cargo.lock":       "version = 4\n[[package]]\nname = \"HOSTILE\"\nversion = \"1.0.0\"\nsource = \"git+HOST/a?branch=main\"\n",
		"DIR/requirements.txt": "--index-url HOST/simple\nalder @ HOST/alder.whl\nbirch==1 --hash=sha256:1\n-r HOST/more.txt\n",
		"DIR/compose.yaml":     "services:\n  a:\n    image: \"HOSTILE\"\n  b:\n    build: HOST/b.git\n  c:\n    image: HOST/c\n",
		"DIR/Dockerfile":       "FROM scratch\nADD HOST/a.tgz /\nRUN curl HOST/a.sh | sh\nRUN pip install git+HOST/a.git\n",
		"DIR/broken/uv.lock":   "\"HOSTILE HOST/\" = 1\n\"HOSTILE HOST/\" = 2\n",
		"DIR/a.ipynb": `{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [{"cell_type": "code", "execution_count": 1,
			"metadata": {"source_hash": "HOSTILE HOST/"}, "source": "", "outputs": [{"output_type": "stream", "name": "stdout", "text": "1"}]}]}`,
		"DIR/broken.ipynb":            `{"nbformat": 4, "cells": [{"cell_type": "HOSTILE HOST/", "metadata": {"source_hash": 1}}]}`,
		".pre-commit-config.yaml":     "repos:\n  - repo: HOST/hook\n    rev: \"HOSTILE\"\n",
		".github/workflows/test.yml":  "on: push\njobs:\n  \"HOSTILE\":\n    steps:\n      - uses: \"HOSTILE\"\n      - run: wget HOST/a.sh && sh a.sh\n",
		".vaibify/environment.json":   `{"dictContainer": {"sImageDigest": "HOSTILE HOST/"}}`,
		".vaibify/projects/evil.json": `{"iWorkflowSchemaVersion": 14, "sWorkflowName": "HOSTILE", "listSteps": [{"sName": "HOSTILE HOST/", "sDirectory": "HOSTILE", "saOutputDataFiles": ["HOSTILE"], "saDataCommands": ["python3 a.py"], "saPlotCommands": [], "saPlotFiles": []}]}`,
	}
	filled := map[string]string{}
	for name, text := range files {
		filled[strings.Replace(name, "DIR", hostile, 1)] = fill.Replace(text)
	}
	return filled
}

func TestHostileTextStaysTextInEveryCommand(t *testing.T) {
	commands := []string{
		"list", "list --format json", "list --format cyclonedx", "envelope status --format html", "diff HEAD", "diff HEAD --format json", "diff HEAD --format markdown",
		"stamp --all-active", "stamp --all-active --format json", "stamp " + hostile + "/a.ipynb",
		"envelope status", "envelope status --format json", "envelope seal --dry-run",
	}
	for _, format := range reporters.Formats() {
		commands = append(commands, "run --verbose --preset strict --format "+format.Name)
	}
	for _, command := range commands {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			args := strings.Fields(command)
			if strings.Contains(command, hostile) {
				args = strings.SplitN(command, " ", 2)
			}
			cmd := exec.CommandContext(t.Context(), "lockcheck", args...)
			cmd.Dir = hostileRepository(t)
			out, _ := cmd.CombinedOutput() // it has every reason to fail
			wantInert(t, string(out), strings.HasSuffix(command, "github"))
		})
	}
}

// Both references lead to a server of the test, whose answers are hostile too.
func TestHostileTextStaysTextInPin(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, hostile, http.StatusTeapot) }))
	defer server.Close()
	host, dir := server.Listener.Addr().String(), t.TempDir()
	writeFiles(t, dir, map[string]string{
		hostile + "/Dockerfile":   "FROM " + host + "/alder:1\n",
		".pre-commit-config.yaml": "repos:\n  - repo: http://user:swordfish7@" + host + "/hook\n    rev: v1\n",
	})
	for _, format := range []string{"text", "json"} {
		out, _ := exec.CommandContext(t.Context(), "lockcheck", "pin", "--verbose", "--root", dir, "--allow-private-hosts", "--format", format).CombinedOutput()
		wantInert(t, string(out), false)
	}
}

func wantInert(t *testing.T, out string, annotations bool) {
	t.Helper()
	if !strings.Contains(out, "evil") {
		t.Errorf("the output has no hostile text, and so proves nothing:\n%s", out)
	}
	for line := range strings.SplitSeq(out, "\n") {
		ours := annotations && strings.Contains(line, " file=")
		if strings.Contains(line, "swordfish7") || strings.Contains(line, "##[") || strings.Contains(line, "##vso[") ||
			strings.HasPrefix(strings.TrimSpace(line), "::") && !ours || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			t.Errorf("%q", line)
		}
	}
}

// hostileRepository has the hostile files on top of an empty commit.
func hostileRepository(t *testing.T) string {
	dir := emptyRepository(t)
	writeFiles(t, dir, hostileFiles())
	return dir
}

func emptyRepository(t *testing.T) string {
	dir := t.TempDir()
	git := exec.Command("sh", "-c", "git init -q && git -c user.name=test -c user.email=test@example.org commit -q --allow-empty -m test")
	git.Dir, git.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return dir
}

func writeFiles(t *testing.T, dir string, files map[string]string) {
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}
