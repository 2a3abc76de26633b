package rerun

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

func TestReaches(t *testing.T) {
	v2 := "vmx flags\t: ept\nflags\t\t: " + levels[0].flags + " " + levels[1].flags
	for _, c := range []struct {
		cpuinfo, level string
		want           bool
	}{
		{v2, "x86-64-v2", true},
		{v2, "x86-64-v3", false},
		{v2 + " " + levels[2].flags + "\n", "x86-64-v3", true},
		{"flags : " + levels[2].flags, "x86-64-v3", false},
		{"Features : fp asimd\n", "x86-64-v2", false},
		{"", "x86-64-v2", false},
	} {
		if got := reaches(c.cpuinfo, c.level); got != c.want {
			t.Errorf("%q reaches %s: %t", c.cpuinfo, c.level, got)
		}
	}
}

func TestMalformedAnswers(t *testing.T) {
	for _, answer := range []string{"", "ok\n", "0\n1\n", "0 report\n<testsuite/>"} {
		if run, err := readAnswer([]byte(answer), false); err == nil {
			t.Errorf("%q is read as %+v", answer, run)
		}
	}
}

func TestUnsatisfied(t *testing.T) {
	lock, err := pip.Parser.Peek(engine.NewFile("requirements.lock", []byte(
		"Wing_Case==1.0\nfeeler==2\nshadowed==1\nlarva==1 ; os_name == 'nt'\npupa==1 ; os_name == 'posix'\ngrub==1 ; os_name == 'java'\n")))
	if err != nil {
		t.Fatal(err)
	}
	var image inventory
	if err := json.Unmarshal([]byte(`{
		"installed": [{"name": "wing.case", "version": "1.0.0+cpu"}, {"name": "extra", "version": "3"}, {"name": "feeler", "version": "2.1"},
			{"name": "shadowed", "version": "1"}, {"name": "shadowed", "version": "0.9"}, {"name": null}],
		"markers": {"os_name == 'nt'": false, "os_name == 'posix'": true, "os_name == 'java'": null}}`), &image); err != nil {
		t.Fatal(err)
	}
	lacking, doubtful := image.unsatisfied(lock.Entries)
	if !slices.Equal(lacking, []string{"feeler==2 is locked, and the image has 2.1", "pupa==1 is locked, and the image has none"}) ||
		!slices.Equal(doubtful, []string{"grub==1 is locked, and the image has none"}) {
		t.Errorf("lacking %q, doubtful %q", lacking, doubtful)
	}
}
