package installer

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
	"github.com/lockcheck/lockcheck/internal/format/pip"
	"github.com/lockcheck/lockcheck/internal/pep508"
)

// pipSyntax serves pip and `uv pip`.
var pipSyntax = argv.Syntax{Valued: "-r --requirement --requirements -c --constraint --constraints -e --editable -t --target " +
	"--platform --python-version --implementation --abi --root --prefix --src --upgrade-strategy -C --config-settings --config-setting " +
	"--global-option --install-option --no-binary --only-binary --progress-bar --root-user-action --report --group -i --index-url " +
	"--extra-index-url -f --find-links --python -p --log --proxy --retries --resume-retries --timeout --default-timeout --exists-action " +
	"--trusted-host --cert --client-cert --cache-dir --use-feature --use-deprecated --keyring-provider --build-constraint " +
	"--build-constraints -b --build --uploaded-prior-to --extra --override --overrides --excludes --index --default-index --index-strategy " +
	"--resolution --prerelease --exclude-newer --exclude-newer-package --link-mode --python-platform --torch-backend --directory --project " +
	"--config-file --color -P --upgrade-package --reinstall-package --refresh-package --no-build-isolation-package --allow-insecure-host " +
	"-w --wheel-dir -d --dest --all-releases --only-final"}

// pipLine returns the arguments of `pip install`, `uv pip install` or `uv pip sync`, and the command as typed.
func pipLine(c *model.Command) (line argv.Line, typed string) {
	if c.Name != "pip" && c.Name != "uv" {
		return line, ""
	}
	line, typed = pipSyntax.Parse(c.Args), "pip "
	if c.Name == "uv" {
		if typed = "uv pip "; line.Shift() != "pip" {
			return line, ""
		}
	}
	verb := line.Shift()
	if verb == "sync" {
		for _, file := range line.Operands {
			line.Options = append(line.Options, argv.Option{Name: "-r", Value: file})
		}
		line.Operands = nil
	}
	if verb != "install" && verb != "sync" || line.Has("--dry-run") {
		return line, ""
	}
	return line, typed + verb
}

const (
	requirementOptions argv.Set = "-r --requirement --requirements"
	constraintOptions  argv.Set = "-c --constraint --constraints"
)

// Requirements returns the requirements files that the installs of the jobs name.
func Requirements(s *engine.Snapshot, jobs []*model.Job) []*engine.File {
	var files []*engine.File
	for _, job := range jobs {
		for _, c := range job.Commands {
			line, typed := pipLine(c)
			for _, named := range line.Values(requirementOptions + " " + constraintOptions) {
				if name, presence := locate(s, c, line, named); typed != "" && presence == model.Present && isRequirements(name) {
					files = append(files, s.File(name))
				}
			}
		}
	}
	return slices.DeleteFunc(files, func(f *engine.File) bool { return f == nil })
}

func isRequirements(name string) bool {
	return !argv.Set(".toml .py .cfg").Has(path.Ext(name))
}

func locate(s *engine.Snapshot, c *model.Command, line argv.Line, named model.Word) (string, model.Presence) {
	if strings.Contains(named.Value, "://") || named.Value == "-" || named.Value == "" || strings.ContainsAny(named.Value, "*?") {
		return "", model.Elsewhere
	}
	name, presence := c.Mounts.Locate(s, model.Join(c.Abs(line.Value("--directory").Value), named.Value))
	if presence == model.Present && s.File(name) == nil || presence == model.Missing && named.Varies {
		return name, model.Elsewhere
	}
	return name, presence
}

