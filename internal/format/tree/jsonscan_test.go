package tree_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// The scanner must take exactly what the standard library takes, whether it keeps a value or skips it.
func FuzzJSONSyntax(f *testing.F) {
	for _, seed := range []string{
		`0`, `-0.5e+10`, `01`, `1.`, `1e`, `-`, `.5`, `+1`, `true`, `tru`, `nulls`, `"\u00e9\n\/"`, `"\u12g4"`, `"\x"`, "\"\t\"", `"a`, `"\`,
		`[]`, `[ ]`, `[1,]`, `[,]`, `[1 2]`, `[1}`, `{ }`, `{"b":[{}]}`, `{"b":1,}`, `{"b" 1}`, `{b:1}`, `{"b":}`, `{"b":1]`, "[\x00]", ``,
	} {
		f.Add(seed)
	}
	skipping := func(r *engine.Reading) (*tree.Node, error) {
		return tree.JSONSkipping(r, func(string, int) bool { return true })
	}
	f.Fuzz(func(t *testing.T, value string) {
		data := []byte(`{"a": ` + value + `}`)
		for _, parse := range []func(*engine.Reading) (*tree.Node, error){tree.JSON, skipping} {
			_, err := (&engine.Parser[*tree.Node]{Parse: parse}).Peek(engine.NewFile("a.json", data))
			if err != nil && (strings.Contains(err.Error(), "duplicate key") || strings.Contains(err.Error(), "limit")) {
				continue
			}
			if valid := json.Valid(data); valid != (err == nil) || err != nil && !strings.HasPrefix(err.Error(), "a.json:") {
				t.Errorf("%q: valid is %t, but the error is %v", data, valid, err)
			}
		}
	})
}
