package workflow

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

func (st *Step) checksOut() bool { return path.Base(st.action()) == "checkout" }

// clones reports whether a checkout is of another repository than the workflow's own, or the fork of a pull request.
func (st *Step) clones() bool {
	repository, ref := strings.TrimSpace(st.With["repository"].Value), st.With["ref"].Value
	own := strings.Contains(repository, "github.") && strings.HasSuffix(repository, "}}") && !strings.Contains(repository, "github.repository_owner")
	return repository != "" && !own && !strings.Contains(ref, "github.sha") && !strings.Contains(ref, "head.sha") && !strings.Contains(ref, "head_sha")
}

func (r *stepRunner) clone(step *Step, start shell.Start) {
	const server = "https://github.com"
	variants, _ := r.variants(&Step{Job: step.Job, Run: model.Text{Value: step.With["repository"].Value + step.With["ref"].Value}})
	for variant := range variants {
		input := func(name string) string { return r.expand(step, step.With[name].Value, variant).Value }
		address := cmp.Or(input("github-server-url"), server) + "/" + input("repository")
		address = strings.Replace(address, script.Placeholder("github.repository_owner"), "${OWNER}", 1)
		r.exec(start, step.With["repository"].Span, "git", "clone", "--revision", cmp.Or(input("ref"), "HEAD"), address, model.Join(model.Checkout, input("path")))
	}
}

func (r *stepRunner) checkout(step *Step, start shell.Start, at string) {
	if step.clones() {
		r.clone(step, start)
		r.cloned = true
	}
	mount := &model.Mount{At: at, Source: ".", Replaces: true, Earlier: r.Mounts}
	switch repository, ref := step.With["repository"].Value, step.With["ref"].Value; {
	case step.clones(), repository != "" && !strings.Contains(repository, "github."):
		mount.Source = ""
	case ref != "" && !strings.Contains(ref, "github."): // another commit may have other files
		mount.Replaces, mount.Earlier = false, &model.Mount{At: at, Replaces: true, Earlier: r.Mounts}
	}
	if r.Mounts = mount; mount.Source != "" {
		r.checkedOutAt, _ = model.Within(at, model.Checkout)
	}
}
