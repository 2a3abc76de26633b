package build

import (
	_ "embed"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
)

//go:embed late-install.md
var lateInstallDoc string

var lateInstall = &engine.Rule{
	Code: "BLD007", Name: "late-install", Category: category, Severity: engine.Warning,
	OptIn: true, OnWhen: inputs.UnderPolicy,
	Summary:  "No package is installed after a job's final check of its environment.",
	Doc:      lateInstallDoc,
	Settings: []*engine.Setting{finalChecks, lockpolicy.Setting},
	Run:      checkLateInstall,
}

var finalChecks = &engine.Setting{
	Owner: "late-install", Key: "checks", Kind: engine.WordsSetting, Default: engine.Value{List: []string{"pip check", "uv pip check"}},
	Doc: "The commands that check an environment. After the last of them in a job, nothing may be installed.",
}

func checkLateInstall(p *engine.Pass) {
	checks, runs := finalChecks.Get(p.Snapshot).List, runsByJob(p.Snapshot)
	for _, job := range inputs.Commands.Get(p.Snapshot) {
		if len(runs[job]) == 0 {
			continue
		}
		check, later := finalCheck(job, checks)
		filled := map[string][]*model.Install{}
		for _, install := range runs[job] {
			c := install.Command
			finding := engine.Finding{Span: c.Span, Severity: errorUnderPolicy(p.Snapshot), Subject: c.Name, Facts: installFacts(install), Related: c.Trail()}
			var first *model.Command
			if install.Family.Value != "" {
				first = replaced(lockpolicy.LoadFamily.Get(p.Snapshot), filled[install.Python], install)
				filled[install.Python] = append(filled[install.Python], install)
			}
			switch {
			case later[c] && !install.Isolated && sees(check, install):
				finding.Message = "this installs packages after the job's final check, which therefore does not cover them"
				finding.Help = "move it above `" + check.Span.Text() + "`, or check again after it"
				finding.Related = append(finding.Related, engine.Note{Span: check.Span, Message: "the final check"})
				p.Report(finding)
			case first != nil:
				finding.Message = "this is the second `lock install` into one environment, and may replace what the first has pinned"
				finding.Help = "tie their locks together with agrees-with, or install into another environment with --python"
				finding.Related = append(finding.Related, engine.Note{Span: first.Span, Message: "the first"})
				p.Report(finding)
			}
		}
	}
}

// replaced returns the first of the earlier installs into an environment whose pins another may replace.
// What the policy does not show, as of a name that it lacks, is for other rules.
func replaced(family *lockpolicy.Family, earlier []*model.Install, install *model.Install) *model.Command {
	c := install.Command
	for _, other := range earlier {
		first := other.Command
		bothRun := (!first.Conditional || !c.Conditional) && (first.Span != c.Span || first.Step != c.Step)
		if bothRun && family != nil && family.MayReplace(other.Family.Value, install.Family.Value) {
			return first
		}
	}
	return nil
}

// finalCheck returns a job's last check, and the commands that come after it. A stage of a
// Dockerfile that has none keeps that of the stage which it continues.
func finalCheck(job *model.Job, checks []string) (*model.Command, map[*model.Command]bool) {
	later := map[*model.Command]bool{}
	for stage := job; stage != nil; stage = stage.Parent {
		for _, c := range slices.Backward(stage.Commands) {
			if slices.ContainsFunc(checks, c.Is) {
				return c, later
			}
			later[c] = stage == job
		}
	}
	return nil, nil
}

// sees reports whether a check is about the kind of package that an install fetches.
func sees(check *model.Command, install *model.Install) bool {
	if check.Name == "pip" || check.Name == "uv" {
		return install.Ecosystem == model.PyPI
	}
	return install.Ecosystem != model.System
}
