// Package taskfile reads the files of Task and expands their commands, without running anything.
package taskfile

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// defaults are the files that Task looks for, in order.
const defaults argv.Set = "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml taskfile.dist.yml Taskfile.dist.yaml taskfile.dist.yaml"

// Named reports whether a path is that of a Taskfile.
func Named(name string) bool {
	return format.IsYAML(name) && strings.Contains(name, "askfile.") && defaults.Has(path.Base(name))
}

// Parser reads a Taskfile.
var Parser = &engine.Parser[*tree.Node]{Limit: tree.YAMLLimit, Parse: func(r *engine.Reading) (*tree.Node, error) {
	root, err := tree.YAML(r)
	if err != nil {
		return nil, err
	}
	err = cmp.Or(root.WantOrNull(tree.Map), root.Get("tasks").WantOrNull(tree.Map), root.Get("includes").WantOrNull(tree.Map))
	for _, task := range root.Get("tasks").Members() {
		err = cmp.Or(err, task.Get("cmds").WantOrNull(tree.List), task.Get("deps").WantOrNull(tree.List))
	}
	return root, err
}}

// Location returns the path or address that an entry of `includes` names, with the literal variables of its file put in.
func Location(root, include *tree.Node) model.Text {
	text := shortFor(include, "taskfile").Text()
	text.Value = script.Substitute(script.Of(text), script.Delimited(text.Value, "{{", "}}"), func(action string) string {
		name := strings.Trim(action, "{}. ")
		if value := root.Get("vars", name).Value(); value != "" && len(value) <= maxAddress {
			return value
		}
		return script.Placeholder(name)
	}).Text()
	return text
}

// maxAddress bounds what one variable adds to a location.
const maxAddress = 2048

// shortFor returns the value of a key, or the node itself if it is a scalar, which is short for a map with only that key.
func shortFor(node *tree.Node, key string) *tree.Node {
	if node.Kind() == tree.Map {
		return node.Get(key)
	}
	return node
}

// commandsOf returns the commands of a task, which may be written as one command or a list of them.
func commandsOf(task *tree.Node) []*tree.Node {
	if task.Kind() != tree.Map {
		return task.OneOrMany()
	}
	return cmp.Or(task.Get("cmds"), task.Get("cmd")).OneOrMany()
}
