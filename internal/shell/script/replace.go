package script

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// Pipeline implements [model.Editor].
func (s *Script) Pipeline(program model.Word) []string {
	path, _, ok := s.pipeline(program)
	if !ok {
		return nil
	}
	var texts []string
	for _, stage := range stages(path[len(path)-1].(*syntax.Stmt)) {
		var words []string
		for _, part := range partsOf(stage) {
			start, end := s.extent(part)
			words = append(words, s.Text()[start:end])
		}
		texts = append(texts, strings.Join(words, " "))
	}
	return texts
}

// Replace implements [model.Editor].
func (s *Script) Replace(program model.Word, commands []string) (engine.Edit, bool) {
	path, at, ok := s.pipeline(program)
	if !ok || !startsCommand(commands[0]) || slices.ContainsFunc(commands, func(text string) bool { return !isPipeline(text) }) {
		return engine.Edit{}, false
	}
	text := strings.Join(commands, " && ")
	if followsOr(path) && len(commands) > 1 {
		text = "{ " + text + "; }"
	}
	return s.write(path, at, text)
}

// followsOr reports whether the last node of a path comes after ||. A list there needs braces: in `a || b && c`, c also runs after a.
func followsOr(path []syntax.Node) bool {
	list, ok := parent(path).(*syntax.BinaryCmd)
	return ok && list.Op == syntax.OrStmt && list.Y == path[len(path)-1]
}

// pipeline is [Script.around] with the pipeline's place. It returns false unless that is written as it is.
func (s *Script) pipeline(program model.Word) ([]syntax.Node, engine.Span, bool) {
	path, start, end := s.around(s.pathTo(program.Span))
	if path == nil {
		return nil, engine.Span{}, false
	}
	at, ok := s.written(start, end)
	return path, at, ok
}

// around takes the path to a word of a command, and returns that to the whole pipeline, with its range.
// The path is nil if a list of commands could not stand there, or a comment would be lost.
func (s *Script) around(word []syntax.Node) (path []syntax.Node, start, end int) {
	if word == nil {
		return nil, 0, 0
	}
	path = word[:len(word)-2] // the statement, without its call and the word
	for isPipe(parent(path)) {
		path = path[:len(path)-2]
	}
	switch parent(path).(type) {
	case *syntax.TimeClause, *syntax.CoprocClause, *syntax.FuncDecl:
		return nil, 0, 0
	}
	all := stages(path[len(path)-1].(*syntax.Stmt))
	if all == nil {
		return nil, 0, 0
	}
	start, end = s.stageExtent(all[0])
	for _, stage := range all[1:] {
		from, to := s.stageExtent(stage)
		if strings.Trim(s.Text()[end:from], blanks+`|\`) != "" {
			return nil, 0, 0
		}
		end = to
	}
	return path, start, end
}

func parent(path []syntax.Node) syntax.Node {
	if len(path) < 2 {
		return nil
	}
	return path[len(path)-2]
}

func isPipe(node syntax.Node) bool {
	cmd, ok := node.(*syntax.BinaryCmd)
	return ok && (cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll)
}

// stages returns the commands of a pipeline, or the one command. It is nil unless they are all simple.
func stages(stmt *syntax.Stmt) []*syntax.Stmt {
	hasDocument := slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool { return r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc })
	if stmt.Negated || stmt.Background || hasDocument {
		return nil
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return []*syntax.Stmt{stmt}
	case *syntax.BinaryCmd:
		if left, right := stages(cmd.X), stages(cmd.Y); isPipe(cmd) && left != nil && right != nil {
			return append(left, right...)
		}
	}
	return nil
}

// partsOf returns the assignments, words and redirections of a simple command, in order.
func partsOf(stmt *syntax.Stmt) (parts []syntax.Node) {
	syntax.Walk(stmt, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.Assign, *syntax.Word, *syntax.Redirect:
			parts = append(parts, node)
			return false
		}
		return true
	})
	slices.SortFunc(parts, func(a, b syntax.Node) int { return cmp.Compare(a.Pos().Offset(), b.Pos().Offset()) })
	return parts
}

// stageExtent returns the range of a simple command, without a semicolon.
func (s *Script) stageExtent(stmt *syntax.Stmt) (start, end int) {
	parts := partsOf(stmt)
	start, _ = s.extent(parts[0])
	_, end = s.extent(parts[len(parts)-1])
	return start, end
}

// isPipeline reports whether a text is one command or pipeline, with nothing that would swallow what follows it.
func isPipeline(text string) bool {
	const next = " && next"
	file, err := syntax.NewParser().Parse(strings.NewReader(text+next), "")
	if err != nil || len(file.Stmts) != 1 {
		return false
	}
	list, ok := file.Stmts[0].Cmd.(*syntax.BinaryCmd)
	return ok && int(list.OpPos.Offset()) == len(text)+1 && int(list.X.End().Offset()) == len(text) && stages(list.X) != nil
}
