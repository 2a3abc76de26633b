package uv

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// scriptSuffix follows the name of a script in that of its lock.
const scriptSuffix = ".lock"

func lockScript(name string) string { return create + " --script " + locks.Quote(name) }

// ForScript returns uv as it works on a script that lists its own dependencies.
func ForScript(name string) locks.Tool {
	t := Tool.For(path.Base(name), path.Base(name)+scriptSuffix)
	t.Create, t.Enforce, t.NeedsNothing = lockScript(name), "uv run --locked", nil
	return t
}

// ScriptMetadata reports whether a script has a block of metadata, and whether that asks for packages.
func ScriptMetadata(f *engine.File) (present, needsPackages bool) {
	_, block, present := strings.Cut(f.Text(), "# /// script")
	block, _, _ = strings.Cut(block, "# ///")
	return present, strings.Contains(block, "dependencies") && !strings.Contains(block, "dependencies = []")
}
