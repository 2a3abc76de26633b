package engine_test

import (
	"cmp"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"https://deploy:p%40ss@h.example/x":                      "https://deploy:***@h.example/x",
		"https://deploy:p@ss@h.example":                          "https://deploy:***@h.example",
		"git+ssh://deploy%3Apass@h.example/x":                    "git+ssh://***@h.example/x",
		"https://0a1b2c3d4e5f6a7b8c9d0e1f:x-oauth-basic@h/x":     "https://***@h/x",
		"https://h.example/x?a=1&Access_Token=abc&b=2#f":         "https://h.example/x?a=1&Access_Token=***&b=2#f",
		"https://h.example/x?%74oken=abc":                        "https://h.example/x?%74oken=***",
		`"https://a:b@one.example" and https://c:d@two.example/`: `"https://a:***@one.example" and https://c:***@two.example/`,
		"https://proxy.example/?u=https://a:b@h.example":         "https://proxy.example/?u=https://a:***@h.example",
		"ssh://git@h.example:22/x@main":                          "",
		"https://${USER}:${TOKEN}@h.example":                     "",
		"https://${USER:-ci}@h.example":                          "",
		"https://ci:%24%7BTOKEN%7D@h.example":                    "",
		"https://ci:${{ secrets.TOKEN }}@h.example":              "",
		"https://h.example/x?token=$TOKEN&ref=main":              "",
		"https://h.example/@scope/name":                          "",
	} {
		if got := engine.Redact(text); got != cmp.Or(want, text) {
			t.Errorf("Redact(%q) = %q, want %q", text, got, cmp.Or(want, text))
		}
	}
}
