// Package precommit reads the configuration of pre-commit.
package precommit

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

const manifestName = ".pre-commit-hooks.yaml"

// A repo is one repository of hooks that is cloned.
type repo struct{ address, revision model.Text }

// A config is what a configuration uses, or the hooks that a repository offers to others.
type config struct {
	repos []repo
	hooks []hook
}

var parser = &engine.Parser[config]{Limit: tree.YAMLLimit, Parse: parse}

func named(name string) bool {
	base := name[strings.LastIndexByte(name, '/')+1:]
	return strings.HasPrefix(base, ".pre-commit-config") && format.IsYAML(base) || base == manifestName
}

func parse(r *engine.Reading) (config, error) {
	root, err := tree.YAML(r)
	if err != nil {
		return config{}, format.UnlessTemplate(r, err)
	}
	if r.File.Name() == manifestName {
		return config{hooks: readHooks(root)}, nil
	}
	entries := root
	if root.Kind() == tree.Map { // a bare list is the older form
		entries = root.Get("repos")
	}
	var c config
	for _, entry := range entries.Items() {
		address, revision := entry.Get("repo"), cmp.Or(entry.Get("rev"), entry.Get("sha"))
		switch err := cmp.Or(entry.Want(tree.Map), address.Want(tree.String)); {
		case err != nil:
			return config{}, format.UnlessTemplate(r, err)
		case address == nil:
			return config{}, engine.Problemf(entry.Span(), `this entry has no "repo"`)
		case address.Value() != "local" && address.Value() != "meta" && address.Value() != "builtin":
			c.repos = append(c.repos, repo{address.Text(), revision.Text()})
		}
		c.hooks = append(c.hooks, readHooks(entry.Get("hooks"))...)
	}
	return c, entries.WantOrNull(tree.List)
}

// readUsage returns the repositories of hooks that every configuration uses, and what the hooks add to them.
func readUsage(s *engine.Snapshot) usage.Usage {
	var u usage.Usage
	for _, file := range s.FindBuilt(named) {
		c, _ := parser.Get(s, file)
		for _, h := range c.hooks {
			u.Add(h.usage(s))
		}
		for _, r := range c.repos {
			u.Use(r.reference())
			u.Addresses = append(u.Addresses, r.address)
		}
	}
	return u
}

func (r repo) reference() *model.Reference {
	ref := &model.Reference{Kind: model.Hook, Site: model.InCI, Written: r.revision, Name: r.address.Value}
	if r.revision.Value == "" {
		ref.Written = r.address
	}
	if strings.Contains(r.revision.Value, "{{") {
		ref.Unresolved = "it is a placeholder, so something must replace it before use"
		return ref
	}
	ref.Source = strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(ref.Name, "/"), ".git"))
	ref.Resolved = strings.TrimSuffix(ref.Name+"@"+r.revision.Value, "@")
	usage.SetRevision(ref, r.revision, "  # frozen: ")
	return ref
}
