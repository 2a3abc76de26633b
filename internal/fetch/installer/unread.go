package installer

import "github.com/lockcheck/lockcheck/engine/model"

// unread says that a script which is not followed may install something.
func (r *reader) unread(job *model.Job) {
	for _, text := range job.Unread {
		if word := Mention(text.Value); word != "" {
			r.installs = append(r.installs, &model.Install{
				Command: &model.Command{Job: job, Span: text.Span}, Verdict: model.Unknowable, Subject: word,
				Message: "this script mentions " + word + ", but is not for sh or bash, so it is not checked",
				Help:    "give it the shell bash, if that suits it",
			})
		}
	}
}
