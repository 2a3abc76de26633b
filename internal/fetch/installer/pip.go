package installer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/locks/python/pylock"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var pipSources = []source{
	{model.MainRegistry, "-i --index-url --pypi-url --pypi-mirror", "PIP_INDEX_URL", "install.index-url global.index-url"},
	{model.ExtraRegistry, "--extra-index-url", "PIP_EXTRA_INDEX_URL", "install.extra-index-url global.extra-index-url"},
	{model.BoundRegistry, "-f --find-links", "PIP_FIND_LINKS", "install.find-links global.find-links"},
	{model.UnverifiedRegistry, "--trusted-host", "PIP_TRUSTED_HOST", "install.trusted-host global.trusted-host"},
}

func pipCommand(c *call) {
	if c.Is("pip config") {
		if line := pipSyntax.Parse(c.Args); line.Shift() == "config" {
			c.configure(line, false)
		}
	}
	if line, typed := pipLine(c.Command); typed != "" {
		(&pipInstall{call: c, line: line, typed: typed}).judge()
	}
}

type pipInstall struct {
	*call
	line  argv.Line
	typed string
	// files are those of -r that the repository has.
	files []string
	// reached are those files and the constraints, with all that they include.
	reached []*pip.File
	// hashMode says that one of them, or a constraint, has a hash. pip then accepts nothing without one.
	hashMode bool
}

func (p *pipInstall) judge() {
	from, sources := len(p.installs), pipSources
	if p.Name == "uv" {
		sources = uvSources
	}
	p.lookIn(sources, p.line)
	// pip refuses --require-hashes beside --no-require-hashes, wherever each is given.
	required := p.option("require-hashes") || p.Name == "pip" && toggleOf(p.Env["PIP_REQUIRE_HASHES"].Value) == on
	var unhashed []*pip.File
	for _, named := range p.line.Values(requirementOptions) {
		unhashed = append(unhashed, p.requirements(named)...)
	}
	for _, named := range p.line.Values(constraintOptions) {
		if name, presence := locate(p.snapshot, p.Command, p.line, named); presence == model.Present {
			p.read(name)
		} else if presence == model.Missing {
			p.absent(model.PyPI, named.Value, name, presence, "correct the path, or commit the file")
		}
	}
	lifted := p.hashMode && !required && p.lifted()
	strict := p.Name == "pip" && (required || p.hashMode && !lifted)
	if required || strict || p.option("no-index") && !p.remoteLinks() {
		// Whatever file it is given, it verifies or fails.
		kept := slices.DeleteFunc(p.installs[from:], func(i *model.Install) bool { return i.Verdict == model.Unknowable })
		p.installs = p.installs[:from+len(kept)]
	} else {
		for _, file := range unhashed {
			p.unhashed(file)
		}
		p.operands()
	}
	if lifted {
		p.unverified()
	}
	if len(p.installs) == from {
		install := p.report(model.Install{Ecosystem: model.PyPI, HashesOptional: !required && p.hashMode})
		if install.HashesOptional && p.Name != "pip-sync" && p.Name != "piptools" && p.underPolicy() {
			install.Suggestion = p.withOption(lastField(p.typed), "--require-hashes")
		}
	}
	for _, install := range p.installs[from:] {
		install.Locks, install.Python = p.files, p.environment(p.line.Value("--python -p").Value)
		install.Isolated = p.line.Has("-t --target --prefix --root") || p.typed == "pip download" || p.typed == "pip wheel"
	}
	if strict {
		p.refused()
	}
}

func (p *pipInstall) remoteLinks() bool {
	return slices.ContainsFunc(p.line.Values("-f --find-links"), func(link model.Word) bool { return strings.Contains(link.Value, "://") })
}

// requirements reads the file of one -r, and returns it if something in it is fetched with no hash.
func (p *pipInstall) requirements(named model.Word) []*pip.File {
	name, presence := locate(p.snapshot, p.Command, p.line, named)
	switch {
	case presence != model.Present:
		p.absent(model.PyPI, named.Value, name, presence, "correct the path, or commit the file")
	case tools.ForLock(named.Value) == &pylock.Tool:
		p.files, p.hashed[name] = append(p.files, name), true
	case !isRequirements(name):
		p.local(model.Word{Text: model.Text{Value: path.Dir(named.Value)}})
	default:
		p.files = append(p.files, name)
		if top, floats := p.read(name); floats {
			return []*pip.File{top}
		}
		p.hashed[name] = true
	}
	return nil
}

