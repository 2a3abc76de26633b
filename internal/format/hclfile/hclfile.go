// Package hclfile parses HCL within limits, and places its values.
package hclfile

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// The HCL parser recurses without a limit, so sizes and depths have one here.
const (
	// SizeLimit is the largest file that is opened.
	SizeLimit = 4 << 20
	// MaxParsed bounds memory: the tokens of a text can take three hundred times its size.
	MaxParsed = 1 << 20
	maxDepth  = 1000
	// maxLinks bounds the conditionals, splats and template directives of one block, which nest without brackets.
	maxLinks = 10000
)

// Parse reads a file of HCL.
func Parse(r *engine.Reading) (*hclsyntax.Body, error) {
	if len(r.Text) > MaxParsed {
		return nil, r.Errorf(0, 0, "the file is longer than the limit of %d MiB for HCL", MaxParsed>>20)
	}
	r.Comments("#")
	r.Comments("//")
	if err := checkDepth(r); err != nil {
		return nil, err
	}
	file, diagnostics := hclsyntax.ParseConfig([]byte(r.Text), "", hcl.InitialPos)
	for _, d := range diagnostics {
		if d.Severity == hcl.DiagError {
			at := Span(r, *cmp.Or(d.Subject, &hcl.Range{}))
			return nil, cmp.Or[error](format.Damage(r), engine.Problemf(at, "invalid HCL: %s", d.Summary))
		}
	}
	return file.Body.(*hclsyntax.Body), nil
}

func checkDepth(r *engine.Reading) error {
	openers := 0
	for _, c := range "([{!-?*" {
		openers += strings.Count(r.Text, string(c))
	}
	if openers <= maxDepth {
		return nil // which spares nearly every file a second pass
	}
	tokens, _ := hclsyntax.LexConfig([]byte(r.Text), "", hcl.InitialPos) // the parser reports the faults
	depth, signs, links := 0, 0, 0
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenQuestion || token.Type == hclsyntax.TokenStar || token.Type == hclsyntax.TokenTemplateControl {
			links++
		} else if token.Type == hclsyntax.TokenNewline && depth == 0 {
			links = 0
		}
		if links > maxLinks {
			return engine.Problemf(Span(r, token.Range), "the block has more than the limit of %d conditionals and splats", maxLinks)
		}
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth = max(depth-1, 0)
		case hclsyntax.TokenBang, hclsyntax.TokenMinus:
			signs++
		case hclsyntax.TokenNewline, hclsyntax.TokenComment:
		default:
			signs = 0
		}
		if depth+signs > maxDepth {
			return engine.Problemf(Span(r, token.Range), "the nesting is deeper than the limit of %d levels", maxDepth)
		}
	}
	return nil
}

// Span places a range.
func Span(r *engine.Reading, at hcl.Range) engine.Span {
	end := min(at.End.Byte, len(r.Text))
	return r.File.Span(min(at.Start.Byte, end), end)
}

// Text places a value, leaving out the quotes around it.
func Text(r *engine.Reading, value string, at hcl.Range) model.Text {
	span := Span(r, at)
	if text := span.Text(); len(text) > 1 && text[0] == '"' {
		span.Start, span.End = span.Start+1, span.End-1
	}
	return model.Text{Value: value, Span: span}
}

// Literal returns the value of a plain string. Nothing is evaluated, since a loop could be costly.
func Literal(r *engine.Reading, expr hcl.Expression) (model.Text, bool) {
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok || !template.IsStringLiteral() {
		return model.Text{}, false
	}
	value, _ := template.Value(nil) // a literal has no faults
	return Text(r, value.AsString(), expr.Range()), true
}
