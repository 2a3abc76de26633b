package jvm

import (
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// Properties reads a Java properties file. Of two lines with one key, the later counts.
var Properties = &engine.Parser[map[string]model.Text]{Parse: parseProperties}

func parseProperties(r *engine.Reading) (map[string]model.Text, error) {
	r.Comments("#")
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	properties := map[string]model.Text{}
	var joined strings.Builder
	var span engine.Span
	flush := func() {
		line := model.Text{Value: joined.String(), Span: span}
		if end := strings.IndexAny(line.Value, "=: \t"); end > 0 {
			value := line.Slice(end, len(line.Value)).Trim()
			if strings.IndexAny(value.Value, "=:") == 0 {
				value = value.Slice(1, len(value.Value)).Trim()
			}
			value.Value = unescape(value.Value)
			properties[line.Value[:end]] = value
			r.Statement(span.Start, span.End)
		}
		joined.Reset()
	}
	for line := range format.Lines(r.File) {
		line = line.Trim()
		if joined.Len() == 0 {
			if span = line.Span; line.Value == "" || line.Value[0] == '#' || line.Value[0] == '!' {
				continue
			}
		}
		span.End = line.Span.End
		continued := (len(line.Value) - len(strings.TrimRight(line.Value, `\`))) % 2
		if joined.WriteString(line.Value[:len(line.Value)-continued]); continued == 0 {
			flush()
		}
	}
	flush()
	return properties, nil
}

func unescape(text string) string {
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		if plain.WriteString(before); !found || after == "" {
			return plain.String()
		}
		if letter, _, rest, err := strconv.UnquoteChar(text[len(before):], 0); err == nil && strings.ContainsAny(after[:1], "utnrf") {
			plain.WriteRune(letter)
			text = rest
		} else {
			plain.WriteByte(after[0])
			text = after[1:]
		}
	}
}
