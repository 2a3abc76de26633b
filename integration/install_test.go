//go:build integration

package integration_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const unpinnedImage = "FROM registry.example/alder:1\n"

// publish makes a git repository of this module's files as they are now, tagged v0.9.0, and returns its URL.
func publish(t *testing.T) string {
	s := newSandbox(t)
	s.run(0, "git", "init", "--quiet", "--bare", "--initial-branch=main")
	s.run(0, "git", "-C", module, "--git-dir", s.dir, "--work-tree", module, "add", "--all")
	s.run(0, "git", "--work-tree", module, "commit", "--quiet", "--message=test")
	s.run(0, "git", "tag", "v0.9.0")
	return "file://" + filepath.ToSlash(s.dir)
}

func (s *sandbox) goEnv(name string) string {
	return strings.TrimSpace(s.run(0, "go", "env", name).stdout)
}

// lints checks that a binary has its version, and finds what there is to find.
func lints(t *testing.T, binary string) {
	s := newSandbox(t)
	s.write("Dockerfile", unpinnedImage)
	if version, out := s.run(0, binary, "--version"), s.run(1, binary); version.stdout != "lockcheck 0.9.0\n" || !strings.Contains(out.stdout, "IMG001") {
		t.Errorf("got %q and %q", version, out)
	}
}

func TestGoInstall(t *testing.T) {
	s := newSandbox(t)
	s.env = append(s.env,
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url."+publish(t)+".insteadOf", "GIT_CONFIG_VALUE_0=https://github.com/lockcheck/lockcheck",
		"GIT_ALLOW_PROTOCOL=file", "GONOPROXY=github.com/lockcheck", "GOSUMDB=off",
		// A module cache of its own keeps this made-up release out of the real one, which serves the rest.
		"GOPROXY=file://"+s.goEnv("GOMODCACHE")+"/cache/download,"+s.goEnv("GOPROXY"), "GOMODCACHE="+s.path("cache"),
		"GOBIN="+s.path("bin"), "CGO_ENABLED=0",
	)
	s.run(0, "go", "install", "-modcacherw", "-trimpath", "github.com/lockcheck/lockcheck/cmd/lockcheck@v0.9.0")
	lints(t, s.path("bin/lockcheck"))
}

// A new user's way: init, baseline and the hook. Then only a new finding stops a commit.
func TestAdoptionWithPreCommit(t *testing.T) {
	s := newSandbox(t)
	s.env = append(s.env, "PRE_COMMIT_HOME="+t.TempDir(), "GOMODCACHE="+s.goEnv("GOMODCACHE"))
	url := publish(t)
	commit, _, _ := strings.Cut(s.run(0, "git", "ls-remote", url, "v0.9.0").stdout, "\t")
	s.write("Dockerfile", unpinnedImage)
	s.commit()
	s.run(0, lockcheck, "init")
	s.run(0, lockcheck, "baseline")
	s.write(".pre-commit-config.yaml", "repos:\n  - repo: "+url+"\n    rev: "+commit+"\n    hooks: [{id: lockcheck}]\n")
	s.run(0, "pre-commit", "install")
	s.commit()

	s.write("Dockerfile", "FROM registry.example/birch:2\n"+unpinnedImage)
	out := s.run(1, "git", "commit", "--all", "--message=unpinned").stderr
	if !strings.Contains(out, "birch:2 is not pinned") || strings.Contains(out, "alder") {
		t.Errorf("the hook said:\n%s", out)
	}
	s.write("Dockerfile", "FROM registry.example/birch:2@sha256:"+strings.Repeat("a", 64)+"\n"+unpinnedImage)
	s.run(0, "git", "commit", "--all", "--message=pinned")
}

// The hook that builds nothing judges what is committed, once, however many stages are installed.
func TestSystemHookJudgesTheCommit(t *testing.T) {
	s := newSandbox(t)
	s.env = append(s.env, "PRE_COMMIT_HOME="+t.TempDir(), "PATH="+filepath.Dir(lockcheck)+string(os.PathListSeparator)+os.Getenv("PATH"))
	url := publish(t)
	commit, _, _ := strings.Cut(s.run(0, "git", "ls-remote", url, "v0.9.0").stdout, "\t")
	s.write(".pre-commit-config.yaml", "repos:\n  - repo: "+url+"\n    rev: "+commit+"\n    hooks: [{id: lockcheck-system}]\n")
	s.write("Dockerfile", unpinnedImage)
	s.run(0, "git", "init", "--quiet")
	s.run(0, "pre-commit", "install", "-t", "pre-commit", "-t", "commit-msg", "-t", "post-commit")
	s.run(0, "git", "add", ".pre-commit-config.yaml")
	if out := s.run(0, "git", "commit", "--message=first").stderr; strings.Count(out, "Passed") != 1 {
		t.Errorf("the hook did not run once:\n%s", out)
	}

	s.write("Makefile", "install:\n\tnpm ci\n")
	s.write("package.json", `{"name": "app"}`)
	s.write("package-lock.json", `{"lockfileVersion": 3, "packages": {"": {"name": "app"}}}`)
	s.run(0, "git", "add", "Makefile", "package.json")
	wantText(t, s.run(1, "git", "commit", "--message=no lock").stderr, "package-lock.json does not count until")
	s.run(0, "git", "add", "--intent-to-add", "package-lock.json")
	s.run(1, "git", "commit", "--message=still no lock")
	s.run(0, "git", "commit", "--all", "--message=lock")
}

func TestRuleFromAnotherModule(t *testing.T) {
	s := newSandbox(t)
	must(t, os.CopyFS(s.dir, os.DirFS(filepath.Join("testdata", "external"))))
	s.run(0, "go", "mod", "init", "corp.example/lint")
	s.run(0, "go", "work", "init", ".", module)
	s.run(0, "go", "build", "-o", "lint", ".")

	repo := newSandbox(t)
	repo.write("requirements.txt", "hemlock==1.0 --hash=sha256:"+strings.Repeat("a", 64)+"\n")
	if sarif := repo.run(1, s.path("lint"), "--format", "sarif").stdout; !strings.Contains(sarif, `"ruleId": "ORG001"`) ||
		!strings.Contains(sarif, "hemlock 1.0 is banned") {
		t.Errorf("the SARIF lacks the finding:\n%s", sarif)
	}
}
