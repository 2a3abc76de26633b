package pipeline

import (
	"iter"
	"regexp"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// Marks are what a system replaces in a text before it uses it. The zero value replaces nothing.
type Marks struct {
	// Pattern matches one mark, and Value returns what it stands for.
	Pattern *regexp.Regexp
	Value   func(mark string) expand.Value
}

func (m Marks) in(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		if m.Pattern == nil {
			return
		}
		for _, at := range m.Pattern.FindAllStringIndex(text, -1) {
			if !yield(at[0], at[1]) {
				return
			}
		}
	}
}

// Expand returns a text with its marks replaced.
func (r *Reader) Expand(text model.Text, marks Marks) expand.Value {
	if !r.Spend(text.Span, 1+len(text.Value)/bytesPerUnit) {
		return expand.Missing("what is past the limit")
	}
	var value expand.Value
	from := 0
	for start, end := range marks.in(text.Value) {
		value.Append(expand.Value{Text: text.Value[from:start]})
		value.Append(marks.Value(text.Value[start:end]))
		from = end
	}
	value.Append(expand.Value{Text: text.Value[from:]})
	return value
}

// Word returns a value as a shell's word.
func (r *Reader) Word(text model.Text, marks Marks) model.Word {
	return jobs.Word(r.Expand(text, marks), text.Span)
}

// Words returns a list of values as the words of a command.
func (r *Reader) Words(nodes []*tree.Node, marks Marks) []model.Word {
	var words []model.Word
	for _, node := range nodes {
		word := model.Word{Text: node.Text()}
		word.Value = r.source(node.Text(), marks).Text() // it may be a script, and longer than a value
		words = append(words, word)
	}
	return words
}

// Implied returns the words of a command that a setting stands for. They are written nowhere, so no fix edits them.
func Implied(setting model.Text, command string) []model.Word {
	at := setting.Span
	at.End = at.Start
	var words []model.Word
	for word := range strings.FieldsSeq(command) {
		words = append(words, model.Word{Text: model.Text{Value: word, Span: at}})
	}
	return words
}

// Env returns base with the variables of a mapping, or of a list of NAME=VALUE. A value that is no text is a secret.
func (r *Reader) Env(base jobs.Env, node *tree.Node, marks Marks) jobs.Env {
	more := jobs.Env{}
	define := func(member *tree.Node) {
		name := member.Key().Value
		if more[name] = r.Word(member.Text(), marks); member.Kind() >= tree.List {
			more[name] = jobs.Word(expand.Missing(name), member.Span())
		}
	}
	for _, member := range node.Members() {
		define(member)
	}
	for _, item := range node.Items() {
		if name, value, ok := item.Text().Cut("="); ok {
			more[name.Value] = r.Word(value, marks)
		}
		for _, member := range item.Members() {
			define(member)
		}
	}
	if len(more) == 0 || !r.Spend(node.Span(), len(base)) {
		return base
	}
	return jobs.With(base, more)
}

// Script adds a text to those that share the shell of a step.
func (r *Reader) Script(step *jobs.Step, node *tree.Node, marks Marks) {
	switch {
	case node.Kind() >= tree.List: // most often a command with `: ` and no quotes
		r.Doubt(node.Span(), "this command is %s and no text, so it is not checked", node.Kind())
	case node.Value() != "":
		source, written := r.source(node.Text(), marks), strings.TrimSpace(node.Value())
		if text := strings.TrimSpace(source.Text()); text != written && jobs.Literal(text).Opaque() && r.Expand(node.Text().Trim(), marks).Text == expand.Outside {
			r.MayFetch(node.Span(), written, "the repository gives no value for "+written+", which is run as a script", "write the commands here, or in a script of the repository")
		}
		step.Scripts, step.Sources = append(step.Scripts, node.Text()), append(step.Sources, source)
	}
}

func (r *Reader) source(text model.Text, marks Marks) *script.Source {
	if !r.Spend(text.Span, 1+len(text.Value)/bytesPerUnit) {
		return &script.Source{}
	}
	return script.Substitute(script.Of(text).In(script.YAML), marks.in(text.Value), func(mark string) string {
		value := marks.Value(mark)
		if !r.Spend(text.Span, 1+len(value.Text)/bytesPerUnit) {
			return ""
		}
		return jobs.Word(value, text.Span).Value
	})
}
