package reporters

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lockcheck/lockcheck/engine"
)

// Plain makes text from a repository safe to print as part of one line. It hides secrets, and
// spells out whatever could move a terminal's cursor, reorder the line or form a CI command.
func Plain(text string) string { return inert(engine.Redact(text)) }

var commandBreaker = strings.NewReplacer("##[", `#\x23[`, "##vso[", `#\x23vso[`)

func inert(text string) string {
	var out strings.Builder
	for i, r := range text {
		switch {
		case r == '\t':
			out.WriteByte(' ')
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd"):
			fmt.Fprintf(&out, `\x%02x`, text[i])
		case r == ':' && strings.HasPrefix(text[i:], "::") && strings.TrimSpace(text[:i]) == "":
			out.WriteString(`\x3a`)
		case unicode.IsGraphic(r):
			out.WriteRune(r)
		default:
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		}
	}
	if !strings.Contains(text, "##") {
		return out.String()
	}
	return commandBreaker.Replace(out.String())
}

// WriteJSON writes a value as all of lockcheck's JSON is written: indented, and with whatever a
// terminal or a CI log would act on spelled as an escape.
func WriteJSON[T any](w io.Writer, value T) error {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	out, text := bufio.NewWriter(w), encoded.String()
	for i, r := range text {
		startsCommand := r == '#' && (strings.HasPrefix(text[i:], "##[") || strings.HasPrefix(text[i:], "##vso["))
		if startsCommand || r >= 0x7f && r <= 0xffff && !unicode.IsGraphic(r) {
			fmt.Fprintf(out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.Flush()
}
