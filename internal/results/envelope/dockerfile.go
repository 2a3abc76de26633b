package envelope

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/dockerfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/fetch/installer"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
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
			f.fail(written.Span, image.Resolved, "%s is not pinned by digest", image.Resolved).facts(fact.Image(image.Resolved)).
				help("add @sha256:… to it, then " + runSeal)
		}
	}
	instructions := slices.Clone(file.Globals)
	for _, stage := range file.Stages {
		instructions = append(instructions, stage.Instructions...)
	}
	if !s.Reported("system-package-pin") {
		f = append(f, s.aptPinned(file, instructions)...)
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

// aptPinned checks the apt commands that the Dockerfile itself holds, unless their statement is waived.
func (s Subject) aptPinned(file *dockerfile.File, instructions []dockerfile.Instruction) []engine.Finding {
	stages := file.Task().Run(s.Snapshot, vaibify.Generated)
	const waive = ", or end the statement with `" + aptWaiver + "`"
	exempt := func(at engine.Span) bool {
		return at.File != file.File || slices.ContainsFunc(instructions, func(in dockerfile.Instruction) bool {
			return in.Span.Start <= at.Start && at.Start < in.Span.End && strings.Contains(in.Span.Text(), aptWaiver)
		})
	}
	var f findings
	for _, install := range installer.Read(s.Snapshot, stages, nil, nil) {
		switch c := install.Command; {
		case !isApt(c.Name), exempt(c.Span):
		case install.Verdict == model.Floating:
			loose := strings.Fields(install.Subject)
			f.fail(c.Span, install.Subject, "apt installs %s with no version", some(loose)).facts(loose).help("write each as NAME=VERSION" + waive)
		case install.Verdict == model.Unknowable:
			f.doubt(c.Span, install.Subject, "%s", install.Message).help("write the packages out" + waive)
		}
	}
	for _, stage := range stages {
		for _, text := range stage.Unread {
			if words := strings.Fields(text.Span.Text()); slices.ContainsFunc(words, isApt) && slices.Contains(words, "install") && !exempt(text.Span) {
				f.doubt(text.Span, "apt", "this script mentions apt, but is not for sh or bash, so it is not checked").
					help("run it under the SHELL sh or bash" + waive)
			}
		}
	}
	return f
}

func isApt(program string) bool {
	return path.Base(program) == "apt" || path.Base(program) == "apt-get"
}
