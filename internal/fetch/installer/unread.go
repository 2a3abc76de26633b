package installer

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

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
				Help:    "give it the shell bash, if that suits it", Formerly: storedSubject(text.Value),
			})
		}
	}
}

// storedSubject returns the word by which the first release named a script in baselines and ignores:
// the first of these, even in a comment. So the lists must never change.
func storedSubject(text string) string {
	const (
		alone         argv.Set = "curl wget iwr irm invoke-webrequest invoke-restmethod downloadstring downloadfile install-module npx uvx pipx"
		beforeInstall argv.Set = "pip uv poetry pdm pipenv conda mamba micromamba npm pnpm pnpx yarn bun bunx go cargo bundle bundler gem composer " +
			"apt apt-get apk dnf yum microdnf lockcheck"
	)
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r != '-' && (r < 'a' || r > 'z') })
	for i, word := range words {
		if alone.Has(word) || beforeInstall.Has(word) && i+1 < len(words) && argv.Set("install i add sync dlx").Has(words[i+1]) {
			return word
		}
	}
	return ""
}
