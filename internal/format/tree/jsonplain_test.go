package tree

import (
	"strings"
	"testing"
)

func TestSkipPlainStopsAtEverySpecialByte(t *testing.T) {
	for _, filler := range []string{"a", " ", "#", "]", "\x7f", "\x80", "\xa2", "\xdc", "\xff"} {
		for c := range 256 {
			for at := range 16 {
				text := strings.Repeat(filler, at) + string([]byte{byte(c)}) + strings.Repeat(filler, 23-at)
				want := len(text)
				if c < ' ' || c == '"' || c == '\\' {
					want = at
				}
				if got := skipPlain(text, 0); got != want {
					t.Fatalf("skipPlain(%q) = %d, want %d", text, got, want)
				}
			}
		}
	}
}
