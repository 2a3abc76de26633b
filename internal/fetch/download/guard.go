package download

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// This file works out whether a job would still come to the use of a download after its check has failed.

// trusted reports whether the current command can be reached only with the bytes that were meant.
func (t *tracker) trusted(p *payload) bool {
	if len(p.checks) == 0 || p.pinned {
		return p.pinned
	}
	if slices.ContainsFunc(p.checks, func(check *model.Command) bool { return t.guards(check, p, false) }) {
		p.guarded = true
		return true
	}
	for _, check := range p.checks {
		if check.Caller != nil && check.Span.File != p.command.Span.File && t.guards(check, p, true) {
			p.unknown = "a further test in " + check.Span.File.Path + " decides whether a wrong hash stops it"
		}
	}
	p.dropChecks()
	return false
}

// dropChecks notes that the checks so far are worth nothing.
func (p *payload) dropChecks() {
	p.badCheck = &engine.Note{Span: p.checks[len(p.checks)-1].Span, Message: "the script carries on if the check fails"}
	p.checks = nil
}

// unheeded reports whether a failure of a command makes no difference to its script, or to one that called that.
func unheeded(c *model.Command) bool { return c != nil && (c.Unheeded || unheeded(c.Caller)) }

// guards reports whether no way leads from a mismatch in a check to the current command. If lenient, a way
// ends at a further test in the check's script, such as of a switch for recording new hashes.
func (t *tracker) guards(check *model.Command, p *payload, lenient bool) bool {
	ways, seen := []*model.Sequel{&check.OnFailure}, map[*model.Sequel]bool{}
	if seeksMismatch(check) {
		ways[0] = &check.OnSuccess
	}
	for len(ways) > 0 {
		way := ways[len(ways)-1]
		if ways = ways[:len(ways)-1]; way == nil || seen[way] {
			continue
		}
		seen[way] = true
		switch c := way.Command; {
		case c == nil:
			ways = append(ways, way.Next, way.Or)
		case c == t.current:
			return false
		case lenient && c.Caller == check.Caller && (c.Name == "[" || c.Name == "test"):
		case t.passed[c] && !t.reacts(c, check, p):
			ways = append(ways, &c.OnSuccess, &c.OnFailure)
		}
	}
	return true
}

// seeksMismatch reports whether a comparison succeeds when its sides differ.
func seeksMismatch(c *model.Command) bool {
	switch c.Name {
	case "[", "test":
		i := slices.IndexFunc(c.Args, func(w model.Word) bool { return argv.Set("= == != =~").Has(w.Value) })
		return i > 0 && (c.Args[i].Value == "!=") != (i > 1 && c.Args[i-2].Value == "!")
	case "grep":
		return argv.Syntax{}.Parse(c.Args).Has("-v --invert-match")
	}
	return false
}

// reacts reports whether a command, which comes after a failed check, deletes the download or asks how the check went.
func (t *tracker) reacts(c, check *model.Command, p *payload) bool {
	tells := func(w model.Word) bool {
		// A variable that is set in a branch after the check may record its failure.
		noted := w.Varies && !check.Unheeded && w.Origin.File == check.Span.File && w.Origin.Start > check.Span.Start
		return noted || slices.Contains(w.From, check)
	}
	switch c.Name {
	case "rm":
		return slices.Contains(t.given(c), p)
	case "true", "false":
		return tells(c.Program)
	case "[", "test":
		return slices.ContainsFunc(c.Args, tells)
	case "grep":
		return slices.Contains(c.Pipe, check) && slices.ContainsFunc(c.Args, func(w model.Word) bool { return strings.Contains(w.Value, "FAIL") })
	}
	return false
}
