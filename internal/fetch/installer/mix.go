package installer

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/mix"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var mixVerbs = vocabulary{tool: &mix.Tool, valued: "--only --target --app", updates: "deps.update do:deps.update", relocks: "deps.unlock:--all", delegates: true}

var mixSources = []source{{model.MainRegistry, "", "HEX_MIRROR HEX_MIRROR_URL", ""}}

func fetchesWithMix(c *model.Command) bool {
	return slices.ContainsFunc(c.Args, func(w model.Word) bool {
		return strings.HasPrefix(w.Value, "deps.") || strings.HasSuffix(w.Value, ".install")
	})
}

func mixCommand(c *call) {
	for _, task := range mixTasks(c.Args) {
		line := argv.Syntax{Valued: mixVerbs.valued}.Parse(task)
		if line.Shift() != "deps.get" {
			continue
		}
		p, how := c.find(mix.Tool, ""), stanceOf(flag(line, "--check-locked"), line)
		if how == requires && !c.hasDependencies(mix.Tool, p) {
			how = obeys
		}
		c.lookIn(mixSources, line)
		c.installProject(mix.Tool, p, how, "mix deps.get")
	}
}

// mixTasks splits the arguments of `mix do`, which takes several tasks with commas or plus signs between them.
func mixTasks(args []model.Word) [][]model.Word {
	if len(args) == 0 || args[0].Value != "do" {
		return [][]model.Word{args}
	}
	var tasks [][]model.Word
	var task []model.Word
	for _, arg := range args[1:] {
		value, ends := strings.CutSuffix(arg.Value, ",")
		if arg.Value = value; value != "+" && value != "" {
			task = append(task, arg)
		}
		if ends || value == "+" {
			tasks, task = append(tasks, task), nil
		}
	}
	return append(tasks, task)
}
