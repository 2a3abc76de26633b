// Package terraform reads the modules that Terraform and OpenTofu fetch, which their lock does not cover.
package terraform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/hclfile"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// Format describes the module blocks of a configuration.
var Format = &buildfile.Format{Name: "Terraform modules", Claims: named, Usage: read}

func named(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return (strings.HasSuffix(name, ".tf") || strings.HasSuffix(name, ".tofu")) && !strings.Contains("/"+name, "/.terraform/")
}

// A config has the module blocks of one file.
type config struct {
	file    *engine.File
	modules []module
}

type module struct {
	name            string
	source, version model.Text
}

func read(s *engine.Snapshot) (u usage.Usage) {
	type key struct{ dir, name string }
	configs, overrides := format.ParseEach(s, parser, s.FindBuilt(named)), map[key]module{}
	for _, c := range configs {
		if isOverride(c.file) {
			for _, m := range c.modules {
				at := key{c.file.Dir(), m.name}
				overrides[at] = m.with(overrides[at])
			}
		}
	}
	for _, c := range configs {
		var declarations []declared.Declaration
		for _, m := range c.modules {
			// The blocks of one module all come to the same place, where they are counted once.
			if m = overrides[key{c.file.Dir(), m.name}].with(m); m.source.Value != "" {
				declarations = append(declarations, m.declaration())
			}
		}
		declared.Add(&u, declarations...)
	}
	return u
}

func isOverride(f *engine.File) bool { return strings.Contains("_"+f.Name(), "_override.") }

// with fills what a block leaves out from the one that it overrides.
func (m module) with(base module) module {
	return module{base.name, cmp.Or(m.source, base.source), cmp.Or(m.version, base.version)}
}

var parser = &engine.Parser[*config]{Limit: hclfile.SizeLimit, Parse: parse}

func parse(r *engine.Reading) (*config, error) {
	if !strings.Contains(r.Text, "module") || !isOverride(r.File) && !mayFetch(r.Text) {
		return nil, engine.ErrOtherFormat // HCL is slow to parse
	}
	c := &config{file: r.File}
	if strings.HasSuffix(r.File.Path, ".json") {
		return c, c.readJSON(r)
	}
	body, err := hclfile.Parse(r)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	for _, block := range body.Blocks {
		if block.Type == "module" && len(block.Labels) == 1 {
			r.Statement(block.Range().Start.Byte, block.Range().End.Byte)
			c.modules = append(c.modules, module{block.Labels[0], text(r, block.Body.Attributes["source"]), text(r, block.Body.Attributes["version"])})
		}
	}
	return c, nil
}

// mayFetch reports whether a text sets a source to anything but a local path.
func mayFetch(text string) bool {
	parts := strings.Split(text, "source")
	for i, after := range parts[1:] {
		value := strings.TrimLeft(after, "\" \t\r\n")
		whole := strings.TrimRight(parts[i], "_abcdefghijklmnopqrstuvwxyz") == parts[i]
		if whole && value != "" && strings.Contains("=:/", value[:1]) && !strings.HasPrefix(strings.TrimLeft(value[1:], " \t"), `".`) {
			return true
		}
	}
	return false
}

// text returns the value of an attribute, which OpenTofu lets variables have a part in.
func text(r *engine.Reading, attribute *hclsyntax.Attribute) model.Text {
	if attribute == nil {
		return model.Text{}
	}
	parts := []hclsyntax.Expression{attribute.Expr}
	if template, ok := attribute.Expr.(*hclsyntax.TemplateExpr); ok {
		parts = template.Parts
	}
	var value strings.Builder
	for _, part := range parts {
		written := hclfile.Span(r, part.Range()).Text()
		switch _, literal := part.(*hclsyntax.LiteralValueExpr); {
		case literal:
			value.WriteString(written)
		case slices.Contains([]string{"path.module", "path.root"}, written):
			value.WriteString(".")
		default:
			value.WriteString(expand.Outside)
		}
	}
	return hclfile.Text(r, value.String(), attribute.Expr.Range())
}

func (c *config) readJSON(r *engine.Reading) error {
	value := func(node *tree.Node) model.Text {
		text := node.Text()
		if known, _, computed := strings.Cut(text.Value, "${"); computed {
			text.Value = known + expand.Outside
		}
		return text
	}
	root, err := tree.JSON(r)
	for _, modules := range root.Get("module").OneOrMany() {
		for _, named := range modules.Members() {
			for _, block := range named.OneOrMany() {
				c.modules = append(c.modules, module{named.Key().Value, value(block.Get("source")), value(block.Get("version"))})
			}
		}
	}
	return err
}
