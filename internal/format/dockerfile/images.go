package dockerfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/shell"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/image"
)

// Images returns each image that the file pulls: by FROM, COPY --from or RUN --mount.
func (f *File) Images() []*model.Reference {
	finder := imageFinder{lexer: shell.NewLex(f.Escape)}
	globals := variables{}
	for _, arg := range f.Globals {
		globals.declare(finder.lexer, arg, nil)
	}
	var stages []string
	for _, stage := range f.Stages {
		stages = append(stages, stage.Name)
	}
	for i, stage := range f.Stages {
		finder.use(stage.Base, globals, stages[:i]) // only FROM cannot look ahead
		locals := variables{}
		for _, instruction := range stage.Instructions {
			if instruction.Keyword == "ARG" {
				locals.declare(finder.lexer, instruction, globals)
			}
			for _, source := range instruction.sources() {
				if _, err := strconv.Atoi(source.Value); err != nil {
					finder.use(source, locals, stages)
				}
			}
		}
	}
	return finder.found
}

// sources returns the stages and images that an instruction takes files from.
func (in Instruction) sources() []model.Text {
	var sources []model.Text
	for _, flag := range in.Flags {
		switch name, rest, more := flag.Cut("="); name.Value {
		case "--from":
			sources = append(sources, rest)
		case "--mount":
			for more {
				var field model.Text
				field, rest, more = rest.Cut(",")
				if key, source, _ := field.Cut("="); strings.EqualFold(key.Value, "from") {
					sources = append(sources, source)
				}
			}
		}
	}
	return sources
}

type imageFinder struct {
	lexer *shell.Lex
	found []*model.Reference
}

func (finder *imageFinder) use(written model.Text, args variables, stages []string) {
	expanded := args.expand(finder.lexer, written.Value)
	text := expanded.text
	if text == "scratch" || text != "" && slices.ContainsFunc(stages, func(stage string) bool { return couldBe(text, stage) }) {
		return
	}
	var ref *model.Reference
	_, digest, pinned := strings.Cut(text, "@")
	switch {
	case text == "":
		ref = image.Unresolved(model.InDockerfile, written, "it is empty unless the build passes an argument")
	case !strings.Contains(text, outside):
		ref = image.Reference(model.InDockerfile, written, text)
	case pinned && !strings.Contains(digest, outside): // wherever it comes from, the digest decides
		ref = image.Reference(model.InDockerfile, written, strings.ReplaceAll(text, outside, "${"+expanded.missing+"}"))
	case slices.Contains(platformArgs, expanded.missing), !pinned && !strings.HasSuffix(text, outside):
		// A digest could only come last, and what comes last is known.
		ref = image.Reference(model.InDockerfile, written, strings.ReplaceAll(text, outside, "x"))
		ref.Resolved, ref.Varies = strings.ReplaceAll(text, outside, "${"+expanded.missing+"}"), expanded.missing
	default:
		ref = image.Unresolved(model.InDockerfile, written, expanded.missing+" has no default, so the build supplies it")
	}
	ref.Origins = expanded.origins
	finder.found = append(finder.found, ref)
}

// couldBe reports whether a word names a stage, for some value of what is missing from it.
// A word that is missing altogether could be anything, and so is not taken for a stage.
func couldBe(word, stage string) bool {
	word = strings.ToLower(word)
	first, last := strings.Index(word, outside), strings.LastIndex(word, outside)
	if first < 0 {
		return word == stage
	}
	prefix, suffix := word[:first], word[last+1:]
	return prefix+suffix != "" && strings.HasPrefix(stage, prefix) && strings.HasSuffix(stage, suffix)
}
