package dockerfile

import (
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/parser"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// locate finds an instruction's words in the file, since BuildKit gives only lines.
// A word that is not there verbatim, being quoted or split, takes the place of the instruction.
func locate(lines lines, node *parser.Node) Instruction {
	span := lines.at(node.StartLine)
	span.End = lines.at(node.EndLine).End
	span.Start = span.End - len(strings.TrimLeft(span.Text(), " \t"))
	return locateIn(span, node)
}

// trigger returns the instruction that an ONBUILD holds.
func trigger(lines lines, node *parser.Node) (Instruction, bool) {
	if !strings.EqualFold(node.Value, "ONBUILD") || node.Next == nil || len(node.Next.Children) == 0 {
		return Instruction{}, false
	}
	inner, span := node.Next.Children[0], locate(lines, node).Span
	span.Start += max(strings.Index(withoutComments(span.Text()), inner.Value), 0)
	instruction := locateIn(span, inner)
	instruction.Heredocs = node.Heredocs
	return instruction, true
}

func locateIn(span engine.Span, node *parser.Node) Instruction {
	file := span.File
	instruction := Instruction{
		Keyword: strings.ToUpper(node.Value), Span: span,
		Exec: node.Attributes["json"], Heredocs: node.Heredocs,
	}
	rest := withoutComments(span.Text())
	find := func(word string) model.Text {
		i := strings.Index(rest, word)
		if i < 0 {
			return model.Text{Value: word, Span: span}
		}
		start := span.End - len(rest) + i
		rest = rest[i+len(word):]
		return model.Text{Value: word, Span: file.Span(start, start+len(word))}
	}
	find(node.Value)
	for _, flag := range node.Flags {
		instruction.Flags = append(instruction.Flags, find(flag))
	}
	for word := node.Next; word != nil; word = word.Next {
		instruction.Words = append(instruction.Words, find(word.Value))
	}
	return instruction
}

// withoutComments blanks the comment lines that may stand between continuation lines.
func withoutComments(text string) string {
	if !strings.Contains(text, "#") {
		return text
	}
	var blanked strings.Builder
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			line = strings.Repeat(" ", len(line))
		}
		blanked.WriteString(line)
	}
	return blanked.String()
}
