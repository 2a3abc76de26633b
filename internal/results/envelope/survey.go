package envelope

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/once"
	"github.com/lockcheck/lockcheck/internal/results/checksum"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// A Survey asks what an anonymous reader is served of a project. Use it from one goroutine.
type Survey struct {
	Subject
	Context context.Context
	Remote  engine.Remote
	// Record, unless nil, is the project's deposit, in place of any that the clone names.
	Record *vaibify.Deposit
	// Unanswered is the first question that got no answer. Each is also among the findings, as unknown.
	Unanswered error

	digests once.Map[string, download] // by URL
}

// A place is where copies are published: a mirror, or a set of records.
type place struct {
	name string
	at   engine.Span
	// access says why a reader does not get in, or why that is not known. Nothing is then compared.
	access []engine.Finding
	// holds answers whether the place has a file as it is here.
	holds func(file *engine.File, digest string) (copyState, error)
	// publish says how to bring it up to date.
	publish string
}

type copyState string

const (
	same      copyState = ""
	lacking   copyState = "lacks"
	different copyState = "has another version of"
)

// PublishedCopies checks that the mirror and the archive are public, and hold what a level asks of them.
func (s *Survey) PublishedCopies(level Level) []engine.Finding {
	if !s.loads() {
		return nil
	}
	files := s.publishedFiles()
	if level >= Level3 {
		files = append(s.envelopeFiles(), files...)
	}
	mirror, archive := s.mirror(), s.archive()
	found := slices.Concat(mirror.access, s.compare(mirror, files), archive.access, archive.compare(files))
	if level >= Level3 {
		found = append(found, archive.attested()...)
	}
	return found
}

// Evidence answers each criterion that needs the network.
func (s *Survey) Evidence() Evidence {
	evidence := Evidence{imageArchived: s.DepositMatches()}
	if !s.loads() {
		return evidence
	}
	mirror, archive := s.mirror(), s.archive()
	evidence[mirrorPublic], evidence[archivePublic] = mirror.access, archive.access
	evidence[mirrorMatches] = mirror.orWithheld(s.compare(mirror, s.publishedFiles()))
	evidence[archiveMatches] = archive.orWithheld(archive.compare(s.publishedFiles()))
	evidence[archiveAttestation] = archive.orWithheld(archive.attested())
	evidence[mirrorEnvelope] = mirror.orWithheld(s.compare(mirror, s.envelopeFiles()))
	evidence[archiveEnvelope] = archive.orWithheld(archive.compare(s.envelopeFiles()))
	return evidence
}

// orWithheld keeps a comparison that was never made from reading as one that found nothing.
func (p *place) orWithheld(found []engine.Finding) []engine.Finding {
	if len(p.access) == 0 {
		return found
	}
	var f findings
	f.doubt(p.at, p.name, "nothing was compared, since %s is not known to be public", p.name).help(p.access[0].Help)
	return f
}

// compare holds the copies at a place to the files here.
func (s *Survey) compare(p *place, files []vaibify.Path) []engine.Finding {
	if len(p.access) > 0 {
		return nil
	}
	type answer struct {
		here  checksum.Observation
		there copyState
		err   error
	}
	seen := map[string]bool{}
	files = slices.DeleteFunc(slices.Clone(files), func(file vaibify.Path) bool {
		again := seen[file.Path]
		seen[file.Path] = true
		return again
	})
	// The client bounds what is asked at once.
	answers := iter.Mapper[vaibify.Path, answer]{MaxGoroutines: 8}.Map(files, func(file *vaibify.Path) (a answer) {
		if a.here = s.observe(file.Path); a.here.Known() {
			a.there, a.err = p.holds(s.Snapshot.File(file.Path), a.here.Digest)
		}
		return a
	})
	var f findings
	var silent []string
	var cause error
	for i, a := range answers {
		switch name, at := files[i].Path, files[i].Written.Span; {
		case !a.here.Known():
			f.doubt(at, name, "this checkout does not show the content of %s, so it is not compared with %s", name, p.name).
				help("check out the whole repository")
		case a.err != nil:
			silent, cause = append(silent, name), cmp.Or(cause, a.err)
		case a.there != same:
			f.fail(at, name, "%s %s %s", p.name, a.there, name).help(p.publish)
		}
	}
	if cause != nil {
		s.unanswered(&f, p.at, fmt.Sprintf("%s on %s", some(silent), p.name), cause)
	}
	return f
}

func (s *Survey) unanswered(f *findings, at engine.Span, what string, err error) {
	f.doubt(at, what, "%s could not be checked: %v", what, err).help("try again later")
	if s.Unanswered == nil {
		s.Unanswered = fmt.Errorf("%s got no answer, and is reported as unknown: %s", what, engine.Redact(err.Error()))
	}
}

// digest downloads a file, once, and keeps only its SHA-256.
func (s *Survey) digest(r engine.Request) (string, error) {
	got := s.digests.Get(r.URL, func() download {
		sum := sha256.New()
		err := s.Remote.Download(s.Context, r, sum)
		return download{hex.EncodeToString(sum.Sum(nil)), err}
	})
	return got.digest, got.err
}

type download struct {
	digest string
	err    error
}

// serves answers whether a request yields the bytes with a digest. Its limit is their size.
func (s *Survey) serves(r engine.Request, digest string) (copyState, error) {
	switch got, err := s.digest(r); {
	case engine.IsAbsent(err):
		return lacking, nil
	case errors.Is(err, engine.ErrTooLarge), err == nil && got != digest:
		return different, nil
	default:
		return same, err
	}
}

func refused(err error) bool {
	_, ok := errors.AsType[*engine.Refusal](err)
	return ok
}
