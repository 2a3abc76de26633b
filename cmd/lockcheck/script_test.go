package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"lockcheck": main}) }

// TestScripts uses the program as a user would. In a script, $SHA256 is a sound digest and
// $COMMIT a full commit id.
func TestScripts(t *testing.T) { testscript.Run(t, scriptParams("testdata/script")) }

func scriptParams(dir string) testscript.Params {
	return testscript.Params{
		Dir:           dir,
		UpdateScripts: os.Getenv("LOCKCHECK_UPDATE") != "",
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"status": status, "expand": expand, "commit": commit},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars,
				"SHA256=sha256:"+strings.Repeat("a", 64), "COMMIT="+strings.Repeat("c", 40),
				"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
				"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.org",
				"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.org",
			)
			return nil
		},
	}
}

// status CODE PROGRAM ARG... runs a program and checks its exit code.
func status(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// expand FILE... replaces $SHA256 and $COMMIT in files.
func expand(ts *testscript.TestScript, _ bool, files []string) {
	replacer := strings.NewReplacer("$SHA256", ts.Getenv("SHA256"), "$COMMIT", ts.Getenv("COMMIT"))
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(replacer.Replace(ts.ReadFile(file))), 0o666))
	}
}

// commit commits everything below the working directory, making it a repository if it is none.
func commit(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("git", "init", "--quiet", "--initial-branch=main"))
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--message=test"))
}
