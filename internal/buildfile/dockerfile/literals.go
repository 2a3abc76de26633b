package dockerfile

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// markLiterals tells the engine where an instruction has no comments: in quotes, in its here-documents,
// and in what RUN hands to a shell, which finds its own.
func markLiterals(r *engine.Reading, in Instruction) {
	if !strings.Contains(in.Span.Text(), "#") {
		return
	}
	start := in.Span.Start
	var quote byte
	for line := range strings.Lines(in.Span.Text()) {
		from := start
		start += len(line)
		code := strings.TrimSpace(line)
		if code == "" || code[0] == '#' {
			continue
		}
		end := len(line)
		if in.Keyword != "RUN" {
			end, quote = commentStart(line, quote)
		}
		r.Literal(from, from+end)
		if len(in.Heredocs) > 0 && !strings.HasSuffix(code, `\`) && !strings.HasSuffix(code, "`") {
			r.Literal(start, in.Span.End)
			return
		}
	}
}

// commentStart returns the offset of a line's first # outside quotes, or else its length. It is
// given, and returns, the quote that is open.
func commentStart(line string, quote byte) (int, byte) {
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '#' && strings.HasSuffix(line[:i], " "):
			return i, 0
		}
	}
	return len(line), quote
}
