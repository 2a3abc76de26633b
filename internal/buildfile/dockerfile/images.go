package dockerfile

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/shell"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// platformArgs are set by the builder.
var platformArgs = []string{
	"BUILDPLATFORM", "BUILDOS", "BUILDARCH", "BUILDVARIANT", "TARGETPLATFORM", "TARGETOS", "TARGETARCH", "TARGETVARIANT",
}

// Images returns each image that a build of the file pulls: by FROM, COPY --from or RUN --mount.
// The zero build passes no argument.
func (f *File) Images(build usage.Build) []*model.Reference {
	finder := imageFinder{lexer: shell.NewLex(f.Escape), build: build, stages: map[string]int{}}
	globals := expand.Variables{}
	for _, arg := range f.Globals {
		finder.declare(globals, arg, nil)
	}
	for i, stage := range slices.Backward(f.Stages) {
		finder.stages[stage.Name] = i
	}
	for i, stage := range f.Stages {
		finder.use(stage.Base, globals, i) // only FROM cannot look ahead
		locals := expand.Variables{}
		for _, instruction := range slices.Concat(stage.Instructions, stage.Triggers) {
			if instruction.Keyword == "ARG" {
				finder.declare(locals, instruction, globals)
			}
			for _, source := range instruction.sources() {
				if _, err := strconv.Atoi(source.Value); err != nil {
					finder.use(source, locals, len(f.Stages))
				}
			}
		}
	}
	return finder.found
}

// ImagesOfAll returns the images of each build, or those of the defaults if there is none.
// Untraced are builds that may be of this file too.
func (f *File) ImagesOfAll(builds, untraced []usage.Build) []*model.Reference {
	var references []*model.Reference
	plain, certain := false, false
	for _, build := range builds {
		if len(build.Args)+len(build.Contexts) > 0 {
			references, certain = append(references, f.Images(build)...), true
		} else if !build.Incidental {
			plain = true
		}
	}
	if plain || !certain {
		references = append(references, f.Images(usage.Build{})...)
	}
	if slices.ContainsFunc(references, func(ref *model.Reference) bool { return ref.Pinned() && ref.Interpolated() }) {
		image.MarkOverridden(references, f.possibleImages(slices.Concat(builds, untraced)))
	}
	return references
}

// possibleImages returns the images that the defaults name, and those of builds that pass all that they may.
func (f *File) possibleImages(builds []usage.Build) []*model.Reference {
	possible := slices.DeleteFunc(f.Images(usage.Build{}), func(ref *model.Reference) bool { return ref.Source == "" })
	for _, build := range builds {
		if len(build.Unsure) > 0 || build.Untraced {
			args := expand.Variables{}
			maps.Copy(args, build.Args)
			maps.Copy(args, build.Unsure)
			// Where none of its arguments goes into an image, the build adds nothing.
			possible = append(possible, slices.DeleteFunc(f.Images(usage.Build{Args: args}), func(ref *model.Reference) bool {
				return !slices.ContainsFunc(ref.Origins, func(origin engine.Note) bool { return origin.Span.File == build.From })
			})...)
		}
	}
	return possible
}

// Addresses returns the words of each ADD, which may be URLs.
func (f *File) Addresses() []model.Text {
	var words []model.Text
	for _, stage := range f.Stages {
		for _, instruction := range slices.Concat(stage.Instructions, stage.Triggers) {
			if instruction.Keyword == "ADD" {
				words = append(words, instruction.Words...)
			}
		}
	}
	return words
}

// sources returns the stages and images that an instruction takes files from.
func (in Instruction) sources() []model.Text {
	var sources []model.Text
	for _, flag := range in.Flags {
		switch name, rest, more := flag.Cut("="); name.Value {
		case "--from":
			if more {
				sources = append(sources, rest)
			}
		case "--mount":
			for more {
				var field model.Text
				field, rest, more = rest.Cut(",")
				if key, source, valued := field.Cut("="); valued && strings.EqualFold(key.Value, "from") {
					sources = append(sources, source)
				}
			}
		}
	}
	return sources
}

type imageFinder struct {
	lexer *shell.Lex
	build usage.Build
	// stages has the index of the first stage of each name.
	stages map[string]int
	found  []*model.Reference
}

// declare applies an ARG instruction. One with no default takes its value from outer.
func (finder *imageFinder) declare(args expand.Variables, arg Instruction, outer expand.Variables) {
	for _, word := range arg.Words {
		name, written, hasDefault := strings.Cut(word.Value, "=")
		if given, ok := finder.build.Args[name]; ok {
			args[name] = given
		} else if hasDefault {
			args[name] = args.Expand(finder.lexer, written).SetAt(name, word.Span)
		} else if inherited, ok := outer[name]; ok {
			args[name] = inherited
		}
	}
}

// use records an image, unless the word names a build context or one of the first stages.
func (finder *imageFinder) use(written model.Text, args expand.Variables, stages int) {
	value := args.Expand(finder.lexer, written.Value)
	switch {
	case value.Text == "scratch", slices.Contains(finder.build.Contexts, value.Text), finder.isStage(value, stages):
	case slices.Contains(platformArgs, value.Missing) && !strings.Contains(value.Text, "@"):
		finder.found = append(finder.found, image.Varying(model.InDockerfile, written, value))
	default:
		finder.found = append(finder.found, image.Use(model.InDockerfile, written, value))
	}
}

// maxGuessed is the most stages among which a word with a missing part is looked for.
const maxGuessed = 1000

// isStage reports whether a word names a stage, for some value of what is missing from it.
// A word that is missing altogether could be anything, and so is not taken for a stage.
func (finder *imageFinder) isStage(value expand.Value, stages int) bool {
	word := strings.ToLower(value.Text)
	if value.Known() {
		i, ok := finder.stages[word]
		return ok && i < stages && word != ""
	}
	prefix, suffix := word[:strings.Index(word, expand.Outside)], word[strings.LastIndex(word, expand.Outside)+1:]
	if prefix+suffix == "" && !slices.Contains(platformArgs, value.Missing) || len(finder.stages) > maxGuessed {
		return false
	}
	for name, i := range finder.stages {
		if name != "" && i < stages && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return false
}
