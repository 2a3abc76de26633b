package gradle

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// variables has the strings that are given to each name, which is the last part of any longer one.
type variables map[variable][]model.Text

// Builds often use one name for a version and for a whole module, in two maps.
type variable struct {
	name   string
	module bool
}

// read notes NAME = "…", NAME: "…", extra["NAME"] = "…", set("NAME", "…") and NAME by extra("…").
func (v variables) read(tokens []token) {
	for i, t := range tokens {
		var value int
		switch next := at(tokens, i+1); {
		case t.kind == mark:
			continue
		case next.is(":") && at(tokens, i+2).Value == "String" && at(tokens, i+3).is("="):
			value = i + 4
		case next.is("=:"), t.kind == text && next.is(",") && i > 1 && lastPart(tokens[i-2].Value) == "set":
			value = i + 2
		case t.kind == text && next.is("]") && at(tokens, i+2).is("="):
			value = i + 3
		case next.Value == "by" && at(tokens, i+2).Value == "extra":
			value = i + 4
		default:
			continue
		}
		if first := at(tokens, value); first.kind == text || first.kind == word && strings.Contains(first.Value, "ersions.") {
			joined, _ := expression(tokens[value:])
			v.set(t.Value, joined)
		} else if at(tokens, i+1).is("=") {
			v.set(t.Value, model.Text{Value: "${}", Span: t.Span})
		}
	}
}

func (v variables) set(name string, value model.Text) {
	key := variable{lastPart(name), strings.Contains(value.Value, ":")}
	if known := v[key]; len(known) == 0 || len(known) == 1 && known[0].Value != value.Value { // a second shows that it varies
		v[key] = append(known, value)
	}
}

// variableName returns the name that an expression such as project.property("a") or versions.a.get() looks up.
func variableName(expression string) string {
	if parts := strings.FieldsFunc(expression, func(r rune) bool { return r == '"' || r == '\'' }); len(parts) == 3 {
		return lastPart(parts[1])
	}
	return lastPart(withoutGetter(expression))
}

func withoutGetter(accessor string) string {
	accessor = strings.TrimSuffix(strings.TrimSpace(accessor), "()")
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(accessor, ".get"), "()"), ".asProvider")
}
