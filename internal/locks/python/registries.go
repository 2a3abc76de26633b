package python

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// Registries returns the places that a table of settings names. The tools spell these alike, so it
// serves uv, Poetry, PDM, Pipenv and pixi.
func Registries(settings *tree.Node) []model.Registry {
	var registries []model.Registry
	for _, key := range []string{"index", "source", "sources", "index-url", "extra-index-url", "extra-index-urls", "find-links"} {
		for node := range settings.Get(key).All() {
			if strings.Contains(node.Value(), "://") {
				registries = append(registries, model.Registry{URL: node.Text(), Role: model.BoundRegistry})
			}
			if key == "index-url" || key == "index" && node.Get("default").True() {
				registries = append(registries, model.Registry{Role: model.MainRegistry})
			}
			if verify := node.Get("verify_ssl"); verify.Kind() == tree.Bool && !verify.True() {
				// Plain HTTP has no certificate to check, and is a fault of its own.
				if scheme, host, _ := node.Get("url").Text().Cut("://"); scheme.Value == "https" {
					registries = append(registries, unverified(model.Text{Value: host.Value, Span: verify.Span()}))
				}
			}
		}
	}
	for _, item := range slices.Concat(settings.Get("allow-insecure-host").Items(), settings.Get("trusted-host").Items()) {
		host := item.Text()
		if _, rest, found := host.Cut("://"); found {
			host = rest
		}
		registries = append(registries, unverified(host))
	}
	return registries
}

func unverified(address model.Text) model.Registry {
	host, _, _ := strings.Cut(address.Value, "/")
	address.Value = host[strings.LastIndexByte(host, '@')+1:]
	return model.Registry{URL: address, Role: model.UnverifiedRegistry}
}
