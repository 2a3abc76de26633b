package installer

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python/poetry"
	"github.com/lockcheck/lockcheck/internal/locks/python/uv"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// pythonName returns the package that a requirement names or, for a bare URL, its last part.
func pythonName(spec string) string {
	if scheme := strings.Index(spec, "://"); scheme >= 0 && !strings.Contains(spec[:scheme], "@") {
		url, _, _ := strings.Cut(spec, "#")
		if at := strings.LastIndexByte(url, '@'); at > strings.IndexByte(url[scheme+3:], '/')+scheme+3 {
			url = url[:at]
		}
		return strings.TrimSuffix(path.Base(url), ".git")
	}
	name := spec[:strings.IndexAny(spec+" ", " =<>!~[;@")]
	if i := strings.IndexByte(name, '$'); i == 0 || i > 0 && strings.ContainsAny(name[i-1:i], "-_") {
		return name
	} else if i > 0 {
		name = name[:i]
	}
	return pep508.Name(name)
}

func isLocal(spec string) bool {
	head := spec[:strings.IndexAny(spec+";", ";[")]
	return !strings.Contains(head, "://") && (strings.HasPrefix(head, ".") || strings.Contains(head, "/") || isArchive(head))
}

func isArchive(name string) bool {
	return argv.Set(".whl .gz .zip .tgz").Has(path.Ext(name)) || strings.HasSuffix(name, "*")
}

// fixedURL reports whether a URL names a commit, or carries the hash of its file.
func fixedURL(url string) bool {
	url, fragment, _ := strings.Cut(url, "#")
	return strings.Contains(fragment, "sha256=") || strings.Contains(fragment, "sha512=") ||
		model.IsCommit(url[strings.LastIndexByte(url, '@')+1:])
}

// pythonHelp names the lock that has the packages, if one does.
func (c *call) pythonHelp(names []string) string {
	switch lock := c.holding(model.PyPI, names); {
	case c.byTox():
	case lock != nil && lock.Format == "pip":
		return lock.File.Path + " pins " + listed(names) + ": use `pip install --require-hashes -r " + lock.File.Path + "`"
	case len(names) == 1 && names[0] == "pip":
		return "drop it, if the pip that comes with Python will do; or " + c.toolsHelp(names)
	case lock == nil:
	case lock.Format == "uv":
		return lock.File.Path + " pins " + listed(names) + ": use `" + uv.Tool.Enforce + "` or `uv run --locked` in place of this"
	case lock.Format == "poetry":
		return lock.File.Path + " pins " + listed(names) + ": use `" + poetry.Tool.Enforce + "` in place of this"
	}
	return c.toolsHelp(names)
}

// fromVersionControl reports whether a requirement is a repository, which no file with hashes can hold for pip.
func fromVersionControl(spec string) bool {
	scheme, _, _ := strings.Cut(spec, "://")
	return scheme != spec && (strings.Contains(scheme, "+") || strings.HasSuffix(scheme, "git"))
}

// repositoryHelp returns the help for an install of which some requirements are repositories, or "".
func repositoryHelp(specs []model.Word) string {
	repositories := slices.DeleteFunc(argv.Strings(specs), func(spec string) bool { return !fromVersionControl(spec) })
	const rest = "with --no-deps, and all else from a file made by `uv pip compile --generate-hashes`"
	switch {
	case len(repositories) == 0:
		return ""
	case slices.ContainsFunc(repositories, func(spec string) bool { return !fixedURL(spec) }):
		return "pip cannot hash a repository: end its URL with @ and a full commit, install that " + rest
	}
	return "pip cannot hash a repository: install it " + rest
}

// environment names the Python that a command installs into, as far as the job shows.
func (c *call) environment(python string) string {
	if python == "" && strings.Contains(c.Program.Value, "/") {
		python = path.Dir(c.Program.Value)
	}
	if python != "" {
		return c.Abs(python)
	}
	return strings.Join([]string{c.Env["VIRTUAL_ENV"].Value, c.Env["PATH"].Value, c.Env["pythonLocation"].Value, strings.Repeat("+", min(c.venvs, 100))}, " ")
}

// isolated reports Python packages that go to an environment of their own, where no lock applies.
func (c *call) isolated(typed string, specs []model.Word) {
	name := func(spec string) string {
		if isLocal(spec) {
			return ""
		}
		return pythonName(spec)
	}
	c.loose(model.PyPI, typed, specs, name, func(names []string) string {
		lock := c.holding(model.PyPI, names)
		use := "use `uv run --locked` in place of this"
		if typed == "uv run --with" {
			use = "drop --with"
		}
		switch p := c.find(uv.Tool, ""); {
		case slices.ContainsFunc(specs, func(w model.Word) bool { return fromVersionControl(w.Value) }):
			return "run `" + fromRoot(p.dir, "uv add --dev URL") + "`, which locks the commit, and " + use
		case lock != nil && lock.Format == "uv":
			return lock.File.Path + " pins " + listed(names) + ": " + use
		case lock == nil && p.lock != "", typed == "uv run --with" && p.manifest != "":
			return "run `" + fromRoot(p.dir, "uv add --dev "+quoteAll(names)) + "`, and " + use
		}
		return c.pythonHelp(names)
	}).Isolated = true
}

func easyInstallCommand(c *call) {
	line := argv.Syntax{Valued: "-i --index-url -f --find-links -d --install-dir -s --script-dir --prefix"}.Parse(c.Args)
	c.loose(model.PyPI, c.Name, line.Operands, pythonName, c.pythonHelp).Python = c.environment("")
}

// setupCommand reads `setup.py install`, which fetches whatever the project needs and the environment
// lacks. That may be nothing, so only a lock policy forbids it.
func setupCommand(c *call) {
	if !runsSetup(c.Command) || c.Job.Kind == model.Standalone || !c.underPolicy() {
		return
	}
	line := argv.Syntax{}.Parse(c.Args)
	installs := slices.ContainsFunc(line.Operands, func(w model.Word) bool { return w.Value == "install" || w.Value == "develop" })
	if installs && !line.Has("-N --no-deps --single-version-externally-managed") {
		c.report(model.Install{
			Ecosystem: model.PyPI, Verdict: model.Floating, Subject: "setup.py", Python: c.environment(""),
			Message: "setup.py may fetch the project's dependencies outside any lock",
		})
	}
}

func runsSetup(c *model.Command) bool {
	return c.Name == "setup.py" || len(c.Args) > 0 && path.Base(c.Args[0].Value) == "setup.py"
}
