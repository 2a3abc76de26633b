package terraform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/hclfile"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A config is what one file of a module says about providers.
type config struct {
	file      *engine.File
	providers []provider
	// implied are those that its blocks call for, whether or not they are declared.
	implied []provider
	// children are the directories of the local modules that it calls.
	children []string
}

// A provider is one entry of required_providers.
type provider struct {
	localName, source, constraint model.Text
}

var configParser = &engine.Parser[*config]{Limit: hclfile.SizeLimit, Parse: parseConfig}

func parseConfig(r *engine.Reading) (*config, error) {
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(r.Text, word) })
	}
	c := &config{file: r.File, implied: impliedProviders(r)}
	if !mentions("required_providers", `"./`, `"../`) {
		return c, format.Damage(r) // most files hold only resources, and HCL is slow to parse
	}
	if strings.HasSuffix(r.File.Path, ".json") {
		return c, c.readJSON(r)
	}
	body, err := hclfile.Parse(r)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	for _, block := range body.Blocks {
		if source := block.Body.Attributes["source"]; block.Type == "module" && source != nil {
			text, _ := hclfile.Literal(r, source.Expr)
			c.call(text.Value)
		}
		for _, inner := range block.Body.Blocks {
			if block.Type == "terraform" && inner.Type == "required_providers" {
				c.readProviders(r, inner.Body.Attributes)
			}
		}
	}
	slices.SortFunc(c.providers, func(a, b provider) int { return cmp.Compare(a.localName.Span.Start, b.localName.Span.Start) })
	return c, nil
}

func (c *config) call(source string) {
	if strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") {
		c.children = append(c.children, path.Join(c.file.Dir(), source))
	}
}

func (c *config) readProviders(r *engine.Reading, attributes hclsyntax.Attributes) {
	for name, attribute := range attributes {
		r.Statement(attribute.SrcRange.Start.Byte, attribute.SrcRange.End.Byte)
		p := provider{localName: hclfile.Text(r, name, attribute.NameRange)}
		p.constraint, _ = hclfile.Literal(r, attribute.Expr) // the form before Terraform 0.13
		pairs, _ := hcl.ExprMap(attribute.Expr)
		known := true
		for _, pair := range pairs {
			switch strings.Trim(hclfile.Span(r, pair.Key.Range()).Text(), `"`) {
			case "source":
				p.source, known = hclfile.Literal(r, pair.Value)
			case "version":
				p.constraint, _ = hclfile.Literal(r, pair.Value)
			}
		}
		if known {
			c.providers = append(c.providers, p)
		}
	}
}

func (c *config) readJSON(r *engine.Reading) error {
	root, err := tree.JSON(r)
	for _, settings := range blocks(root.Get("terraform")) {
		for _, required := range blocks(settings.Get("required_providers")) {
			for _, node := range required.Members() {
				c.providers = append(c.providers, provider{node.Key(), node.Get("source").Text(), cmp.Or(node.Get("version"), node).Text()})
			}
		}
	}
	for _, modules := range blocks(root.Get("module")) {
		for _, module := range modules.Members() {
			c.call(module.Get("source").Value())
		}
	}
	return err
}

// blocks returns the blocks of one type, which JSON spells as an object or a list of them.
func blocks(node *tree.Node) []*tree.Node {
	if node.Kind() == tree.Map {
		return []*tree.Node{node}
	}
	return node.Items()
}

// address returns the source, with or without a host. It is empty for the provider that is built in.
func (p provider) address() string {
	source := strings.ToLower(cmp.Or(p.source.Value, p.localName.Value))
	switch {
	case source == "terraform", strings.HasPrefix(source, "terraform.io/builtin/"):
		return ""
	case !strings.Contains(source, "/"):
		return "hashicorp/" + source
	}
	return source
}

func (p provider) requirement() model.Requirement {
	return model.Requirement{Name: model.Text{Value: p.address(), Span: p.source.Span.Or(p.localName.Span)}, Wanted: p.constraint}
}
