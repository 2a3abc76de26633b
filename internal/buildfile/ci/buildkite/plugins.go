package buildkite

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/pipeline"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// plugins reads a list of names and mappings, or one mapping. It returns the commands that their settings spell out.
func (s scope) plugins(node *tree.Node) (commands [][]model.Word) {
	for _, entry := range node.OneOrMany() {
		if entry.Kind() == tree.List {
			commands = append(commands, s.plugins(entry)...)
		} else if entry.Value() != "" {
			s.plugin(entry.Text(), nil)
		}
		for _, settings := range entry.Members() {
			commands = append(commands, s.plugin(settings.Key(), settings)...)
		}
	}
	return commands
}

func (s scope) plugin(written model.Text, settings *tree.Node) (commands [][]model.Word) {
	value := s.value(written)
	source, _, _ := strings.Cut(value.Text, "#")
	name := strings.TrimSuffix(strings.TrimSuffix(path.Base(source), ".git"), "-buildkite-plugin")
	switch {
	case name == "kubernetes" && !strings.Contains(value.Text, "#"): // the controller reads it, and nothing is checked out
	case strings.HasPrefix(source, "."):
	case strings.Contains(written.Value, "#") && strings.Trim(written.Value[strings.IndexByte(written.Value, '#')+1:], "${}") == "BUILDKITE_COMMIT":
	default:
		ref := s.Include(pipeline.Remote{
			Called: "plugin", Written: written, Value: value, Separator: "#",
			Help: "write its full commit, which `git ls-remote` prints, after the #",
		})
		if !ref.Pinned() && lookup.Literal(written) && !strings.Contains(written.Value, "$") {
			ref.Lookup = repair(written)
		}
	}
	switch name {
	case "docker":
		s.image(settings.Get("image"))
		fallthrough
	case "docker-compose":
		commands = append(commands, s.Words(slices.Concat(settings.Get("entrypoint").OneOrMany(), settings.Get("command").Items()), s.marks()))
	case "kubernetes":
		commands = slices.Concat(s.pod(settings.Get("podSpec")), s.pod(settings.Get("podSpecPatch")))
		s.containers(settings.Get("sidecars"))
	case "monorepo-diff":
		for _, watch := range s.Items(settings.Get("watch")) {
			for _, step := range watch.Get("config").OneOrMany() {
				s.step(step)
			}
		}
	}
	return commands
}

func repair(plugin model.Text) *engine.Lookup {
	source, revision, found := plugin.Cut("#")
	slot := lookup.After(plugin.Span, "#")
	if found {
		slot = lookup.InPlace(plugin.Span, revision.Span, "#")
	}
	return lookup.FillCommit(slot, repositoryOf(source.Value), revision.Value)
}

// repositoryOf spells out NAME and OWNER/NAME as Buildkite does.
func repositoryOf(source string) engine.Repository {
	const suffix = "-buildkite-plugin"
	switch slashes := strings.Count(source, "/"); {
	case strings.HasPrefix(source, "/"), strings.HasPrefix(source, "file:"): // on the agent
		return engine.Repository{}
	case strings.Contains(source, ":"):
		return engine.Repository{Address: declared.Root(source)}
	case slashes == 0:
		return engine.Repository{Address: "buildkite-plugins/" + source + suffix, OnGitHub: true}
	case slashes == 1:
		return engine.Repository{Address: source + suffix, OnGitHub: true}
	}
	return engine.Repository{Address: declared.Root("https://" + source)}
}

func (s scope) pod(spec *tree.Node) [][]model.Word {
	return slices.Concat(s.containers(spec.Get("initContainers")), s.containers(spec.Get("containers")))
}

// containers returns their commands. The agent joins the words of each, and gives that to a shell.
func (s scope) containers(list *tree.Node) (commands [][]model.Word) {
	for _, container := range s.Items(list) {
		s.image(container.Get("image"))
		words := s.Words(slices.Concat(container.Get("command").Items(), container.Get("args").Items()), s.marks())
		if len(words) > 0 && strings.ContainsAny(words[0].Value, " \n") {
			words = append(pipeline.Implied(words[0].Text, "sh -ec"), words...)
		}
		commands = append(commands, words)
	}
	return commands
}
