package cloudbuild

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
)

// maxGrowth bounds what substitutions add to one text. Past it their values count as unknown.
const maxGrowth = 1 << 16

// substitute replaces $NAME and ${NAME} by their defaults, and $$ by $. Any other $ is left for a shell.
func (c *config) substitute(text model.Text) model.Word {
	word := model.Word{Text: text}
	var out strings.Builder
	for rest := text.Value; ; {
		before, after, found := strings.Cut(rest, "$")
		if out.WriteString(before); !found {
			word.Value = out.String()
			return word
		}
		name, tail := cutName(after)
		switch value, known := c.defaultOf(name); {
		case name == "":
			out.WriteByte('$')
			tail = strings.TrimPrefix(after, "$")
		case known && out.Len() < len(text.Value)+maxGrowth:
			out.WriteString(value.Value)
			word.Origin, word.Varies = value.Span, true
		default:
			out.WriteString("${" + name + "}")
		}
		rest = tail
	}
}

// cutName splits a text that follows a $ after the name of a substitution. The name is empty if there is none.
func cutName(text string) (name, rest string) {
	inner, braced := strings.CutPrefix(text, "{")
	rest = strings.TrimLeft(inner, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
	name = inner[:len(inner)-len(rest)]
	closed := true
	if braced {
		rest, closed = strings.CutPrefix(rest, "}")
	}
	if name == "" || name[0] <= '9' || !closed {
		return "", text
	}
	return name, rest
}

// defaultOf returns the value that a substitution has unless a run is given another. An empty one only asks for a value.
func (c *config) defaultOf(name string) (model.Word, bool) {
	value := c.substitutions[name]
	if value.Text == "" {
		return model.Word{}, false
	}
	word := jobs.Word(value, value.Origins[len(value.Origins)-1].Span) // its own definition comes last
	word.Varies = true
	return word, true
}
