package page

import (
	"fmt"
	"html"
	"io"
	"math"
	"strings"
)

// maxMarkdown leaves a little of GitHub's 1 MiB for a job summary to whatever else the step writes.
const maxMarkdown = 1_000_000

// markdown is one attempt at writing a page.
type markdown struct {
	strings.Builder
	// outer is how many items a list or table may show, and inner the same within a fold.
	outer, inner int
	depth        int // of folds
}

// WriteMarkdown writes the page in GitHub's dialect. If it would be too large for a job summary,
// lists are cut, those within folds first, and each says how much it lacks.
func (p Page) WriteMarkdown(w io.Writer) error {
	m := p.markdown(math.MaxInt, math.MaxInt)
	for inner := 512; m.full() && inner > 0; inner /= 2 {
		m = p.markdown(math.MaxInt, inner)
	}
	for outer := 4096; m.full() && outer > 0; outer = outer * 3 / 4 {
		m = p.markdown(outer, 1)
	}
	_, err := io.WriteString(w, m.String())
	return err
}

func (p Page) markdown(outer, inner int) *markdown {
	m := &markdown{outer: outer, inner: inner}
	m.WriteString("## " + Line{Text(p.Title), Code(p.Subject)}.markdown() + "\n")
	m.blocks(p.Blocks)
	m.paragraph(p.Footer.markdown())
	return m
}

func (m *markdown) full() bool { return m.Len() > maxMarkdown }

func (m *markdown) blocks(blocks []Block) {
	for _, block := range blocks {
		block.markdown(m)
	}
}

func (m *markdown) paragraph(text string) {
	if text != "" {
		m.WriteString("\n" + text + "\n")
	}
}

// some writes as many of n items as this attempt allows. It gives up once the attempt has failed.
func (m *markdown) some(n int, write func(i int)) {
	allowed := m.outer
	if m.depth > 0 {
		allowed = m.inner
	}
	for i := 0; i < min(n, allowed) && !m.full(); i++ {
		write(i)
	}
	if n > allowed {
		m.paragraph(fmt.Sprintf("… and %d more, which `--format html` shows.", n-allowed))
	}
}

func (m *markdown) fold(label Text, blocks []Block) {
	m.paragraph("<details><summary>" + html.EscapeString(shown(string(label))) + "</summary>")
	m.depth++
	m.blocks(blocks)
	m.depth--
	m.paragraph("</details>")
}
