package gomod

import (
	"errors"
	"go/version"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/lockcheck/lockcheck/engine"
)

// newestGo is the last language version all of whose directives the parser knows.
const newestGo = "go1.26"

// parseKnown parses a go.mod or go.work. If it is for a newer Go, the statements that the parser
// refuses are passed over. The lax parser would not do by itself, since it drops `replace` too.
func parseKnown[T any](r *engine.Reading, parse func(string, []byte, modfile.VersionFixer) (T, error)) (T, error) {
	text := []byte(r.Text)
	parsed, err := parse(r.File.Name(), text, acceptQuery)
	refused, ok := errors.AsType[modfile.ErrorList](err)
	if !ok {
		return parsed, err
	}
	lax, laxErr := modfile.ParseLax(r.File.Name(), text, acceptQuery)
	if laxErr != nil || lax.Go == nil || version.Compare(version.Lang("go"+lax.Go.Version), newestGo) <= 0 {
		return parsed, err
	}
	r.Newer(lastWord(r, lax.Go.Syntax).Span)
	starts := make(map[int]bool, len(refused))
	for _, e := range refused {
		starts[e.Pos.Byte] = true
	}
	for _, statement := range lax.Syntax.Stmt {
		if start, end := statement.Span(); starts[start.Byte] {
			copy(text[start.Byte:], slices.Repeat([]byte{' '}, end.Byte-start.Byte))
		}
	}
	return parse(r.File.Name(), text, acceptQuery)
}
