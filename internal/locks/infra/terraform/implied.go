package terraform

import (
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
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
var implying = &engine.Loader[*sync.Map]{Load: func(*engine.Snapshot) *sync.Map { return &sync.Map{} }}

// firstImplying returns the first file of a module that implies a provider. It returns nil if the module declares any.
func firstImplying(s *engine.Snapshot, dir string) *engine.File {
	if known, ok := implying.Get(s).Load(dir); ok {
		return known.(*engine.File)
	}
	var first *engine.File
	module := moduleIn(s, dir, true)
	if !slices.ContainsFunc(module, func(c *config) bool { return len(c.providers) > 0 }) {
		if i := slices.IndexFunc(module, func(c *config) bool { return len(c.implied) > 0 }); i >= 0 {
			first = module[i].file
		}
	}
	implying.Get(s).Store(dir, first)
	return first
}
