package reporters

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
)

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
