package installer

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/locks/python/uv"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// uv takes a package from the first index that has it, so its indexes do not compete.
var uvSources = []source{
	{model.MainRegistry, "-i --index-url --default-index", "UV_DEFAULT_INDEX UV_INDEX_URL", ""},
	{model.BoundRegistry, "--index --extra-index-url -f --find-links", "UV_INDEX UV_EXTRA_INDEX_URL UV_FIND_LINKS", ""},
	{model.UnverifiedRegistry, "--allow-insecure-host --trusted-host", "UV_INSECURE_HOST", ""},
}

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
		if verb, rest := line.Then(ordered); verb == "install" || verb == "run" || verb == "upgrade" {
			uvTool(c, "uv tool "+verb, rest)
		}
	case "sync":
		_, line = line.Then(argv.Syntax{Valued: argv.UVValued})
		c.lookIn(uvSources, line)
		uvSync(c, "uv sync", line, line.Open())
	case "lock":
		if _, line = line.Then(argv.Syntax{Valued: argv.UVValued}); line.Has("--check --locked") && !line.Has("--script") {
			c.prove(uv.Tool, uvFind(c, line))
		}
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
			if inline, needsPackages := uv.ScriptMetadata(file); inline {
				if needsPackages {
					uvScript(c, line, name)
				}
				return
			}
		}
	} else if path.Ext(line.First()) == ".py" && c.unknownWriter {
		return // a script from elsewhere may list its own dependencies
	}
	if !line.Has("--no-project --no-sync") && !c.Flag("UV_NO_SYNC") && !c.Flag("UV_NO_PROJECT") {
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
	c.isolate(from)
}

func uvStance(c *call, line argv.Line) stance {
	how := lockedOrFrozen(c, line, "UV")
	if how == consults && line.Has("-U --upgrade -P --upgrade-package --upgrade-group --resolution") {
		return departs
	}
	return how
}

// lockedOrFrozen returns what --locked, --frozen and their variables, which have a prefix, make of a command.
func lockedOrFrozen(c *call, line argv.Line, prefix string) stance {
	locked := cmp.Or(flag(line, "--locked"), toggleOf(c.Env[prefix+"_LOCKED"].Value))
	switch frozen := cmp.Or(flag(line, "--frozen"), toggleOf(c.Env[prefix+"_FROZEN"].Value)); {
	case frozen == on && flag(line, "--locked") != on:
		return trusts
	case locked == on:
		return requires
	case locked == unknownValue || frozen == unknownValue:
		return unknownStance
	}
	return consults
}

func uvFind(c *call, line argv.Line) project {
	dir := cmp.Or(line.Value("--directory").Value, c.Env["UV_WORKING_DIR"].Value)
	return c.find(uv.Tool, model.Join(dir, cmp.Or(line.Value("--project").Value, c.Env["UV_PROJECT"].Value)))
}

// uvScript judges the run of a script that lists its own dependencies, and so ignores the project.
func uvScript(c *call, line argv.Line, name string) {
	script := uv.ForScript(name)
	at := path.Dir(c.Abs(path.Join(line.Value("--directory").Value, line.First())))
	p, how := project{dir: path.Dir(name), at: at, manifest: name, expected: model.Missing}, consults
	if lock := path.Join(p.dir, script.Locks[0]); c.snapshot.Listed(lock) {
		p.lock, how = lock, uvStance(c, line)
	}
	from := len(c.installs)
	c.installProject(script, p, how, "uv run")
	c.isolate(from)
}

func uvSync(c *call, typed string, line argv.Line, open bool) {
	if line.Has("--dry-run --check --script") {
		return
	}
	m, p, how := uv.Tool, uvFind(c, line), uvStance(c, line)
	m.Enforce = typed + " --locked"
	// One sync settles the lock for the rest of the job, unless it is frozen and so never compares it with the project.
	key := cmp.Or(p.lock, p.dir)
	settled := c.settled("uv "+key, how) || how == trusts && c.follows(c.synced["uv frozen "+key])
	if typed == "uv run" && (settled || p.dir == "" || p.lock == "" && !c.isProject(p)) { // it does without a project
		return
	}
	if how == trusts {
		c.synced["uv frozen "+key] = c.Command
	} else if how == requires && !c.Unheeded || how > requires && (!settled || line.Has("-U --upgrade")) {
		c.synced["uv "+key] = c.Command
	}
	switch {
	case how <= requires:
	case settled && !line.Has("-U --upgrade"):
		return
	case open:
		how = unknownStance
	}
	from := len(c.installs)
	c.installProject(m, p, how, typed)
	// Beside these options, --locked would only fail.
	if len(c.installs) > from && c.installs[from].Verdict == model.Unenforced && how == departs {
		c.installs[from].Message = "`" + typed + "` is told to pick other versions than " + p.lock + " lists"
		c.installs[from].Help = "use --locked in place of the option that does so; " + testsOtherVersions
	}
}

// isProject reports whether a pyproject.toml does more than configure tools.
func (c *call) isProject(p project) bool {
	project := python.ProjectIn(c.snapshot, p.dir)
	return project != nil && project.Root.Get("project") != nil
}
