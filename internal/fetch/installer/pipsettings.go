package installer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/locks/python/uv"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// setting returns what the command line, the tool's variable or its configuration says of a flag.
func (p *pipInstall) setting(name string) toggle {
	variable := strings.ToUpper(p.Name + "_" + strings.ReplaceAll(name, "-", "_"))
	return cmp.Or(flag(p.line, argv.Set("--"+name)), toggleOf(p.Env[variable].Value),
		p.configured("install."+name, false), p.configured("global."+name, false), p.uvSetting(name))
}

func (p *pipInstall) option(name string) bool { return p.setting(name) == on }

// uvSetting returns what the [pip] table of uv's nearest configuration says of a key.
func (p *pipInstall) uvSetting(key string) toggle {
	if p.Name != "uv" || p.line.Has("--no-config") || p.Flag("UV_NO_CONFIG") {
		return unset
	}
	if named := cmp.Or(p.line.Value("--config-file").Value, p.Env["UV_CONFIG_FILE"].Value); named != "" {
		return toggleOf(uv.Settings(p.snapshot, p.fileAt(p.Abs(named), "")).Get("pip", key).Value())
	}
	for dir := range above(p.Abs(p.line.Value("--directory").Value)) {
		if settings := uv.Settings(p.snapshot, cmp.Or(p.fileAt(dir, uv.SettingsName), p.fileAt(dir, python.ProjectName))); settings != nil {
			return toggleOf(settings.Get("pip", key).Value())
		}
	}
	return unset
}

// lifted reports whether the tool is told that hashes need not match. pip then takes the index's own as well.
func (p *pipInstall) lifted() bool {
	if p.Name == "uv" {
		return cmp.Or(flag(p.line, "--verify-hashes"), toggleOf(p.Env["UV_NO_VERIFY_HASHES"].Value).not(), p.uvSetting("verify-hashes")) == off
	}
	inFile := func(name string) bool {
		return slices.ContainsFunc(p.reached, func(f *pip.File) bool {
			return slices.ContainsFunc(f.Options, func(o pip.Option) bool { return o.Name == name })
		})
	}
	return (p.option("no-require-hashes") || inFile("--no-require-hashes")) && !inFile("--require-hashes")
}

// unverified reports hashes that the tool has been told not to hold packages to.
func (p *pipInstall) unverified() {
	name, option := p.reached[slices.IndexFunc(p.reached, func(f *pip.File) bool { return f.Hashed })].Path(), "--no-require-hashes"
	if p.Name == "uv" {
		option = "--no-verify-hashes"
	}
	p.report(model.Install{
		Ecosystem: model.PyPI, Verdict: model.Unenforced, Subject: name,
		Message: "`" + p.typed + "` does not enforce the hashes of " + name + ", as " + option + " is in force",
		Help:    "remove that option or its setting, and install what has no hash in a command of its own",
	})
}

// refused reports, at its own line, each entry that pip cannot hash and so stops at. uv accepts an editable.
func (p *pipInstall) refused() {
	for _, f := range p.reached {
		for _, entry := range f.Entries {
			pkg := entry.Package()
			directory := pkg.Source.Kind == model.FromPath && !isArchive(entry.URL.Value) && len(entry.Hashes) == 0
			if !entry.Editable && !directory || entry.Marker != "" {
				continue
			}
			at := *p.Command
			at.Span, at.Caller = entry.Span, p.Command
			p.installs = append(p.installs, &model.Install{
				Command: &at, Ecosystem: model.PyPI, Verdict: model.Unenforced, Subject: pkg.Name.Value, Isolated: true,
				Message: "pip cannot hash " + pkg.Name.Value + ", so it refuses to install " + f.Path() + " with hashes",
				Help:    "take it out of the file, and install it afterwards with --no-deps",
			})
		}
	}
}
