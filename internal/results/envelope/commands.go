package envelope

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// CodePinned warns of each file of the repository that a command names and the manifest lacks.
func (s Subject) CodePinned() []engine.Finding {
	if !s.hasEntries() || !s.loads() {
		return nil
	}
	settled := map[string]bool{} // ManifestComplete answers for these
	for _, required := range s.Project.Required(s.Snapshot) {
		settled[required.Path] = true
	}
	var f findings
	for _, step := range s.Project.Steps {
		for _, command := range step.Commands {
			if !step.Executed() || command.Section.IsTest() {
				continue
			}
			if word, found := expansion(command.Text); found {
				f.doubt(word.Span, word.Value, "the shell decides what %s stands for, so it is not known whether that is pinned", word.Value).
					help("write it out in the command")
			}
			for _, word := range vaibify.Words(command.Text) {
				name := s.fileNamed(step, word.Value)
				if !settled[name] && s.Pinned(name) == nil && !vaibify.Unpinnable(name) && s.Snapshot.Listed(name) && !s.absent(name) {
					settled[name] = true
					f.warn(word.Span, name, "the step %s uses %s, which the manifest does not pin", step.Name.Value, name).
						help("declare it in the step's saInputDataFiles, then " + runSeal)
				}
			}
		}
	}
	return f
}

// fileNamed returns the path from the root that a word of a command would name.
func (s Subject) fileNamed(step *vaibify.Step, word string) string {
	const root = "/\x00" // no path of a repository starts so
	word = strings.Trim(word[strings.IndexByte(word, '=')+1:], `"';&()<>|`)
	switch name, rooted := strings.CutPrefix(s.Project.Expand(word, root), root); {
	case rooted:
		return path.Join(".", name)
	case path.IsAbs(name):
		return ""
	default:
		return path.Join(step.Dir, name)
	}
}

// expansion returns the first variable, command substitution or wildcard of a command.
func expansion(command model.Text) (word model.Text, found bool) {
	program, err := syntax.NewParser().Parse(strings.NewReader(command.Value), "")
	if err != nil {
		return word, false // what the shell would refuse reads no file
	}
	isWildcard := func(part syntax.WordPart) bool {
		literal, unquoted := part.(*syntax.Lit)
		return unquoted && strings.Contains(literal.Value, "*")
	}
	syntax.Walk(program, func(node syntax.Node) bool {
		var expands bool
		switch node := node.(type) {
		case *syntax.ParamExp, *syntax.CmdSubst:
			expands = true
		case *syntax.Word:
			expands = slices.ContainsFunc(node.Parts, isWildcard)
		}
		if expands && !found {
			word, found = command.Slice(int(node.Pos().Offset()), min(int(node.End().Offset()), len(command.Value))), true
		}
		return !found
	})
	return word, found
}
