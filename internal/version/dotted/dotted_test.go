package dotted_test

import (
	"cmp"
	"testing"

	"github.com/lockcheck/lockcheck/internal/version/dotted"
)

func TestOrder(t *testing.T) {
	ascending := []string{"0.9", "1.0.a", "1.0.0.beta2", "1.beta10", "1.0-rc1", "1.0.rc1", "1", "1.0.0.1", "1.02", "1.10", "99999999999999999999"}
	for i, a := range ascending {
		for j, b := range ascending {
			v, _ := dotted.Parse(a)
			w, _ := dotted.Parse(b)
			if got := v.Compare(w); got != cmp.Compare(i, j) {
				t.Errorf("comparing %s with %s gives %d", a, b, got)
			}
		}
	}
}

func TestViolates(t *testing.T) {
	for _, c := range []struct{ constraint, inside, outside string }{
		{"~> 1", "1.9", "2.0"},
		{"~> 1.2", "1.9.1", "2.0.a"},
		{"~>1.2.0", "1.2.9", "1.3"},
		{"~> 1.2.0.rc1", "1.2.5", "1.2.0.beta"},
		{">= 1, != 1.5, < 2", "2.0.a", "1.5.0"},
		{"1.0", "1", "1.0.1"},
		{"> 1, what", "2", "1"},
	} {
		if dotted.Violates(c.inside, c.constraint) || !dotted.Violates(c.outside, c.constraint) {
			t.Errorf("%q must admit %s and not %s", c.constraint, c.inside, c.outside)
		}
	}
}
