package pep508_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

func TestSame(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"'win32'==sys_platform", "platform_system == 'Windows'", true},
		{"python_version <= '3.11'", "python_full_version < '3.12'", true},
		{"python_version <= '3.11'", "python_full_version <= '3.11'", false},
		{"'3.11' < python_version", "python_full_version >= '3.12'", true},
		{"python_version in '3.10 3.11'", "python_full_version < '3.12'", true},
		{"python_version not in '3.11'", "python_full_version != '3.11.*'", true},
		{"python_full_version < '3.12.0a7'", "python_full_version < '3.12'", true},
		{"python_version >= '3.8' and os_name == 'nt'", "os_name == 'nt'", true},
		{"python_version < '3.9'", "python_version < '0'", true},
		{"os_name == 'nt' and sys_platform == 'linux'", "python_version < '0'", true},
		{"extra == 'A_b' and (os_name == 'a' or os_name == 'b')", "(os_name == 'a' and extra == 'a-b') or (os_name == 'b' and extra == 'a-b')", true},
		{"extra == 'a' and extra == 'b'", "python_version < '0'", false},
		{"'arm' in platform_machine", "platform_machine in 'arm'", false},
		{"platform_release >= '20'", "platform_release > '20'", false},
		{"os_name ==", "os_name == 'nt'", false},
	} {
		solver := pep508.Solver{Within: pep508.Python(">=3.10")}
		if got := solver.Same(pep508.ParseCondition(c.a), pep508.ParseCondition(c.b)); got != c.same || solver.GaveUp {
			t.Errorf("%s against %s: same is %v, gave up is %v", c.a, c.b, got, solver.GaveUp)
		}
	}
}

// A marker is possible just if one of all the environments that could matter makes it true.
func TestPossibleAgreesWithEvaluate(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var marker func(depth int) string
	marker = func(depth int) string {
		operator := []string{"==", "!=", "<", "<=", ">", ">="}[r.IntN(6)]
		switch kind := r.IntN(3); {
		case depth > 0:
			return "( " + marker(depth-1) + []string{" and ", " and ", " or "}[kind] + marker(depth-1) + " )"
		case kind == 0:
			return fmt.Sprintf("python_version %s '3.%d'", operator, 9+r.IntN(3))
		case kind == 1:
			return fmt.Sprintf("python_full_version %s '3.%d.%d'", operator, 9+r.IntN(3), r.IntN(3))
		}
		return fmt.Sprintf("sys_platform %s '%c'", []string{"==", "!="}[r.IntN(2)], 'a'+r.IntN(2))
	}
	for range 200 {
		text, want := marker(3), false
		for i := range 5 * 4 * 3 {
			minor := fmt.Sprint("3.", 8+i%5)
			env := pep508.Environment{"python_version": minor, "python_full_version": fmt.Sprint(minor, ".", i/5%4), "sys_platform": "abc"[i/20:][:1]}
			want = want || env.Evaluate(text) == pep508.True
		}
		if got := new(pep508.Solver).Possible(pep508.ParseCondition(text)); got != want {
			t.Errorf("%s: possible is %v", text, got)
		}
	}
}

func TestSolverGivesUp(t *testing.T) {
	var pairs []string
	for i := range 40 {
		pairs = append(pairs, fmt.Sprintf("(extra == 'a%d' or extra == 'b%d')", i, i))
	}
	var solver pep508.Solver
	if solver.Possible(pep508.ParseCondition(strings.Join(pairs, " and ") + " and os_name == 'x' and os_name == 'y'")); !solver.GaveUp {
		t.Error("the search is not bounded")
	}
}
