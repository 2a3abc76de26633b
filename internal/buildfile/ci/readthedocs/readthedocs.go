// Package readthedocs reads the commands and installs of a build on Read the Docs.
package readthedocs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/pipeline"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell"
)

// Format describes the configuration. Its paths start at the root of the repository, wherever it lies.
var Format = pipeline.System{
	Name: "Read the Docs", Claims: named, Read: pipeline.Each(read),
	Beyond: func(name string) bool {
		return strings.HasPrefix(name, "doc") && strings.Count(name, "/") == 1 && named(name)
	},
}.Format()

func named(name string) bool {
	stem := pipeline.Stem(name, "readthedocs.")
	return strings.HasSuffix(stem, "/.readthedocs") || stem == "/readthedocs"
}

// stages are the keys of build.jobs, in the order in which they run.
const stages = "post_checkout pre_system_dependencies system_dependencies post_system_dependencies pre_create_environment " +
	"create_environment post_create_environment pre_install install post_install pre_build build post_build"

type build struct {
	*pipeline.Reader
	job   *jobs.Plain
	start shell.Start
}

func read(r *pipeline.Reader, root *tree.Node) {
	b := build{r, &jobs.Plain{Name: pipeline.Whole(root)}, shell.Start{Env: jobs.Env{
		"READTHEDOCS": jobs.Literal("True"), "READTHEDOCS_REPOSITORY_PATH": jobs.Literal(model.Checkout),
	}}}
	defer r.Add(b.job)
	r.Is(root.Get("build"), tree.Map)
	r.Is(root.Get("python"), tree.Map)
	if commands := root.Get("build", "commands"); commands.Kind() > tree.Null { // they take the place of every stage
		b.run(commands)
		return
	}
	order, written := strings.Fields(stages), root.Get("build", "jobs")
	for _, stage := range r.Members(written) {
		if !slices.Contains(order, stage.Key().Value) {
			b.run(stage)
		}
	}
	for _, stage := range order {
		switch commands := written.Get(stage); {
		case commands.Kind() == tree.Map: // a list for each format
			for _, format := range commands.Members() {
				b.run(format)
			}
		case commands.Kind() > tree.Null:
			b.run(commands)
		case stage == "system_dependencies":
			b.imply("apt-get install --assume-yes", r.Items(root.Get("build", "apt_packages"))...)
		case stage == "create_environment":
			b.imply("conda env create --file", root.Get("conda", "environment").OneOrMany()...)
		case stage == "install":
			b.imply("pip install -r", root.Get("requirements_file").OneOrMany()...) // as version 1 has it
			for _, entry := range r.Items(root.Get("python", "install")) {
				b.install(entry)
			}
		}
	}
}

// run adds commands, of which each has a shell of its own.
func (b build) run(commands *tree.Node) {
	for _, command := range b.Items(commands) {
		step := jobs.Step{Start: b.start}
		b.Script(&step, command, pipeline.Marks{})
		b.job.Steps = append(b.job.Steps, step)
	}
}

// imply adds the command that the service runs for some values, if there are any.
func (b build) imply(command string, values ...*tree.Node) {
	if len(values) > 0 {
		words := append(pipeline.Implied(values[0].Text(), command), b.Words(values, pipeline.Marks{})...)
		b.job.Steps = append(b.job.Steps, jobs.Step{Start: b.start, Words: words})
	}
}

func (b build) install(entry *tree.Node) {
	pip := "pip"
	if entry.Get("method").Value() == "uv" {
		pip = "uv pip"
	}
	switch command := entry.Get("command"); {
	case !b.Is(entry, tree.Map):
	case command.Value() == "sync":
		b.sync(command)
	case entry.Get("requirements").Value() != "":
		b.imply(pip+" install -r", entry.Get("requirements"))
	case entry.Get("path").Value() != "":
		b.project(pip, entry)
	default:
		b.Doubt(cmp.Or(entry.Get("method"), entry).Span(), "this install names neither requirements nor a path, so it is not checked")
	}
}

func (b build) project(pip string, entry *tree.Node) {
	b.imply(pip+" install", entry.Get("path"))
	words := b.job.Steps[len(b.job.Steps)-1].Words
	target := &words[len(words)-1]
	if !strings.HasPrefix(target.Value, ".") { // a bare name would be a package
		target.Value = "./" + target.Value
	}
	if extras := cmp.Or(entry.Get("extra_requirements"), entry.Get("extras")).Values(); len(extras) > 0 {
		target.Value += "[" + strings.Join(extras, ",") + "]"
	}
}

// sync reports `uv sync` itself, since the usual help, to add a flag, cannot be followed here.
func (b build) sync(command *tree.Node) {
	for _, step := range b.job.Steps {
		for _, text := range step.Scripts {
			if strings.HasPrefix(text.Value, "uv lock --check") && !strings.Contains(text.Value, "--check-") || strings.HasPrefix(text.Value, "uv lock --locked") {
				return
			}
		}
	}
	b.Install(command.Span(), "uv sync", "this runs a bare `uv sync`, which resolves again if uv.lock is stale or absent",
		"run `uv lock --check` under build.jobs.pre_install, or `uv sync --locked` under build.jobs.install")
}
