package usage

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// IsRemote reports whether a text is the address of something on another machine.
func IsRemote(text string) bool {
	scheme, _, found := strings.Cut(text, "://")
	return found && argv.Set("http https ftp git ssh git+https git+ssh oci s3 gs").Has(scheme) || strings.HasPrefix(text, "git@")
}

// Fetch records a git repository or an archive that a setting names, if it is remote. How says what
// becomes of it, as in "is built".
func (u *Usage) Fetch(written model.Text, value expand.Value, how string) {
	// A workflow may name its own repository by address.
	if !IsRemote(value.Text) || value.Missing == "github.repository" {
		return
	}
	address := value.Shown()
	d := NewDownload(written.Span, address)
	repository, revision, isGit := strings.Cut(value.Text, "#")
	switch isGit = isGit || strings.HasPrefix(repository, "git") || strings.HasSuffix(repository, ".git") || strings.Contains(repository, ".git?"); {
	case format.NamesCommit(value.Text):
	case strings.Contains(revision, expand.Outside), !isGit && strings.HasSuffix(repository, expand.Outside):
		d.Verdict, d.Message = model.Unknowable, address+" "+how+", and cannot be judged: the repository gives no value for "+value.Missing
	case isGit:
		d.Verdict, d.Message = model.Floating, address+" "+how+" at whatever commit its branch or tag has that day"
		d.Help = "name a full commit after a #, as in " + strings.Split(address, "#")[0] + "#COMMIT"
		d.Lookup = gitContext(written, value)
	default:
		d.Verdict, d.Message = model.Floating, address+" "+how+" with no check against a committed hash"
		d.Help = "download it first, check it with `sha256sum -c`, and name the local copy here"
		if format.IsYAML(written.Span.File.Path) && written.Value == value.Text {
			d.Lookup = lookup.FillRaw(written)
		}
	}
	if d.Lookup != nil {
		d.Help = "run `lockcheck pin`, or " + d.Help
	}
	d.Related = value.Origins
	u.Downloads = append(u.Downloads, d)
}

// gitContext returns the lookup for what Docker takes as REPOSITORY#REVISION:DIRECTORY, if that is written out.
func gitContext(written model.Text, value expand.Value) *engine.Lookup {
	if !lookup.Literal(written) || written.Value != value.Text || strings.Contains(value.Text, "?") {
		return nil
	}
	repository, fragment, found := written.Cut("#")
	revision, _, _ := fragment.Cut(":")
	slot := lookup.After(written.Span, "#")
	if name := written.Span.File.Path; found && (format.IsYAML(name) || strings.HasSuffix(name, ".hcl")) {
		slot = lookup.InPlace(written.Span, revision.Span, "#")
	} else if found {
		slot = model.Slot{Pin: revision.Span}
	}
	return lookup.FillCommit(slot, engine.Repository{Address: repository.Value}, revision.Value)
}

// MayFetch records a setting that may bring in content, in a way that cannot be followed.
func (u *Usage) MayFetch(at engine.Span, subject, message, help string) {
	d := NewDownload(at, subject)
	d.Verdict, d.Message, d.Help = model.Unknowable, message, help
	u.Downloads = append(u.Downloads, d)
}

// Install records packages or a tool that a setting has installed outside any lock.
func (u *Usage) Install(at engine.Span, subject, message, help string) {
	u.Installs = append(u.Installs, &model.Install{
		Command: standIn(at), Verdict: model.Floating, Subject: subject, Message: message, Help: help, Isolated: true,
	})
}

// NewDownload returns a download that a setting calls for. It is fixed until it is given another verdict.
func NewDownload(at engine.Span, subject string) *model.Download {
	return &model.Download{Command: standIn(at), URL: model.Word{Text: model.Text{Value: subject, Span: at}}}
}

// standIn is the command that a tool runs on account of a setting.
func standIn(at engine.Span) *model.Command {
	return &model.Command{Job: &model.Job{Kind: model.Standalone, Name: model.Text{Span: at}}, Span: at}
}

// Part returns a piece of a text, at the first place where the file spells it out.
func Part(whole model.Text, piece string) model.Text {
	if i := strings.Index(whole.Span.Text(), piece); i >= 0 {
		return model.Text{Value: piece, Span: whole.Span.File.Span(whole.Span.Start+i, whole.Span.Start+i+len(piece))}
	}
	return model.Text{Value: piece, Span: whole.Span}
}
