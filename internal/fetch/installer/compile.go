package installer

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/locks/python/poetry"
	"github.com/lockcheck/lockcheck/internal/locks/python/uv"
)

// This file words the help for Python packages that no lock holds yet.

// byTox reports whether tox runs the command on account of a setting, so that it is written nowhere.
func (c *call) byTox() bool {
	key := c.Program.Span.Text()
	return key == "deps" || key == "commands"
}

// byReadTheDocs is like [call.byTox], for an entry of python.install.
func (c *call) byReadTheDocs() bool {
	return strings.Contains(c.Span.File.Name(), "readthedocs.") && len(c.Args) > 0 && c.Args[0].Span == c.Program.Span
}

// compile says how to make a file with hashes at the root, and how to install it where the command stands.
func (c *call) compile(input, output string) string {
	help := "run `uv pip compile --generate-hashes " + input + " -o " + locks.Quote(output) + "`, and "
	install := "pip install -r "
	if c.Is("uv pip") {
		install = "uv " + install
	}
	switch {
	case c.byTox():
		return help + "put `-r " + c.fromHere(output) + "` in deps"
	case c.byReadTheDocs():
		return help + "put `- requirements: " + output + "` under python.install"
	case c.Job.Kind == model.ImageStage:
		return help + "COPY that and use `" + install + locks.Quote(path.Base(output)) + "`"
	}
	return help + "use `" + install + locks.Quote(c.fromHere(output)) + "`"
}

// fromHere returns a path of the repository as the command would name it.
func (c *call) fromHere(name string) string {
	up := ""
	for dir := c.here(); dir != "."; dir, up = path.Dir(dir), up+"../" {
		if rest, within := strings.CutPrefix(name, dir+"/"); within {
			return up + rest
		}
	}
	return up + name
}

// toolsHelp is for packages that are named one by one.
func (c *call) toolsHelp(names []string) string {
	if c.byTox() { // environments ask for different versions, so they cannot share a file
		return "move this environment's deps to a new file NAME.in, " + c.compile("NAME.in", "NAME.txt")
	}
	return "list " + itOrThem(names) + " in a file tools.in, " + c.compile("tools.in", "tools.txt") + " in place of this"
}

// lockedHelp names the lock that a project has, if the command can be made to use it.
func (c *call) lockedHelp(dir string) string {
	if c.byTox() || c.byReadTheDocs() {
		return ""
	}
	for _, dir := range []string{dir, "."} {
		for _, tool := range []*locks.Tool{&uv.Tool, &poetry.Tool} {
			if lock := path.Join(dir, tool.Locks[0]); c.snapshot.Listed(lock) {
				return "use `" + fromRoot(dir, tool.Enforce) + "`, which installs from " + lock
			}
		}
	}
	return ""
}

// projectHelp says how to install the dependencies of a project, with some extras, from a lock.
func (c *call) projectHelp(manifest, extras string) string {
	input, name := locks.Quote(manifest), "project"
	if extras = strings.ReplaceAll(extras, " ", ""); extras != "" {
		input, name = input+" --extra "+strings.ReplaceAll(extras, ",", " --extra "), strings.ReplaceAll(extras, ",", "-")
	}
	help := c.compile(input, path.Join(path.Dir(manifest), "requirements-"+name+".txt"))
	if !c.byTox() {
		help += " before this"
	}
	return cmp.Or(c.lockedHelp(path.Dir(manifest)), help)
}

// groupHelp is for a dependency group, which pip takes as NAME or as FILE:NAME.
func (c *call) groupHelp(group string) string {
	dir, name := c.here(), group
	if file, rest, found := strings.Cut(group, ":"); found {
		dir, name = path.Join(dir, path.Dir(file)), rest
	}
	if group = name; dir != "." {
		group = path.Join(dir, python.ProjectName) + ":" + name
	}
	return cmp.Or(c.lockedHelp(dir), c.compile("--group "+locks.Quote(group), path.Join(dir, "requirements-"+name+".txt"))+" in place of --group")
}
