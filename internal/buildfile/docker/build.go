package docker

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

func (e *containerEngine) build(c *model.Command, line argv.Line) {
	build := usage.Build{From: c.Span.File, Tags: e.tags(line.Values("-t --tag")), Args: expand.Variables{}, Unsure: expand.Variables{}}
	e.traced, e.loaded = c, e.loaded || len(line.Operands) > 1
	for _, arg := range line.Values("--build-arg") {
		name, _, given := strings.Cut(arg.Value, "=")
		if given {
			build.Args[name] = expanded(argv.From(arg, len(name)+1)).SetAt(name, arg.Span)
		} else if value, set := c.Env[name]; set {
			build.Args[name] = expanded(value).SetAt(name, arg.Span)
		} else {
			build.Unsure[name] = expand.Missing(name).SetAt(name, arg.Span)
		}
	}
	for _, context := range line.Values("--build-context") {
		name, _, _ := strings.Cut(context.Value, "=")
		build.Contexts = append(build.Contexts, name)
		e.context(c, argv.From(context, min(len(name)+1, len(context.Value))))
	}
	if n := len(line.Operands); n > 0 {
		e.context(c, line.Operands[n-1])
	}
	// Whoever runs a script by hand may leave its variables unset, so there only what it spells out displaces a default.
	if build.Incidental = c.Job.Kind == model.Standalone; build.Incidental {
		maps.Copy(build.Unsure, build.Args)
		maps.DeleteFunc(build.Args, func(_ string, value expand.Value) bool { return !value.Known() })
	}
	if file := e.dockerfile(c, line, build); file != "" && (!build.Incidental || len(build.Unsure)+len(build.Contexts) > 0) {
		if name, presence := c.Locate(e.snapshot, file); presence == model.Present {
			build.Dockerfile = e.snapshot.File(name)
		}
		build.Untraced = build.Dockerfile == nil && strings.Contains(file, "$")
	}
	// Many jobs reach the same line, and each build has its Dockerfile expanded again.
	if key := (buildKey{c.Span, build.Dockerfile, strings.Join(argv.Strings(c.Args), " ")}); !e.built[key] {
		e.built[key], e.usage.Builds = true, append(e.usage.Builds, build)
	}
}

// dockerfile returns the path of a build's Dockerfile as the command sees it, or "".
func (e *containerEngine) dockerfile(c *model.Command, line argv.Line, build usage.Build) string {
	if len(line.Operands) == 0 || e.judgedElsewhere[c] {
		return ""
	}
	file, context := line.Value("-f --file").Value, line.Operands[len(line.Operands)-1].Value
	if file == "-" || file == "/dev/stdin" || file == "" && context == "-" {
		return e.fromStdin(c, build)
	}
	return cmp.Or(file, path.Join(context, "Dockerfile"))
}

func (e *containerEngine) context(c *model.Command, source model.Word) {
	if !e.judgedElsewhere[c] && source.Span.File != nil {
		e.usage.Add(image.Context(model.InDeployment, unquoted(source), imageValue(source)))
	}
}

type buildKey struct {
	at         engine.Span
	dockerfile *engine.File
	args       string
}

// untracedBuild notes the arguments that compose, Bake, kaniko, buildah and the like pass to some Dockerfile.
func (e *containerEngine) untracedBuild(c *model.Command) {
	passes := func(arg model.Word) bool {
		return strings.HasPrefix(arg.Value, "--build-arg") || strings.Contains(arg.Value, ".args.") && RunsImages(c.Name)
	}
	key := buildKey{at: c.Span}
	if c == e.traced || c.Name == "echo" || c.Name == "printf" || !slices.ContainsFunc(c.Args, passes) || e.built[key] {
		return
	}
	build := usage.Build{From: c.Span.File, Unsure: expand.Variables{}, Untraced: true}
	for _, arg := range (argv.Syntax{Valued: "--build-arg --set"}).Parse(c.Args).Values("--build-arg --set") {
		field, _, given := strings.Cut(arg.Value, "=")
		name := field[strings.LastIndexByte(field, '.')+1:] // Bake writes TARGET.args.NAME
		value := expand.Missing(name)
		if given {
			value = expanded(argv.From(arg, len(field)+1))
		}
		build.Unsure[name] = value.SetAt(name, arg.Span)
	}
	e.built[key], e.usage.Builds = true, append(e.usage.Builds, build)
}
