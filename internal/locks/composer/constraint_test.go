package composer

import "testing"

func TestViolates(t *testing.T) {
	for _, c := range []struct{ constraint, inside, outside string }{
		{"^1.2", "v1.9.0", "2.0.0"},
		{"^0.3", "0.3.9", "0.4.0"},
		{"^0.0.3", "0.0.3", "0.0.4"},
		{"^0.0", "0.0.9", "0.1.0"},
		{"~1.2", "1.9", "2.0"},
		{"~1.2.3", "1.2.9", "1.3.0"},
		{"1.2.*", "1.2.7", "1.3.0"},
		{"1.x@dev", "1.4.0", "2.0.0"},
		{">= 1.0 <1.1 || >=1.2", "1.2.0", "1.1.5"},
		{">=1,<2|^4", "4.1.0", "3.0.0"},
		{"1.0 - 2.0", "2.0.9", "2.1.0"},
		{"1.0", "1.0.0.0", "1.0.1"},
		{"<>1.0", "1.1", "1.0.0"},
	} {
		if violates(c.inside, c.constraint) || !violates(c.outside, c.constraint) {
			t.Errorf("%q must admit %s and not %s", c.constraint, c.inside, c.outside)
		}
	}
	for _, c := range [][2]string{{"dev-main", "^1"}, {"1.x-dev", "^2"}, {"1.0.0", "dev-main"}, {"1.0.0", "2.0 as 1.0"}, {"1.0.0", "*"}} {
		if violates(c[0], c[1]) {
			t.Errorf("%s is said to violate %q", c[0], c[1])
		}
	}
}
