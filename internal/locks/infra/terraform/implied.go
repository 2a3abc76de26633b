package terraform

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/once"
)

// impliedProviders returns those that blocks call for by their first label, as `resource "aws_instance"` does for aws.
// Terraform fetches them even if required_providers has none. It goes by lines, as HCL is slow to parse.
func impliedProviders(r *engine.Reading) []provider {
	var implied []provider
	seen, offset := map[string]bool{}, 0
	for line := range strings.Lines(r.Text) {
		if block, label, ok := strings.Cut(line, ` "`); ok && (block == "resource" || block == "data" || block == "provider") {
			name, start := label[:strings.IndexAny(label+`"`, `_"`)], offset+len(line)-len(label)
			if p := (provider{localName: model.Text{Value: name, Span: r.File.Span(start, start+len(name))}}); !seen[name] && p.address() != "" {
				seen[name], implied = true, append(implied, p)
			}
		}
		offset += len(line)
	}
	return implied
}

// implying keeps the answers of [firstImplying] by directory, as each file of a module asks.
var implying = &engine.Loader[*filesByDir]{Load: func(*engine.Snapshot) *filesByDir { return &filesByDir{} }}

type filesByDir = once.Map[string, *engine.File]

// firstImplying returns the first file of a module that implies a provider. It returns nil if the module declares any.
func firstImplying(s *engine.Snapshot, dir string) *engine.File {
	return implying.Get(s).Get(dir, func() *engine.File {
		module := moduleIn(s, dir, true)
		i := slices.IndexFunc(module, func(c *config) bool { return len(c.implied) > 0 })
		if i < 0 || slices.ContainsFunc(module, func(c *config) bool { return len(c.providers) > 0 }) {
			return nil
		}
		return module[i].file
	})
}
