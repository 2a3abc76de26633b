package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/sourcegraph/conc/iter"
)

// A Remote answers a network rule's questions. The engine itself opens no connection.
//
// It may be called from any number of goroutines, and asks a server each thing but a download
// only once: nobody may change what it returns. An error that is neither a [*Refusal] nor
// [ErrTooLarge] means that there was no answer; see [Unanswered].
type Remote interface {
	// Get reads a small document as an anonymous reader would.
	Get(ctx context.Context, r Request) ([]byte, error)
	// Download streams a file to w as an anonymous reader would get it, and resumes it if the connection breaks.
	Download(ctx context.Context, r Request, w io.Writer) error
	// Digest returns the digest of an image, named as NAME:TAG or NAME@DIGEST, using the user's Docker credentials.
	Digest(ctx context.Context, image string) (string, error)
	// Manifest is like Digest but tells more, and registries may count it as a pull.
	Manifest(ctx context.Context, image string) (*Manifest, error)
	// Refs lists the branches and tags of a git repository.
	Refs(ctx context.Context, repository Repository) (Refs, error)
}

// A Request asks for a document or a file.
type Request struct {
	URL string
	// Origins, such as https://host, are the only ones besides the URL's own that a redirect may
	// lead to. With none, it may lead to any public host.
	Origins []string
	// Limit is the most bytes that the whole file may have. Zero means [DefaultLimit].
	Limit int64
	// Offset is how many bytes of a download the caller has already, and does not want again.
	Offset int64
}

// ErrTooLarge says that a server offered more than the limit of a request.
var ErrTooLarge = errors.New("it is larger than the limit")

// A Refusal is a server's clear answer that a thing is absent (404, 410) or not for this reader (401, 403).
type Refusal struct {
	Host   string
	Status int
}

// Absent reports whether the server says that there is no such thing.
func (r *Refusal) Absent() bool { return r.Status == 404 || r.Status == 410 }

// Error says what the server answered.
func (r *Refusal) Error() string {
	if r.Absent() {
		return fmt.Sprintf("%s does not have it (%d)", r.Host, r.Status)
	}
	return fmt.Sprintf("%s does not allow access to it (%d)", r.Host, r.Status)
}

// IsAbsent reports whether an error is a server's answer that there is no such thing.
func IsAbsent(err error) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.Absent()
}

// A Manifest is what a registry holds under one digest.
type Manifest struct {
	Digest string
	// Children are empty unless it is an index.
	Children []Child
}

// A Child is the image of one platform, such as linux/arm64/v8.
type Child struct{ Platform, Digest string }

// A Repository is a git repository to ask.
type Repository struct {
	// Address is anything that git clones, or with OnGitHub or OnGitLab, the path on that server.
	Address  string
	OnGitHub bool
	OnGitLab bool
	// Anonymous leaves out the user's credentials and git configuration.
	Anonymous bool
	// Head asks for the default branch alone, under the name HEAD.
	Head bool
}

// Refs has each branch and tag by its full name, such as refs/tags/v1.
type Refs map[string]Ref

// A Ref is where a branch or tag points. Object differs from Commit only for an annotated tag.
type Ref struct{ Commit, Object string }

// Is reports whether a pin names the ref's commit, directly or through its annotated tag.
func (r Ref) Is(pin string) bool { return pin != "" && (pin == r.Commit || pin == r.Object) }

// Find returns the tag with a name or, failing that, the branch.
func (refs Refs) Find(name string) (Ref, bool) {
	for _, prefix := range []string{"refs/tags/", "refs/heads/", ""} {
		if ref, ok := refs[prefix+name]; ok {
			return ref, true
		}
	}
	return Ref{}, false
}

// Unanswered returns the finding that something could not be checked for want of an answer. That
// is neither a defect nor a pass: unless the finding is ignored, the run counts as unfinished.
func Unanswered(at Span, subject string, err error) Finding {
	return Finding{Span: at, Severity: Unknown, Subject: subject, Message: subject + " could not be checked: " + err.Error(), unanswered: true}
}

// Ask runs questions side by side, since each waits for a server, and reports their findings.
func (p *Pass) Ask(questions []func() []Finding) {
	// The remote bounds what is asked at once. This only has to keep it busy.
	mapper := iter.Mapper[func() []Finding, []Finding]{MaxGoroutines: 64}
	for _, finding := range slices.Concat(mapper.Map(questions, func(ask *func() []Finding) []Finding { return (*ask)() })...) {
		p.Report(finding)
	}
}

// unanswered returns why a run with these findings is unfinished, or nil.
func unanswered(findings []Finding) error {
	open := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !f.unanswered })
	switch len(open) {
	case 0:
		return nil
	case 1:
		return errors.New(open[0].Message)
	}
	return fmt.Errorf("%s; %d more got no answer, which --verbose shows", open[0].Message, len(open)-1)
}
