package vaibify

import (
	"encoding/json"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/results/checksum"
)

// AttestationSchema is the schema that an attestation must have to count.
const AttestationSchema = 7

// A Record is what a rerun left: the author's attestation, or somebody else's reproduction.
// The span of a text that it lacks is the top of the file.
type Record struct {
	File     *engine.File
	Schema   int64
	SchemaAt engine.Span
	// Historical is where it is marked as a check that no longer counts. It is zero if it is not.
	Historical engine.Span
	// Status is "passed" or "failed". A reproduction has none.
	Status, Verdict model.Text
	// ManifestDigest names the manifest that was checked, as [ManifestDigest] spells it.
	ManifestDigest model.Text
	// StepsDigest names the commands that were run, as [Project.StepsDigest] spells it. Only lockcheck records it.
	StepsDigest model.Text
	// ByLockcheck says that lockcheck wrote it.
	ByLockcheck       bool
	Image             model.Text
	Policy, ProfileID model.Text
	Requested         map[string]string
	// Files is nil if the outcomes were not captured.
	Files   []FileOutcome
	FilesAt engine.Span
	// Reproduced is the path of the list of the hashes that the rerun saw.
	Reproduced model.Text
	// Tally and Report are nil if they were not captured.
	Tally  *StatedTally
	Report *Report

	addresses []model.Text
}

// A FileOutcome is what a rerun saw of one file.
type FileOutcome struct {
	Path model.Text
	// Observed is empty for a file that was absent.
	Expected, Observed string
	// Status is "matched", "diverged", "missing" or "carried". A report's outputs have none.
	Status  string
	Outcome Outcome
}

// A StatedTally is a tally as a record gives it.
type StatedTally struct {
	Tally
	Span engine.Span
}

// A Report is the assessor's account of a rerun.
type Report struct {
	Verdict, ExitCode model.Text
	Tally             *StatedTally
	Outputs           []FileOutcome
	// Counted is the tally of its own outputs and checks, and InputsUnchanged what its own lists say.
	Counted         Tally
	InputsUnchanged bool
}

// RecordParser reads an attestation or a reproduction record.
var RecordParser = &engine.Parser[*Record]{Parse: parseRecord}

func parseRecord(r *engine.Reading) (*Record, error) {
	root, err := object(r)
	if err != nil {
		return nil, err
	}
	record := &Record{
		File: r.File, Schema: 1, SchemaAt: field(root, "iSchemaVersion").Span,
		Status: field(root, "sStatus"), Verdict: field(root, "sVerdict"),
		ManifestDigest: field(root, "sManifestDigestAtAttestation"), Image: field(root, "sImageDigest"),
		Policy: field(root, "sComparisonPolicy"), ProfileID: field(root, "sProfileId"), Requested: settings(root.Get("dictRequested")),
		FilesAt: place(first(root.Get("listFileOutcomes"), root)), Reproduced: field(root, "sReproducedManifestPath"),
		StepsDigest: field(root, "sStepsDigest"), ByLockcheck: strings.HasPrefix(root.Get("sWrittenBy").Value(), "lockcheck"),
		Tally: readTally(root.Get("dictTally")), addresses: addresses(root),
	}
	if schema, ok := integer(root.Get("iSchemaVersion")); ok {
		record.Schema = schema
	}
	if mark := root.Get("bHistorical"); mark.True() {
		record.Historical = mark.Span()
	}
	if digest := root.Get("sManifestDigest"); given(digest) {
		record.ManifestDigest = digest.Text()
	}
	if files := root.Get("listFileOutcomes"); files.Kind() == tree.List {
		record.Files = readOutcomes(files, "sExpected", "sObserved")
	}
	if report := root.Get("dictAssessmentReport"); len(report.Members()) > 0 {
		record.Report = readReport(report)
	}
	return record, nil
}

func readOutcomes(list *tree.Node, expected, observed string) []FileOutcome {
	outcomes := make([]FileOutcome, 0, len(list.Items()))
	for _, n := range list.Items() {
		outcomes = append(outcomes, FileOutcome{
			Path: field(n, "sPath"), Expected: n.Get(expected).Value(), Observed: n.Get(observed).Value(),
			Status: n.Get("sStatus").Value(), Outcome: Outcome(n.Get("sOutcome").Value()),
		})
	}
	return outcomes
}

func readTally(n *tree.Node) *StatedTally {
	if n.Kind() != tree.Map {
		return nil
	}
	tally := &StatedTally{Span: place(n)}
	_ = json.Unmarshal([]byte(n.Span().Text()), &tally.Tally) // a count that is no number stays zero, and so disagrees
	return tally
}

func readReport(n *tree.Node) *Report {
	integrity := n.Get("dictIntegrity")
	report := &Report{
		Verdict: field(n, "sVerdict"), ExitCode: field(n, "iExitCode"), Tally: readTally(n.Get("dictTally")),
		Outputs: readOutcomes(n.Get("listOutputs"), "sExpectedSha256", "sObservedSha256"),
		InputsUnchanged: integrity.Get("bInputsUnchanged").True() && !integrity.Get("bManifestMoved").True() &&
			len(integrity.Get("listChangedInputs").Items())+len(integrity.Get("listMissingInputs").Items()) == 0,
	}
	for _, output := range report.Outputs {
		report.Counted.AddOutput(output.Outcome)
	}
	for _, check := range n.Get("listStepLevelChecks").Items() {
		report.Counted.AddStepCheck(check.Get("sOutcome").Value())
	}
	return report
}

// ReproducedLine returns a file's line in the list of what a rerun saw, without a line end.
// The hash is empty for a file that was absent.
func ReproducedLine(observed, name string) string {
	if observed == "" {
		return "# MISSING  " + checksum.Escape(name)
	}
	return checksum.Line(observed, name)
}

// ReproducedParser reads the list of what a rerun saw: its lines, without blank ones and the header.
var ReproducedParser = &engine.Parser[[]model.Text]{Parse: func(r *engine.Reading) ([]model.Text, error) {
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	var lines []model.Text
	offset := 0
	for raw := range strings.Lines(r.Text) {
		line := strings.TrimSuffix(strings.TrimSuffix(raw, "\n"), "\r")
		if line != "" && (line[0] != '#' || strings.HasPrefix(line, ReproducedLine("", ""))) {
			lines = append(lines, model.Text{Value: line, Span: r.File.Span(offset, offset+len(line))})
		}
		offset += len(raw)
	}
	return lines, nil
}}