func pipCommand(c *call) {
	if c.Is("pip config set global.require-hashes") || c.Is("pip config set install.require-hashes") {
		c.settings["require-hashes"] = argv.Set("true yes on 1 y t").Has(strings.ToLower(c.Args[len(c.Args)-1].Value))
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
	// hashMode says that one of them, or a constraint, has a hash. pip then accepts nothing without one.
	hashMode bool
}

// option reports whether a flag is given, on the command line or through the tool's variable.
func (p *pipInstall) option(name string) bool {
	return p.line.Has(argv.Set("--"+name)) || p.Flag(strings.ToUpper(p.Name+"_"+strings.ReplaceAll(name, "-", "_")))
}

func (p *pipInstall) judge() {
	from := len(p.installs)
	required := p.option("require-hashes") || p.Name == "pip" && p.settings["require-hashes"]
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
	if required || p.hashMode && p.Name == "pip" || p.option("no-index") && !p.remoteLinks() {
		// Whatever file it is given, it verifies or fails.
		kept := slices.DeleteFunc(p.installs[from:], func(i *model.Install) bool { return i.Verdict == model.Unknowable })
		p.installs = p.installs[:from+len(kept)]
	} else {
		for _, file := range unhashed {
			p.unhashed(file)
		}
		p.operands()
	}
	if len(p.installs) == from {
		p.report(model.Install{Ecosystem: model.PyPI, HashesOptional: !required && p.hashMode})
	}
	for _, install := range p.installs[from:] {
		install.Locks, install.Python = p.files, p.environment(p.line.Value("--python -p").Value)
		install.Isolated = p.line.Has("-t --target --prefix --root")
	}
}

func (p *pipInstall) remoteLinks() bool {
	return slices.ContainsFunc(p.line.Values("-f --find-links"), func(link model.Word) bool { return strings.Contains(link.Value, "://") })
}

// requirements reads the file of one -r, and returns it if something in it is fetched with no hash.
func (p *pipInstall) requirements(named model.Word) []*pip.File {
	name, presence := locate(p.snapshot, p.Command, p.line, named)
	switch base := path.Base(named.Value); {
	case presence != model.Present:
		p.absent(model.PyPI, named.Value, name, presence, "correct the path, or commit the file")
	case strings.HasPrefix(base, "pylock.") && path.Ext(base) == ".toml":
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
		Help:    "run `" + file.Manifest().Lock + "`, and install that file",
	})
	if file.IsLock() || file.Manifest().Lock == "" {
		install.Help = "compile " + name + " again with --generate-hashes"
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
				p.unknowable(model.PyPI, pythonName(spec.Value), "the repository does not give all of "+spec.Value)
			}
		case isLocal(spec.Value) || p.isDirectory(spec):
			p.local(spec)
		default:
			named = append(named, spec)
		}
	}
	for _, group := range p.line.Values("--group") {
		group.Value = "the group " + group.Value
		p.loose(model.PyPI, p.typed, []model.Word{group}, strings.TrimSpace, p.projectHelp)
	}
	if len(named) > 0 && p.line.Has("-f --find-links") && !p.remoteLinks() {
		p.unknowable(model.PyPI, pythonName(named[0].Value), "it may take "+named[0].Value+" from the directory of --find-links")
		return
	}
	p.loose(model.PyPI, p.typed, named, pythonName, p.pythonHelp)
}

func (p *pipInstall) isDirectory(spec model.Word) bool {
	return slices.ContainsFunc(p.line.Values("-e --editable"), func(w model.Word) bool { return w.Value == spec.Value }) && !spec.Opaque()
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

// pythonHelp names the lock that has the packages, if one does.
func (c *call) pythonHelp(names []string) string {
	switch lock := c.holding(model.PyPI, names); {
	case lock == nil:
	case lock.Format == "pip":
		return lock.File.Path + " pins " + listed(names) + ": use `pip install --require-hashes -r " + lock.File.Path + "`"
	case lock.Format == "uv":
		return lock.File.Path + " pins " + listed(names) + ": use `uv sync --locked` or `uv run --locked`"
	case lock.Format == "poetry":
		return lock.File.Path + " pins " + listed(names) + ": use `poetry install`"
	}
	return "list it in a .in file, run `uv pip compile --generate-hashes` on that, and install the result with `pip install -r`"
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
