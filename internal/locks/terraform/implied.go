package terraform

import (
	"slices"
	"strings"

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

// impliedManifest returns, for the file that first shows a module to be a root, the first that implies a provider.
// It returns nil if the module declares any.
func (c *config) impliedManifest(module []*config) *model.Manifest {
	root := slices.IndexFunc(module, func(other *config) bool { return other.root })
	first := slices.IndexFunc(module, func(other *config) bool { return len(other.implied) > 0 })
	if root < 0 || module[root] != c || first < 0 || slices.ContainsFunc(module, func(other *config) bool { return len(other.providers) > 0 }) {
		return nil
	}
	return (&config{file: module[first].file, providers: module[first].implied}).manifest(nil)
}
