package download

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// This file writes the check of a download against its SHA-256.

// The commands that check a list of hashes. BusyBox has no long options, and macOS only shasum.
const (
	linuxCheck  = "sha256sum -c -"
	macCheck    = "shasum -a 256 -c -"
	eitherCheck = "{ " + linuxCheck + " || " + macCheck + "; }"
)

// hashWriter returns what writes the check of a download, or nil and why there is nothing.
func (t *tracker) hashWriter(p *payload) (writer, obstacle) {
	c := p.command
	switch {
	case c.Name == "ADD":
		return addChecksum(c, "sha256:")
	case p.target == "" || fetcherNamed(c.Name) == nil || argv.Set("gh glab").Has(c.Name):
		return nil, unrepairable
	case len(fetcherNamed(c.Name)(c)) > 1:
		return nil, "the command fetches several files, and each needs a check"
	case slices.ContainsFunc(c.Job.Runners, jobs.NamesWindows):
		return nil, onWindows
	}
	site := t.site(c)
	if site == nil {
		return nil, cannotEdit
	}
	check := func(sum, file string) string {
		// Where the name cannot go inside the quotes, echo puts in the second space.
		line := site.Shell(`echo "`+sum+` " `) + file
		if bare, ok := withoutQuotes(file); ok {
			line = site.Shell(`echo "`+sum+`  `) + bare + site.Shell(`"`)
		}
		return line + site.Shell(" | "+checker(p))
	}
	if (p.target == stdout || p.target == "/dev/stdout") && c.OutputFile.Value == "" {
		// A function or a builtin that reads the pipe would move from a subshell into the shell itself.
		if later := t.after(c); len(later) > 0 && (!site.Holds(later[0]) || len(later[0].Pipe) > 0 && argv.Set("source . read mapfile").Has(later[0].Name)) {
			return nil, cannotEdit
		}
		return func(sum string) (engine.Edit, bool) {
			return site.Split(func(file string) string { return check(sum, file) })
		}, ""
	}
	file, cleanup := savedAs(p, site), ""
	if file == "" {
		return nil, cannotEdit
	}
	if outlivesFailure(c, site) {
		cleanup = "rm -f " + file
	}
	return func(sum string) (engine.Edit, bool) { return site.Then(check(sum, file), cleanup) }, ""
}

// outlivesFailure reports whether make, or a test for the file, may take a bad download as done at the next run.
func outlivesFailure(c *model.Command, site *script.Site) bool {
	return c.Job.Kind != model.ImageStage && (site.InRecipe() || c.Conditional && c.Span.File != ownFile(c.Job))
}

// addChecksum returns what gives an ADD its checksum.
func addChecksum(c *model.Command, prefix string) (writer, obstacle) {
	write := func(pin string) (engine.Edit, bool) { return c.Insert(c.Program, "--checksum="+prefix+pin) }
	if _, ok := write("0"); !ok {
		return nil, "it needs an ADD of its own, and a recent docker/dockerfile in the `# syntax` line"
	}
	return write, ""
}

// withoutQuotes returns a word as it would stand between double quotes, and whether it can.
func withoutQuotes(word string) (string, bool) {
	if rest, ok := strings.CutPrefix(word, "~/"); ok {
		return rest, false
	}
	return strings.ReplaceAll(word, `"`, ""), !strings.ContainsAny(word, "'\\`") && (!strings.Contains(word, "(") || !strings.Contains(word, `"`))
}

// savedAs returns the file's text for the path to which a command saves its download, or "".
func savedAs(p *payload, site *script.Site) string {
	c := p.command
	if p.target == stdout || p.target == "/dev/stdout" {
		return site.Word(c.OutputFile)
	}
	if word := valueWritten(c, site, p.target); word != "" {
		return word
	}
	name := fileName(p.url)
	if path.Base(p.target) != name || !isPlain(name) {
		return ""
	}
	if p.target == name && !slices.ContainsFunc(c.Args, func(w model.Word) bool { return w.Value == name }) {
		return name
	}
	if dir := valueWritten(c, site, path.Dir(p.target)); dir != "" {
		return strings.TrimSuffix(dir, "/") + "/" + name
	}
	return ""
}

// valueWritten returns the file's text for the argument, or the value attached to an option, that is a path. It is "" if there is none.
func valueWritten(c *model.Command, site *script.Site, name string) string {
	for _, arg := range slices.Backward(c.Args) {
		option, found := strings.CutSuffix(strings.TrimSuffix(arg.Value, "/"), name)
		if !found || option != "" && option != "./" && (option[0] != '-' || strings.Contains(option, "/")) {
			continue
		}
		split := slices.ContainsFunc(c.Args, func(w model.Word) bool { return w.Span == arg.Span && w.Value != arg.Value })
		if written, ok := strings.CutPrefix(site.Word(arg), strings.TrimSuffix(option, "./")); ok && !split {
			return written
		}
	}
	return ""
}

// isPlain reports whether a file's name needs no quoting, and is saved under that very name.
func isPlain(name string) bool {
	return name != "" && name[0] != '-' && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789._+-") == ""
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
	case !mac(text) && mentions(text, "apt-get ", "apt install", "apk add", "dnf ", "yum ", "sha256sum"):
		return linuxCheck
	}
	return eitherCheck
}
