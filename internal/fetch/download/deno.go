package download

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/fetch/installer"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

func (t *tracker) deno(c *model.Command) bool {
	line := installer.DenoSyntax.Parse(c.Args)
	u, how := run, "is run"
	if verb := line.First(); argv.Set("run x serve compile").Has(verb) {
		if _, line = line.Then(installer.DenoSyntax); verb == "compile" {
			u, how = used, "is built"
		}
	}
	if module := line.First(); t.isAddress(module) || u == run && (strings.HasPrefix(module, "npm:") || strings.HasPrefix(module, "jsr:")) {
		if line.Has("--no-lock") || !t.inDenoLock(c, module) {
			t.direct(c, line.Operands[0], u, how).advice = "record it in deno.lock with `deno install --entrypoint ADDRESS`, and add --frozen"
		}
	}
	return true
}

// inDenoLock reports whether the nearest lock records a module, which Deno then compares with its hash.
// The members of a workspace share the lock at its root.
func (t *tracker) inDenoLock(c *model.Command, module string) bool {
	var lock *engine.File
	for up := 0; lock == nil && up <= strings.Count(c.Dir, "/"); up++ {
		if name, presence := c.Locate(t.snapshot, strings.Repeat("../", up)+"deno.lock"); presence == model.Present {
			lock = t.snapshot.File(name)
		}
	}
	if lock == nil {
		return false
	}
	if !t.isAddress(module) {
		module = denoPackage(module)
	}
	text := lock.Text()
	return strings.Contains(text, `"`+module+`"`) || strings.Contains(text, `"`+module+`@`)
}

// denoPackage cuts the version and the path within the package off a specifier such as jsr:@std/http@1/file-server.
func denoPackage(specifier string) string {
	scope := ""
	if first, rest, _ := strings.Cut(specifier, "/"); strings.Contains(first, ":@") {
		scope, specifier = first+"/", rest
	}
	if end := strings.IndexAny(specifier, "@/"); end >= 0 {
		specifier = specifier[:end]
	}
	return scope + specifier
}
