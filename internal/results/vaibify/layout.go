// Package vaibify reads the files of a research project that is published with vaibify, in
// today's layout and the older ones.
package vaibify

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// Paths from the root.
const (
	Dir             = ".vaibify"
	ProjectsDir     = ".vaibify/projects"
	ManifestPath    = "MANIFEST.sha256"
	EnvironmentPath = ".vaibify/environment.json"
	AssessorPath    = ".vaibify/rerunAssessment.py"
	ScriptPath      = "reproduce.sh"
	LockPath        = "requirements.lock"
	DockerfilePath  = "Dockerfile"

	AttestationPath   = ".vaibify/l3_attestation.json"
	HistoryDir        = ".vaibify/l3_attestations"
	ReceiptPath       = ".vaibify/proofReceipt.json"
	ArchiveMarkerPath = ".vaibify/image_loaded_from_archive"
	ReproducedPath    = "REPRODUCED.sha256"
	ReproducedDir     = ".vaibify/reproducedManifests"
	ReproductionsDir  = ".vaibify/reproductions"
)

// projectDirs are today's directory of projects, and the older one.
var projectDirs = []string{ProjectsDir, ".vaibify/workflows"}

// EnvelopePaths returns the files that make up an envelope, whether or not they exist.
func EnvelopePaths() []string {
	return []string{
		ManifestPath, EnvironmentPath, AssessorPath, ScriptPath, LockPath, DockerfilePath,
		"requirements.txt", "environment.yml", "pyproject.toml",
	}
}

// present reports whether a repository is published with vaibify.
func present(s *engine.Snapshot) bool { return len(s.Below(Dir)) > 0 }

// Generated reports whether a path is the rerun script that vaibify writes. What it pulls and
// installs is pinned by the envelope, and nobody edits it.
func Generated(s *engine.Snapshot, name string) bool { return name == ScriptPath && present(s) }

// IsRecord reports whether a path holds what a rerun saw, which is no claim about today's files.
func IsRecord(name string) bool {
	below := func(dir string) bool { return strings.Contains("/"+name, "/"+dir+"/") }
	return path.Base(name) == ReproducedPath || below(ReproducedDir) || below(ReproductionsDir) || below(HistoryDir)
}

// Unpinnable reports whether the manifest must never hold a path, because the file depends on the manifest.
func Unpinnable(name string) bool {
	return slices.Contains([]string{ManifestPath, AttestationPath, ReproducedPath}, name) ||
		strings.HasPrefix(name, ReproducedDir+"/") || strings.HasPrefix(name, ReproductionsDir+"/")
}

// jsonFiles returns the JSON files directly inside a directory.
func jsonFiles(s *engine.Snapshot, dir string) []*engine.File {
	var files []*engine.File
	for _, name := range s.Below(dir) {
		if path.Dir(name) != dir || path.Ext(name) != ".json" {
			continue
		}
		if f := s.File(name); f != nil {
			files = append(files, f)
		}
	}
	return files
}

// inside cleans a path, and reports whether it stays in the repository.
func inside(dir, name string) (string, bool) {
	joined := path.Join(".", dir, name)
	return joined, !path.IsAbs(dir) && !path.IsAbs(name) && joined != ".." && !strings.HasPrefix(joined, "../")
}

func fileStem(f *engine.File) string { return strings.TrimSuffix(f.Name(), path.Ext(f.Path)) }
