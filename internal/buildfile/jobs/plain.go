package jobs

import (
	"cmp"
	"slices"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// A Plain job is a list of steps that only run commands, as the jobs of most CI systems are.
type Plain struct {
	Name model.Text
	// Runners are the labels of its machine, and Images what it runs in. Either may say that this is Windows.
	Runners, Images []model.Text
	Services        []string
	Caches          []model.Cache
	// Mounts says where the repository lies. It is [Checkout] if left out.
	Mounts *model.Mount
	// Source puts into a script what the CI system does before a shell sees it. If it is nil, a script is a YAML scalar as it stands.
	Source func(model.Text) *script.Source
	Steps  []Step
}

// A Step is scripts that share one shell, or else a program that is started with none.
type Step struct {
	// Start is in the checkout, under sh, unless it says otherwise.
	shell.Start
	Scripts []model.Text
	// Sources, if there are any, are what the shell is given for the Scripts.
	Sources []*script.Source
	Words   []model.Word
}

// Follow returns the job with its commands. It serves as [Task.Follow].
func (p *Plain) Follow(v *script.View) []*model.Job {
	job := &model.Job{Kind: model.CIJob, Name: p.Name, Runners: p.Runners, Services: p.Services, Caches: p.Caches}
	onWindows := slices.ContainsFunc(slices.Concat(p.Runners, p.Images), NamesWindows)
	w := NewWalker(v, job, cmp.Or(p.Mounts, Checkout()))
	for _, step := range p.Steps {
		start := step.Start
		start.Dir, start.Shell, start.Step = cmp.Or(start.Dir, model.Checkout), cmp.Or(start.Shell, "sh"), cmp.Or(start.Step, &model.Step{})
		switch {
		case len(step.Words) > 0:
			w.Exec(start, step.Words)
		case onWindows || !script.IsShell(start.Shell):
			job.Unread = append(job.Unread, step.Scripts...)
		case len(step.Sources) > 0:
			w.Run(start, step.Sources...)
		default:
			w.Run(start, p.sources(step.Scripts)...)
		}
	}
	return []*model.Job{job}
}

func (p *Plain) sources(scripts []model.Text) []*script.Source {
	source := p.Source
	if source == nil {
		source = func(text model.Text) *script.Source { return script.Of(text).In(script.YAML) }
	}
	sources := make([]*script.Source, len(scripts))
	for i, text := range scripts {
		sources[i] = source(text)
	}
	return sources
}
