package readback_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/readback"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/inputs"
)

const (
	workflow     = ".github/workflows/ci.yml"
	devcontainer = ".devcontainer/devcontainer.json"
	steps        = "jobs:\n  a:\n    runs-on: ubuntu-24.04\n    steps:\n      - "
	from         = "FROM scratch\n"
)

// containers each hold the command `tool one two`. Those that are roomy can hold any printable word.
var containers = []struct {
	name, path, text string
	roomy, noShell   bool
}{
	{name: "script", path: "a.sh", text: "first 'x y'\ntool one two # why\nlast\n", roomy: true},
	{name: "function", path: "a.sh", text: "f() { first || tool one \\\n  two>log; }\nf\nlast\n", roomy: true},
	{name: "substitution", path: "a.sh", text: "x=\"$(tool one two)\"\nlast\n", roomy: true},
	{name: "backquotes", path: "a.sh", text: "x=`tool one two`\nlast\n"},
	{name: "argument", path: "a.sh", text: "sh -c 'first; tool one two'\nlast\n"},
	{name: "input", path: "a.sh", text: "sh <<END\ntool one two\nEND\nlast\n"},
	{name: "recipe", path: "Makefile", text: "V = v\nall:\n\tfirst $(V) $$x\n\t@tool one \\\n\t  two && last $(V)\n", roomy: true},
	{name: "one shell", path: "Makefile", text: ".ONESHELL:\nall:\n\tfirst\n\ttool one two\n\tlast\n", roomy: true},
	{name: "plain", path: workflow, text: steps + "run: tool one two # why\n      - run: last\n"},
	{name: "plain, on two lines", path: workflow, text: steps + "run:\n          tool one\n          two\n"},
	{name: "plain, in braces", path: workflow, text: steps + "{run: tool one two, name: a}\n"},
	{name: "single quotes", path: workflow, text: steps + "run: 'first ''x''; tool one two'\n"},
	{name: "double quotes", path: workflow, text: steps + `run: "first \"x y\" ; tool one two"` + "\n"},
	{name: "literal", path: workflow, text: steps + "run: |- # why\n          first ${{ github.sha }}\n\n          tool one two\n          last\n"},
	{name: "folded", path: workflow, text: steps + "run: >\n          tool one\n          two\n"},
	{name: "in brackets", path: ".gitlab-ci.yml", text: "a:\n  script: [first, tool one two, last]\n"},
	{name: "string", path: devcontainer, text: `{"image": "a", "postCreateCommand": "first \"x\" && tool one two"}`},
	{name: "list", path: devcontainer, text: `{"image": "a", "postCreateCommand": ["tool", "one", "two"]}`, noShell: true},
	{name: "shell form", path: "Dockerfile", text: from + "RUN --network=none first \\\n# why\n && tool one \\\n  two\nRUN last\n"},
	{name: "exec form", path: "Dockerfile", text: from + `RUN ["tool", "one", "two"]` + "\n", noShell: true},
	{name: "exec form of a shell", path: "Dockerfile", text: from + `RUN ["sh", "-c", "tool one two"]` + "\n"},
	{name: "here-document", path: "Dockerfile", text: from + "RUN <<END\nfirst\ntool one two\nEND\nRUN last\n", roomy: true},
}

func named(t *testing.T, s *engine.Snapshot, name string) *model.Command {
	t.Helper()
	for _, job := range inputs.Commands.Get(s) {
		for _, c := range job.Commands {
			if c.Name == name {
				return c
			}
		}
	}
	t.Fatalf("no command is named %s", name)
	return nil
}

func fix(e engine.Edit) *engine.Fix { return &engine.Fix{Edits: []engine.Edit{e}} }

func applied(e engine.Edit) string {
	text := e.Span.File.Text()
	return text[:e.Span.Start] + e.NewText + text[e.Span.End:]
}

func randomWord(r *rand.Rand) string {
	parts := []string{"a", "--b=c", "7", " ", "'", `"`, `\`, "$x", "$(y)", "${{", ": ", ":", " #", "`", ",", "]", "}", "<<", "&", ";", "*", "~", "é", "%"}
	var word strings.Builder
	for range r.IntN(4) {
		word.WriteString(parts[r.IntN(len(parts))])
	}
	return word.String()
}

func TestEditsReadBackInEveryContainer(t *testing.T) {
	for _, in := range containers {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			t.Run(in.name, func(t *testing.T) {
				s := ruletest.Files{in.path: strings.ReplaceAll(in.text, "\n", lineEnd)}.Snapshot()
				c, r := named(t, s, "tool"), rand.New(rand.NewPCG(1, 2))
				for round := range 120 {
					word := randomWord(r)
					if round < 6 {
						word = "--plain"
					}
					e, ok, want := change(c, round, word)
					if ok {
						wantWords(t, s, e, want)
					} else if (in.roomy || word == "--plain") && (!in.noShell || round%3 != 2) {
						t.Errorf("round %d: %q was refused", round, word)
					}
				}
			})
		}
	}
}

