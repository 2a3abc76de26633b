package workflow

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
)

// AdviseCheckout returns the help and any lookup for the checkout of another repository that is written at a place.
// The help is empty if there is none.
func AdviseCheckout(s *engine.Snapshot, at engine.Span) (help string, repair *engine.Lookup) {
	if !Named(at.File.Path) {
		return "", nil
	}
	f, ok := Parser.Get(s, at.File)
	if !ok {
		return "", nil
	}
	for _, job := range f.Jobs {
		for _, step := range job.Steps {
			if step.With["repository"].Span == at && step.checksOut() {
				return step.adviseCheckout()
			}
		}
	}
	return "", nil
}

func (st *Step) adviseCheckout() (help string, repair *engine.Lookup) {
	const byHand = "set `ref` to the full commit, which `git ls-remote URL REF` prints"
	name, server := st.With["repository"], st.With["github-server-url"].Value
	ref, given := st.With["ref"]
	hasKey := st.With["token"].Value != "" || st.With["ssh-key"].Value != ""
	switch {
	case strings.Contains(name.Value+server+ref.Value, "${{"):
		return "an expression decides what is checked out, so each value needs its own commit: " + byHand, nil
	case hasKey && !(&model.Reference{Tag: strings.TrimPrefix(ref.Value, "refs/tags/")}).Release():
		return "it has credentials, so the job may push to that branch; if it only reads, " + byHand, nil
	}
	repository := engine.Repository{Address: name.Value, OnGitHub: true}
	if server != "" {
		repository = engine.Repository{Address: strings.TrimSuffix(server, "/") + "/" + name.Value}
	} else if dir := name.Span.File.Path; strings.HasPrefix(dir, ".gitea/") || strings.HasPrefix(dir, ".forgejo/") {
		return "the workflow does not say which server has it: " + byHand, nil
	}
	var slot model.Slot
	if !given {
		slot = lookup.NextMember(name.Span, "ref: ")
	} else if ref.Value != "" && lookup.Literal(ref) {
		slot = lookup.InPlace(ref.Span, ref.Span, "#")
	}
	if repair = lookup.FillCommit(slot, repository, ref.Value); repair != nil {
		return "run `lockcheck pin`, or " + byHand, repair
	}
	return byHand, nil
}