// read goes through a file and its includes. One with any hash is left to the lock rules.
func (p *pipInstall) read(name string) (top *pip.File, floats bool) {
	files := pip.Reach(p.snapshot, p.snapshot.File(name))
	if len(files) == 0 {
		return nil, false // it cannot be read, which is reported as such
	}
	p.reached = append(p.reached, files...)
	for _, f := range files {
		if f.Hashed {
			p.hashMode = true
			return files[0], false
		}
		floats = floats || slices.ContainsFunc(f.Entries, func(e *pip.Entry) bool {
			return !p.option("no-deps") || e.URL.Value == "" || !isLocal(e.URL.Value) && !fixedURL(e.URL.Value)
		})
	}
	return files[0], floats
}

func (p *pipInstall) unhashed(file *pip.File) {
	name := file.File.Path
	install := p.report(model.Install{
		Ecosystem: model.PyPI, Verdict: model.Floating, Subject: name,
		Message: "`" + p.typed + "` reads " + name + ", which has no hashes",
		Cause:   name + " has no hashes",
		Help:    "run `" + file.Manifest().Lock + "`, and install that file",
	})
	if file.IsLock() || file.Manifest().Lock == "" {
		install.Help = "compile " + name + " again with --generate-hashes"
	}
	if i := slices.IndexFunc(file.Entries, func(e *pip.Entry) bool { return fromVersionControl(e.URL.Value) }); i >= 0 && p.Name == "pip" {
		install.Help = "pip cannot hash a repository: take " + pythonName(file.Entries[i].URL.Value) + " out of " + name +
			", and install it at a full commit with --no-deps; then " + install.Help
	}
	if file.IsLock() {
		install.Hashless = name
	}
	for _, lock := range p.locks {
		if !lock.Hashless && lock.Format == "pip" && slices.ContainsFunc(lock.Manifests, func(m *model.Manifest) bool {
			return m.File == file.File && !m.Inherited
		}) {
			install.Message = "`" + p.typed + "` reads " + name + " and not its lock, " + lock.File.Path
			install.Help = "install " + lock.File.Path + " with --require-hashes"
			install.Cause = ""
			if lock.Mandate != nil { // a policy may have one for each platform
				install.Message = "`" + p.typed + "` reads " + name + " and not a lock of the policy"
			}
			break
		}
	}
}

// operands judges what is named on the command line itself.
func (p *pipInstall) operands() {
	var named []model.Word
	for _, spec := range slices.Concat(p.line.Operands, p.line.Values("-e --editable")) {
		switch {
		case strings.Contains(spec.Value, "file://"):
			p.local(argv.From(spec, strings.Index(spec.Value, "file://")+len("file://")))
		case strings.Contains(spec.Value, "://"):
			if !p.option("no-deps") || !fixedURL(spec.Value) && !strings.HasSuffix(spec.Value, "}") {
				named = append(named, spec)
			} else if !fixedURL(spec.Value) {
				p.unknown(model.PyPI, pythonName(spec.Value), "the repository does not give all of "+spec.Value)
			}
		case isLocal(spec.Value) || p.isDirectory(spec):
			p.local(spec)
		default:
			named = append(named, spec)
		}
	}
	for _, group := range p.line.Values("--group") {
		help := advice(p.groupHelp(group.Value))
		group.Value = "the group " + group.Value
		p.loose(model.PyPI, p.typed, []model.Word{group}, strings.TrimSpace, help)
	}
	for _, script := range p.line.Values("--requirements-from-script") {
		script.Value = "the dependencies of " + script.Value
		p.loose(model.PyPI, p.typed, []model.Word{script}, strings.TrimSpace, p.pythonHelp)
	}
	if len(named) > 0 && p.line.Has("-f --find-links") && !p.remoteLinks() {
		p.unknown(model.PyPI, pythonName(named[0].Value), "it may take "+named[0].Value+" from the directory of --find-links")
		return
	}
	p.loose(model.PyPI, p.typed, named, pythonName, func(names []string) string { return cmp.Or(repositoryHelp(named), p.pythonHelp(names)) })
}

func (p *pipInstall) isDirectory(spec model.Word) bool {
	return slices.ContainsFunc(p.line.Values("-e --editable"), func(w model.Word) bool { return w.Value == spec.Value }) && !spec.Opaque()
}
