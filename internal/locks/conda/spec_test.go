package conda_test

import (
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/conda"
)

func TestSpecs(t *testing.T) {
	for _, c := range []struct{ spec, allowed, refused string }{
		{"Alder", "1", ""},
		{"main::alder=1.2", "1.2 1.2.9", "1.20"},
		{"alder ==1.2", "1.2.0", "1.2.1"},
		{"alder 1.2.* *_cp312", "1.2.3", "1.3"},
		{"alder=1.2.3=h1_0", "1.2.3", "1.2.4"},
		{"alder >= 1.2 , <2.0a0", "1.9", "2.0 1.1"},
		{"alder >=1.2.*", "1.2 2", "1.1"},
		{"alder 1.*|>=3", "1.1 3", "2"},
		{"alder !=1.2.*", "1.3", "1.2.1"},
		{"alder ~=1.2.0", "1.2.5", "1.3"},
		{"alder >=2", "1.1.1w", ""},
		{"alder[version='>=2']", "1", ""},
	} {
		spec := conda.ParseSpec(model.Text{Value: c.spec})
		if spec.Name.Value != "alder" {
			t.Errorf("%s: the name is %q", c.spec, spec.Name.Value)
		}
		for want, versions := range map[bool]string{true: c.allowed, false: c.refused} {
			for version := range strings.FieldsSeq(versions) {
				if spec.Allows(version) != want {
					t.Errorf("%s allows %s: got %t", c.spec, version, !want)
				}
			}
		}
	}
}
