package installer

import "github.com/lockcheck/lockcheck/engine/model"

// unread says that a script which is not followed may install something.
func (r *reader) unread(job *model.Job) {
	for _, text := range job.Unread {
		told := map[model.Ecosystem]bool{}
		for word := range mentions(text.Value) {
			var ecosystem model.Ecosystem
			if ofSystem(word) {
				ecosystem = model.System
			}
			if told[ecosystem] {
				continue
			}
			told[ecosystem] = true
			r.installs = append(r.installs, &model.Install{
				Command: &model.Command{Job: job, Span: text.Span}, Ecosystem: ecosystem, Verdict: model.Unknowable, Subject: word,
				Message: "this script mentions " + word + ", but is not for sh or bash, so it is not checked",
				Help:    "give it the shell bash, if that suits it",
			})
		}
	}
}
