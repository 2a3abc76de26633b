package main

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestFixes takes the fixtures that have fixes through the command line, as scripts cannot hold
// their exact bytes: CRLF, a byte order mark, UTF-16, no final newline.
func TestFixes(t *testing.T) {
	for _, name := range []string{
		"canonical-form/as-saved", "canonical-form/layout", "canonical-form/order", "orphan-source-hash/as-saved", "orphan-source-hash/places",
	} {
		rule, fixture := path.Dir(name), filepath.Join("..", "..", "fixtures", name)
		outcome := filepath.Join(fixture, "_fixed")
		t.Run(name, func(t *testing.T) {
			params := scriptParams("testdata/fix")
			setup := params.Setup
			params.Setup = func(env *testscript.Env) error {
				env.Setenv("RULE", rule)
				repository := filepath.Join(env.WorkDir, "repository", "a b")
				if err := os.CopyFS(repository, os.DirFS(fixture)); err != nil {
					return err
				}
				return errors.Join(os.RemoveAll(filepath.Join(repository, "_fixed")), setup(env))
			}
			params.Cmds["fixed"] = func(ts *testscript.TestScript, _ bool, _ []string) { compareFixed(ts, os.DirFS(outcome)) }
			testscript.Run(t, params)
		})
	}
}

// compareFixed checks that the working directory has each file of want, byte for byte.
func compareFixed(ts *testscript.TestScript, want fs.FS) {
	ts.Check(fs.WalkDir(want, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(want, name)
		if got := ts.ReadFile(name); got != string(data) {
			ts.Fatalf("%s is %q, want %q", name, got, data)
		}
		return err
	}))
}