// change makes each kind of edit in turn, and returns the arguments that tool should have afterwards.
func change(c *model.Command, round int, word string) (e engine.Edit, ok bool, want []string) {
	i, want := round%2, []string{"one", "two"}
	switch round % 3 {
	case 0:
		e, ok = c.Edit(c.Args[i], word)
		want[i] = word
	case 1:
		e, ok = c.Insert(c.Args[i], "more", word)
		want = slices.Insert(want, i+1, "more", word)
	default:
		want = []string{word}
		if word != "--plain" {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		e, ok = c.Replace("fetch | check", "tool "+word)
	}
	return e, ok, want
}

func wantWords(t *testing.T, s *engine.Snapshot, e engine.Edit, want []string) {
	t.Helper()
	text := applied(e)
	if err := readBack(s, fix(e)); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	var got []string
	for _, arg := range named(t, ruletest.Files{e.Span.File.Path: text}.Snapshot(), "tool").Args {
		got = append(got, arg.Value)
	}
	if !slices.Equal(got, want) || e.Span.File.Path == devcontainer && !json.Valid([]byte(text)) {
		t.Fatalf("read %q, want %q\n%s", got, want, text)
	}
}

func TestOnlyAWordWrittenAsItIsCanBeEdited(t *testing.T) {
	for _, c := range [][2]string{
		{"Makefile", "I = tool one\nall:\n\t$(I) && echo done\n"},
		{"Makefile", "E =\nall:\n\ttool one$(E)\n"},
		{"Makefile", "one = one\nall:\n\ttool $(one)\n"},
		{"a.sh", "x=one\ntool $x\n"},
		{"a.sh", "f() { \"$@\"; }\nf tool one\n"},
		{"a.sh", "x='tool one'\nsh -c \"$x\"\n"},
		{"a.sh", "eval tool one\n"},
		{"a.sh", "echo | xargs -I one tool one\n"},
		{"Dockerfile", from + "RUN tool o\\\nne\n"},
		{"Dockerfile", from + `RUN ["tool", "\u006fne", "one"]` + "\n"},
		{workflow, steps + "run: tool ${{ 'one' }}\n"},
		{workflow, steps + `run: "x=\"one\" tool \x6fne one"` + "\n"},
	} {
		command := named(t, ruletest.Files{c[0]: c[1]}.Snapshot(), "tool")
		if e, ok := command.Edit(command.Args[0], "new"); ok {
			t.Errorf("%s\nbecame\n%s", c[1], applied(e))
		}
	}
}

func TestReplace(t *testing.T) {
	for text, want := range map[string]string{
		"A=1 tool 'x' 2>log | sudo sh -s; last": "a && A=1 tool 'x' 2>log && sudo sh -s; last",
		"first || tool && last":                 "first || { a && tool; } && last",
		"first | tool \"$x\" || last":           "a && first && tool \"$x\" || last",
		"! tool":                                "",
		"tool | sh &":                           "",
		"time tool":                             "",
		"tool | # why\n sh":                     "",
		"tool | (sh)":                           "",
		"tool <<END\nx\nEND":                    "",
	} {
		c, got := named(t, ruletest.Files{"a.sh": text}.Snapshot(), "tool"), ""
		if e, ok := c.Replace(append([]string{"a"}, c.Pipeline()...)...); ok {
			got = applied(e)
		}
		if got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	c := named(t, ruletest.Files{"a.sh": "tool"}.Snapshot(), "tool")
	for _, text := range []string{"", "a # why", "a; b", "a || b", "a &", `a \`, "a 'b", "a\nb", "a <<END"} {
		if _, ok := c.Replace(text, "b"); ok {
			t.Errorf("%q was taken for one command", text)
		}
	}
}

func TestEditKeepsQuotes(t *testing.T) {
	c := named(t, ruletest.Files{"a.sh": `tool "one"`}.Snapshot(), "tool")
	if e, _ := c.Edit(c.Args[0], "two"); e.NewText != `"two"` {
		t.Errorf("got %s", e.NewText)
	}
}

func TestCarelessEditsAreCaught(t *testing.T) {
	for _, c := range []struct{ path, text, old, with string }{
		{"Makefile", "I = tool one\nall:\n\t$(I) && echo done\n", "$(I)", "ci"},
		{"Makefile", "all:\n\ttool one two\n", "one", "'$x'"},
		{"a.sh", "tool one two\n", "one", "a b"},
		{"a.sh", "tool one two\n", "one", "one; other"},
		{"a.sh", "tool one\n", "one", "one #"},
		{"a.sh", "tool one\nlast\n", "tool one", "cd elsewhere"},
		{"a.sh", "tool one\nlast\n", "tool one", "tool 'one"},
		{workflow, steps + "run: tool one two\n", "one", "'a #b'"},
		{workflow, steps + "run: tool one two\n", "one", "'a: b'"},
	} {
		s, start := ruletest.Files{c.path: c.text}.Snapshot(), strings.Index(c.text, c.old)
		e := engine.Edit{Span: s.File(c.path).Span(start, start+len(c.old)), NewText: c.with}
		if readBack(s, fix(e)) == nil {
			t.Errorf("accepted:\n%s", applied(e))
		}
	}
}

func readBack(s *engine.Snapshot, fix *engine.Fix) error {
	trial, err := readback.Try(s, fix)
	if err != nil {
		return err
	}
	return trial.Commands()
}
