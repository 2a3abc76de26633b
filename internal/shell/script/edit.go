package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// This file makes a script a [model.Editor]. It looks a word up only when asked, so that reading costs nothing more.

const (
	// leading are the characters that mean nothing to any container at the start of a command.
	leading = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./"
	// bare are those that a shell takes as they are in an argument.
	bare = leading + ":=@+,%-"
)

// Edit implements [model.Editor].
func (s *Script) Edit(w model.Word, value string) (engine.Edit, bool) {
	path, ok := s.literal(w)
	if !ok {
		return engine.Edit{}, false
	}
	text, old := quoted(value), w.Span.Text()
	switch call, word := path[len(path)-2].(*syntax.CallExpr), path[len(path)-1]; {
	case call.Args[0] == word && (text != value || !startsCommand(value) || strings.Contains(value, "=") || syntax.IsKeyword(value)):
		return engine.Edit{}, false
	case text == value && (old[0] == '"' || old[0] == '\''):
		text = old[:1] + value + old[:1]
	}
	return s.write(path, w.Span, text)
}

// Insert implements [model.Editor].
func (s *Script) Insert(after model.Word, values []string) (engine.Edit, bool) {
	path, ok := s.literal(after)
	if !ok {
		return engine.Edit{}, false
	}
	var text strings.Builder
	for _, value := range values {
		text.WriteString(" " + quoted(value))
	}
	return s.write(path, after.Span.File.Span(after.Span.End, after.Span.End), text.String())
}

func quoted(value string) string {
	if value != "" && strings.Trim(value, bare) == "" {
		return value
	}
	return "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
}

func startsCommand(text string) bool { return text != "" && strings.IndexByte(leading, text[0]) >= 0 }

// write returns the edit that puts shell text in the place of, or after, the last node of a path.
func (s *Script) write(path []syntax.Node, at engine.Span, text string) (engine.Edit, bool) {
	inBackquotes := slices.ContainsFunc(path, func(node syntax.Node) bool {
		substitution, ok := node.(*syntax.CmdSubst)
		return ok && substitution.Backquotes
	})
	if rest := at.File.Text()[at.End:]; strings.HasPrefix(rest, ">") || strings.HasPrefix(rest, "<") {
		text += " " // or a number would name a file descriptor
	}
	escaped, ok := s.escape(text)
	if !ok || inBackquotes && strings.ContainsAny(text, "`\\") {
		return engine.Edit{}, false
	}
	return engine.Edit{Span: at, NewText: escaped}, true
}

// literal is [Script.pathTo] for a word that is written as it is, with no variable in it.
func (s *Script) literal(w model.Word) ([]syntax.Node, bool) {
	path := s.pathTo(w.Span)
	if path == nil {
		return nil, false
	}
	word := path[len(path)-1].(*syntax.Word)
	_, written := s.written(s.extent(word))
	return path, written && IsLiteral(word.Parts) && unquoted(w.Span.Text()) == unquoted(w.Value)
}

// IsLiteral reports whether the parts of a word are all text, with nothing to expand.
func IsLiteral(parts []syntax.WordPart) bool {
	return !slices.ContainsFunc(parts, func(part syntax.WordPart) bool {
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
			return false
		case *syntax.DblQuoted:
			return !IsLiteral(part.Parts)
		}
		return true
	})
}

func unquoted(text string) string {
	return strings.NewReplacer(`"`, "", `'`, "", `\`, "").Replace(text)
}

// pathTo returns the nodes from a statement of the script down to the word of a command that is at a place, or nil.
func (s *Script) pathTo(at engine.Span) []syntax.Node {
	var path, found []syntax.Node
	visit := func(node syntax.Node) bool {
		if node == nil {
			path = path[:len(path)-1]
			return true
		}
		if span := s.At(node); found != nil || span.File != at.File || span.Start > at.Start || span.End < at.End {
			return false
		}
		path = append(path, node)
		if call, ok := node.(*syntax.CallExpr); ok {
			if i := slices.IndexFunc(call.Args, func(arg *syntax.Word) bool { return s.At(arg) == at }); i >= 0 {
				found = append(slices.Clone(path), call.Args[i])
			}
		}
		return true
	}
	// Statements are in the order of the file, so the word is in the last that does not start after it.
	i, _ := slices.BinarySearchFunc(s.Stmts, at.Start+1, func(stmt *syntax.Stmt, offset int) int { return s.At(stmt).Start - offset })
	if i > 0 {
		syntax.Walk(s.Stmts[i-1], visit)
	}
	return found
}
