package reporters

import (
	"fmt"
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
