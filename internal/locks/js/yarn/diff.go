package yarn

import (
	"cmp"
	"fmt"
	"strings"
)

// A fileDiff is what a patch says of one file. Yarn hashes these rather than the text, so the types
// below are spelled as JSON exactly as its own.
type fileDiff struct {
	// headers has the rest of each line of the header, by how it starts.
	headers map[string]string
	hunks   []*hunk
}

type hunk struct {
	Header struct {
		Original lineRange `json:"original"`
		Patched  lineRange `json:"patched"`
	} `json:"header"`
	Parts []*hunkPart `json:"parts"`
}

type lineRange struct {
	Start  int `json:"start"`
	Length int `json:"length"`
}

type hunkPart struct {
	Type      string   `json:"type"`
	Lines     []string `json:"lines"`
	NoNewline bool     `json:"noNewlineAtEndOfFile"`
}

const diffLine = "diff --git a/"

var diffHeaders = []string{diffLine, "old mode ", "new mode ", "deleted file mode ", "new file mode ", "rename from ", "rename to ", "index ", "--- ", "+++ "}

// parseDiff splits a patch as Yarn does: a file's hunks end at the first line that cannot be in one.
func parseDiff(text string) []*fileDiff {
	var files []*fileDiff
	var file *fileDiff
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		line = strings.TrimSuffix(line, "\n")
		if file != nil && file.hunks != nil && file.readHunkLine(line) {
			continue
		}
		if file == nil || file.hunks != nil || strings.HasPrefix(line, diffLine) && file.headers[diffLine] != "" {
			file = &fileDiff{headers: map[string]string{}}
			files = append(files, file)
		}
		if strings.HasPrefix(line, "@@") {
			file.readHunkLine(line)
		}
		for _, start := range diffHeaders {
			if rest, found := strings.CutPrefix(line, start); found {
				file.headers[start] = strings.TrimSpace(rest)
			}
		}
	}
	return files
}

// readHunkLine reports whether a line can be part of a hunk, and if so adds it.
func (f *fileDiff) readHunkLine(line string) bool {
	var kind string
	switch line = cmp.Or(line, " "); line[0] {
	case '@':
		h := &hunk{}
		original, patched, _ := strings.Cut(strings.TrimPrefix(line, "@@ -"), " +")
		h.Header.Original, h.Header.Patched = parseLineRange(original), parseLineRange(patched)
		f.hunks = append(f.hunks, h)
		return true
	case '\\':
		if parts := f.hunks[len(f.hunks)-1].Parts; len(parts) > 0 {
			parts[len(parts)-1].NoNewline = true
		}
		return true
	case ' ':
		kind = "context"
	case '-':
		kind = "deletion"
	case '+':
		kind = "insertion"
	default:
		return false
	}
	h := f.hunks[len(f.hunks)-1]
	if len(h.Parts) == 0 || h.Parts[len(h.Parts)-1].Type != kind {
		h.Parts = append(h.Parts, &hunkPart{Type: kind})
	}
	part := h.Parts[len(h.Parts)-1]
	part.Lines = append(part.Lines, line[1:])
	return true
}

func parseLineRange(text string) lineRange {
	r := lineRange{Length: 1}
	_, _ = fmt.Sscanf(text, "%d,%d", &r.Start, &r.Length) // the length may be left out
	r.Start = max(r.Start, 1)
	return r
}
