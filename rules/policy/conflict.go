package policy

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/python/layer"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

func relation(l model.Layer) string {
	if l.Cumulative {
		return "extends"
	}
	return "must agree with"
}

// reportConflicts reports the conflicts of one lock. Compiling it once more repairs them all.
func reportConflicts(p *engine.Pass, upper *model.Lock, conflicts []layer.Conflict) {
	helps := map[*model.Lock]string{}
	for _, c := range conflicts {
		name, lower := c.Lower.Name.Value, c.Layer.Lower
		if helps[lower] == "" {
			helps[lower] = conflictHelp(upper, lower, conflicts)
		}
		finding := engine.Finding{
			Span: upper.File.Whole(), Subject: name, Help: helps[lower], Cause: upper.Stale(), Related: layerNotes(c.Layer, c.Lower),
			Message: fmt.Sprintf("%s is missing, but %s, which this lock extends, has it", c.Lower, lower.File.Path),
		}
		if c.Upper != nil {
			finding.Span, finding.Facts = c.Upper.Version.Span, fact.Of(name, c.Upper.Version.Value, c.Lower.Version.Value)
			finding.Message = fmt.Sprintf("%s is at %s, but %s, which this lock %s, has %s",
				name, c.Upper.Version.Value, lower.File.Path, relation(c.Layer), c.Lower.Version.Value)
		}
		p.Report(finding)
	}
}

// movesNamed is as many packages as one command of a help line moves.
const movesNamed = 20

// conflictHelp offers to move either lock, since what only the upper one has may hold a shared package back.
func conflictHelp(upper, lower *model.Lock, conflicts []layer.Conflict) string {
	var up, down []string
	move := func(to *model.Package) string { return "-P " + locks.Quote(to.Name.Value+"=="+to.Version.Value) }
	for _, c := range conflicts {
		if c.Layer.Lower == lower && c.Upper != nil && len(up) < movesNamed {
			up, down = append(up, move(c.Lower)), append(down, move(c.Upper))
		}
	}
	if len(up) == 0 || upper.Mandate != nil && upper.Relock != "" {
		return upper.RelockHelp()
	}
	byHand := func(lock, other *model.Lock) string {
		return fmt.Sprintf("remove the entry and %s, with %s as a constraint", lock.RelockHelp(), other.File.Path)
	}
	return cmp.Or(pip.Recompile(upper, strings.Join(up, " ")), byHand(upper, lower)) + "; if this lock cannot move, move the other: " +
		cmp.Or(pip.Recompile(lower, strings.Join(down, " ")), byHand(lower, upper))
}

func layerNotes(l model.Layer, lower *model.Package) []engine.Note {
	return []engine.Note{
		{Span: lower.Name.Span, Message: "locked here as " + lower.String()},
		{Span: l.Span, Message: "this says that the lock " + relation(l) + " " + l.Lower.File.Path},
	}
}
