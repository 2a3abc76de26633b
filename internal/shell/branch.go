package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine/model"
)

func (p *process) ifClause(clause *syntax.IfClause, f flow) []*model.Command {
	var commands []*model.Command
	test := f.tested()
	if !p.canFail(clause) {
		test.mask = p.noteAt(clause.Position, "the `if` takes its failure, and no branch fails")
		test.unheeded = onlyPrints(clause)
	}
	paths := branches{process: p, from: p.dir}
	for ; clause != nil; clause = clause.Else {
		p.dir = paths.from
		test.conditional = f.conditional
		p.list(clause.Cond, test)
		status := succeeds
		if len(clause.Cond) > 0 { // else has none
			status = p.outcome(clause.Cond[len(clause.Cond)-1], f)
		}
		if p.decide(status); status == unknown {
			f = f.branch()
		}
		taken, rest := p.now.split(true)
		if status != fails {
			commands = append(commands, paths.follow(taken, clause.Then, f)...)
		}
		if p.now = rest; status == succeeds {
			break
		}
	}
	paths.join()
	return commands
}

func (p *process) caseClause(clause *syntax.CaseClause, f flow) []*model.Command {
	var commands []*model.Command
	kept := p.statusIn(clause.Word, p.now)
	subject := p.word(clause.Word, f)
	switch { // from here on, a failure stands for a subject that matches no item but *
	case kept != nil:
		p.now = *kept
	case len(subject.From) > 0:
		compared := []model.Word{{Text: model.Text{Value: "test", Span: subject.Span}}, subject}
		for _, item := range clause.Items {
			compared = append(compared, p.word(item.Patterns[0], f))
		}
		p.emit(compared, p.env, f.tested())
	default:
		p.now = p.now.as(unknown)
	}
	matched, rest := p.now.split(true)
	paths := branches{process: p, from: p.dir}
	for _, item := range clause.Items {
		status := p.matches(subject, item.Patterns, f)
		if status == unknown {
			f = f.branch()
		}
		from := matched
		if first := p.plain(item.Patterns[0]); first == "*" || status == succeeds {
			from, rest = rest, ends{}
		} else if kept != nil && first != "0" {
			from = rest
		}
		if status != fails {
			commands = append(commands, paths.follow(from, item.Stmts, f)...)
		}
		if status == succeeds && item.Op == syntax.Break {
			break
		}
	}
	p.now = rest
	paths.join()
	return commands
}

// branches starts each branch of a statement in the same directory, and goes on in the last one
// that a branch changed to.
type branches struct {
	*process
	from, to string
	done     ends
}

func (b *branches) follow(from ends, stmts []*syntax.Stmt, f flow) []*model.Command {
	if b.dir, b.now = b.from, from; len(stmts) == 0 {
		b.now = from.as(succeeds)
	}
	commands := b.list(stmts, f)
	b.jump(&b.done)
	if b.dir != b.from && (len(stmts) == 0 || !leaves(stmts[len(stmts)-1])) {
		b.to = b.dir
	}
	return commands
}

// join goes on from the end of each branch, and from the ways that took none.
func (b *branches) join() {
	b.now = b.now.as(succeeds).or(b.done)
	if b.dir = b.from; b.to != "" {
		b.dir = b.to
	}
}

// looping calls follow for a loop, and goes on from its end and from each break.
func (p *process) looping(follow func() []*model.Command) []*model.Command {
	outer := p.breaks
	p.breaks = ends{}
	commands := follow()
	p.now, p.breaks = p.now.or(p.breaks), outer
	return commands
}

func (p *process) whileClause(clause *syntax.WhileClause, f flow) []*model.Command {
	f.valuesUnknown = true
	p.list(clause.Cond, f.tested())
	var over ends
	p.now, over = p.now.split(!clause.Until)
	return p.looping(func() []*model.Command {
		commands := p.list(clause.Do, f.branch())
		if over == (ends{}) { // only a break ends it
			p.now = over
		}
		p.now = p.now.or(over.as(succeeds))
		return commands
	})
}

func (p *process) forClause(clause *syntax.ForClause, f flow) []*model.Command {
	f.mayExit, f.mayReturn, f.valuesUnknown = true, true, true
	loop, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		return p.list(clause.Do, f.branch())
	}
	var items []model.Word
	var from []*model.Command
	for _, word := range loop.Items {
		items = append(items, p.fields(word, f)...)
	}
	for _, item := range items {
		from = merged(from, item.From)
	}
	if len(items) == 0 || len(items) > maxItems || slices.ContainsFunc(items, isPattern) {
		p.forget(loop.Name.Value, from)
		return p.list(clause.Do, f.branch())
	}
	if isCount(items) { // a loop that tries again
		items = items[:1]
	}
	var commands []*model.Command
	for _, item := range items {
		p.set(loop.Name.Value, item)
		commands = append(commands, p.list(clause.Do, f.branch())...)
	}
	return commands
}
