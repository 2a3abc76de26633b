package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const (
	mainPackage     = "./cmd/lockcheck"
	versionVariable = "github.com/lockcheck/lockcheck/cmd/lockcheck/cli.release"
)

type target struct{ os, arch string }

// A toolchain is the Go that go.mod names, with none of the user's settings.
type toolchain struct {
	module, root string
	env          []string
}

// openToolchain downloads the modules with the user's settings, which may name a proxy. Nothing after that uses them.
func openToolchain(module string) (*toolchain, error) {
	if _, err := output(module, nil, "go", "mod", "download"); err != nil {
		return nil, err
	}
	pinned, err := output(module, nil, "go", "list", "-m", "-f", "go{{.GoVersion}}")
	if err != nil {
		return nil, err
	}
	answer, err := output(module, nil, "go", "env", "-json")
	if err != nil {
		return nil, err
	}
	var user struct{ GOVERSION, GOROOT, GOCACHE, GOMODCACHE string }
	if err := json.Unmarshal([]byte(answer), &user); err != nil {
		return nil, err
	}
	// This program's own Go counts too, since its compressor writes the archives.
	if user.GOVERSION != pinned || runtime.Version() != pinned {
		return nil, fmt.Errorf("go.mod asks for %s, but this is %s and would build with %s", pinned, runtime.Version(), user.GOVERSION)
	}
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GO") || strings.HasPrefix(variable, "CGO_")
	})
	env = append(env, "GOENV=off", "GOWORK=off", "GOTOOLCHAIN=local", "GOPROXY=off", "GOFLAGS=-mod=readonly", "CGO_ENABLED=0",
		"GOCACHE="+user.GOCACHE, "GOMODCACHE="+user.GOMODCACHE)
	return &toolchain{module: module, root: user.GOROOT, env: env}, nil
}

func (c *toolchain) run(t target, args ...string) (string, error) {
	env := slices.Concat(c.env, []string{"GOOS=" + t.os, "GOARCH=" + t.arch})
	return output(c.module, env, filepath.Join(c.root, "bin", "go"), args...)
}

// build returns the binary, which records no directory and no commit.
func (c *toolchain) build(t target, version string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "lockcheck-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "lockcheck")
	linking := "-ldflags=-s -w -X " + versionVariable + "=" + version
	if _, err := c.run(t, "build", "-trimpath", "-buildvcs=false", linking, "-o", binary, mainPackage); err != nil {
		return nil, err
	}
	return os.ReadFile(binary)
}

func output(dir string, env []string, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, env, os.Stderr
	text, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd, err)
	}
	return strings.TrimSpace(string(text)), nil
}
