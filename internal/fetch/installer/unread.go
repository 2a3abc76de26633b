package installer

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// fetchers are the words that make text in another language worth a person's look.
const fetchers argv.Set = "curl wget iwr irm invoke-webrequest invoke-restmethod downloadstring downloadfile install-module npx uvx pipx"

// unread says that a script which is not followed may install something. That is all that its words can show.
func (r *reader) unread(job *model.Job) {
	for _, text := range job.Unread {
		words := strings.FieldsFunc(strings.ToLower(text.Value), func(r rune) bool { return r != '-' && (r < 'a' || r > 'z') })
		for i, word := range words {
			if fetchers.Has(word) || Installs(word) && i+1 < len(words) && argv.Set("install i add sync dlx").Has(words[i+1]) {
				r.installs = append(r.installs, &model.Install{
					Command: &model.Command{Job: job, Span: text.Span}, Verdict: model.Unknowable, Subject: word,
					Message: "this script mentions " + word + ", but is not for sh or bash, so it is not checked",
					Help:    "give it the shell bash, if that suits it",
				})
				break
			}
		}
	}
}
