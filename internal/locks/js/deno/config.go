package deno

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// A config is one deno.json or deno.jsonc, or the import map that one names.
type config struct {
	file    *engine.File
	name    string
	imports []specifier
	// typed are the packages that the compiler's options name. The lock records them, and need not hold them.
	typed               []specifier
	members, links      []string
	importMap, lockPath model.Text
	frozen, lockless    bool
}

var configParser = &engine.Parser[*config]{Parse: parseConfig}

func parseConfig(r *engine.Reading) (*config, error) {
	if strings.TrimSpace(r.Text) == "" { // Deno accepts that
		return &config{file: r.File}, nil
	}
	root, err := tree.JSONC(r)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	lock, workspace := root.Get("lock"), root.Get("workspace")
	c := &config{
		file: r.File, name: root.Get("name").Value(), importMap: root.Get("importMap").Text(),
		imports: slices.Concat(specifiersIn(root.Get("imports")), specifiersIn(root.Get("scopes"))), typed: specifiersIn(root.Get("compilerOptions")),
		members: cmp.Or(workspace.Get("members"), workspace).Values(), links: cmp.Or(root.Get("links"), root.Get("patch")).Values(),
		frozen: lock.Get("frozen").True(), lockless: lock.Kind() == tree.Bool && !lock.True(),
	}
	if named := cmp.Or(lock.Get("path"), lock); named.Kind() == tree.String && path.Clean(named.Value()) != lockName {
		c.lockPath = named.Text()
	}
	if root.Get("imports") != nil || root.Get("scopes") != nil {
		c.importMap = model.Text{}
	}
	return c, cmp.Or(root.Want(tree.Map), root.Get("imports").WantOrNull(tree.Map), root.Get("scopes").WantOrNull(tree.Map))
}

func specifiersIn(section *tree.Node) (all []specifier) {
	for node := range section.All() {
		if s, ok := parseSpecifier(node.Text()); ok {
			all = append(all, s)
		}
	}
	return all
}

// configIn returns the configuration of a directory, which is nil if it cannot be read, and whether it has one.
func configIn(s *engine.Snapshot, dir string) (c *config, found bool) {
	for _, name := range configNames {
		if f := s.File(path.Join(dir, name)); f != nil {
			c, _ = configParser.Get(s, f)
			return c, true
		}
	}
	return nil, false
}

// wanted returns the imports, and false if they are in a map that cannot be read.
func (c *config) wanted(s *engine.Snapshot) ([]specifier, bool) {
	if c.importMap.Value == "" {
		return c.imports, true
	}
	if importMap, ok := configParser.Get(s, s.Beside(c.file, c.importMap.Value)); ok {
		return importMap.imports, true
	}
	return nil, false
}

func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	c, ok := configParser.Get(s, f)
	if !ok {
		return nil
	}
	result := &model.Manifest{File: f, Ecosystem: model.Deno}
	imports, _ := c.wanted(s)
	for _, wanted := range imports {
		result.Requirements = append(result.Requirements, wanted.requirement())
	}
	if c.lockPath.Value != "" && s.Beside(f, c.lockPath.Value) != nil {
		s.Reject(engine.Problemf(c.lockPath.Span, "%s is not compared with it, as lockcheck takes only the %s beside it for its lock", c.lockPath.Value, lockName).Of(engine.Doubtful))
	} else if len(imports) > 0 && !c.lockless {
		result.Lock = locks.In(f.Dir(), relock)
	}
	return result
}
