package tree

import "strings"

// directives returns the lines that start with % and belong to the first document marker at or after from.
// marker is where that starts, or the length of the text.
func directives(text string, from int) (starts []int, marker int) {
	for marker = from; marker < len(text); {
		line, _, _ := strings.Cut(text[marker:], "\n")
		switch content := strings.TrimSpace(line); {
		case strings.HasPrefix(line, "---") && (len(line) == 3 || strings.IndexByte(spaces, line[3]) >= 0):
			return starts, marker
		case strings.HasPrefix(line, "%"):
			starts = append(starts, marker)
		case content != "" && content[0] != '#':
			starts = nil
		}
		marker += len(line) + 1
	}
	return nil, len(text)
}

// documentEnd returns where the document that starts at an offset gives way to the next, with its directives.
func documentEnd(text string, start int) int {
	from := start + 1
	if text[start] == '%' {
		_, marker := directives(text, start)
		from = min(marker+1, len(text))
	}
	i := strings.Index(text[from-1:], "\n---")
	if i < 0 {
		return len(text)
	}
	end := from + i
	if strings.Contains(text[from-1:end], "\n%") {
		if starts, _ := directives(text, from+strings.IndexByte(text[from-1:], '\n')); len(starts) > 0 {
			return starts[0]
		}
	}
	return end
}

// withKnownDirectives returns a text of the same length in which the directives that change nothing are
// comments. The library refuses any version but 1.1, and the reserved ones that the specification says to pass over.
func withKnownDirectives(text string) string {
	if !strings.HasPrefix(text, "%") && !strings.Contains(text, "\n%") {
		return text
	}
	known := []byte(text)
	for at := 0; at < len(text); {
		starts, marker := directives(text, at)
		for _, start := range starts {
			line, _, _ := strings.Cut(text[start:], "\n")
			if words := append(strings.Fields(line), ""); words[0] != "%TAG" && (words[0] != "%YAML" || strings.HasPrefix(words[1], "1.")) {
				known[start] = '#'
			}
		}
		at = marker + 1
	}
	return string(known)
}
