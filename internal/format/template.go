package format

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// UnlessTemplate returns a manifest's syntax error, but only as a doubt if the file has the marks
// of a project template, which its tool is never given as it stands.
func UnlessTemplate(r *engine.Reading, err error) error {
	if Damage(r) == nil && (strings.Contains(r.Text, "{{") || strings.Contains(r.Text, "{%") || strings.Contains(r.Text, "<%")) {
		return engine.Doubt(r.File, err)
	}
	return err
}
