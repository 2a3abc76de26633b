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

// hashWriter returns what writes the check of a download, or nil and why there is nothing.
func (t *tracker) hashWriter(p *payload) (writer, obstacle) {
	c := p.command
	switch {
	case c.Name == "ADD":
		return addChecksum(c, "sha256:")
	case c.Name == "kubectl" && !slices.ContainsFunc(c.Job.Runners, jobs.NamesWindows):
		return t.manifestWriter(p)
	case p.target == "" || fetcherNamed(c.Name) == nil || argv.Set("gh glab").Has(c.Name):
		return nil, unrepairable
	case !savesApart(fetcherNamed(c.Name)(c)):
		return nil, "the command fetches too many files, or joins them, so give each a command and a check of its own"
	case slices.ContainsFunc(c.Job.Runners, jobs.NamesWindows):
		return nil, onWindows
	}
	site := t.site(c)
	if site == nil {
		return nil, cannotEdit
	}
	if isStdout(p.target) && c.OutputFile.Value == "" {
		// A function or a builtin that reads the pipe would move from a subshell into the shell itself.
		if later := t.after(c); len(later) > 0 && (!site.Holds(later[0]) || len(later[0].Pipe) > 0 && argv.Set("source . read mapfile").Has(later[0].Name)) {
			return nil, cannotEdit
		}
		return func(sum string) (engine.Edit, bool) {
			return site.Split(func(file string) string { return checkLine(p, site, sum, file) })
		}, ""
	}
	file, cleanup := savedAs(p, site), ""
	if file == "" {
		return nil, cannotEdit
	}
	if outlivesFailure(c, site) {
		cleanup = "rm -f " + file
	}
	return func(sum string) (engine.Edit, bool) { return site.Then(checkLine(p, site, sum, file), cleanup) }, ""
}

// checkLine returns the file's text for the command that compares a file with a hash.
func checkLine(p *payload, site *script.Site, sum, file string) string {
	// Where the name cannot go inside the quotes, echo puts in the second space.
	line := site.Shell(`echo "`+sum+` " `) + file
	if bare, ok := withoutQuotes(file); ok {
		line = site.Shell(`echo "`+sum+`  `) + bare + site.Shell(`"`)
	}
	return line + site.Shell(" | "+checker(p))
}

// manifestWriter returns what has curl fetch the manifest that kubectl is given by address, so that a check can come between.
func (t *tracker) manifestWriter(p *payload) (writer, obstacle) {
	c := p.command
	files := argv.Strings(argv.Syntax{Valued: "-f --filename"}.Parse(c.Args).Values("-f --filename"))
	if !hasCurl(c) || slices.Contains(files, stdout) || len(slices.DeleteFunc(files, func(name string) bool { return !t.isAddress(name) })) > 1 {
		return nil, unrepairable
	}
	site := t.site(c)
	if site == nil {
		return nil, cannotEdit
	}
	return func(sum string) (engine.Edit, bool) {
		return site.Feed("curl -fsSL", p.url, func(file string) string { return checkLine(p, site, sum, file) })
	}, ""
}

// maxFetches is how many downloads of one command get a check. Each takes a round of `lockcheck pin`.
const maxFetches = 6

// savesApart reports whether a command has one download, or a few that each go to a file of their own.
func savesApart(fetches []fetch) bool {
	targets := map[string]bool{}
	for _, f := range fetches {
		if !isStdout(f.target) {
			targets[f.target] = true
		}
	}
	return len(fetches) == 1 || len(fetches) <= maxFetches && len(targets) == len(fetches)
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
	if isStdout(p.target) {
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
