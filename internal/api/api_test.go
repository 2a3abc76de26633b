// Package api_test holds the public packages to what testdata/api.txt promises.
package api_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
)

var public = []string{"engine", "engine/model", "engine/ruletest", "inputs", "rules", "reporters", "cmd/lockcheck/cli"}

func TestAPIStays(t *testing.T) {
	const golden = "testdata/api.txt"
	var l listing
	for _, dir := range public {
		if err := l.addPackage("../../" + dir); err != nil {
			t.Fatal(err)
		}
	}
	for _, line := range l.leaks {
		t.Errorf("others cannot name a type in: %s", line)
	}
	slices.Sort(l.lines)
	if os.Getenv("LOCKCHECK_UPDATE") != "" {
		ruletest.Golden(t, golden, strings.Join(l.lines, "\n")+"\n")
	}
	data, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.Split(strings.TrimSpace(string(data)), "\n")
	for _, line := range promised {
		if !slices.Contains(l.lines, line) {
			t.Errorf("gone or changed, which breaks other people's programs: %s", line)
		}
	}
	for _, line := range l.lines {
		if !slices.Contains(promised, line) {
			t.Errorf("new; unexport it, or promise it with LOCKCHECK_UPDATE=1: %s", line)
		}
	}
}

func TestListingFindsLeaks(t *testing.T) {
	for declaration, leaks := range map[string]bool{
		"var A = &engine.Loader[[]*ion.Lock]{}":  true,
		"var A = ion.Locks":                      true,
		"var A = load()":                         true,
		"func A(func() map[string]ion.Lock) {}":  true,
		"func (*A) B() ion.Lock { panic(0) }":    true,
		"type A struct{ *ion.Lock }":             true,
		"type A interface{ B(ion.Lock) }":        true,
		"type A = ion.Lock":                      true,
		"type A struct{ b ion.Lock }":            false,
		"func (a) B(ion.Lock) {}":                false,
		"var A = &engine.Loader[int]{ion.Count}": false,
	} {
		var l listing
		if err := l.addFile("a.go", `package a; import "example.org/internal/ion"; `+declaration); err != nil {
			t.Fatal(err)
		}
		if got := len(l.leaks) > 0; got != leaks {
			t.Errorf("%s: found the leaks %q", declaration, l.leaks)
		}
	}
}
