package cmake

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// A script is the commands of one file, in their order.
type script struct {
	file     *engine.File
	commands []command
}

type command struct {
	// name is in lower case.
	name string
	args []argument
}

// An argument is as it is written, without its quotes or brackets.
type argument struct {
	model.Text
	// quoted says that it is never split into a list, and bracketed that it has no variables either.
	quoted, bracketed bool
	// start and end take in any quotes.
	start, end int
}

func (a argument) whole() engine.Span { return a.Span.File.Span(a.start, a.end) }

type scanner struct {
	*engine.Reading
	at int
}

func parseScript(r *engine.Reading) (*script, error) {
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	r.Comments("#")
	s, parsed := scanner{Reading: r}, &script{file: r.File}
	for {
		if err := s.skipBlank(); err != nil || s.at == len(s.Text) {
			return parsed, err
		}
		c, err := s.command()
		if err != nil {
			return nil, err
		}
		parsed.commands = append(parsed.commands, c)
	}
}

// skipBlank passes over white space and comments.
func (s *scanner) skipBlank() error {
	for {
		s.at = len(s.Text) - len(strings.TrimLeft(s.Text[s.at:], " \t\r\n"))
		if !strings.HasPrefix(s.Text[s.at:], "#") {
			return nil
		}
		s.at++
		if _, found, err := s.bracket(); err != nil {
			return err
		} else if !found {
			s.skipTo("\r\n")
		}
	}
}

func (s *scanner) skipTo(stops string) {
	if i := strings.IndexAny(s.Text[s.at:], stops); i >= 0 {
		s.at += i
	} else {
		s.at = len(s.Text)
	}
}

func (s *scanner) command() (command, error) {
	start := s.at
	s.skipTo("( \t\r\n")
	c := command{name: strings.ToLower(s.Text[start:s.at])}
	s.at = len(s.Text) - len(strings.TrimLeft(s.Text[s.at:], " \t"))
	if c.name == "" || !strings.HasPrefix(s.Text[s.at:], "(") {
		return c, s.Errorf(start, s.at, "invalid CMake: expected a command and its opening parenthesis")
	}
	for depth := 0; ; {
		if err := s.skipBlank(); err != nil {
			return c, err
		}
		switch {
		case s.at == len(s.Text):
			return c, s.Errorf(start, start+1, "invalid CMake: the command has no closing parenthesis")
		case s.Text[s.at] == '(':
			s.at, depth = s.at+1, depth+1
		case s.Text[s.at] == ')':
			if s.at, depth = s.at+1, depth-1; depth == 0 {
				s.Statement(start, s.at)
				return c, nil
			}
		default:
			first := s.at
			arg, err := s.argument()
			if err != nil {
				return c, err
			}
			arg.start, arg.end = first, s.at
			c.args = append(c.args, arg)
		}
	}
}

func (s *scanner) argument() (argument, error) {
	if text, found, err := s.bracket(); found {
		return argument{Text: text, quoted: true, bracketed: true}, err
	}
	start, stops := s.at, "\\\"()# \t\r\n"
	quoted := s.Text[start] == '"'
	if quoted {
		s.at, stops = s.at+1, "\\\""
	}
	for s.skipTo(stops); strings.HasPrefix(s.Text[s.at:], `\`); s.skipTo(stops) {
		s.at = min(s.at+2, len(s.Text))
	}
	switch {
	case !quoted:
		return argument{Text: s.text(start, s.at)}, nil
	case s.at == len(s.Text):
		return argument{}, s.Errorf(start, start+1, "invalid CMake: the quote is not closed")
	}
	s.Literal(start, s.at)
	s.at++
	return argument{Text: s.text(start+1, s.at-1), quoted: true}, nil
}

// bracket reads [[TEXT]] or [=[TEXT]=], if one starts here.
func (s *scanner) bracket() (text model.Text, found bool, err error) {
	rest, opens := strings.CutPrefix(s.Text[s.at:], "[")
	if !opens {
		return text, false, nil
	}
	signs := rest[:len(rest)-len(strings.TrimLeft(rest, "="))]
	if rest, opens = strings.CutPrefix(rest[len(signs):], "["); !opens {
		return text, false, nil
	}
	start, length := len(s.Text)-len(rest), strings.Index(rest, "]"+signs+"]")
	if length < 0 {
		return text, true, s.Errorf(s.at, start, "invalid CMake: the bracket is not closed")
	}
	s.at = start + length + len(signs) + len("]]")
	return s.text(start, start+length), true, nil
}

func (s *scanner) text(start, end int) model.Text {
	return model.Text{Value: s.Text[start:end], Span: s.File.Span(start, end)}
}
