package ion_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"pgregory.net/rapid"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
)

// content is a lock as another TOML library sees it.
type content struct {
	Schema int
	Sets   map[string]set
	Deps   map[string]deps
	Fetch  map[string]fetch
}

type (
	deps map[string]dep
	set  struct {
		Anchor, Snapshot string
		Head             string `toml:"charter_head"`
		Mirrors          []string
	}
	dep struct {
		Publish, Version string
		Requires         []string
	}
	fetch struct{ Digest, URL string }
)

// decode leaves out what has no meaning: the order of edges, and sets without deps.
func decode(text string) (content, error) {
	c := content{Sets: map[string]set{}, Deps: map[string]deps{}, Fetch: map[string]fetch{}}
	_, err := toml.Decode(text, &c)
	maps.DeleteFunc(c.Deps, func(_ string, group deps) bool { return len(group) == 0 })
	for _, group := range c.Deps {
		for _, d := range group {
			slices.Sort(d.Requires)
		}
	}
	return c, err
}

func read(text string) (*ion.Lock, error) {
	return ion.Parser.Peek(engine.NewFile("atom.lock", []byte(text)))
}

func drawContent(t *rapid.T) content {
	text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("a.-'\"\\#\t\n\r\b\f\x00\x1b\x7f\u00a0\u2028é"))))
	label := rapid.StringMatching(`[abBé][a0_é-]{0,2}`)
	list := rapid.Map(rapid.SliceOfNDistinct(text, 0, 3, rapid.ID), func(items []string) []string { return append([]string{}, items...) })
	sets := rapid.Custom(func(t *rapid.T) set {
		return set{text.Draw(t, "anchor"), text.Draw(t, "snapshot"), text.Draw(t, "head"), list.Draw(t, "mirrors")}
	})
	groups := rapid.Map(rapid.MapOfN(label, rapid.Custom(func(t *rapid.T) dep {
		edges := list.Draw(t, "requires")
		slices.Sort(edges)
		return dep{text.Draw(t, "publish"), text.Draw(t, "version"), edges}
	}), 1, 3), func(group map[string]dep) deps { return group })
	fetches := rapid.Custom(func(t *rapid.T) fetch { return fetch{text.Draw(t, "digest"), text.Draw(t, "url")} })
	return content{
		Schema: 2,
		Sets:   rapid.MapOfN(label, sets, 0, 3).Draw(t, "sets"),
		Deps:   rapid.MapOfN(label, groups, 0, 3).Draw(t, "deps"),
		Fetch:  rapid.MapOfN(text.Filter(func(name string) bool { return name != "" }), fetches, 0, 3).Draw(t, "fetch"),
	}
}

// A speller writes content in one of the many ways that TOML allows.
type speller struct{ *rapid.T }

func (s speller) oneOf(choices ...string) string {
	return rapid.SampledFrom(choices).Draw(s.T, "choice")
}
func (s speller) shuffled(items []string) []string {
	return rapid.Permutation(items).Draw(s.T, "order")
}

func (s speller) text(value string) string {
	escaped := `"`
	for _, c := range value {
		escaped += fmt.Sprintf(`\U%08x`, c)
	}
	if strings.ContainsFunc(value, func(c rune) bool { return c < ' ' || c == '\'' || c == 0x7f }) {
		return escaped + `"`
	}
	return s.oneOf(escaped+`"`, "'"+value+"'")
}

func (s speller) key(name string) string {
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0_-") == "" {
		return s.oneOf(name, s.text(name))
	}
	return s.text(name)
}

func (s speller) pair(key, value string) string { return key + s.oneOf("=", " = ", "\t=  ") + value }

func (s speller) list(items []string) string {
	var quoted []string
	for _, item := range items {
		quoted = append(quoted, s.text(item))
	}
	if len(items) > 0 && s.oneOf("one line", "several") == "several" {
		return "[ # why\n  " + strings.Join(quoted, ",\n  ") + ",\n]"
	}
	return "[" + strings.Join(quoted, s.oneOf(",", " , ")) + "]"
}

