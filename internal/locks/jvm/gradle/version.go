package gradle

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/jvm"
)

// dynamic reports whether a version stands for the newest of several.
func dynamic(version string) bool {
	return strings.HasSuffix(version, "+") || strings.HasPrefix(version, "latest.") || jvm.IsRange(version)
}

// chosen returns the version that is taken where no lock and no other module has a say.
func chosen(version model.Text) model.Text {
	strict, preferred, _ := version.Cut("!!")
	if preferred.Value != "" {
		return preferred
	}
	return jvm.Bare(strict)
}

// refuses reports whether a locked version cannot serve. Unless what is wanted is strict, a higher one can, since another
// module may ask for it. Gradle orders qualifiers in its own way, so the answer is sure only where the numbers decide it.
func refuses(wanted, locked string) (refused, sure bool) {
	wanted, _, strict := strings.Cut(wanted, "!!")
	low, high, interval := strings.Cut(strings.Trim(wanted, "[]() "), ",")
	prefix, open := strings.CutSuffix(low, "+")
	low, high = strings.TrimRight(prefix, ". "), strings.TrimSpace(high)
	compare := jvm.Ecosystem.Versions.Compare
	switch {
	case strings.HasPrefix(wanted, "latest."), wanted == "", open && strings.HasPrefix(locked, prefix):
		return false, true
	case strict && !interval:
		return locked != low, true
	case strict && high != "" && (compare(numbers(locked), numbers(high)) > 0 || high == locked && !strings.HasSuffix(wanted, "]")):
		return true, true
	case numbers(low) == "" || numbers(locked) == "":
		return false, false
	}
	if order := compare(numbers(locked), numbers(low)); order != 0 {
		return order < 0, true
	}
	return compare(locked, low) < 0, false
}

// numbers returns the part of a version before any qualifier.
func numbers(version string) string {
	return strings.TrimRight(version[:len(version)-len(strings.TrimLeft(version, "0123456789."))], ".")
}
