package workflow

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
)

// cache notes the cache that a step restores, if it is one of dependencies.
func (r *stepRunner) cache(step *Step, action string) {
	input := func(name string) string {
		if value := r.expand(step, step.With[name].Value, 0); !value.Varies {
			return value.Value
		}
		return "${varies}"
	}
	var cache model.Cache
	var defaults string
	switch tool := input("cache"); {
	case action == "cache" || action == "restore":
		r.keyedCache(step, tools.Cached(step.With["path"].Value))
		return
	case action == "setup-python" && tool != "" && tool != "false":
		cache = model.Cache{Ecosystem: model.PyPI, Setting: "cache-dependency-path", Span: step.With["cache"].Span}
		defaults = cmp.Or(map[string]string{"pipenv": "**/Pipfile.lock", "poetry": "**/poetry.lock"}[tool], "**/requirements.txt\n**/pyproject.toml")
	case action == "setup-node" && tool != "" && tool != "false":
		cache = model.Cache{Ecosystem: model.NPM, Setting: "cache-dependency-path", Span: step.With["cache"].Span}
		defaults = "package-lock.json\nnpm-shrinkwrap.json\nyarn.lock\npnpm-lock.yaml"
	case action == "setup-uv" && input("enable-cache") != "false" && input("cache-dependency-glob") != "":
		cache = model.Cache{Ecosystem: model.PyPI, Setting: "cache-dependency-glob"}
	default:
		return
	}
	cache.Span = step.With[cache.Setting].Span.Or(cache.Span)
	if key := step.With[cache.Setting].Span; key.File != nil && strings.Contains(step.With[cache.Setting].Value, "\n") {
		cache.Span = key.File.Line(key.File.Position(key.Start).Line - 1) // the key above the block
		cache.Span.Start += len(cache.Span.Text()) - len(strings.TrimLeft(cache.Span.Text(), " "))
	}
	r.addCache(cache, strings.Split(cmp.Or(input(cache.Setting), defaults), "\n"))
}

// keyedCache notes a cache whose key is spelled out. A key that draws on other steps may hold anything.
func (r *stepRunner) keyedCache(step *Step, ecosystem model.Ecosystem) {
	key := step.With["key"]
	var globs []string
	for start, end := range expressionsIn(key.Value) {
		expression := key.Value[start:end]
		_, args, hashes := strings.Cut(strings.ReplaceAll(expression, "hashfiles(", "hashFiles("), "hashFiles(")
		if !hashes {
			if value := r.expand(step, expression, 0); !value.Known() && !namesMachine(expression) {
				return
			}
			continue
		}
		args, _, _ = strings.Cut(args, ")")
		for arg := range strings.SplitSeq(args, ",") {
			glob, quoted := strings.CutPrefix(strings.TrimSpace(arg), "'")
			if !quoted {
				return
			}
			globs = append(globs, strings.TrimSuffix(glob, "'"))
		}
	}
	if ecosystem != "" && key.Value != "" {
		r.addCache(model.Cache{Ecosystem: ecosystem, Span: key.Span, Setting: "a hashFiles(…) in the key"}, globs)
	}
}

// namesMachine reports whether an expression stands for the runner or a tool's version, and so for no lock.
func namesMachine(expression string) bool {
	return strings.Contains(expression, "runner.") || strings.Contains(expression, "-version") || strings.Contains(expression, "pythonLocation")
}

func (r *stepRunner) addCache(cache model.Cache, globs []string) {
	for _, glob := range globs {
		glob, negated := strings.CutPrefix(strings.TrimSpace(glob), "!")
		switch glob = strings.TrimPrefix(glob, model.Checkout+"/"); {
		case strings.Contains(glob, "$"):
			return
		case negated:
			cache.Globs = append(cache.Globs, "!"+path.Clean(glob))
		case glob != "":
			cache.Globs = append(cache.Globs, strings.TrimPrefix(path.Clean(glob), r.checkedOutAt+"/"))
		}
	}
	r.Job.Caches = append(r.Job.Caches, cache)
}
