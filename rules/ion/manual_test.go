package ion_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/rules"
)

func TestManualHasEveryConstraint(t *testing.T) {
	const constraints = 36
	manual, err := os.ReadFile("../../docs/formats/ion.md")
	if err != nil {
		t.Fatal(err)
	}
	registry, err := engine.NewRegistry(rules.All()...)
	if err != nil {
		t.Fatal(err)
	}
	listed := map[string]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| `(lock-[a-z-]+)` \\| `?([a-z-]+)`? \\|").FindAllStringSubmatch(string(manual), -1) {
		constraint, name := row[1], "none"
		if rule := registry.Rule(constraint); rule != nil {
			name = rule.Name
		}
		if listed[constraint] = true; name != row[2] {
			t.Errorf("the manual gives %s to %s, but it selects %s", constraint, row[2], name)
		}
	}
	if len(listed) != constraints {
		t.Errorf("the manual lists %d constraints, want %d", len(listed), constraints)
	}
	for _, rule := range registry.Rules() {
		for _, alias := range rule.Aliases {
			if strings.HasPrefix(alias, "lock-") && !listed[alias] {
				t.Errorf("%s has the alias %s, which the manual lacks", rule.Name, alias)
			}
		}
	}
}
