package poetry

import (
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/internal/locks/python"
)

func TestConstraints(t *testing.T) {
	for _, c := range []struct{ constraint, allowed, refused string }{
		{"*", "0.1 9", ""},
		{"1.2.3", "1.2.3 1.2.3+cpu", "1.2.4"},
		{"^1.2.3", "1.2.3 1.9", "1.2.2 2.0 2.0rc1"},
		{"^0.2.3", "0.2.9", "0.3"},
		{"^0.0.3", "0.0.3", "0.0.4"},
		{"^0.0", "0.0.9", "0.1"},
		{"^0", "0.9", "1.0"},
		{"^1.0.0b2", "1.0.0b3 1.4", "1.0.0b1"},
		{"~1.2.3", "1.2.9", "1.3"},
		{"~1", "1.9", "2"},
		{"~=1.2", "1.9", "2 1.1"},
		{"1.*.*", "1.4", "2"},
		{">= 1.2 < 1.5", "1.4", "1.5 1.1"},
		{"(>=1,<2 || >=3, != 3.1)", "1.5 3.2", "2.5 3.1"},
	} {
		var d python.Dependency
		if d.Specifiers, d.Unknown = parseConstraint(c.constraint); d.Unknown {
			t.Errorf("%s is not understood", c.constraint)
		}
		for want, versions := range map[bool]string{true: c.allowed, false: c.refused} {
			for version := range strings.FieldsSeq(versions) {
				if d.Allows(version) != want {
					t.Errorf("%s allows %s: got %t", c.constraint, version, !want)
				}
			}
		}
	}
}
