package download

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/docker"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/fetch/installer"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// This file reports what a program that is not known may fetch: an address, an image, or whatever a text for a shell does.

const runDirectly = "run that command directly, or from a script of the repository"

const orIgnore = "; if it is no input, say so in a `lockcheck:ignore verified-download` comment"

// doubt starts a download for the first argument that may make a command fetch something.
func (t *tracker) doubt(c *model.Command) {
	if t.followed || !slices.ContainsFunc(c.Args, mayLeadAway) || installer.Judges(c) || docker.RunsImages(c.Name) || docker.IsRuntime(c.Name) || takesNothing(c) {
		return
	}
	for i, arg := range c.Args {
		option := ""
		if name, _, attached := strings.Cut(arg.Value, "="); attached && !strings.ContainsAny(name, ": ") {
			option, arg = name, argv.From(arg, len(name)+1)
		} else if i > 0 && strings.HasPrefix(c.Args[i-1].Value, "-") {
			option = c.Args[i-1].Value
		}
		advice := ""
		switch {
		case hasWord(option, serviceWords):
		case t.isAddress(arg.Value):
			advice = saveFirst
		case t.isImage(option, arg):
			advice = "add @sha256:… to the image"
		case isCommandText(c, i) && !jobs.IsLoneTest(c): // there it is what an assertion is about
			arg.Value, advice = "`"+firstWords(commandText(c, i))+"`", runDirectly
		}
		if advice != "" {
			p := t.start(c, arg)
			p.suspected, p.advice, p.pinned = true, advice+orIgnore, p.pinned || namesContent(arg.Value)
			if t.streams[c] = p; t.isAddress(arg.Value) && namesService(c, arg.Value) {
				p.use = read
			}
			if target := (argv.Syntax{Valued: "-o -O --output"}).Parse(c.Args).Value("-o -O --output").Value; t.isAddress(arg.Value) {
				t.write(c, p, cmp.Or(target, stdout))
			}
			return
		}
	}
}

// mayLeadAway is a quick test that most arguments fail.
func mayLeadAway(w model.Word) bool {
	return strings.ContainsAny(w.Value, ": ") || installer.Installs(w.Value)
}

// isAddress reports whether a word is, as a whole, the address of files on another machine.
func (t *tracker) isAddress(word string) bool {
	const schemes argv.Set = "http https ftp ftps sftp git ssh rsync svn s3 gs oci oras docker hf"
	scheme, rest, found := strings.Cut(word, "://")
	scheme = scheme[strings.LastIndexAny(scheme, "+:")+1:]
	if !found {
		return strings.HasPrefix(word, "git@") && strings.Contains(word, ":")
	}
	return schemes.Has(scheme) && !strings.ContainsAny(rest, " \n") && !Local(word, t.job)
}

// isImage reports whether a word is an image by its tag, which the job has not named before, as it would to build or pull it.
func (t *tracker) isImage(option string, word model.Word) bool {
	const registries argv.Set = "docker.io ghcr.io quay.io gcr.io registry.k8s.io mcr.microsoft.com public.ecr.aws registry.gitlab.com"
	name, tag, _ := strings.Cut(word.Value[strings.LastIndexByte(word.Value, '/')+1:], ":")
	host, _, _ := strings.Cut(word.Value, "/")
	if name == "" || tag == "" || !word.Known() || strings.Contains(word.Value, " ") || Local(word.Value, t.job) ||
		!hasWord(option, "image img builder") && !registries.Has(host) && !strings.HasPrefix(host, "registry.") {
		return false
	}
	return !slices.ContainsFunc(t.job.Commands[max(t.index-maxOpen, 0):t.index], func(c *model.Command) bool {
		return docker.RunsImages(c.Name) && slices.Contains(argv.Strings(c.Args), word.Value)
	})
}

// commandText returns an argument that has several words, or else that one with the next.
func commandText(c *model.Command, i int) string {
	if strings.Contains(c.Args[i].Value, " ") {
		return c.Args[i].Value
	}
	return strings.Join(argv.Strings(c.Args[i:min(i+3, len(c.Args))]), " ")
}

func firstWords(text string) string {
	const shown = 3
	words := strings.Fields(text)
	if len(words) > shown {
		words = append(words[:shown], "…")
	}
	return strings.Join(words, " ")
}

// isCommandText reports whether a command that fetches starts at an argument.
func isCommandText(c *model.Command, i int) bool {
	text := commandText(c, i)
	first, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(text), "sudo "), " ")
	quoted := text == c.Args[i].Value
	looksLikeOne := installer.Installs(first) || quoted && (Fetches(first) && strings.ContainsAny(text, "/|") || script.IsShell(first) || strings.Contains(text, " && "))
	return looksLikeOne && strings.Contains(text, " ") && installer.Mention(text) != ""
}
