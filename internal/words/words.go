// Package words has the wording that messages and reports share.
package words

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lockcheck/lockcheck/engine"
)

// Count returns a number with its noun, as in "1 error" and "2 errors".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Few lists at most so many names, as in "a, b and 7 more".
func Few(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
}

// Plain hides the secrets of a text, and spells out whatever a terminal or a CI log would act on.
func Plain(text string) string { return Inert(engine.Redact(text)) }

var commandBreaker = strings.NewReplacer("##[", `#\x23[`, "##vso[", `#\x23vso[`)

// Inert is [Plain] for text whose secrets are already hidden.
func Inert(text string) string {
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
