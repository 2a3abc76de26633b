package envelope

import (
	"cmp"
	"crypto"
	"fmt"
	"iter"
	"path"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/internal/results/zenodo"
)

// An archive is the set of a project's records. A file is there if any of them serves it.
type archive struct {
	place
	survey  *Survey
	records []*record
	// partial says that the deposit of today's files may be one that the clone does not name.
	partial bool
}

const nameRecord = "name the project's deposit: `lockcheck envelope status --online --record ID`"

func (s *Survey) archive() *archive {
	a := &archive{survey: s, place: place{name: "the Zenodo archive", at: s.Project.File.Whole(), publish: s.republish()}}
	a.holds = a.find
	primary := cmp.Or(s.Record, s.primaryDeposit())
	// A checkpoint's receipt is written before its deposit has a number.
	a.partial = primary == nil || s.Record == nil && s.Receipt != nil && !s.Receipt.Completes
	deposits := slices.Clone(s.Project.Remotes.Records)
	if s.Receipt != nil && s.Record == nil {
		deposits = append(deposits, s.Receipt.Remotes.Records...)
	}
	if primary != nil {
		a.at, deposits = primary.Span, append([]vaibify.Deposit{*primary}, deposits...)
	}
	var f findings
	if len(deposits) == 0 {
		f.doubt(a.at, "zenodo", "the clone names no deposit of the project").help(nameRecord)
	}
	seen := map[string]bool{}
	for _, d := range deposits {
		if d.DOI == "" && d.Recorded == "" && primary != nil {
			d.Recorded = string(primary.Service())
		}
		if key := fmt.Sprint(d.Service(), "/", d.ID()); !seen[key] {
			seen[key] = true
			if r := s.fetch(&f, d); r != nil {
				a.records = append(a.records, r)
			}
		}
	}
	a.access = f
	return a
}

// find downloads a file only from a record whose size and MD5 do not already refute it.
func (a *archive) find(file *engine.File, digest string) (state copyState, err error) {
	state = lacking
	for _, r := range a.records {
		listed, found := r.Files[file.Name()]
		if !found {
			continue
		}
		state = different
		if listed.Size != file.Size() {
			continue
		}
		if md5, _ := file.Digest(crypto.MD5); listed.MD5 != "" && md5 != "" && listed.MD5 != md5 {
			continue
		}
		request, _ := zenodo.FileRequest(r.Deposit, file.Name(), listed.Size) // the record was fetched, so it has an address
		served, failure := a.survey.serves(request, digest)
		if failure == nil && served == same {
			return same, nil
		}
		err = cmp.Or(err, failure)
	}
	return state, err
}

// compare passes over files that share a base name, which identifies neither.
func (a *archive) compare(files []vaibify.Path) []engine.Finding {
	s := a.survey
	shared := map[string]bool{}
	for _, clash := range s.BasenamesUnique() {
		shared[clash.Subject] = true
	}
	unique := slices.DeleteFunc(slices.Clone(files), func(file vaibify.Path) bool { return shared[path.Base(file.Path)] })
	f := findings(a.hedge(s.compare(&a.place, unique)))
	if len(unique) < len(files) && len(a.access) == 0 && !s.Reported("unique-basenames") {
		f.doubt(a.at, "zenodo", "files that share a base name cannot be told apart in a deposit").help("rename them")
	}
	return f
}

// hedge keeps an earlier or secondary deposit from being blamed for what it was never meant to hold.
func (a *archive) hedge(found []engine.Finding) []engine.Finding {
	for i, f := range found {
		if a.partial && f.Severity == engine.Error {
			found[i].Severity, found[i].Help = engine.Unknown, nameRecord
			found[i].Message += ", but the clone does not name the newest deposit"
		}
	}
	return found
}

// attested checks that the archived attestation passed, and names the archived manifest. Local files play no part.
func (a *archive) attested() []engine.Finding {
	if len(a.access) > 0 {
		return nil
	}
	var f findings
	switch fault, err := a.attestationFault(); {
	case err != nil:
		a.survey.unanswered(&f, a.at, "the archived attestation", err)
	case fault != "":
		f.fail(a.at, "attestation", "%s %s", a.name, fault).help(a.survey.reattest() + ", then " + a.publish)
	}
	return a.hedge(f)
}

func (a *archive) attestationFault() (string, error) {
	name := path.Base(vaibify.AttestationPath)
	fault := "holds no attestation"
	var manifests []string
	for r, request := range a.requests(vaibify.ManifestPath) {
		digest, err := a.survey.digest(request)
		if err != nil {
			return "", fmt.Errorf("record %s: %w", r.Record.ID, err)
		}
		manifests = append(manifests, "sha256:"+digest)
	}
	for r, request := range a.requests(name) {
		body, err := a.survey.Remote.Get(a.survey.Context, request)
		if err != nil {
			return "", fmt.Errorf("record %s: %w", r.Record.ID, err)
		}
		switch attestation, err := vaibify.RecordParser.Peek(engine.NewFile(name, body)); {
		case err != nil:
			fault = "holds an attestation that cannot be read"
		case attestation.Status.Value != "passed":
			fault = "holds an attestation that did not pass"
		case !slices.Contains(manifests, attestation.ManifestDigest.Value):
			fault = "holds an attestation of a manifest that it does not hold"
		default:
			return "", nil
		}
	}
	return fault, nil
}

// requests yields the request for a document from each record that lists it.
func (a *archive) requests(name string) iter.Seq2[*record, engine.Request] {
	return func(yield func(*record, engine.Request) bool) {
		for _, r := range a.records {
			if listed, found := r.Files[name]; found {
				request, _ := zenodo.FileRequest(r.Deposit, name, min(listed.Size, engine.DefaultLimit)) // as in find
				if !yield(r, request) {
					return
				}
			}
		}
	}
}
