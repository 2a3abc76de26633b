// Package terraform reads .terraform.lock.hcl, and the required_providers of Terraform and OpenTofu modules.
package terraform

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/mod/semver"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/hclfile"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// The hosts that a source without one stands for.
const (
	terraformHost = "registry.terraform.io/"
	tofuHost      = "registry.opentofu.org/"
)

var lockParser = &engine.Parser[[]*model.Package]{Limit: hclfile.SizeLimit, Parse: parseLock}

// load reads a lock and compares it with the module beside it. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	packages, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	tool := "terraform"
	tofu := slices.ContainsFunc(packages, func(pkg *model.Package) bool { return strings.HasPrefix(pkg.Name.Value, tofuHost) })
	if tofu {
		tool = "tofu"
	}
	return &model.Lock{
		File: f, Format: "terraform", Ecosystem: model.Terraform, Packages: packages,
		Manifests: compare(s, f.Dir(), packages, tofu), Relock: locks.In(f.Dir(), tool+" init -upgrade"),
		AddPlatforms: locks.Run(f.Dir(), tool+" providers lock -platform=linux_amd64 -platform=darwin_arm64") + ", naming each platform in use",
	}
}

func parseLock(r *engine.Reading) ([]*model.Package, error) {
	body, err := hclfile.Parse(r)
	if err != nil {
		return nil, err
	}
	var packages []*model.Package
	for _, block := range body.Blocks {
		if block.Type == "module" {
			continue // reserved; Terraform ignores it
		}
		if block.Type != "provider" || len(block.Labels) != 1 {
			return nil, engine.Problemf(hclfile.Span(r, block.TypeRange), `expected provider "HOST/NAMESPACE/TYPE"`)
		}
		r.Statement(block.Range().Start.Byte, block.Range().End.Byte)
		pkg, err := parseProvider(r, block)
		if err != nil {
			return nil, err
		}
		packages = append(packages, pkg)
	}
	return packages, nil
}

func parseProvider(r *engine.Reading, block *hclsyntax.Block) (*model.Package, error) {
	name := hclfile.Text(r, strings.ToLower(block.Labels[0]), block.LabelRanges[0])
	if strings.Count(name.Value, "/") != 2 {
		return nil, engine.Problemf(name.Span, "a provider's address must be HOST/NAMESPACE/TYPE")
	}
	host, _, _ := name.Cut("/")
	pkg := &model.Package{
		Name: name, Identity: name.Value, Root: true,
		Source: model.Source{Kind: model.FromRegistry, URL: model.Text{Value: "https://" + host.Value, Span: host.Span}},
	}
	if attribute := block.Body.Attributes["version"]; attribute != nil {
		var ok bool
		if pkg.Version, ok = hclfile.Literal(r, attribute.Expr); !ok {
			return nil, engine.Problemf(hclfile.Span(r, attribute.NameRange), `"version" must be a string`)
		}
	}
	release, _, _ := strings.Cut("v"+pkg.Version.Value, "+")
	pkg.Floating = semver.Canonical(release) != release
	hashes, err := parseHashes(r, block.Body.Attributes["hashes"])
	if len(hashes) > 0 {
		pkg.Artifacts = []model.Artifact{{Hashes: hashes}} // no hash says which platform it is for
	}
	if len(hashes) == 1 && hashes[0].Algorithm == "h1" && hashes[0].Fault == "" {
		pkg.OnePlatform = "has a single h1: hash, which fits one platform only"
	}
	return pkg, err
}

func parseHashes(r *engine.Reading, attribute *hclsyntax.Attribute) ([]model.Hash, error) {
	if attribute == nil {
		return nil, nil
	}
	list, ok := attribute.Expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		return nil, engine.Problemf(hclfile.Span(r, attribute.NameRange), `"hashes" must be a list`)
	}
	hashes := make([]model.Hash, len(list.Exprs))
	for i, item := range list.Exprs {
		text, ok := hclfile.Literal(r, item)
		if !ok {
			return nil, engine.Problemf(hclfile.Span(r, item.Range()), "a hash must be a string")
		}
		hashes[i] = parseHash(text)
	}
	return hashes, nil
}

func parseHash(text model.Text) model.Hash {
	switch scheme, digits, _ := strings.Cut(text.Value, ":"); scheme {
	case "h1":
		return digest.H1(text)
	case "zh":
		hash := digest.Hex("sha256", model.Text{Value: digits, Span: text.Span})
		hash.Algorithm = scheme
		return hash
	default:
		return model.Hash{Algorithm: scheme, Digest: digits, Span: text.Span, Fault: `it must start with "h1:" or "zh:"`}
	}
}
