package download

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// This file tells which programs the machine that runs a command has.

// The commands that check a list of hashes. BusyBox has no long options, and macOS only shasum.
const (
	linuxCheck  = "sha256sum -c -"
	macCheck    = "shasum -a 256 -c -"
	eitherCheck = "{ " + linuxCheck + " || " + macCheck + "; }"
)

// hasCurl reports whether a command's file uses curl, or is a workflow whose steps run on GitHub's own machines.
func hasCurl(c *model.Command) bool {
	text := c.Span.File.Text()
	hosted := func(label model.Text) bool {
		return strings.HasPrefix(label.Value, "ubuntu-") || strings.HasPrefix(label.Value, "macos-")
	}
	return strings.Contains(text, "curl ") ||
		c.Span.File == ownFile(c.Job) && slices.ContainsFunc(c.Job.Runners, hosted) && !strings.Contains(text, "container:")
}

// ownFile returns the file that runs nowhere but in a job, or nil. A script may be run on any machine.
func ownFile(job *model.Job) *engine.File {
	if job.Kind == model.Standalone || job.Kind == model.CompositeAction {
		return nil
	}
	return job.Name.Span.File
}

// checker returns the command with which the machine that fetches a download checks a hash.
func checker(p *payload) string {
	c := p.command
	mentions := func(text string, signs ...string) bool {
		text = strings.ToLower(text)
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
	}
	mac := func(text string) bool { return mentions(text, "macos", "darwin", "osx") }
	text, own := c.Span.File.Text(), c.Span.File == ownFile(c.Job)
	switch {
	case c.Job.Kind == model.ImageStage, c.Job.Kind == model.DevContainer:
		return linuxCheck
	case own && slices.ContainsFunc(c.Job.Runners, func(label model.Text) bool { return mac(label.Value) }):
		return macCheck
	case own && (len(c.Job.Runners) > 0 || !mac(text)), mentions(p.url.Value, "linux", ".deb", ".rpm"):
		return linuxCheck
	case mac(p.url.Value) && !own:
		return macCheck
	case !mac(text) && !mentions(text, "shasum") && mentions(text, "apt-get ", "apt install", "apk add", "dnf ", "yum ", "sha256sum"):
		return linuxCheck
	}
	return eitherCheck
}
