package vaibify

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A Service is one of Zenodo's two installations.
type Service string

// The services. Only the first keeps what it is given.
const (
	Zenodo  Service = "zenodo"
	Sandbox Service = "sandbox"
)

// DOI returns the DOI that the service gives to the record with a number.
func (s Service) DOI(id string) string {
	if s == Sandbox {
		return "10.5072/zenodo." + id
	}
	return "10.5281/zenodo." + id
}

// A Deposit names one record on Zenodo.
type Deposit struct {
	Span engine.Span
	DOI  string
	// Recorded is the service as written, and RecordID the id as written. Either may be empty.
	Recorded, RecordID string
}

// Service returns the service that is recorded or, with none, the one that the DOI belongs to.
// It is empty if that is none of the two.
func (d Deposit) Service() Service {
	switch recorded := Service(d.Recorded); {
	case recorded == Zenodo, recorded == "" && strings.HasPrefix(d.DOI, Zenodo.DOI("")):
		return Zenodo
	case recorded == Sandbox, recorded == "" && strings.HasPrefix(d.DOI, Sandbox.DOI("")):
		return Sandbox
	}
	return ""
}

// ID returns the record's number, or "" if it has none that is made of digits.
func (d Deposit) ID() string {
	_, digits, _ := strings.Cut(d.DOI, "/zenodo.")
	if id := cmp.Or(d.RecordID, digits); strings.Trim(id, "0123456789") == "" {
		return id
	}
	return ""
}

// A Mirror is a branch of a repository on GitHub. An empty branch is the default one.
type Mirror struct {
	Span                engine.Span
	Owner, Repo, Branch string
}

// Remotes are the places where a project says that it is published.
type Remotes struct {
	// Mirror and Primary are nil if the file does not name them.
	Mirror  *Mirror
	Primary *Deposit
	// Records are the deposits besides the primary one.
	Records         []Deposit
	Overleaf, Arxiv bool
}

func readRemotes(root *tree.Node) Remotes {
	declared := root.Get("dictRemotes")
	zenodo := declared.Get("zenodo")
	remotes := Remotes{
		Mirror: readMirror(declared.Get("github")),
		// sZenodoService says where the next upload goes, which is no evidence about this one.
		Primary: cmp.Or(
			readDeposit(zenodo.Get("sDoi"), zenodo.Get("sRecordId"), zenodo.Get("sService")),
			readDeposit(first(root.Get("sZenodoLatestDoi"), root.Get("sZenodoDoi")), root.Get("sZenodoDepositionId"), nil),
		),
		Overleaf: first(declared.Get("overleaf", "sProjectId"), root.Get("sOverleafProjectId")).Value() != "",
		Arxiv:    declared.Get("arxiv", "sArxivId").Value() != "",
	}
	for _, n := range zenodo.Get("listRecords").Items() {
		if record := readDeposit(n.Get("sDoi"), n.Get("sRecordId"), nil); record != nil && record.ID() != "" {
			remotes.Records = append(remotes.Records, *record)
		}
	}
	return remotes
}

func readMirror(n *tree.Node) *Mirror {
	if n.Get("sOwner").Value() == "" || n.Get("sRepo").Value() == "" {
		return nil
	}
	return &Mirror{Span: n.Get("sRepo").Span(), Owner: n.Get("sOwner").Value(), Repo: n.Get("sRepo").Value(), Branch: n.Get("sBranch").Value()}
}

func readDeposit(doi, id, service *tree.Node) *Deposit {
	if doi.Value() == "" && id.Value() == "" {
		return nil
	}
	return &Deposit{Span: doi.Span().Or(id.Span()), DOI: doi.Value(), RecordID: id.Value(), Recorded: service.Value()}
}
