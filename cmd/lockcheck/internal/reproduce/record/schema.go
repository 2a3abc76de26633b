package record

import (
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/grade"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/obtain"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// A Report is a reproduction record in vaibify's schema, so that it can be filed as it is.
// Its JSON is a promise: fields may be added, never changed.
type Report struct {
	Version   int     `json:"version"`
	Schema    int     `json:"iSchemaVersion"`
	ID        string  `json:"sReportId"`
	Writer    string  `json:"sWrittenBy"`
	Created   string  `json:"sCreatedAtIso"`
	Seconds   float64 `json:"fDurationSeconds"`
	Verdict   string  `json:"sVerdict"`
	Reason    string  `json:"sNoVerdictReason"`
	Attempted bool    `json:"bRerunAttempted"`

	Source         source        `json:"dictSource"`
	ManifestDigest string        `json:"sManifestDigest"`
	WorkflowPath   string        `json:"sWorkflowRelativePath"`
	WorkflowDigest string        `json:"sWorkflowDigest"`
	Platform       platform      `json:"dictPlatform"`
	ObtainedFrom   obtain.Origin `json:"sObtainedFrom"`
	ImageRun       string        `json:"sImageReferenceRun"`
	Attempts       []attempt     `json:"listAcquisitionAttempts"`
	Recheck        recheck       `json:"dictImageRecheck"`
	Provenance     provenance    `json:"dictReproductionProvenance"`

	Policy    string            `json:"sComparisonPolicy"`
	Profile   string            `json:"sProfileId"`
	Requested map[string]string `json:"dictRequested"`
	Dropped   []string          `json:"listDroppedSettings"`
	Clearing  clearing          `json:"dictPreRerunClearing"`
	Failure   failure           `json:"dictRerunFailure"`
	Teardown  string            `json:"sShadowTeardown"`

	OutputsMatched  int           `json:"iOutputHashesMatched"`
	OutputsTotal    int           `json:"iOutputHashesTotal"`
	InputsUnchanged int           `json:"iPinnedInputsUnchanged"`
	InputsTotal     int           `json:"iPinnedInputsTotal"`
	Matched         []string      `json:"listMatchedPaths"`
	Diverged        []string      `json:"listDivergedHashes"`
	Carried         []string      `json:"listCarriedPaths"`
	Files           []file        `json:"listFileOutcomes"`
	Reproduced      string        `json:"sReproducedManifestPath"`
	Tally           vaibify.Tally `json:"dictTally"`
	Assessment      assessment    `json:"dictAssessmentReport"`

	// stamp names the files of a record.
	stamp string
	// steps is the digest of the project's steps.
	steps string
}

type source struct {
	Kind         string `json:"sKind"`
	Name         string `json:"sRepositoryName"`
	Commit       string `json:"sResolvedCommit"`
	Remote       string `json:"sRemoteUrl"`
	Workflow     string `json:"sWorkflowName"`
	WorkflowPath string `json:"sWorkflowPath"`
	Image        string `json:"sPinnedImageReference"`
	Architecture string `json:"sRequiredArchitecture"`
	Deposited    bool   `json:"bDepositOnRecord"`
	DOI          string `json:"sDepositVersionDoi"`
}

type platform struct {
	Required string `json:"sRequiredPlatform"`
	Obtained string `json:"sObtainedPlatform"`
	Daemon   string `json:"sDaemonArchitecture"`
	Emulated bool   `json:"bEmulated"`
	Engine   string `json:"sEngine"`
}

type attempt struct {
	Link      obtain.Origin `json:"sLink"`
	Succeeded bool          `json:"bSucceeded"`
	Detail    string        `json:"sDetail"`
}

type recheck struct {
	Verdict string `json:"sVerdict"`
	Vacuous bool   `json:"bVacuous"`
	Reason  string `json:"sReason"`
}

type provenance struct {
	Pinned   string        `json:"sImageDigestPinned"`
	Image    string        `json:"sImageReference"`
	From     obtain.Origin `json:"sObtainedFrom"`
	Platform string        `json:"sPlatform"`
	Emulated bool          `json:"bEmulated"`
	Epoch    int64         `json:"iSourceDateEpoch"`
	Started  string        `json:"sRerunStartedIso"`
}

type clearing struct {
	Outputs []string `json:"listDeletedOutputs"`
	Scratch []string `json:"listClearedScratch"`
}

// A failure is an empty object if no command failed.
type failure struct {
	Kind       string   `json:"sKind,omitzero"`
	Label      string   `json:"sStepLabel,omitzero"`
	Name       string   `json:"sStepName,omitzero"`
	Invocation string   `json:"sInvocationId,omitzero"`
	Status     int      `json:"iExitCode,omitzero"`
	Tail       []string `json:"listOutputTail,omitzero"`
}

type file struct {
	Path     string          `json:"sPath"`
	Expected string          `json:"sExpected"`
	Observed *string         `json:"sObserved"`
	Status   string          `json:"sStatus"`
	Role     grade.Role      `json:"sRole"`
	Outcome  vaibify.Outcome `json:"sOutcome"`
	Reason   string          `json:"sOutcomeReason"`
}

type assessment struct {
	Schema          int             `json:"iSchemaVersion"`
	Verdict         vaibify.Verdict `json:"sVerdict"`
	ExitCode        int             `json:"iExitCode"`
	VerdictRendered string          `json:"sVerdictRendered"`
	TallyRendered   string          `json:"sTallyRendered"`
	Tally           vaibify.Tally   `json:"dictTally"`
	Policy          string          `json:"sComparisonPolicy"`
	Integrity       integrity       `json:"dictIntegrity"`
	Invocations     []invocation    `json:"listInvocations"`
	Outputs         []output        `json:"listOutputs"`
	StepChecks      []check         `json:"listStepLevelChecks"`
}

type integrity struct {
	Unchanged        bool     `json:"bInputsUnchanged"`
	Changed          []string `json:"listChangedInputs"`
	Missing          []string `json:"listMissingInputs"`
	ManifestMoved    bool     `json:"bManifestMoved"`
	ChangedDuringRun bool     `json:"bChangedDuringRun"`
}

type invocation struct {
	ID      string            `json:"sInvocationId"`
	Step    string            `json:"sStepLabel"`
	Section vaibify.Section   `json:"sSection"`
	Status  *int              `json:"iExitStatus"`
	Report  grade.ReportState `json:"sReportState"`
	Detail  string            `json:"sReportDetail"`
	Cases   []testCase        `json:"listTestcases"`
}

type testCase struct {
	Class  string       `json:"sClassname"`
	Name   string       `json:"sName"`
	Result grade.Result `json:"sResult"`
}

type output struct {
	Path      string             `json:"sPath"`
	Role      grade.Role         `json:"sRole"`
	Step      string             `json:"sStepLabel"`
	Section   vaibify.Section    `json:"sSection"`
	Kind      vaibify.OutputKind `json:"sKind"`
	State     grade.SectionState `json:"sSectionState"`
	Expected  string             `json:"sExpectedSha256"`
	Observed  *string            `json:"sObservedSha256"`
	Outcome   vaibify.Outcome    `json:"sOutcome"`
	Reason    string             `json:"sReason"`
	Agreement []check            `json:"listAgreementChecks"`
	Required  []check            `json:"listRequiredChecks"`
	Image     *imageCheck        `json:"dictImageCheck"`
}

type check struct {
	Step     string          `json:"sStepLabel"`
	Category vaibify.Section `json:"sCategory"`
	Name     string          `json:"sName"`
	Outcome  grade.Result    `json:"sOutcome"`
	Detail   string          `json:"sDetail"`
}

type imageCheck struct {
	Ran      bool   `json:"bRan"`
	Reason   string `json:"sReason"`
	Encoding string `json:"sEncoding"`
	Largest  int    `json:"iLargestLevelChange"`
	Changed  int    `json:"iPixelsChanged"`
	Over     int    `json:"iPixelsOverThreshold"`
}

// An attestation is the report of the author's own rerun. Its fields hide those of the same name in the report.
type attestation struct {
	Schema         int             `json:"iSchemaVersion"`
	Historical     bool            `json:"bHistorical"`
	Status         string          `json:"sStatus"`
	Verdict        vaibify.Verdict `json:"sVerdict"`
	ManifestDigest string          `json:"sManifestDigestAtAttestation"`
	StepsDigest    string          `json:"sStepsDigest"`
	Image          string          `json:"sImageDigest"`
	Attested       string          `json:"sAttestedAtUtc"`
	// AI is always null: lockcheck captures nothing about it.
	AI *struct{} `json:"dictAiProvenance"`
	Report
}
