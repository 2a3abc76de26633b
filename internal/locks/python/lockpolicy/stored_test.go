package lockpolicy

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

// stored returns a file as users have it. Later releases must read these: never change them.
func stored(t testing.TB, name string) *engine.File {
	data, err := os.ReadFile(filepath.Join("testdata", "schema1", name))
	if err != nil {
		t.Fatal(err)
	}
	return engine.NewFile(name, data)
}

func TestStoredPolicy(t *testing.T) {
	p, err := parser.Peek(stored(t, "lock-policy.toml"))
	if err != nil || !p.Sound() {
		t.Fatal(err, p)
	}
	paths := func(outputs []*Output) (names []string) {
		for _, output := range outputs {
			names = append(names, strings.TrimPrefix(output.Path, "requirements/locks/"))
		}
		return names
	}
	arm := p.Platform["linux-aarch64"]
	root := p.Lock("root").On(arm)
	for what, c := range map[string]struct{ got, want string }{
		"outputs":     {fmt.Sprint(len(p.Outputs)), "14"},
		"platforms":   {fmt.Sprint(p.Platforms), "[darwin-arm64 linux-x86_64 linux-aarch64]"},
		"system":      {arm.OS() + " " + arm.Arch(), "linux aarch64"},
		"settings":    {fmt.Sprint(p.Python, p.RequiresPython, p.ExcludeNewer), "3.12.0>=3.12.0,<3.132026-03-02T09:30:00Z"},
		"exceptions":  {fmt.Sprint(p.BuildFromSource, p.DirectURLs, p.Audit.NonPyPI), "[graph-parts] [lingo-small] [lingo-small mesh-lib]"},
		"extends":     {fmt.Sprint(paths(root.Extends)), "[linux-aarch64/runtime.txt linux-aarch64/core.txt]"},
		"agrees-with": {fmt.Sprint(paths(root.AgreesWith)), "[bootstrap.txt docs-requirements.txt]"},
		"sources":     {p.Source(root).Name + " " + p.Source(p.Lock("core").On(arm)).Name, "public grid-cpu"},
		"pages":       {p.Index["grid-cpu"].Page("a"), "https://grid.example/whl/cpu/a/"},
		"flat page":   {p.Index["mesh"].Page("a"), "https://mesh.example/whl/gridmath-4.2.html"},
		"cutoff":      {fmt.Sprint(p.Index["public"].Dated(), p.Index["grid-cpu"].Dated()), "true false"},
		"local tags":  {fmt.Sprintf("%q", p.Bound(p.Platforms[0])["mesh-lib"][0].Local), `["gm42" ""]`},
		"install":     {fmt.Sprint(p.Install["stack"], p.Lock("bootstrap").Closed), "[bootstrap core runtime root] true"},
		"surface":     {fmt.Sprint(p.Audit.Surfaces[1].Name, len(p.Audit.Surfaces), p.Audit.Surfaces[1].Locks), "grid4 [bootstrap core runtime]"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %s, want %s", what, c.got, c.want)
		}
	}
}

func TestStoredHeader(t *testing.T) {
	file := stored(t, "header.txt")
	header, fault := ReadHeader(file)
	if fault != nil {
		t.Fatal(fault)
	}
	if got := header.String(); got != file.Text()[:header.End] {
		t.Errorf("the header is now written as:\n%s", got)
	}
	if header.Compiler.Value != "0.9.4" || header.Platform.Value != "linux-x86_64" || len(header.Inputs) != 3 {
		t.Errorf("read %+v", header)
	}
	if got := Digest(stored(t, "lock-policy.toml")); got != header.Policy.Value {
		t.Errorf("the policy's digest is now %s, not %s", got, header.Policy.Value)
	}
}

func TestStoredAcceptedAdvisories(t *testing.T) {
	file := stored(t, "accepted-advisories.toml")
	for _, text := range []string{file.Text(), strings.Replace(file.Text(), "schema = 1\n", "", 1)} {
		list, err := AcceptedParser.Peek(engine.NewFile(file.Path, []byte(text)))
		if err != nil || len(list.Acceptances) != 1 {
			t.Fatal(err, list)
		}
		if a := list.Acceptances[0]; a.ID != "DEMO-2026-41" || a.Package != "buildkit-py" || !slices.Contains(a.Surfaces, "grid") || a.Reason == "" {
			t.Errorf("read %+v", a)
		}
	}
}

func TestTooManyLockFilesAreRefused(t *testing.T) {
	text := "schema = 1\n"
	for i := range 40 {
		text += fmt.Sprintf("[platform.p%d]\ntarget = 'linux'\n[[lock]]\nname = 'l%[1]d'\ninputs = ['a.in']\noutput = '{platform}/%[1]d.txt'\n", i)
	}
	p, err := parser.Peek(engine.NewFile("policy.toml", []byte(text)))
	if err != nil || len(p.Faults) != 1 || p.Faults[0].Message != "the policy has 1600 lock files, and the limit is 1000" {
		t.Error(err, p)
	}
}
