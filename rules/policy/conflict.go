package policy

import (
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks/python/layer"
)

func relation(l model.Layer) string {
	if l.Cumulative {
		return "extends"
	}
	return "must agree with"
}

func conflictFinding(upper *model.Lock, c layer.Conflict) engine.Finding {
	name, lowerPath := c.Lower.Name.Value, c.Layer.Lower.File.Path
	finding := engine.Finding{Subject: name, Help: upper.RelockHelp(), Related: layerNotes(c.Layer, c.Lower)}
	if c.Upper == nil {
		finding.Span = upper.File.Whole()
		finding.Message = fmt.Sprintf("%s is missing, but %s, which this lock extends, has it", c.Lower, lowerPath)
		return finding
	}
	finding.Span, finding.Facts = c.Upper.Version.Span, fact.Of(name, c.Upper.Version.Value, c.Lower.Version.Value)
	finding.Message = fmt.Sprintf("%s is at %s, but %s, which this lock %s, has %s",
		name, c.Upper.Version.Value, lowerPath, relation(c.Layer), c.Lower.Version.Value)
	if upper.Mandate == nil || upper.Relock == "" {
		finding.Help = fmt.Sprintf("remove the entry and %s, with %s as a constraint", upper.RelockHelp(), lowerPath)
	}
	return finding
}

func layerNotes(l model.Layer, lower *model.Package) []engine.Note {
	return []engine.Note{
		{Span: lower.Name.Span, Message: "locked here as " + lower.String()},
		{Span: l.Span, Message: "this says that the lock " + relation(l) + " " + l.Lower.File.Path},
	}
}
