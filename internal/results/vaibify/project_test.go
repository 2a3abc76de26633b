package vaibify

import (
	"slices"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
)

const twoSteps = `{"iWorkflowSchemaVersion": 14, "sPlotDirectory": "./Figures/", "sFigureType": "PNG", "sTables": "tables", "listSteps": [
  {"sName": "Pick", "sDirectory": "", "bInteractive": "yes", "saPlotCommands": [], "saPlotFiles": [], "saOutputDataFiles": ["picked.csv"]},
  {"sName": "Sum Up", "sDirectory": "Sum", "saOutputDataFiles": ["a/n.csv", "b-2/n.csv", "{sTables}/all.tex", ".cache"],
   "saDataCommands": ["python3 -u -O sum.py", " ", "python -m lamp other.py", "../shared/prepare.py", "python3 {sTables}/x.py"],
   "saPlotCommands": ["gnuplot map.gp"], "saPlotFiles": ["{sPlotDirectory}/map.{sFigureType}"],
   "saTestCommands": ["pytest tests/test_integrity_sum.py", "pytest --rootdir=x.py extra.py"],
   "dictTests": {"dictIntegrity": {"sFilePath": "Sum/tests/test_integrity_sum.py", "saCommands": ["pytest tests/test_integrity_sum.py"]}}}]}`

func TestWhatARerunNeeds(t *testing.T) {
	s := ruletest.Files{".vaibify/projects/p.json": twoSteps, "pyproject.toml": ""}.Snapshot()
	p, err := Load.Get(s).Choose("")
	if err != nil || !p.Loads() {
		t.Fatal(err, p)
	}

	var required, ids []string
	for _, file := range p.Required(s) {
		required = append(required, file.Path)
	}
	if want := []string{
		"Figures/map.PNG", "Sum/.cache", "Sum/a/n.csv", "Sum/b-2/n.csv", "Sum/extra.py", "Sum/sum.py", "Sum/tests/test_integrity_sum.py",
		"picked.csv", "pyproject.toml", "shared/prepare.py", "tables/all.tex",
	}; !slices.Equal(required, want) {
		t.Errorf("the required set is %q, want %q", required, want)
	}
	for _, command := range p.Steps[1].Invocations() {
		ids = append(ids, command.ID)
	}
	want := []string{"A01.data.1", "A01.data.2", "A01.data.3", "A01.data.4", "A01.plot.1", "A01.integrity.1", "A01.legacy.1"}
	if !slices.Equal(ids, want) {
		t.Errorf("the invocations are %q, want %q", ids, want)
	}
	sets := []StandardSet{{Integrity, "Sum/tests/test_integrity_sum.py", "Sum/tests/integrity_standards_sum.json"}}
	if got := p.Steps[1].StandardSets(s); !slices.Equal(got, sets) {
		t.Errorf("the standard sets are %v, want %v", got, sets)
	}

	for command, want := range map[string]string{
		"{sRepoRoot} {sPlotDirectory}/x.{sFigureType} -j{iNumberOfCores}": "/work /work/Figures/x.png -j-1",
		"{step:pick.picked} {Step01.picked}":                              "/work/picked.csv /work/picked.csv",
		"{step:sum-up.a_n} {Step02.b_2_n} {Step02..cache}":                "/work/Sum/a/n.csv /work/Sum/b-2/n.csv /work/Sum/.cache",
		"{ cat {step:sum-up.all}; } ${HOME} {sTables} {step:sum-up.n}":    "{ cat /work/tables/all.tex; } ${HOME} {sTables} {step:sum-up.n}",
	} {
		if got := p.Expand(command, "/work"); got != want {
			t.Errorf("%s expands to %s, want %s", command, got, want)
		}
	}
}

func TestVerdictPrecedence(t *testing.T) {
	tally := Tally{}
	for _, row := range []struct {
		add  func()
		want Verdict
	}{
		{func() { tally.AddOutput(OutputCarried) }, CouldNotRun},
		{func() { tally.AddOutput(OutputIdentical); tally.AddStepCheck("passed") }, ByteIdentical},
		{func() { tally.AddOutput(OutputCompared) }, ComparisonsPassed},
		{func() { tally.AddStepCheck("did not assert") }, InsufficientEvidence},
		{func() { tally.AddStepCheck("failed") }, NotReproduced},
	} {
		row.add()
		if got := tally.Verdict(true); got != row.want || tally.Verdict(false) != InputsChanged {
			t.Errorf("%+v comes to %s, want %s", tally, got, row.want)
		}
	}
}
