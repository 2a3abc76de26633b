package format

import "testing"

func TestPatterns(t *testing.T) {
	for _, test := range []struct {
		pattern, name string
		want          bool
	}{
		{"a.lock", "x/a.lock", true},
		{"a.lock", "x/aa.lock", false},
		{"a*.lock", "a.lock", false},
		{"a*.lock", "a/b.lock", false},
		{"a*.lock", "x/ab.lock", true},
		{"tool/sums-*.txt", "tool/sums-a.txt", true},
		{"tool/sums-*.txt", "x/tool/sums-a.txt", true},
		{"tool/sums-*.txt", "stool/sums-a.txt", false},
		{"tool/sums-*.txt", "sums-a.txt", false},
	} {
		var filed Names[bool]
		filed.Add(test.pattern, true)
		if got := filed.Of(test.name) != nil; got != test.want {
			t.Errorf("%s matches %s: got %t", test.pattern, test.name, got)
		}
	}
}
