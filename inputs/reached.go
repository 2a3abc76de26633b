package inputs

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// What a job uses is read wherever it lies. A script by itself is no reason for that, since it may exist to try out the examples.

// reachedLocks loads the locks that jobs install from, in directories that are passed over.
var reachedLocks = &engine.Loader[[]*engine.File]{Load: func(s *engine.Snapshot) []*engine.File {
	names := map[string][]string{} // of locks, by the program that installs from them
	for _, tool := range tools.All {
		program, _, _ := strings.Cut(tool.Enforce, " ")
		names[program] = append(names[program], tool.Locks...)
	}
	var files []*engine.File
	for _, job := range Commands.Get(s) {
		for _, c := range job.Commands {
			if job.Kind == model.Standalone || names[c.Name] == nil {
				continue
			}
			for _, place := range append(optionValues(c), ".") {
				for _, lock := range names[c.Name] {
					files = appendPassedOver(files, s, c, path.Join(place, lock))
					if tools.ForManifest(place) != nil {
						files = appendPassedOver(files, s, c, path.Join(path.Dir(place), lock))
					}
				}
			}
		}
	}
	return slices.DeleteFunc(files, func(f *engine.File) bool { return s.Discovers(f.Path) })
}}

// deployers are the programs that start what YAML files describe.
const deployers argv.Set = "docker docker-compose podman podman-compose nerdctl kubectl oc kustomize skaffold"

// reachedYAML returns the files that jobs hand to compose or Kubernetes, in directories that are passed over.
func reachedYAML(s *engine.Snapshot, jobs []*model.Job) []*engine.File {
	var files []*engine.File
	for _, job := range jobs {
		for _, c := range job.Commands {
			if job.Kind != model.Standalone && deployers.Has(c.Name) {
				for _, name := range deployed(s, c) {
					files = appendPassedOver(files, s, c, name)
				}
			}
		}
	}
	return files
}

// deployed returns the YAML files that a command names or, by their directory, implies.
func deployed(s *engine.Snapshot, c *model.Command) []string {
	composes := strings.HasSuffix(c.Name, "compose") || c.Is(c.Name+" compose")
	places := slices.Concat(optionValues(c), strings.Split(c.Env["COMPOSE_FILE"].Value, ":"))
	if c.Name == "kustomize" || c.Is("kubectl kustomize") {
		places = append(places, argv.Strings(c.Args)...)
	}
	named := slices.DeleteFunc(slices.Clone(places), func(name string) bool { return !format.IsYAML(name) })
	if composes && len(named) == 0 {
		places = append(places, ".")
	} else if composes || c.Name == "docker" || c.Name == "podman" {
		return named
	}
	for _, place := range places {
		dir, presence := c.Locate(s, place)
		if place == "" || presence != model.Present || s.DiscoversBuilt(path.Join(dir, "any.yaml")) || !s.IsDir(dir) {
			continue
		}
		for _, name := range s.Glob(dir, "*.{yml,yaml}") {
			if base := path.Base(name); !composes || strings.HasPrefix(strings.TrimPrefix(base, "docker-"), "compose.") {
				named = append(named, path.Join(place, base))
			}
		}
	}
	return named
}

// optionValues returns each argument that follows an option, and so may be its value.
func optionValues(c *model.Command) []string {
	var values []string
	for i, arg := range c.Args {
		if !strings.HasPrefix(arg.Value, "-") {
			continue
		}
		if _, value, joined := strings.Cut(arg.Value, "="); joined {
			values = append(values, value)
		} else if i+1 < len(c.Args) && !strings.HasPrefix(c.Args[i+1].Value, "-") {
			values = append(values, c.Args[i+1].Value)
		}
	}
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

func appendPassedOver(files []*engine.File, s *engine.Snapshot, c *model.Command, written string) []*engine.File {
	name, presence := c.Locate(s, written)
	if presence != model.Present || s.DiscoversBuilt(name) || s.Excluded(name) {
		return files
	}
	if f := s.File(name); f != nil && !slices.Contains(files, f) {
		return append(files, f)
	}
	return files
}
