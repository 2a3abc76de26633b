package mise

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// A config is one of mise's configuration files.
type config struct {
	file             *engine.File
	requests         []request
	locked, lockless bool
	// monorepo says that the projects below it share its lock.
	monorepo bool
}

// A request is one version of a tool.
type request struct {
	model.Requirement
	// aliased says that the configuration gives the tool's versions names of its own.
	aliased bool
}

var configParser = &engine.Parser[*config]{Parse: parseConfig}

func parseConfig(r *engine.Reading) (*config, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	settings := root.Get("settings")
	c := &config{
		file: r.File, locked: settings.Get("locked").True() || root.Get("tool_config", "locked").True(),
		lockless: settings.Get("lockfile").Value() == "false", monorepo: root.Get("monorepo", "lockfile").True(),
	}
	disabled := map[string]bool{}
	for _, name := range settings.Get("disable_tools").Values() {
		disabled[shortName(name)] = true
	}
	for _, tool := range root.Get("tools").Members() {
		name := tool.Key()
		aliased := cmp.Or(root.Get("tool_alias", name.Value, "versions"), root.Get("alias", name.Value, "versions")) != nil
		name.Value = shortName(name.Value)
		for _, node := range tool.OneOrMany() {
			wanted := cmp.Or(node.Get("version"), node.Get("prefix"), node).Text()
			if !disabled[name.Value] && node.Get("path") == nil && wanted.Value != "system" && !strings.HasPrefix(wanted.Value, "path:") {
				// A tool for some systems only is left out of a lock that is written on another.
				c.requests = append(c.requests, request{model.Requirement{Name: name, Wanted: wanted, Soft: node.Get("os") != nil}, aliased})
			}
		}
	}
	return c, root.Get("tools").Want(tree.Map)
}

// shortName returns the name under which a lock has a tool: without options, and with mise's own synonyms resolved.
func shortName(name string) string {
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "core:"), "[")
	switch name {
	case "nodejs":
		return "node"
	case "golang":
		return "go"
	case "dotnet-core":
		return "dotnet"
	}
	return name
}

func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	c, ok := configParser.Get(s, f)
	if !ok {
		return nil
	}
	result := &model.Manifest{File: f, Ecosystem: model.Mise}
	for _, r := range c.requests {
		result.Requirements = append(result.Requirements, r.Requirement)
	}
	if len(c.requests) > 0 && !c.lockless {
		result.Lock = lockCommand(f)
	}
	return result
}

// environment returns the ENV of NAME.ENV.toml or mise.ENV.lock, or "".
func environment(f *engine.File) string {
	if path.Base(f.Dir()) == "conf.d" {
		return ""
	}
	_, env, _ := strings.Cut(strings.TrimPrefix(strings.TrimSuffix(f.Name(), path.Ext(f.Name())), "."), ".")
	return env
}

// lockCommand returns the command that writes a lock, or that of a configuration.
func lockCommand(f *engine.File) string {
	dir := f.Dir()
	for _, folder := range []string{"conf.d", "mise", ".mise", ".config"} {
		if path.Base(dir) == folder && (folder != "mise" || path.Base(path.Dir(dir)) == ".config" || f.Name() != "mise.toml") {
			dir = path.Dir(dir)
		}
	}
	command := create
	env, local := strings.CutSuffix("."+environment(f), ".local")
	if len(env) > 1 {
		command += " --env " + locks.Quote(env[1:])
	}
	if local {
		command += " --local"
	}
	return locks.In(dir, command)
}
