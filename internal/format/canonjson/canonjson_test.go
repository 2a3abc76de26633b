package canonjson_test

import (
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/canonjson"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

func TestDialects(t *testing.T) {
	parser := engine.Parser[*tree.Node]{Parse: tree.JSON}
	for _, c := range []struct{ in, python, php string }{
		{`{"b":[1,true,null],"a":{}}`, `{"a": {}, "b": [1, true, null]}`, `{"b":[1,true,null],"a":[]}`},
		{`{"0":"x","1":"y"}`, `{"0": "x", "1": "y"}`, `["x","y"]`},
		{`{"1":"y","0":"x"}`, `{"0": "x", "1": "y"}`, `{"1":"y","0":"x"}`},
		{`["a/<&>\"\\\n\u0001"]`, `["a/<&>\"\\\n\u0001"]`, `["a\/<&>\"\\\n\u0001"]`},
		{`["é😀\u007f"]`, `["\u00e9\ud83d\ude00\u007f"]`, `["\u00e9\ud83d\ude00` + "\x7f" + `"]`},
		{`[1.50,2.0,1e3,1e-7,1e25]`, `[1.5, 2.0, 1000.0, 1e-07, 1e+25]`, `[1.5,2,1000,1.0e-7,1.0e+25]`},
	} {
		node, err := parser.Peek(engine.NewFile("in.json", []byte(c.in)))
		if err != nil {
			t.Fatal(err)
		}
		if got := string(canonjson.Python(canonjson.Of(node))); got != c.python {
			t.Errorf("Python(%s) = %s, want %s", c.in, got, c.python)
		}
		if got := string(canonjson.PHP(canonjson.Of(node))); got != c.php {
			t.Errorf("PHP(%s) = %s, want %s", c.in, got, c.php)
		}
	}
}
