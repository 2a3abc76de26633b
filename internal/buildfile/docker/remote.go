package docker

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// builder notes the image in which `docker buildx create` has builds run.
func (e *containerEngine) builder(c *model.Command, args []model.Word) {
	for _, option := range (argv.Syntax{Valued: "--driver-opt"}).Parse(args).Values("--driver-opt") {
		for field := range strings.SplitSeq(option.Value, ",") {
			if name, ok := strings.CutPrefix(field, "image="); ok && !e.judgedElsewhere[c] {
				option.Value = name
				e.usage.Use(image.Use(model.InDeployment, usage.Part(option.Text, name), imageValue(option)))
			}
		}
	}
}

// remoteDefinitions notes the Bake files, compose files and archives that a command takes from an address.
func (e *containerEngine) remoteDefinitions(c *model.Command, verb string, args []model.Word) {
	if !argv.Set("bake compose import").Has(verb) || e.judgedElsewhere[c] {
		return
	}
	// What follows the verb of compose may be the command line of a container.
	line := argv.Syntax{Valued: "-f --file --set -p --project-name --profile --env-file --project-directory", Ordered: verb == "compose"}.Parse(args)
	sources := line.Values("-f --file")
	if verb != "compose" {
		sources = append(sources, line.Operands...)
	}
	for _, source := range sources {
		if strings.HasPrefix(source.Value, "oci://") {
			source = argv.From(source, len("oci://"))
			e.usage.Use(image.Use(model.InDeployment, unquoted(source), imageValue(source)))
		} else {
			e.usage.Fetch(source.Text, imageValue(source), "is built or run")
		}
	}
}
