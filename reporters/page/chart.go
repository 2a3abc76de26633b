package page

import (
	"fmt"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// A Share is a part of a whole.
type Share struct {
	Tone  Tone
	Label string
	Count int
}

// A Bar draws shares side by side. Each tone has a pattern as well as a colour.
type Bar []Share

// widths divides a length among the shares. Each that is not zero gets at least the least, so that a few floating
// inputs among thousands still show. The widest pays for that.
func (b Bar) widths(length, least int) []int {
	total, widest, widths := 0, 0, make([]int, len(b))
	for i, share := range b {
		if total += share.Count; share.Count > b[widest].Count {
			widest = i
		}
	}
	if total == 0 {
		return nil
	}
	widths[widest] = length
	for i, share := range b {
		if i != widest && share.Count > 0 {
			widths[i] = max(share.Count*length/total, least)
			widths[widest] -= widths[i]
		}
	}
	return widths
}

func (b Bar) html() g.Node {
	var parts g.Group
	var labels []string
	start := 0
	for i, width := range b.widths(100, 2) {
		if width > 0 {
			label := fmt.Sprint(b[i].Count, " ", shown(b[i].Label))
			parts, labels = append(parts, stretch(b[i].Tone, start, width, g.El("title", g.Text(label)))), append(labels, label)
			start += width
		}
	}
	return g.If(start > 0, h.SVG(h.Class("bar"), h.Role("img"), h.Aria("label", strings.Join(labels, ", ")), parts))
}

var shades = [...]string{Neutral: "·", Good: "█", Caution: "▓", Bad: "░", Unsure: "?"}

func (b Bar) markdown() string {
	var bar strings.Builder
	for i, width := range b.widths(20, 1) {
		bar.WriteString(strings.Repeat(shades[b[i].Tone], width))
	}
	return codeSpan(bar.String())
}

// A Key shows how a [Bar] draws a tone.
type Key Tone

func (k Key) html() g.Node {
	return h.SVG(h.Class("key"), h.Aria("hidden", "true"), stretch(Tone(k), 0, 100))
}

func (k Key) markdown() string { return codeSpan(shades[k]) }

// stretch draws a part of a bar. Its start and width are in percent.
func stretch(tone Tone, start, width int, children ...g.Node) g.Node {
	return g.El("rect", g.Attr("x", fmt.Sprint(start, "%")), h.Width(fmt.Sprint(width, "%")), h.Height("100%"),
		g.Attr("fill", "url(#fill-"+tones[tone].class+")"), g.Group(children))
}

func sign(tone Tone) g.Node {
	return h.SVG(h.Class("sign"), h.Aria("hidden", "true"), g.El("use", h.Href("#sign-"+tones[tone].class)))
}

var hatching = [...]string{Neutral: "M0 3h6", Caution: "M-1 1l2-2M0 6l6-6M5 7l2-2", Bad: "M0 0l6 6M6 0l-6 6", Unsure: "M3 2.4v1.2"}

// drawings defines each tone's pattern and sign once for the page.
func drawings() g.Node {
	var defined g.Group
	for tone, t := range tones {
		defined = append(defined,
			g.El("pattern", h.ID("fill-"+t.class), h.Class(t.class), h.Width("6"), h.Height("6"), g.Attr("patternUnits", "userSpaceOnUse"),
				g.El("rect", h.Width("6"), h.Height("6")), g.If(hatching[tone] != "", g.El("path", g.Attr("d", hatching[tone])))),
			g.El("symbol", h.ID("sign-"+t.class), g.Attr("viewBox", "0 0 16 16"),
				g.El("circle", g.Attr("cx", "8"), g.Attr("cy", "8"), g.Attr("r", "7")), g.El("path", g.Attr("d", t.outline))))
	}
	return h.SVG(h.Class("drawings"), h.Aria("hidden", "true"), g.El("defs", defined))
}
