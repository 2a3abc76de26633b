package download

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// judge returns the verdict on a download once its job has ended, or nil if it is no input.
func (p *payload) judge() *model.Download {
	if p.answer && p.use != run {
		return nil
	}
	d := &model.Download{Command: p.command, URL: p.url, Run: p.use == run}
	for _, written := range []engine.Span{p.url.Origin, p.url.Span} {
		if p.url.Varies && strings.Contains(written.Text(), "://") { // one value of several would mislead
			text := strings.Trim(written.Text(), `"'`)
			if written != p.url.Span && (strings.HasSuffix(text, "/") || strings.Count(text, "/") < strings.Count(p.url.Value, "/")) {
				text += "…" // the variable gives only the start
			}
			d.URL.Value = text
		}
	}
	if len(p.checks) > 0 && !p.guarded && !slices.ContainsFunc(p.checks, func(c *model.Command) bool { return !unheeded(c) }) {
		p.dropChecks()
	}
	url := d.URL.Value
	switch {
	case p.verified() && p.use < used && p.checkedBlindly():
		d.Verdict, d.Message = model.Unknowable, url+" is checked against a hash that the repository does not give"
	case p.verified() && p.use < used:
		return d
	case p.key && p.fingerprinted && p.use > read:
		return d
	case p.suspected && p.use == read:
		return nil
	case p.suspected && p.use < used:
		d.Verdict, d.Help = model.Unknowable, p.advice
		d.Message = url + " is given to " + program(p.command) + ", and lockcheck does not know whether that fetches an input"
		return d
	case p.use <= read && p.stranger != nil:
		d.Verdict, d.Message = model.Unknowable, url+" goes to "+program(p.stranger)+" with no check, and lockcheck does not know what that does with it"
	case p.use == read && !p.searched, p.use == untraced && p.path == "", p.use <= read && listsHashes(p.url):
		return nil
	case p.use <= read:
		d.Verdict, d.Message = model.Unknowable, url+" is saved with no check, and what becomes of it cannot be traced"
	case p.unknown != "":
		d.Verdict, d.Message = model.Unknowable, url+" "+p.how+", and cannot be judged: "+p.unknown
	case p.repository:
		d.Verdict, d.Message = model.Floating, url+" "+p.how+" at whatever commit its branch or tag has that day"
	case p.verified():
		d.Verdict, d.Message = model.Floating, url+" "+p.how+" before it is checked"
	case p.badCheck != nil:
		d.Verdict, d.Message = model.Floating, url+" "+p.how+" unverified: "+p.badCheck.Message
		d.Related = append(d.Related, engine.Note{Span: p.badCheck.Span, Message: "this does not verify it"})
	default:
		d.Verdict, d.Message = model.Floating, url+" "+p.how+" with no check against a committed hash"
	}
	return d
}

// program returns the name of a command's program for a message.
func program(c *model.Command) string {
	if c.Program.Opaque() {
		return "`" + c.Program.Span.Text() + "`"
	}
	return "`" + c.Name + "`"
}

// checkedBlindly reports whether all that verifies a download is a hash from outside the repository.
func (p *payload) checkedBlindly() bool {
	return !p.pinned && !slices.ContainsFunc(p.checks, func(c *model.Command) bool { return !slices.Contains(p.blind, c) })
}
