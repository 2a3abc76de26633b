package envelope

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/internal/results/zenodo"
)

// ParseRecord reads a record's number or DOI as a person gives it. A number is one of Zenodo
// itself, unless the receipt says that the project went to the sandbox.
func (s Subject) ParseRecord(text string) (*vaibify.Deposit, error) {
	d := &vaibify.Deposit{Span: s.Project.File.Whole(), DOI: strings.TrimPrefix(text, "https://doi.org/")}
	if !strings.Contains(text, "/") {
		d.DOI, d.RecordID, d.Recorded = "", text, string(vaibify.Zenodo)
		if s.Receipt != nil && s.Receipt.Archive.Service() == vaibify.Sandbox {
			d.Recorded = string(vaibify.Sandbox)
		}
	}
	if d.Service() == "" || d.ID() == "" {
		return nil, fmt.Errorf("%q is neither the number of a Zenodo record nor its DOI, such as 10.5281/zenodo.1234", text)
	}
	return d, nil
}

// A record is a deposit that is known to be public.
type record struct {
	vaibify.Deposit
	*zenodo.Record
}

// fetch returns a deposit's record if a reader gets exactly that one. Otherwise it adds a finding.
func (s *Survey) fetch(f *findings, d vaibify.Deposit) *record {
	what := "the Zenodo record " + cmp.Or(d.ID(), d.DOI)
	switch r, err := zenodo.Fetch(s.Context, s.Remote, d); {
	case errors.Is(err, zenodo.ErrUnaddressable):
		f.doubt(d.Span, what, "the deposit %s cannot be looked up: %v", cmp.Or(d.DOI, d.RecordID), err).help("record its version DOI")
	case refused(err):
		f.fail(d.Span, what, "%s is not public: %v", what, err).help("publish the record, or correct its DOI")
	case err != nil:
		s.unanswered(f, d.Span, what, err)
	case r.ID != strings.TrimLeft(d.ID(), "0") || d.DOI != "" && !strings.EqualFold(r.DOI, d.DOI):
		f.fail(d.Span, what, "%s leads to %s, as a concept DOI leads to whatever is newest", what, cmp.Or(r.DOI, r.ID)).
			help("record the DOI of the one version that holds these files")
	case r.Access != "open":
		f.fail(d.Span, what, "%s is %s, so a reader cannot get its files", what, r.Access).help("open the record on Zenodo")
	default:
		return &record{d, r}
	}
	return nil
}

// DepositMatches checks that the image's deposit is public, and is the one recorded. It does not download the image.
func (s *Survey) DepositMatches() []engine.Finding {
	if s.Environment == nil || s.Environment.Archive == nil || s.Environment.Archive.Fault() != nil {
		return nil
	}
	var f findings
	a := s.Environment.Archive
	r := s.fetch(&f, a.Deposit)
	if r == nil {
		return f
	}
	switch tarball, found := r.Files[a.TarballName.Value]; {
	case !found:
		f.fail(a.TarballName.Span, a.DOI, "the deposit %s has no file %q", a.DOI, a.TarballName.Value).help(s.depositImage())
	case tarball.Size != a.TarballBytes:
		f.fail(a.TarballBytesAt, a.DOI, "the deposited tarball has %d bytes, not %d", tarball.Size, a.TarballBytes).help(s.depositImage())
	case r.Fingerprint != nil:
		if at, key := fingerprintDiffers(a, r.Fingerprint); key != "" {
			f.fail(at, a.DOI, "the deposit %s describes its image with another %s", a.DOI, key).help(s.depositImage())
		}
	}
	return f
}

// fingerprintDiffers returns the first key to which the two sides give different values.
func fingerprintDiffers(a *vaibify.ImageArchive, described *zenodo.Fingerprint) (engine.Span, string) {
	for _, pair := range []struct {
		key       string
		recorded  model.Text
		described string
	}{
		{"sImageDigest", a.Image, described.Image}, {"sArchitecture", a.Architecture, described.Architecture},
		{"sTarballName", a.TarballName, described.TarballName}, {"sTarballSha256", a.TarballSHA256, described.TarballSHA256},
		{"sImageStreamSha256", a.StreamSHA256, described.StreamSHA256},
	} {
		if pair.recorded.Value != "" && pair.described != "" && pair.recorded.Value != pair.described {
			return pair.recorded.Span, pair.key
		}
	}
	if described.TarballBytes != 0 && described.TarballBytes != a.TarballBytes {
		return a.TarballBytesAt, "iTarballBytes"
	}
	return engine.Span{}, ""
}
