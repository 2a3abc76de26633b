// Package packagejson follows npm, pnpm, Yarn and Bun into the scripts of a package.json.
package packagejson

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// A file is the scripts of one package.json.
type file struct {
	// names are in the order of the file.
	names   []string
	scripts map[string]model.Text
}

// parser passes over a file that it cannot read, since the reader of manifests reports that.
var parser = &engine.Parser[*file]{Parse: func(r *engine.Reading) (*file, error) {
	if !strings.Contains(r.Text, `"scripts"`) {
		return nil, engine.ErrOtherFormat
	}
	root, err := tree.JSONSkipping(r, func(key string, depth int) bool { return depth == 1 && key != "scripts" })
	if err != nil {
		return nil, engine.ErrOtherFormat
	}
	defer root.Release()
	members := root.Get("scripts").Members()
	f := &file{scripts: make(map[string]model.Text, len(members))}
	for _, member := range members {
		if name := member.Key().Value; member.Kind() == tree.String {
			f.names, f.scripts[name] = append(f.names, name), member.Text()
		}
	}
	return f, nil
}}

// isComment reports whether an entry stands in for the comments that JSON lacks.
func isComment(key, text string) bool {
	return key == "" || strings.ContainsAny(key[:1], "/#=-* ") || strings.TrimLeft(key, "_$@") == "comment" || strings.HasPrefix(text, "//")
}

func named(name string) bool {
	return name == js.ManifestName || strings.HasSuffix(name, "/"+js.ManifestName)
}

// localTools are what most scripts run. None fetches anything, or runs its arguments.
const localTools argv.Set = "tsc vite vitest jest eslint echo rimraf prettier tsup rollup webpack mocha tap next esbuild babel biome " +
	"tsdown unbuild vue-tsc ava ng nuxt astro storybook react-scripts stylelint oxlint publint typedoc del-cli"

// plainlyRuns reports whether a script is nothing but simple commands that all pass a test. To know that
// saves parsing nearly all the scripts of a large workspace.
func plainlyRuns(text string, passes func(program, args string) bool) bool {
	if strings.ContainsAny(text, "$`(>") || strings.Contains(text, "://") {
		return false
	}
	for command := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '&' || r == '|' || r == ';' || r == '\n' }) {
		if program, args, _ := strings.Cut(strings.TrimSpace(command), " "); !passes(program, args) {
			return false
		}
	}
	return true
}

func isLocalTool(program, _ string) bool { return localTools.Has(program) }

// mattersOnlyInJobs reports whether a command tells nothing where no job reaches it. Another script is followed by itself.
func mattersOnlyInJobs(program, args string) bool {
	name, runs := strings.CutPrefix(args, "run ")
	return (localTools + " node tsx ts-node rm exit").Has(program) || runs && managers.Has(program) && !strings.Contains(name, " ")
}
