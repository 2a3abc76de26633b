//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAReportFileOutlivesTheReaderOfStandardOutput(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"Dockerfile": "FROM alder:1\n"})
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	_ = reader.Close()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "lockcheck", "--format", "line", "--format", "json:report.json")
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, writer, &stderr
	if exit, ok := errors.AsType[*exec.ExitError](cmd.Run()); !ok || exit.ExitCode() != 1 || stderr.Len() > 0 {
		t.Errorf("it ended with %v, and said %q", exit, &stderr)
	}
	if report, err := os.ReadFile(filepath.Join(dir, "report.json")); !strings.Contains(string(report), "IMG001") {
		t.Errorf("the report is %q (%v)", report, err)
	}
}

func TestAReplacedFileKeepsItsOwner(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"report.json": "old"})
	name := filepath.Join(dir, "report.json")
	if os.Chown(name, 4321, 4322) != nil {
		t.Skip("only root can give a file away")
	}
	if out, err := exec.CommandContext(t.Context(), "lockcheck", "--root", dir, "--format", "json:"+name).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	var info syscall.Stat_t
	if err := syscall.Stat(name, &info); err != nil || info.Uid != 4321 || info.Gid != 4322 || info.Size == int64(len("old")) {
		t.Errorf("the file has %d bytes, and belongs to %d:%d (%v)", info.Size, info.Uid, info.Gid, err)
	}
}
