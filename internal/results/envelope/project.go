package envelope

import (
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// ProjectChosen checks that there is a project for the envelope to be about.
func (s Subject) ProjectChosen() []engine.Finding {
	if s.Project != nil {
		return nil
	}
	var f findings
	setting := ProjectSetting.Get(s.Snapshot)
	if _, err := s.Choose(setting.Word); setting.Set() {
		f.fail(setting.Span, setting.Word, "%v", err).help("give the name or path of one project")
	} else if s.Claimed >= Ready {
		f.fail(s.ClaimedAt, "project", "%v", err).help("commit the project's file")
	}
	return f
}

// ProjectLoads checks that vaibify would load the project.
func (s Subject) ProjectLoads() []engine.Finding {
	var f findings
	if s.Project == nil {
		return nil
	}
	if newer := s.Project.Newer; newer.Value != "" {
		f.doubt(newer.Span, "schema", "the project has schema %s, and lockcheck reads up to %d", newer.Value, vaibify.ProjectSchema).help(upgrade)
	}
	for _, fault := range s.Project.Faults {
		f.fail(fault.Span, fault.Message, "%s", fault.Message).help("correct the project file: it does not load as it is")
	}
	return f
}

// TokensResolve checks that each step token names a declared output.
func (s Subject) TokensResolve() []engine.Finding {
	if !s.loads() {
		return nil
	}
	var f findings
	for _, token := range s.Project.Dangling() {
		switch {
		case token.Step == nil:
			f.fail(token.Span, token.Value, "the token %s names no step", token.Value).help("write {step:ID.STEM}, with the sStepId of a step")
		case len(token.Stems) == 0:
			f.fail(token.Span, token.Value, "the token %s names the step %s, which declares no output", token.Value, token.Step.Name.Value).
				help("declare the file in that step's saOutputDataFiles")
		default:
			f.fail(token.Span, token.Value, "the token %s names no output of the step %s", token.Value, token.Step.Name.Value).
				help("declare the file in that step, or name one that it has: " + some(token.Stems))
		}
	}
	return f
}

// Rerunnable checks for what makes a rerun refuse the project.
func (s Subject) Rerunnable() []engine.Finding {
	if !s.loads() {
		return nil
	}
	var f findings
	for _, step := range s.Project.Steps {
		if step.Disabled.File != nil {
			f.fail(step.Disabled, step.Name.Value, "the step %s is disabled, so a rerun refuses the project", step.Name.Value).
				help("enable the step, or remove it")
		}
	}
	carried := map[string]bool{}
	for _, output := range s.Project.Carried() {
		carried[output.Path.Path] = true
	}
	produced := s.Project.Produced()
	for _, output := range produced {
		switch name := output.Path.Path; {
		case carried[name]:
			f.fail(output.Written.Span, name, "%s is the output of both an automatic and an interactive step", name).
				help("declare it in only one of them")
		case slices.Contains(vaibify.EnvelopePaths(), name):
			f.fail(output.Written.Span, name, "%s is part of the envelope, and a rerun would delete it as an output", name).
				help("write the output to another path")
		}
	}
	if len(f) == 0 && len(produced) == 0 && len(s.DeclarationsResolve()) == 0 {
		f.fail(s.Project.File.Whole(), s.Project.Name, "no automatic step declares an output, so a rerun has nothing to grade").
			help("declare what the steps make in saOutputDataFiles or saPlotFiles")
	}
	return f
}

// DeclarationsResolve says which declared files are not known, because their paths keep a token.
func (s Subject) DeclarationsResolve() []engine.Finding {
	if !s.loads() {
		return nil
	}
	var f findings
	for _, declared := range s.Project.Declared(s.Snapshot) {
		if written := declared.Written; declared.Path == "" {
			f.doubt(written.Span, written.Value, "the path of %s keeps a token, so it is not known which file is meant", written.Value).
				help("write the path out; only an output may use a token, and only for a top-level string of the project")
		}
	}
	return f
}

// OutputsComparable warns of each output that only equal bytes could pass.
func (s Subject) OutputsComparable() []engine.Finding {
	if !s.loads() {
		return nil
	}
	compared, unreadable := s.comparedFiles()
	var f findings
	for _, output := range s.Project.Produced() {
		switch name, at := output.Path.Path, output.Written.Span; {
		case vaibify.KindOf(name) == vaibify.Vector:
			f.warn(at, name, "%s is a vector figure, which passes a rerun only if every byte is the same", name).
				help("publish it as PNG, which is compared pixel by pixel")
		case vaibify.KindOf(name) == vaibify.Raster, compared[name]:
		case unreadable != "":
			f.doubt(at, name, "whether a standard is aimed at %s is not known: %s", name, unreadable).help("repair the file of standards")
		default:
			f.warn(at, name, "no quantitative standard is aimed at %s, so it passes a rerun only if every byte is the same", name).
				help(s.advice("give its step a quantitative test in dictTests", "generate a quantitative test for its step in vaibify"))
		}
	}
	return f
}

// comparedFiles returns the files at which a quantitative standard is aimed, and why there may be more.
func (s Subject) comparedFiles() (compared map[string]bool, unreadable string) {
	compared = map[string]bool{}
	for _, step := range s.Project.Steps {
		for _, set := range step.StandardSets(s.Snapshot) {
			file := s.Snapshot.File(set.StandardsPath)
			if set.Category != vaibify.Quantitative || !step.Executed() || file == nil {
				continue
			}
			standards, err := vaibify.StandardsParser.Peek(file)
			if err != nil {
				unreadable = fmt.Sprint(engine.AsProblem(file, err))
			}
			for _, standard := range standards {
				compared[set.Target(standard)] = true
			}
		}
	}
	return compared, unreadable
}
