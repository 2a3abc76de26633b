package packagejson

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// Runner follows the package managers, and the programs that run several scripts for them.
var Runner = &shell.Runner{
	Programs: managers + " node npm-run-all run-s run-p turbo lerna",
	Defaults: js.ManifestName,
	Named:    named,
	Call:     command,
	Whole:    whole,
}

func command(w *shell.Walker, start shell.Start, c *model.Command) {
	switch c.Name {
	case "node":
		if line := (argv.Syntax{Valued: "--run", Ordered: true}).Parse(c.Args); line.Has("--run") {
			request{script: line.Value("--run").Value, args: line.Operands}.follow(w, start)
		}
	case "turbo", "lerna":
		line := argv.Syntax{Valued: "-F --filter --scope --concurrency --ignore --cache-dir"}.Parse(c.Args)
		if line.First() == "run" {
			line.Shift()
		} else if c.Name == "lerna" {
			return
		}
		for _, name := range line.Operands {
			request{script: name.Value, hooks: true, everywhere: true, filters: argv.Strings(line.Values("-F --filter --scope"))}.follow(w, start)
		}
	case "npm-run-all", "run-s", "run-p":
		runAll(w, start, argv.Syntax{}.Parse(c.Args).Operands)
	default:
		manage(w, start, c)
	}
}

func manage(w *shell.Walker, start shell.Start, c *model.Command) {
	berry := false
	if c.Name == "yarn" {
		settings, _ := w.Nearest(start.Dir, ".yarnrc.yml")
		manifest, _ := w.Nearest(start.Dir, js.ManifestName)
		berry = settings != nil || manifest != nil && js.DeclaredMajor(w.Snapshot, manifest.Dir(), "yarn") > 1
	}
	r, line := requestOf(c.Name, respelled(c.Args), berry)
	if line.Has("-g --global -h --help -v --version --package-lock-only --lockfile-only --mode") || r.script == "" && r.events == "" {
		return
	}
	npmrc := js.NpmrcFile(w.Snapshot, w.Open(model.Join(start.Dir, r.dir), js.NpmSettings.Name))
	if line.Has("--ignore-scripts") || line.Value("--ignore-scripts").Value != "false" && !berry &&
		(c.Flag("npm_config_ignore_scripts") || c.Flag("NPM_CONFIG_IGNORE_SCRIPTS") || npmrc.Get("ignore-scripts") == "true") {
		if r.hooks = r.hooks && c.Name != "npm"; r.events != "" {
			return
		}
	}
	r.follow(w, start)
}

// runAll follows the scripts that the patterns of npm-run-all match.
func runAll(w *shell.Walker, start shell.Start, patterns []model.Word) {
	manifest, _ := w.Nearest(start.Dir, js.ManifestName)
	f, ok := parser.Get(w.Snapshot, manifest)
	if !ok {
		return
	}
	w.Tasks(func(tasks *shell.Tasks) {
		for _, operand := range patterns {
			pattern, _, _ := strings.Cut(operand.Value, " ")
			for _, name := range f.names {
				if tasks.Spend(0) && matches(pattern, name) {
					request{script: name, hooks: true}.follow(w, start)
				}
			}
		}
	})
}

// A project is the scripts of one directory, in one run of a package manager.
type project struct {
	*file
	walker *shell.Walker
	tasks  *shell.Tasks
	start  shell.Start
}

func (r request) follow(w *shell.Walker, start shell.Start) {
	if w.Job.Kind == model.Standalone && r.everywhere && len(r.args) == 0 {
		return // each project is followed by itself, which tells as much
	}
	w.Tasks(func(tasks *shell.Tasks) {
		if r.events != "" {
			tasks.Run(start, shell.Line{}) // the manager's own work comes first, and no script makes up for its failure
		}
		for _, start.Dir = range r.dirs(w, start.Dir) {
			if f, ok := parser.Get(w.Snapshot, w.OpenTasks(start.Dir, js.ManifestName)); ok && tasks.Spend(0) {
				project{f, w, tasks, start}.serve(r)
			}
		}
	})
}

func (p project) serve(r request) {
	for event := range strings.FieldsSeq(string(r.events)) {
		p.run(event, nil)
	}
	if _, found := p.scripts[r.script]; !found {
		return
	}
	if r.hooks {
		p.run("pre"+r.script, nil)
	}
	if p.run(r.script, r.args); r.hooks {
		p.run("post"+r.script, nil)
	}
}

func (p project) run(name string, args []model.Word) {
	text, found := p.scripts[name]
	if !found {
		return
	}
	source := script.Of(text).In(script.JSON)
	if len(args) > 0 {
		source.Insert(" "+shell.Quoted(argv.Strings(args)...), text.Span.File.Span(text.Span.End, text.Span.End))
	}
	p.start.Shell = "sh"
	p.walker.Enter("script "+path.Join(p.start.Dir, name), func() { p.tasks.Run(p.start, shell.Line{Source: source}) })
}

func whole(w *shell.Walker, start shell.Start, name string) {
	f, ok := parser.Get(w.Snapshot, w.OpenTasks(start.Dir, name))
	if !ok {
		return
	}
	for _, name := range f.names {
		if text := f.scripts[name].Value; !isComment(name, text) && !plainlyRuns(text, mattersOnlyInJobs) {
			w.Tasks(func(tasks *shell.Tasks) { project{f, w, tasks, start}.run(name, nil) })
		}
	}
}
