package vaibify

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// A Receipt is a dated observation of Level 2, made when the project was deposited.
type Receipt struct {
	File *engine.File
	// Newer is the schema version, if it is above 1. Nothing else is then read.
	Newer model.Text
	// Kind is "checkpoint", or "completion" once Level 2 was seen to hold.
	Kind model.Text
	// Completes says that it names the checkpoint that it follows.
	Completes, Coherent, Level2 bool
	// Contents are the files of the deposit.
	Contents []Deposited
	// Remotes are those that were observed. The primary deposit of a checkpoint is the version
	// before it, since a receipt is written before its own deposit has a number.
	Remotes Remotes
	// Archive is the service that received the deposit.
	Archive Deposit

	addresses []model.Text
}

// A Deposited is a file as it was uploaded.
type Deposited struct {
	Path   model.Text
	SHA256 string
}

var receiptParser = &engine.Parser[*Receipt]{Parse: parseReceipt}

func parseReceipt(r *engine.Reading) (*Receipt, error) {
	root, err := object(r)
	if err != nil {
		return nil, err
	}
	if schema, _ := integer(root.Get("iSchemaVersion")); schema > 1 {
		return &Receipt{File: r.File, Newer: root.Get("iSchemaVersion").Text(), addresses: addresses(root)}, nil
	}
	archive, completes, zenodo := root.Get("dictArchive"), root.Get("dictCompletes"), root.Get("dictEvidence", "zenodo")
	service, ids := zenodo.Get("dictRemote", "sEndpoint"), zenodo.Get("dictRemote", "listRecordIds")
	endpoint := field(archive, "sEndpoint")
	receipt := &Receipt{
		File: r.File, Kind: field(root, "sKind"), Completes: len(completes.Members()) > 0,
		Coherent: root.Get("dictObservation", "bCoherent").True(), Level2: root.Get("dictVerdict", "bAtLeastLevel2").True(),
		Remotes: Remotes{
			Mirror:  readMirror(root.Get("dictEvidence", "github", "dictRemote")),
			Primary: readDeposit(completes.Get("sCheckpointDoi"), completes.Get("sCheckpointRecordId"), first(archive.Get("sEndpoint"), service)),
		},
		Archive:   Deposit{Span: endpoint.Span, Recorded: endpoint.Value, DOI: archive.Get("sConceptDoi").Value()},
		addresses: addresses(root),
	}
	if receipt.Remotes.Primary == nil {
		receipt.Remotes.Primary = readDeposit(zenodo.Get("sDoi"), nil, service)
	}
	for _, id := range ids.Items() {
		if record := readDeposit(nil, id, service); record != nil {
			receipt.Remotes.Records = append(receipt.Remotes.Records, *record)
		}
	}
	for _, n := range archive.Get("listContents").Items() {
		receipt.Contents = append(receipt.Contents, Deposited{Path: field(n, "sRepoPath"), SHA256: n.Get("sSha256").Value()})
	}
	return receipt, nil
}
