package pep440

import (
	"cmp"
	"strings"
	"testing"
)

func parse(t *testing.T, text string) Version {
	t.Helper()
	v, ok := Parse(text)
	if !ok {
		t.Fatalf("%q is not read as a version", text)
	}
	return v
}

func TestOrder(t *testing.T) {
	rising := strings.Fields(`0.9 1.0.dev1 1.0a1.dev1 1.0a1 1.0a1.post1 1.0b2 1.0rc1 1.0 1.0+abc 1.0+abc.5 1.0+5
		1.0.post1.dev1 1.0.post1 1.0.1 1.10 99999999999999999999999 1!0.1`)
	for i, a := range rising {
		for j, b := range rising {
			if got := parse(t, a).Compare(parse(t, b)); got != cmp.Compare(i, j) {
				t.Errorf("%s compared with %s gives %d", a, b, got)
			}
		}
	}
}

func TestSpellings(t *testing.T) {
	for a, b := range map[string]string{
		"v1.0": "1.0.0", "01.02": "1.2", "1.0C1": "1.0rc1", "1.0-alpha.2": "1.0a2", "1.0pre": "1.0rc0", "1.0-1": "1.0.post1",
		"1.0.rev2": "1.0.post2", "1.0-dev": "1.0.dev0", "0!1.0": "1", "1.0+CPU_x-01": "1.0+cpu.x.1",
	} {
		if !Equal(a, b) {
			t.Errorf("%s and %s differ", a, b)
		}
	}
}

func TestSpecifiers(t *testing.T) {
	for _, c := range []struct{ specifier, allowed, refused string }{
		{"==1.0", "1 1.0.0 1.0+cpu", "1.0.post1 1.0rc1"},
		{"==1.0+cpu", "1.0+CPU", "1.0 1.0+gpu"},
		{"===1.0", "1.0", "1.0.0 1.0+cpu"},
		{"==1.0.*", "1 1.0.5 1.0rc1", "1.1 1!1.0"},
		{"!=1.*", "2.0", "1.5"},
		{"~=1.4.5a4", "1.4.5 1.4.9", "1.5 1.4.5a3"},
		{">=1, <2", "1.0 1.9 1.5rc1", "2.0 2.0rc1 0.9"},
		{"<2rc2", "2rc1", "2"},
		{">1", "1.0.1", "1.0.post1 1.0+cpu"},
		{">1.post1", "1.post2", "1.post1+cpu"},
	} {
		specifier, err := ParseSpecifier(c.specifier)
		if err != nil {
			t.Fatal(err)
		}
		for want, versions := range map[bool]string{true: c.allowed, false: c.refused} {
			for version := range strings.FieldsSeq(versions) {
				if specifier.Allows(parse(t, version)) != want {
					t.Errorf("%s allows %s: want %t", c.specifier, version, want)
				}
			}
		}
	}
	for _, text := range []string{"=1.0", ">>1", "1.0", "~=1", ">=1+cpu", "==1.0a1.*", "==", "==1.0 x"} {
		if _, err := ParseSpecifier(text); err == nil {
			t.Errorf("%q is read as a specifier", text)
		}
	}
}
