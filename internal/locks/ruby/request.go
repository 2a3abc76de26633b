package ruby

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// A Request is the arguments of a call that asks for a package, as `gem` and `pod` do.
type Request struct {
	// Constraint has commas between its terms.
	Name, Constraint model.Text
	// Options has the zero text for one whose value is no literal string.
	Options map[string]model.Text
	// Computed says that some argument may hold any constraint or option.
	Computed bool
}

// ParseRequest reads what follows the name of such a call. It returns false if the package's name is computed.
func ParseRequest(tokens []Token) (Request, bool) {
	if end := slices.IndexFunc(tokens, func(t Token) bool { return IsCondition(t) || t.Is(Mark, ";") }); end >= 0 {
		tokens = tokens[:end]
	}
	arguments := Arguments(tokens)
	if len(arguments) == 0 || !isLiteral(arguments[0]) {
		return Request{}, false
	}
	r := Request{Name: arguments[0][0].Text, Options: map[string]model.Text{}}
	var terms []string
	for _, argument := range arguments[1:] {
		switch first, labelled := argument[0], len(r.Options) > 0; {
		case first.Kind == Label && isLiteral(argument[1:]):
			r.Options[first.Value] = argument[1].Text
		case first.Kind == Label:
			r.Options[first.Value] = model.Text{}
		case isLiteral(argument) && labelled:
			// an item in the list of an option
		case isLiteral(argument):
			terms = append(terms, first.Value)
			r.Constraint.Span = r.Constraint.Span.Or(first.Span)
			r.Constraint.Span.End = first.Span.End
		case !labelled || first.Is(Mark, "*"):
			r.Computed = true
		}
	}
	r.Constraint.Value = strings.Join(terms, ", ")
	return r, true
}

func isLiteral(argument []Token) bool { return len(argument) == 1 && argument[0].Kind == Literal }

// Arguments cuts at every comma and drops brackets, so the items of a list count one by one.
func Arguments(tokens []Token) [][]Token {
	arguments := [][]Token{nil}
	for _, t := range tokens {
		switch last := len(arguments) - 1; {
		case t.Is(Mark, ","):
			arguments = append(arguments, nil)
		case t.Kind != Mark || !strings.Contains(`()[]{}\`, t.Value):
			arguments[last] = append(arguments[last], t)
		}
	}
	return slices.DeleteFunc(arguments, func(argument []Token) bool { return argument == nil })
}
