package tree

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v4"

	"github.com/lockcheck/lockcheck/engine"
)

type syntax = func(*engine.Reading) (*Node, error)

func read(parse syntax, text string) (*Node, error) {
	return (&engine.Parser[*Node]{Parse: parse}).Peek(engine.NewFile("f", []byte(text)))
}

// generate makes a value as the other libraries hold it, since they are what we are compared with.
func generate(random *rand.Rand, depth int) any {
	words := []string{"a", "b c", "é𝄞", "x.y", `q"'\`, "two\nlines", "", "#", "true", "1.0"}
	switch kind := random.IntN(6); {
	case depth == 0 || kind == 0 && depth < 4:
		members := map[string]any{}
		for range random.IntN(6) {
			members[words[random.IntN(len(words))]+strconv.Itoa(random.IntN(3))] = generate(random, depth+1)
		}
		return members
	case kind == 1 && depth < 4:
		items := []any{}
		for range random.IntN(4) {
			items = append(items, generate(random, (depth+1)*random.IntN(2)+depth/2*2))
		}
		return items
	case kind == 2:
		return random.IntN(2) == 0
	case kind == 3:
		return random.IntN(1000)
	}
	return words[random.IntN(len(words))]
}

// plain converts a tree back, and checks that each simple key and value is where its span says.
func plain(t *testing.T, n *Node) any {
	for _, text := range []struct {
		value string
		span  engine.Span
	}{{n.key, n.Key().Span}, {n.value, n.Span()}} {
		if text.value != "" && !strings.ContainsAny(text.value, "\"'\\\n𝄞") && text.span.Text() != text.value {
			t.Fatalf("%q is placed at %q", text.value, text.span.Text())
		}
	}
	switch n.Kind() {
	case Map:
		members := map[string]any{}
		for _, member := range n.Members() {
			members[member.key] = plain(t, n.Get(member.key))
		}
		return members
	case List:
		items := []any{}
		for _, item := range n.Items() {
			items = append(items, plain(t, item))
		}
		return items
	case Bool:
		return n.True()
	case Number:
		number, _ := strconv.Atoi(n.Value())
		return number
	default:
		return n.Value()
	}
}

func TestReadsWhatOthersWrite(t *testing.T) {
	indented := func(v any) ([]byte, error) { return json.MarshalIndent(v, "", " ") }
	for name, c := range map[string]struct {
		parse   syntax
		marshal func(any) ([]byte, error)
	}{"JSON": {JSON, indented}, "JSONC": {JSONC, indented}, "YAML": {YAML, yaml.Marshal}, "TOML": {TOML, toml.Marshal}} {
		random := rand.New(rand.NewPCG(3, 4))
		for range 200 {
			want := generate(random, 0)
			data, err := c.marshal(want)
			if err != nil {
				t.Fatal(err)
			}
			for _, text := range []string{string(data), "\ufeff" + strings.ReplaceAll(string(data), "\n", "\r\n")} {
				root, err := read(c.parse, text)
				if err != nil {
					t.Fatalf("%s: %v\n%s", name, err, text)
				}
				if got := plain(t, root); !reflect.DeepEqual(got, want) {
					t.Fatalf("%s: got %#v, want %#v\n%s", name, got, want, text)
				}
			}
		}
	}
}

// TOML's rules on reopening tables are ours to enforce, so they are compared with the reference decoder.
func TestTOMLRefusesWhatIsDefinedTwice(t *testing.T) {
	for text, valid := range map[string]bool{
		"[a.b]\n[a]\nc=1": true, "[[a]]\n[a.b]\n[[a]]\n[a.b]": true, "a.b=1\na.c=2": true, "[a]\nb.c=1\n[a.b.d]": true,
		"a=1\na=2": false, "[a]\n[a]": false, "a=1\n[a.b]": false, "a={}\n[a.b]": false, "a=[]\n[[a]]": false,
		"[[a]]\n[a]": false, "a.b=1\n[a]": false, "[a.b]\n[a]\nb.c=1": false, "a={b=1,b=2}": false,
	} {
		if _, err := read(TOML, text); (err == nil) != valid {
			t.Errorf("%q: %v, want valid = %t", text, err, valid)
		}
	}
}

func TestYAMLPlacesAndMerges(t *testing.T) {
	root, err := read(YAML, "base: &b\n  image: &i !!str 'é''x'\n  keep: 1\njob:\n  <<: *b\n  keep: 2\n  run: | # why\n    one\n      two\n  last: a\n    b\n")
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{"image": "é''x", "keep": "2", "run": "one\n      two", "last": "a\n    b"} {
		if got := root.Get("job", key).Span().Text(); got != want {
			t.Errorf("%s is placed at %q, want %q", key, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	deep := strings.Repeat("[", 1_000_000)
	for _, c := range []struct {
		parse      syntax
		text, want string
	}{
		{JSON, "{\"a\": 1,\n \"a\": 2}", `f:2:3: duplicate key "a", first on line 1`},
		{JSON, "{\"a\": 1,\n}", "invalid JSON"},
		{JSON, "{} {}", "f:1:4: invalid JSON: there is more text"},
		{JSON, `{"a": [`, "invalid JSON: unexpected EOF"},
		{JSON, "", "the file is empty"},
		{JSON, "{\n<<<<<<< HEAD\n}", "f:2:1: the file holds merge conflict markers"},
		{JSON, deep, "limit of 1000 levels"},
		{JSONC, deep, "limit of 1000 levels"},
		{JSONC, strings.Repeat(`["]",`, 1_000_000), "limit of 1000 levels"},
		{JSONC, "{\n  \"a\" 1}", "f:2:7: invalid JSON"},
		{YAML, "a: 1\na: 2", "f:2:1: duplicate key"},
		{YAML, "a: &a [*a]", "inside its own anchor"},
		{YAML, "a: [1\nb: 2", "f:2:2: invalid YAML"},
		{YAML, "a: 1\n---\nb: 2", "one YAML document"},
		{YAML, bomb, "aliases expand to more than the limit"},
		{YAML, deep, "limit of 1000 levels"},
		{TOML, "a = 1\nb = ", "f:2:"},
		{TOML, "a = " + deep, "limit of 1000 levels"},
		{TOML, strings.Repeat("a.", 2000) + "a = 1", "limit of 1000 levels"},
	} {
		if _, err := read(c.parse, c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q: got %v, want %q", c.text, err, c.want)
		}
	}
}
