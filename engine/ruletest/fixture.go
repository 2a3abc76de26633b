package ruletest

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

const (
	wantFile     = "want.txt"
	detailsFile  = "details.txt"
	settingsFile = "settings.json"
	baseDir      = "_base"
	fixedDir     = "_fixed"
)

// fixture is a directory without the files that describe the test.
type fixture struct{ *engine.Dir }

func (f fixture) List() ([]string, error) {
	paths, err := f.Dir.List()
	return slices.DeleteFunc(paths, func(name string) bool {
		first, _, _ := strings.Cut(name, "/")
		return slices.Contains([]string{wantFile, detailsFile, settingsFile, baseDir, fixedDir}, first)
	}), err
}

func openFixture(t testing.TB, name string, options engine.Options) *engine.Snapshot {
	t.Helper()
	dir, err := engine.OpenDir(name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = dir.Close() })
	snapshot, err := engine.NewSnapshot(fixture{dir}, options)
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func readSettings(t testing.TB, dir string, registry *engine.Registry) map[*engine.Setting]engine.Value {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, settingsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	type group map[string]json.RawMessage
	var owners map[string]group
	if err := errors.Join(err, json.Unmarshal(data, &owners)); err != nil {
		t.Fatalf("%s: %v", settingsFile, err)
	}
	values := map[*engine.Setting]engine.Value{}
	for _, setting := range registry.Settings() {
		raw, set := owners[setting.Owner][setting.Key]
		if !set {
			continue
		}
		delete(owners[setting.Owner], setting.Key)
		value := engine.Value{Span: engine.NewFile(settingsFile, data).Whole()}
		switch setting.Kind {
		case engine.BoolSetting:
			err = json.Unmarshal(raw, &value.Bool)
		case engine.WordSetting, engine.PathSetting:
			err = json.Unmarshal(raw, &value.Word)
		case engine.WordsSetting, engine.GlobsSetting:
			if err = json.Unmarshal(raw, &value.List); err != nil && setting.Groups != nil {
				err = json.Unmarshal(raw, &value.Groups)
			}
		}
		if err != nil {
			t.Fatalf("%s: %s: %v", settingsFile, setting.Key, err)
		}
		values[setting] = value
	}
	for owner, rest := range owners {
		for key := range rest {
			t.Fatalf("%s: the rule does not list the setting %s.%s", settingsFile, owner, key)
		}
	}
	return values
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// Golden compares text with a file or, with LOCKCHECK_UPDATE=1, writes it there.
func Golden(t testing.TB, name, got string) {
	t.Helper()
	if os.Getenv("LOCKCHECK_UPDATE") != "" {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(got), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(name)
	if err != nil || string(want) != got {
		t.Errorf("%s differs (%v); if the change is right, run again with LOCKCHECK_UPDATE=1\ngot:\n%s\nwant:\n%s", name, err, got, want)
	}
}
