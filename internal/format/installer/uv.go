package installer

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
)

var uvProject = manager{model.PyPI, "pyproject.toml", []string{"uv.lock"}, "uv lock", "uv sync --locked"}

func uvCommand(c *call) {
	ordered := argv.Syntax{Valued: argv.UVValued, Ordered: true}
	line := ordered.Parse(c.Args)
	if c.Name == "uvx" {
		uvTool(c, "uvx", line)
		return
	}
	switch line.First() {
	case "pip":
		pipCommand(c)
	case "tool":
		_, line = line.Then(ordered)
		if line.First() == "install" {
			ordered.Ordered = false
		}
		if verb, rest := line.Then(ordered); verb == "install" || verb == "run" {
			uvTool(c, "uv tool "+verb, rest)
		}
	case "sync":
		_, line = line.Then(argv.Syntax{Valued: argv.UVValued})
		c.lookIn(uvSources, line)
		uvSync(c, "uv sync", line, line.Open())
	case "run":
		_, line = line.Then(ordered)
		c.lookIn(uvSources, line)
		uvRun(c, line)
	}
}

func uvTool(c *call, typed string, line argv.Line) {
	if line.Has("--generate-shell-completion") {
		return
	}
	c.lookIn(uvSources, line)
	specs := line.Values("--from")
	interpreter := strings.TrimRight(line.First(), "@0123456789.") == "python"
	if len(specs) == 0 && len(line.Operands) > 0 && !interpreter {
		specs = line.Operands[:1]
	}
	c.isolated(typed, append(specs, line.Values("--with -w")...))
}

func uvRun(c *call, line argv.Line) {
	c.isolated("uv run --with", line.Values("--with -w"))
	uvWithRequirements(c, line)
	if name, presence := c.Locate(c.snapshot, path.Join(line.Value("--directory").Value, line.First())); presence == model.Present {
		if file := c.snapshot.File(name); file != nil && (path.Ext(name) == ".py" || line.Has("--script -s")) {
			if _, metadata, inline := strings.Cut(file.Text(), "# /// script"); inline {
				uvScript(c, line, name, metadata)
				return
			}
		}
	} else if path.Ext(line.First()) == ".py" && c.unknownWriter {
		return // a script from elsewhere may list its own dependencies
	}
	if !line.Has("--no-project --no-sync") && !c.Flag("UV_NO_SYNC") {
		uvSync(c, "uv run", line, len(line.Operands) > 0 && line.Operands[0].Opaque())
	}
}

// uvWithRequirements judges the files that `uv run` lays over the project, as it would those of `uv pip install -r`.
func uvWithRequirements(c *call, line argv.Line) {
	from := len(c.installs)
	p := &pipInstall{call: c, line: line, typed: "uv run --with-requirements"}
	for _, named := range line.Values("--with-requirements") {
		for _, file := range p.requirements(named) {
			p.unhashed(file)
		}
	}
	for _, install := range c.installs[from:] {
		install.Isolated = true
	}
}

func uvLocked(c *call, line argv.Line) bool {
	return line.Has("--locked --frozen") || c.Flag("UV_LOCKED") || c.Flag("UV_FROZEN")
}

// uvScript judges the run of a script that lists its own dependencies, and so ignores the project.
func uvScript(c *call, line argv.Line, name, metadata string) {
	metadata, _, _ = strings.Cut(metadata, "# ///")
	if !strings.Contains(metadata, "dependencies") || strings.Contains(metadata, "dependencies = []") {
		return
	}
	script := manager{model.PyPI, path.Base(name), []string{path.Base(name) + ".lock"}, "uv lock --script " + name, "uv run --locked"}
	p, how := project{dir: path.Dir(name), manifest: name, expected: model.Missing}, consults
	if c.snapshot.Listed(name + ".lock") {
		p.lock = name + ".lock"
	}
	if uvLocked(c, line) && p.lock != "" {
		how = requires
	}
	from := len(c.installs)
	c.installProject(script, p, how, "uv run")
	for _, install := range c.installs[from:] {
		install.Isolated = true
	}
}

func uvSync(c *call, typed string, line argv.Line, open bool) {
	if line.Has("--dry-run --check --script") {
		return
	}
	dir := path.Join(line.Value("--directory").Value, cmp.Or(line.Value("--project").Value, c.Env["UV_PROJECT"].Value))
	m, how := uvProject, consults
	p := c.find(m, dir)
	m.enforce = typed + " --locked"
	// One sync settles the lock for the rest of the job, and `uv run` does without a project.
	settled := c.synced["uv "+p.dir] || c.synced["uv "+p.lock]
	if typed == "uv run" && (settled || p.dir == "" || p.lock == "" && !c.isProject(p)) {
		return
	}
	c.synced["uv "+cmp.Or(p.lock, p.dir)] = true
	switch {
	case uvLocked(c, line):
		how = requires
	case settled && !line.Has("-U --upgrade"):
		return
	case open:
		how = unclear
	}
	from := len(c.installs)
	c.installProject(m, p, how, typed)
	// Beside these options, --locked would only fail.
	if len(c.installs) > from && c.installs[from].Verdict == model.Unenforced && line.Has("--resolution -U --upgrade -P --upgrade-package") {
		c.installs[from].Message = "`" + typed + "` is told to resolve anew, and so departs from " + p.lock
		c.installs[from].Help = "if the job is there to test other versions, put `# lockcheck:ignore locked-install REASON` above the command"
	}
}

// isProject reports whether a pyproject.toml does more than configure tools.
func (c *call) isProject(p project) bool {
	file := c.snapshot.File(p.manifest)
	return file != nil && strings.Contains(file.Text(), "[project]")
}
