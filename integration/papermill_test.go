//go:build integration

package integration_test

import (
	"strings"
	"testing"
)

const harvestNotebook = `{
 "cells": [
  {"cell_type": "code", "id": "rows", "execution_count": null, "metadata": {"tags": ["parameters"]}, "outputs": [], "source": "rows = 4"},
  {"cell_type": "code", "id": "title", "execution_count": null, "metadata": {}, "outputs": [], "source": "print('récolte')"},
  {"cell_type": "code", "id": "share", "execution_count": null, "metadata": {}, "outputs": [], "source": ["n = 12\n", "n / rows"]},
  {"cell_type": "code", "id": "last", "execution_count": null, "metadata": {}, "outputs": [], "source": "print('done')"}
 ],
 "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
 "nbformat": 4,
 "nbformat_minor": 5
}
`

func TestStampWrapsPapermill(t *testing.T) {
	s := newSandbox(t)
	s.env = append(s.env, "IPYTHONDIR="+t.TempDir(), "JUPYTER_RUNTIME_DIR="+t.TempDir())
	s.write(".lockcheck.yaml", "settings:\n  notebook: {include: ['*.ipynb']}\n")
	s.write("harvest.ipynb", harvestNotebook)
	papermill := func(status int, rows string) {
		t.Helper()
		s.run(status, lockcheck, "stamp", "harvest.ipynb", "--", "papermill", "harvest.ipynb", "harvest.ipynb", "-p", "rows", rows)
	}

	papermill(0, "3")
	if got := strings.Count(s.read("harvest.ipynb"), `"source_hash"`); got != 3 {
		t.Fatalf("%d cells are stamped, want the 3 with outputs", got)
	}
	s.run(0, lockcheck, "run", "--fail-on", "unknown")

	// papermill keeps the hashes of its input, so the failure must take them away.
	papermill(1, "0")
	if text := s.read("harvest.ipynb"); strings.Contains(text, "source_hash") || !strings.Contains(text, "ZeroDivisionError") {
		t.Fatalf("want the error and no hash in:\n%s", text)
	}
	report := s.run(1, lockcheck, "run", "--format", "line").stdout
	if strings.Count(report, "\n") != 2 || strings.Count(report, "NBK001") != 2 {
		t.Errorf("want a missing hash for each of the 2 cells with outputs, got:\n%s", report)
	}
}
