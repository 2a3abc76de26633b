package workflow

import "github.com/lockcheck/lockcheck/engine/model"

// A use is the value of one `uses`.
type use struct {
	text  model.Text
	scope Scope
}

func (f *File) uses() []use {
	var found []use
	for _, job := range f.Jobs {
		if job.Uses.Value != "" {
			found = append(found, use{job.Uses, job.Scope()})
		}
		for _, step := range job.Steps {
			if step.Uses.Value != "" {
				found = append(found, use{step.Uses, step.Scope()})
			}
		}
	}
	return found
}
