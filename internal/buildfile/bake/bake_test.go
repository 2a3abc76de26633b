package bake

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

// However targets and variables refer to each other, reading ends, and gives no value past the limit.
func TestAnyFileIsReadWithinLimits(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	value := func() string {
		return pick(`"x"`, `A`, `B`, `m`, `m.k`, `A[0]`, `null`, `1`, `"${A}${B}${A}"`, `"${m}"`, `["a", "b", A]`, `{k = B, "j" = m, (A) = 1}`, `f(A)`)
	}
	for range 200 {
		var text strings.Builder
		for _, name := range []string{"A", "B"} {
			text.WriteString("variable \"" + name + "\" {\n default = " + value() + "\n}\n")
		}
		for _, name := range []string{"a", "b"} {
			text.WriteString("target \"" + name + "\" {\n inherits = " + pick("[]", "[]", `["b"]`, value()) +
				"\n matrix = {m = " + value() + "}\n args = {V = " + value() + "}\n}\n")
		}
		f, err := parser.Peek(engine.NewFile("docker-bake.hcl", []byte(text.String())))
		if err != nil && !strings.Contains(err.Error(), "limit") || err == nil && len(f.targets) < 2 {
			t.Fatalf("%v, %d targets in\n%s", err, len(f.targets), &text)
		}
		for _, target := range f.targets {
			if len(target.args["V"].Text) > 4096 {
				t.Fatalf("a long value in\n%s", &text)
			}
		}
	}
}
