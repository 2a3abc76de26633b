//go:build integration

package integration_test

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/inputs"
)

func TestBashAndMakeSeeTheIntendedWords(t *testing.T) {
	t.Parallel()
	parts := []string{"a", "--b=c", "7", " ", "'", `"`, `\`, "$x", "$(y)", "$$", " #", "`", "{a,b}", "<", "&", ";", "*", "~", "é", "%", "!"}
	r := rand.New(rand.NewPCG(3, 4))
	for _, in := range []struct{ program, option, path, text string }{
		{"bash", "--", "a.sh", "false || ./show one two>&1; ./show last\n"},
		{"bash", "--", "a.sh", "x=\"$(./show \"one\" \\\n two)\"; printf %s \"$x\"; ./show last\n"},
		{"make", "-f", "Makefile", "L = last\nall:\n\t@./show one \\\n\t  two && ./show $(L)\n"},
		{"make", "-f", "Makefile", "all: ; @./show 'one' two; ./show last\n"},
	} {
		s := newSandbox(t)
		s.env = append(s.env, "MAKEFLAGS=", "MAKELEVEL=")
		s.write("show", "#!/bin/sh\nprintf '<%s>' \"$@\"\n")
		must(t, os.Chmod(s.path("show"), 0o777))
		c := firstNamed(t, ruletest.Files{in.path: in.text}, "show")
		for round := range 90 {
			var word strings.Builder
			for range r.IntN(4) {
				word.WriteString(parts[r.IntN(len(parts))])
			}
			e, ok, want := editInTurn(c, round, word.String())
			if !ok {
				t.Fatalf("%q was refused in\n%s", word.String(), in.text)
			}
			text := in.text[:e.Span.Start] + e.NewText + in.text[e.Span.End:]
			s.write(in.path, text)
			if got, err := s.command(in.program, in.option, in.path).CombinedOutput(); err != nil || string(got) != want+"<last>" {
				t.Fatalf("%s\nprints %s (%v), want %s<last>", text, got, err, want)
			}
		}
	}
}

func editInTurn(c *model.Command, round int, word string) (e engine.Edit, ok bool, printed string) {
	switch round % 3 {
	case 0:
		e, ok = c.Edit(c.Args[1], word)
		return e, ok, "<one><" + word + ">"
	case 1:
		e, ok = c.Insert(c.Args[0], word)
		return e, ok, "<one><" + word + "><two>"
	}
	e, ok = c.Replace("./show '"+strings.ReplaceAll(word, "'", `'\''`)+"' | cat", c.Pipeline()[0])
	return e, ok, "<" + word + "><one><two>"
}

func firstNamed(t *testing.T, files ruletest.Files, name string) *model.Command {
	t.Helper()
	for _, c := range inputs.Commands.Get(files.Snapshot())[0].Commands {
		if c.Name == name {
			return c
		}
	}
	t.Fatalf("no command is named %s", name)
	return nil
}
