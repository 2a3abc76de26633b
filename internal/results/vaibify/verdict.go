package vaibify

// A Verdict is the result of a rerun under [Policy].
type Verdict string

// The verdicts, worst first.
const (
	CouldNotRun          Verdict = "could-not-run"
	InputsChanged        Verdict = "inputs-changed"
	NotReproduced        Verdict = "not-reproduced"
	InsufficientEvidence Verdict = "insufficient-evidence"
	ComparisonsPassed    Verdict = "comparisons-passed"
	ByteIdentical        Verdict = "byte-identical"
)

// ExitCode returns the exit code that the policy gives a verdict.
func (v Verdict) ExitCode() int {
	switch v {
	case ComparisonsPassed, ByteIdentical:
		return 0
	case NotReproduced:
		return 1
	case InputsChanged:
		return 3
	case InsufficientEvidence:
		return 5
	default:
		return 4
	}
}

// An Outcome is the grade of one file.
type Outcome string

// The outcomes.
const (
	OutputIdentical    Outcome = "byte-identical"
	OutputCompared     Outcome = "comparisons passed"
	OutputFailed       Outcome = "failed"
	OutputInsufficient Outcome = "insufficient evidence"
	OutputNotGraded    Outcome = "not graded"
	OutputCarried      Outcome = "carried"
	InputUnchanged     Outcome = "unchanged"
)

// A Tally counts the grades of a rerun.
type Tally struct {
	Graded       int `json:"iOutputsGraded"`
	Identical    int `json:"iByteIdentical"`
	Compared     int `json:"iComparisonsPassed"`
	Failed       int `json:"iFailed"`
	Insufficient int `json:"iInsufficientEvidence"`
	NotGraded    int `json:"iNotGraded"`
	Carried      int `json:"iCarried"`
	StepsPassed  int `json:"iStepLevelPassed"`
	StepsFailed  int `json:"iStepLevelFailed"`
	StepsLacking int `json:"iStepLevelLackingEvidence"`
}

// AddOutput counts a produced or carried file.
func (t *Tally) AddOutput(outcome Outcome) {
	if outcome == OutputCarried {
		t.Carried++
		return
	}
	t.Graded++
	switch outcome {
	case OutputIdentical:
		t.Identical++
	case OutputCompared:
		t.Compared++
	case OutputFailed:
		t.Failed++
	case OutputNotGraded:
		t.NotGraded++
	default:
		t.Insufficient++
	}
}

// AddStepCheck counts a check that supports no output. What neither "passed" nor "failed" lacks evidence.
func (t *Tally) AddStepCheck(result string) {
	switch result {
	case "passed":
		t.StepsPassed++
	case "failed":
		t.StepsFailed++
	default:
		t.StepsLacking++
	}
}

// Verdict applies the policy's precedence to a rerun whose machinery worked.
func (t Tally) Verdict(inputsUnchanged bool) Verdict {
	switch {
	case !inputsUnchanged:
		return InputsChanged
	case t.Graded == 0 || t.NotGraded > 0:
		return CouldNotRun
	case t.Failed+t.StepsFailed > 0:
		return NotReproduced
	case t.Insufficient+t.StepsLacking > 0:
		return InsufficientEvidence
	case t.Compared > 0:
		return ComparisonsPassed
	}
	return ByteIdentical
}
