package kubernetes_test

import (
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/buildfile/kubernetes"
)

func FuzzValues(f *testing.F) {
	f.Add("image: {registry: registry.example, repository: app, tag: v1, digest: ''}\njobs: [{image: a, imageTag: b, sha: c}]\n")
	f.Fuzz(func(t *testing.T, text string) {
		s := ruletest.Files{"Chart.yaml": "name: app\n", "values.yaml": text}.Snapshot()
		values := s.File("values.yaml")
		for _, ref := range kubernetes.Usage(s, []*engine.File{values}).References {
			if at := ref.Written.Span; at.File != values || at.End < at.Start || at.End > len(values.Text()) {
				t.Errorf("%s is placed at %d to %d", ref.Resolved, at.Start, at.End)
			}
		}
	})
}
