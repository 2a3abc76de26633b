package container

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestTailIsBounded(t *testing.T) {
	var tail Tail
	for i := range 100 {
		fmt.Fprint(&tail, "line ")
		fmt.Fprint(&tail, i, "\r\n")
	}
	fmt.Fprint(&tail, strings.Repeat("x", 1<<20))
	if lines := tail.Lines(); len(lines) != tailLines || lines[0] != "line 61" || len(lines[tailLines-1]) != lineBytes {
		t.Errorf("got %.20q", lines)
	}
}

// A script stands in for Docker, with the shapes of its answers.
func TestDockerAnswers(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for program, script := range map[string]string{
		"stopped": `echo 'Cannot connect to the daemon' >&2; exit 1`,
		"docker": `case $1 in
			info) echo '{"Architecture": "aarch64", "MemTotal": 4096}' ;;
			load) echo 'Loaded image ID: sha256:12' ;;
			image) echo '[{"Id": "sha256:12", "Os": "linux", "Architecture": "arm64", "Variant": "v8"}]' ;;
			esac`,
	} {
		if err := os.WriteFile(filepath.Join(dir, program), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := Find(t.Context(), []string{"stopped"}); err == nil || !strings.Contains(err.Error(), "Cannot connect") {
		t.Errorf("an engine that does not answer: %v", err)
	}
	e, err := Find(t.Context(), []string{"absent", "stopped", "docker"})
	if err != nil || e.Architecture != "arm64" || e.MemoryLimit() != 3072 {
		t.Fatalf("got %+v, %v", e, err)
	}
	if name, err := e.Load(t.Context(), nil); name != "sha256:12" {
		t.Errorf("loaded %q, %v", name, err)
	}
	if image, err := e.Inspect(t.Context(), "sha256:12"); image != (Image{"sha256:12", "linux/arm64/v8"}) {
		t.Errorf("got %+v, %v", image, err)
	}
}
