package gomod

import (
	"cmp"
	"go/version"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// dirOf returns where a path in a go.mod or go.work leads from the repository's root, or "" if it leads outside.
func dirOf(written model.Text) string {
	name := strings.ReplaceAll(written.Value, `\`, "/")
	if dir := path.Join(written.Span.File.Dir(), name); !path.IsAbs(name) && !strings.Contains(name, ":") && fs.ValidPath(dir) {
		return dir
	}
	return ""
}

// missingDir presents a path that leads to no directory. It is a warning, as a build may make it first.
func missingDir(s *engine.Snapshot, written model.Text, help string) []model.Requirement {
	if dir := dirOf(written); dir == "" || s.IsDir(dir) {
		return nil
	}
	return []model.Requirement{{
		Name: written, Fit: model.Absent, Soft: true, Help: help,
		Message: written.Span.File.Path + " takes a module from " + written.Value + ", which the repository lacks",
	}}
}

// needsNewerGo reports whether a go line is above another. Before 1.21 it was only advice.
func needsNewerGo(wanted, have model.Text) bool {
	return version.Compare("go"+wanted.Value, "go1.21") >= 0 && version.Compare("go"+wanted.Value, "go"+have.Value) > 0
}

// outgrown presents a line that has a lower version than another file requires.
func outgrown(name string, have model.Text, in *engine.File, wanted model.Text) model.Requirement {
	return model.Requirement{
		Name: model.Text{Value: name, Span: have.Span.Or(in.Whole())}, Wanted: model.Text{Value: wanted.Value}, Fit: model.Unsatisfied, Locked: wanted,
		Message: wanted.Span.File.Path + " requires " + name + " " + wanted.Value + ", but " + in.Path + " has " + cmp.Or(have.Value, "no version"),
	}
}

// compareReplacement holds the go.mod of a directory against that of a module which imports from it,
// and which must list nothing older than the directory asks for.
func compareReplacement(s *engine.Snapshot, m *modFile, target requirement) []model.Requirement {
	dir := dirOf(target.path)
	if dir == "" || target.indirect {
		return nil
	}
	file := s.File(path.Join(dir, modName))
	if file == nil {
		return nil
	}
	other, err := modParser.Peek(file)
	if err != nil {
		return nil
	}
	var requirements []model.Requirement
	if needsNewerGo(other.goVersion, m.goVersion) {
		requirements = append(requirements, outgrown("go", m.goVersion, m.file, other.goVersion))
	}
	for _, r := range other.requirements {
		have, listed := m.highest[r.path.Value]
		if listed && !m.excluded[r.key()] && isExact(have.Value) && semver.Compare(r.version.Value, have.Value) > 0 {
			requirements = append(requirements, outgrown(r.path.Value, have, m.file, r.version))
		}
	}
	return requirements
}

// compareWork holds a go.work against the modules that it uses.
func compareWork(s *engine.Snapshot, workspace *build) *model.Manifest {
	work := workspace.work
	manifest := &model.Manifest{File: work.file, Ecosystem: model.Go}
	for _, use := range work.uses {
		manifest.Requirements = append(manifest.Requirements, missingDir(s, use, "restore the directory, or remove it from go.work")...)
	}
	for _, m := range workspace.modules {
		if needsNewerGo(m.goVersion, work.goVersion) {
			r := outgrown("go", work.goVersion, work.file, m.goVersion)
			r.Help = locks.Run(work.file.Dir(), "go work use")
			manifest.Requirements = append(manifest.Requirements, r)
			break
		}
	}
	return manifest
}

// void presents a requirement that the same file excludes.
func void(r requirement) model.Requirement {
	return model.Requirement{
		Name: r.path, Wanted: r.version, Fit: model.Unsatisfied,
		Message: r.path.Value + " " + r.version.Value + " is both required and excluded, so no version of it is fixed",
	}
}