func (s speller) spell(c content) string {
	top, tables := []string{s.pair(s.key("schema"), s.oneOf("2", "+2", "0x2", "0o2", "0b10"))}, []string{}
	styles := map[string]string{}
	entry := func(path []string, pairs ...string) {
		section := path[0]
		if styles[section] == "" {
			styles[section] = s.oneOf("header", "dotted", "inline")
		}
		for i, name := range path {
			path[i] = s.key(name)
		}
		name := strings.Join(path, s.oneOf(".", " . "))
		switch pairs = s.shuffled(pairs); styles[section] {
		case "header":
			tables = append(tables, "["+name+"]\n"+strings.Join(pairs, s.oneOf("\n", "\n\n  ", " # note\n")))
		case "inline":
			top = append(top, s.pair(name, "{"+strings.Join(pairs, ", ")+"}"))
		default:
			for _, pair := range pairs {
				top = append(top, name+"."+pair)
			}
		}
	}
	field := func(key, value string) string { return s.pair(s.key(key), s.text(value)) }
	for _, alias := range slices.Sorted(maps.Keys(c.Sets)) {
		v := c.Sets[alias]
		entry([]string{"sets", alias},
			field("anchor", v.Anchor), field("charter_head", v.Head), field("snapshot", v.Snapshot), s.pair("mirrors", s.list(v.Mirrors)))
	}
	for _, alias := range slices.Sorted(maps.Keys(c.Deps)) {
		for _, label := range slices.Sorted(maps.Keys(c.Deps[alias])) {
			v := c.Deps[alias][label]
			entry([]string{"deps", alias, label},
				field("publish", v.Publish), field("version", v.Version), s.pair("requires", s.list(s.shuffled(v.Requires))))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Fetch)) {
		entry([]string{"fetch", name}, field("digest", c.Fetch[name].Digest), field("url", c.Fetch[name].URL))
	}
	text := strings.Join(append(s.shuffled(top), s.shuffled(tables)...), "\n") + s.oneOf("", "\n", "\n\n")
	return s.oneOf("", "\ufeff") + strings.ReplaceAll(text, "\n", s.oneOf("\n", "\r\n"))
}

func TestEverySpellingHasOneEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		encode := func(text string) string {
			lock, err := read(text)
			if err != nil {
				t.Fatalf("%v in:\n%s", err, text)
			}
			if fault := lock.Invalid(); fault != nil {
				t.Fatalf("%s in:\n%s", fault.Message, text)
			}
			return lock.Encode()
		}
		want := drawContent(t)
		canonical := encode(speller{t}.spell(want))
		for _, other := range []string{encode(speller{t}.spell(want)), encode(canonical)} {
			if other != canonical {
				t.Fatalf("two encodings:\n%s\nand:\n%s", canonical, other)
			}
		}
		if got, err := decode(canonical); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("read back as %#v (%v), want %#v, from:\n%s", got, err, want, canonical)
		}
	})
}

func TestEscapesAreMinimal(t *testing.T) {
	lock, err := read(`schema = 2` + "\n" + `fetch.x = {digest = "", url = "\t\u00a0\u002f\u0022\u005c\u0008\u000a\u000c\u000d\u001b\u007f"}`)
	if err != nil {
		t.Fatal(err)
	}
	if want := "url = \"\t\u00a0/" + `\"\\\b\n\f\r\u001B\u007F"` + "\n"; !strings.HasSuffix(lock.Encode(), want) {
		t.Errorf("got:\n%s\nwant it to end in:\n%s", lock.Encode(), want)
	}
}

// FuzzEncode holds that a fix never changes what a lock says.
func FuzzEncode(f *testing.F) {
	for _, pattern := range []string{"*/*/atom.lock", "*/*/*/atom.lock"} {
		names, _ := filepath.Glob("../../../fixtures/" + pattern)
		for _, name := range names {
			data, err := os.ReadFile(name)
			if err != nil {
				f.Fatal(err)
			}
			f.Add(string(data))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		lock, err := read(text)
		if err != nil || lock.Invalid() != nil {
			return
		}
		canonical := lock.Encode()
		if again, err := read(canonical); err != nil || again.Invalid() != nil || again.Encode() != canonical {
			t.Fatalf("the encoding does not encode to itself (%v):\n%s", err, canonical)
		}
		want, err := decode(lock.File.Text())
		if err != nil {
			t.Fatalf("another library refuses the lock: %v", err)
		}
		if got, err := decode(canonical); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("read back as %#v (%v), want %#v", got, err, want)
		}
	})
}
