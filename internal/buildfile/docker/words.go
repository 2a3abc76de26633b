package docker

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// RunLine sorts out the arguments of `docker run`. The first operand is the image.
func RunLine(args []model.Word) argv.Line {
	syntax := argv.Syntax{Valued: runValued, Ordered: true}
	line := syntax.Parse(args)
	for len(line.Operands) > 1 && holdsOptions(line.Operands[0]) {
		rest := syntax.Parse(line.Operands[1:])
		line.Options, line.Operands = append(line.Options, rest.Options...), rest.Operands
	}
	return line
}

// holdsOptions reports whether a word with no known value is written as further options are: ${X:+-e X}, or $RUN_FLAGS.
func holdsOptions(word model.Word) bool {
	if !word.Opaque() || word.Span.File == nil {
		return false
	}
	written := strings.ToLower(strings.TrimRight(word.Span.Text(), `"}[@]) `))
	return strings.Contains(written, ":+") || slices.ContainsFunc([]string{"opts", "options", "args", "flags", "flag"},
		func(end string) bool { return strings.HasSuffix(written, end) })
}

// unquoted returns a word as its file spells it, less any quotes around it.
func unquoted(word model.Word) model.Text {
	written := model.Text{Value: word.Span.Text(), Span: word.Span}
	if n := len(written.Value); n > 2 && strings.ContainsAny(written.Value[:1], `"'`) && written.Value[0] == written.Value[n-1] {
		return written.Slice(1, n-1)
	}
	return written
}

// imageValue is [expanded], with the place where a variable in the word is set.
func imageValue(word model.Word) expand.Value {
	value := expanded(word)
	if origin := word.Origin; origin.File != nil && origin != word.Span {
		value.Origins = []engine.Note{{Span: origin, Message: "its value is set here"}}
	}
	return value
}

// expanded turns the placeholders of a word into the marks that references use.
func expanded(word model.Word) expand.Value {
	var value expand.Value
	for rest := word.Value; ; {
		before, after, found := strings.Cut(rest, "${")
		if value.Append(expand.Value{Text: before}); !found {
			return value
		}
		var name string
		name, rest, _ = strings.Cut(after, "}")
		value.Append(expand.Missing(name))
	}
}
