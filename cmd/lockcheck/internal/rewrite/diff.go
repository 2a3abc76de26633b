package rewrite

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/lockcheck/lockcheck/engine"
)

const contextLines = 3

// Diff writes rewrites as a unified diff that `git apply` takes, with prefix before each path.
// Secrets are hidden: one near a change is left out of the context. One on a changed line or the
// next cannot be, and git then refuses the patch; masked has the paths of those files.
func Diff(w io.Writer, prefix string, rewrites ...engine.Rewrite) (masked []string, err error) {
	out := bufio.NewWriter(w)
	for _, rewrite := range rewrites {
		var before string
		name, from := prefix+rewrite.Path, "/dev/null"
		if rewrite.Old != nil {
			if before, err = rewrite.Old.Raw(); err != nil {
				return masked, fmt.Errorf("%s: %w", rewrite.Path, err)
			}
			name = prefix + cmp.Or(rewrite.Old.Target(), rewrite.Path)
			from = quote("a/" + name)
		}
		if before == string(rewrite.Data) {
			continue
		}
		// In UTF-16, a secret can be found in the decoded text but not hidden in the stored bytes.
		if strings.Contains(before, "\x00") && len(engine.Hidden(rewrite.Old.Text())) > 0 {
			masked = append(masked, rewrite.Path)
			fmt.Fprintf(out, "Binary files %s and %s differ\n", from, quote("b/"+name))
			continue
		}
		fmt.Fprintf(out, "--- %s\n+++ %s\n", from, quote("b/"+name))
		after := string(rewrite.Data)
		if writeHunks(out, redacted(compare(before, after), before, after)) {
			masked = append(masked, rewrite.Path)
		}
	}
	return masked, out.Flush()
}

// redacted hides the secrets in the lines of a diff. It searches the whole texts, since a URL may
// go on in the next line.
func redacted(lines []line, before, after string) []line {
	old, updated := strings.SplitAfter(engine.Redact(before), "\n"), strings.SplitAfter(engine.Redact(after), "\n")
	for i, l := range lines {
		if l.sign != '+' && old[l.before] != l.text {
			lines[i].text, lines[i].masked = old[l.before], true
		} else if l.sign != '-' && updated[l.after] != l.text {
			lines[i].text, lines[i].masked = updated[l.after], true
		}
	}
	return lines
}

// quote spells a path as git does.
func quote(name string) string {
	var quoted strings.Builder
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' || c == '#' {
			fmt.Fprintf(&quoted, `\%03o`, c)
		} else {
			quoted.WriteByte(c)
		}
	}
	if quoted.Len() == len(name) && !strings.Contains(name, " ") {
		return name
	}
	return `"` + quoted.String() + `"`
}

// A line of a diff is kept (' '), removed ('-') or added ('+').
type line struct {
	sign byte
	text string
	// masked says that the text has stars for a secret.
	masked bool
	// before and after count the lines above it in the old file and the new one.
	before, after int
}

// window is the most lines of each side that are compared at once. A comparison takes time with
// the square of the lines that differ, and in a file whose line ends are fixed, all do.
const window = 1000

func compare(before, after string) []line {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // or the result would depend on the machine's load
	var lines []line
	var next line
	for before != "" || after != "" {
		a, b, texts := differ.DiffLinesToRunes(head(before), head(after))
		diffs := differ.DiffCharsToLines(differ.DiffMainRunes(a, b, false), texts)
		start := next
		for i, diff := range diffs {
			// The last changes may only be the window's edge, so they are left to the next one.
			if i >= len(diffs)-2 && diff.Type != diffmatchpatch.DiffEqual && min(next.before-start.before, next.after-start.after) > window/2 {
				break
			}
			next.sign = "- +"[diff.Type+1]
			for next.text = range strings.Lines(diff.Text) {
				lines = append(lines, next)
				next = next.advanced()
			}
			if diff.Type != diffmatchpatch.DiffInsert {
				before = before[len(diff.Text):]
			}
			if diff.Type != diffmatchpatch.DiffDelete {
				after = after[len(diff.Text):]
			}
		}
	}
	return lines
}

// head returns one window of a text.
func head(text string) string {
	size, count := 0, 0
	for line := range strings.Lines(text) {
		if size, count = size+len(line), count+1; count == window {
			break
		}
	}
	return text[:size]
}

func (l line) advanced() line {
	if l.sign != '+' {
		l.before++
	}
	if l.sign != '-' {
		l.after++
	}
	return l
}

// writeHunks reports whether it had to write a masked line.
func writeHunks(out *bufio.Writer, lines []line) (masked bool) {
	isContext := func(i int) bool {
		return i >= 0 && i < len(lines) && lines[i].sign == ' ' && !lines[i].masked
	}
	for first := 0; first < len(lines); first++ {
		if lines[first].sign == ' ' {
			continue
		}
		last := first
		for i := first + 1; i < len(lines) && i <= last+2*contextLines+1 && (lines[i].sign != ' ' || isContext(i)); i++ {
			if lines[i].sign != ' ' {
				last = i
			}
		}
		start, end := first, last+1
		for start > first-contextLines && isContext(start-1) {
			start--
		}
		// git takes a hunk with no context after it for one at the end of the file.
		for end <= last+contextLines && (isContext(end) || end == last+1 && end < len(lines)) {
			end++
		}
		writeHunk(out, lines[start:end])
		masked = masked || slices.ContainsFunc(lines[start:end], func(l line) bool { return l.masked })
		first = last
	}
	return masked
}

func writeHunk(out *bufio.Writer, hunk []line) {
	first, past := hunk[0], hunk[len(hunk)-1].advanced()
	extent := func(from, to int) string { return fmt.Sprintf("%d,%d", min(from+1, to), to-from) }
	fmt.Fprintf(out, "@@ -%s +%s @@\n", extent(first.before, past.before), extent(first.after, past.after))
	for _, l := range hunk {
		fmt.Fprintf(out, "%c%s", l.sign, l.text)
		if !strings.HasSuffix(l.text, "\n") {
			fmt.Fprint(out, "\n\\ No newline at end of file\n")
		}
	}
}
