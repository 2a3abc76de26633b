package jobs

import (
	"maps"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// Checkout is the repository where commands expect it.
func Checkout() *model.Mount { return &model.Mount{At: model.Checkout, Source: "."} }

// Env is the variables of a command.
type Env = map[string]model.Word

// With returns env with more variables. It changes neither.
func With(env, more Env) Env {
	if len(more) == 0 {
		return env
	}
	joined := make(Env, len(env)+len(more))
	maps.Copy(joined, env)
	maps.Copy(joined, more)
	return joined
}

// Literal returns a word that is written nowhere.
func Literal(value string) model.Word { return model.Word{Text: model.Text{Value: value}} }

// Word returns a value that a build file has expanded, as a shell's word.
func Word(value expand.Value, at engine.Span) model.Word {
	text := strings.ReplaceAll(value.Text, expand.Outside, script.Placeholder(value.Missing))
	return model.Word{Text: model.Text{Value: text, Span: at}, Origin: at}
}

// NamesWindows reports whether a runner's label or an image is one of Windows, whose shell is no sh.
func NamesWindows(label model.Text) bool {
	return strings.Contains(strings.ToLower(label.Value), "windows")
}
