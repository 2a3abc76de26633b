package docker

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/dockerfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// fromStdin returns the file that a build reads its Dockerfile from, if its standard input is one. Text that
// the command spells out is judged here, and any other is unknown.
func (e *containerEngine) fromStdin(c *model.Command, build usage.Build) string {
	text := c.Input.Text
	if n := len(c.Pipe); n > 0 {
		writer := c.Pipe[n-1]
		switch operands := (argv.Syntax{}).Parse(writer.Args).Operands; {
		case argv.Set("tar git gzip curl wget").Has(writer.Name): // a whole context, or a download that is judged as one
			return ""
		case writer.Name == "cat" && len(operands) == 1:
			return operands[0].Value
		case writer.Name == "cat":
			text = writer.Input.Text
		case (writer.Name == "echo" || writer.Name == "printf") && len(operands) == 1:
			text = model.Text{Value: strings.ReplaceAll(operands[0].Value, `\n`, "\n"), Span: operands[0].Span}
		}
	} else if strings.Contains(c.InputFile.Value, ".tar") || strings.HasSuffix(c.InputFile.Value, ".tgz") {
		return ""
	} else if c.InputFile.Value != "" {
		return c.InputFile.Value
	}
	f, err := dockerfile.Parser.Peek(engine.NewFile("Dockerfile", []byte(text.Value)))
	if err != nil || len(f.Stages) == 0 || text.Span.File == nil {
		e.unreadStdin(c, "so what it builds from is not known")
		return ""
	}
	for _, ref := range f.Images(usage.Build{Args: build.Args, Contexts: build.Contexts}) {
		ref.Written, ref.Origins = usage.Part(text, ref.Written.Value), nil
		if !e.made[strings.TrimSuffix(ref.Resolved, ":latest")] {
			ref.Site = model.InDeployment
			e.usage.Use(ref)
		}
	}
	if slices.ContainsFunc(f.Stages, func(stage dockerfile.Stage) bool { return slices.ContainsFunc(stage.Instructions, mayFetch) }) {
		e.unreadStdin(c, "where its RUN and ADD are not followed")
	}
	return ""
}

func mayFetch(in dockerfile.Instruction) bool {
	return in.Keyword == "RUN" || in.Keyword == "ADD" && slices.ContainsFunc(in.Words, func(w model.Text) bool { return usage.IsRemote(w.Value) })
}

func (e *containerEngine) unreadStdin(c *model.Command, so string) {
	e.usage.MayFetch(c.Span, "Dockerfile on standard input", "this build takes its Dockerfile from standard input, "+so,
		"commit the Dockerfile, and name it with --file")
}
