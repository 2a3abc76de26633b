package page

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed" // for the style sheet
	"encoding/base64"
	"io"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

//go:embed page.css
var styleSheet string

// newline keeps the lines of the source short enough to search and compare.
var newline = g.Text("\n")

// WriteHTML writes the page as one file. Its policy lets a browser load and run nothing but its own style sheet.
func (p Page) WriteHTML(w io.Writer) error {
	style := strings.ReplaceAll(styleSheet, "\r", "") // a checkout may have added them, and a browser hashes without them
	sum := sha256.Sum256([]byte(style))
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	title, subject := shown(p.Title), shown(p.Subject)
	document := h.Doctype(h.HTML(h.Lang("en"),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(g.Attr("http-equiv", "Content-Security-Policy"), h.Content(policy)),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.TitleEl(g.If(subject != "", g.Text(subject+": ")), g.Text(title)),
			h.StyleEl(g.Raw(style))),
		h.Body(drawings(), newline,
			h.Header(g.If(subject != "", h.P(g.Text(title))), h.H1(g.Text(cmp.Or(subject, title))), p.contents()),
			h.Main(g.Map(p.Blocks, Block.html)),
			h.Footer(p.Footer.html()))))
	out := bufio.NewWriter(w)
	return cmp.Or(g.Group{document, newline}.Render(out), out.Flush())
}

// contents links to the sections, if there are several.
func (p Page) contents() g.Node {
	var links g.Group
	for _, block := range p.Blocks {
		if s, ok := block.(Section); ok {
			links = append(links, Link{s.ID, s.Title}.html())
		}
	}
	return g.If(len(links) > 2, h.Nav(links))
}
