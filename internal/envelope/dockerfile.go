package envelope

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/dockerfile"
	"github.com/lockcheck/lockcheck/internal/format/usage"
	"github.com/lockcheck/lockcheck/internal/format/vaibify"
)

// aptWaiver is the comment with which an author accepts that a statement's packages float.
const aptWaiver = "# allow-unpinned"

// DockerfilePinned checks that there is a Dockerfile that pins its images and apt packages, and sets an epoch.
func (s Subject) DockerfilePinned() []engine.Finding {
	file, instead := kitFile(s, vaibify.DockerfilePath, dockerfile.Parser)
	if file == nil {
		return instead
	}
	var f findings
	for _, image := range file.Images(usage.Build{}) {
		switch written := image.Written; {
		case image.Pinned() || s.Reported("tag-plus-digest"):
		case image.Unresolved != "":
			f.doubt(written.Span, written.Value, "the image %s cannot be judged: %s", written.Value, image.Unresolved).help("give it a pinned default")
		default:
			f.fail(written.Span, image.Resolved, "%s is not pinned by digest", image.Resolved).help("add @sha256:… to it, then " + runSeal)
		}
	}
	instructions := slices.Clone(file.Globals)
	for _, stage := range file.Stages {
		instructions = append(instructions, stage.Instructions...)
	}
	for _, in := range instructions {
		if in.Keyword != "RUN" || s.Reported("system-package-pin") || strings.Contains(in.Span.Text(), aptWaiver) {
			continue
		}
		if loose := looseAptPackages(in); len(loose) > 0 {
			f.fail(in.Span, loose[0], "apt installs %s with no version", some(loose)).
				help("write each as NAME=VERSION, or end the statement with `" + aptWaiver + "`")
		}
	}
	if !slices.ContainsFunc(instructions, setsEpoch) {
		f.fail(file.File.Whole(), "SOURCE_DATE_EPOCH", "the Dockerfile does not declare SOURCE_DATE_EPOCH").
			help("add `ARG SOURCE_DATE_EPOCH=0`, then " + runSeal)
	}
	return f
}

func setsEpoch(in dockerfile.Instruction) bool {
	return (in.Keyword == "ENV" || in.Keyword == "ARG") && slices.ContainsFunc(in.Words, func(word model.Text) bool {
		name, _, _ := strings.Cut(word.Value, "=")
		return name == "SOURCE_DATE_EPOCH"
	})
}

// looseAptPackages returns the packages that a RUN names to apt with no version.
func looseAptPackages(in dockerfile.Instruction) []string {
	var words []string
	for _, word := range in.Words {
		words = append(words, word.Value)
	}
	scripts := []string{strings.Join(words, " ")}
	for _, heredoc := range in.Heredocs {
		scripts = append(scripts, heredoc.Content)
	}
	var loose []string
	for _, script := range scripts {
		// What the shell would refuse installs nothing.
		if program, err := syntax.NewParser().Parse(strings.NewReader(script), ""); err == nil {
			syntax.Walk(program, func(node syntax.Node) bool {
				if call, ok := node.(*syntax.CallExpr); ok {
					loose = append(loose, looseArguments(call)...)
				}
				return true
			})
		}
	}
	return loose
}

func looseArguments(call *syntax.CallExpr) []string {
	var loose []string
	var apt, installs, isValue bool
	for _, arg := range call.Args {
		switch word := arg.Lit(); { // empty for a word with quotes or a variable
		case !apt:
			apt = path.Base(word) == "apt" || path.Base(word) == "apt-get"
		case isValue || strings.HasPrefix(word, "-"):
			isValue = slices.Contains([]string{"-o", "--option", "-t", "--target-release", "-c", "--config-file"}, word)
		case !installs:
			installs = word == "install"
		case word != "" && !strings.Contains(word, "=") && !strings.HasSuffix(word, ".deb"):
			loose = append(loose, word)
		}
	}
	return loose
}
