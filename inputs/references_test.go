package inputs_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/buildfile/imageledger"
)

const (
	workflowPath = ".github/workflows/test.yml"
	podWith      = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: a\n    image: "
)

// imagePlaces has, for each kind of file, the text before an image.
var imagePlaces = map[string]string{
	workflowPath:      "jobs:\n  a:\n    container: ",
	".gitlab-ci.yml":  "a:\n  script: test\n  image: ",
	"compose.yaml":    "services:\n  a:\n    image: ",
	"deploy/pod.yaml": podWith,
	"cloudbuild.yaml": "steps:\n-   name: ",
}

// However YAML spells and stores an image, it is found once, at its own text.
func TestImagesAreFoundHoweverTheyAreSpelled(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 60 {
		files := ruletest.Files{}
		image := pick("alpine", "images.example:5000/a/b:1.0", "alder:1@sha256:"+strings.Repeat("a", 64))
		spelled := fmt.Sprintf(pick("%s", `"%s"`, "'%s'", "&anchor %s", "!!str %s", ">-\n        %s", "\n        %s"), image)
		before, newline, after := pick("", "\ufeff", "---\n", "# é: decoy:1\n\n"), pick("\n", "\r\n"), pick("", "\n", "\n...\n")
		for name, place := range imagePlaces {
			files[name] = strings.ReplaceAll(before+place+spelled+after, "\n", newline)
		}
		references := inputs.References.Get(files.Snapshot())
		if len(references) != len(files) || slices.ContainsFunc(references, func(ref *model.Reference) bool {
			return ref.Resolved != image || ref.Written.Span.Text() != image || !ref.Slot.Open()
		}) {
			t.Fatalf("found %d references in %q", len(references), files)
		}
	}
}

func TestCyclesAndExplosionsEnd(t *testing.T) {
	repeat := func(n int, line func(int) string) (text string) {
		for i := range n {
			text += line(i)
		}
		return text
	}
	overlays := ruletest.Files{"k40/kustomization.yaml": "resources: [pod.yaml]\n", "k40/pod.yaml": podWith + "$IMAGE\n"}
	for i := range 40 {
		overlays[fmt.Sprintf("k%d/kustomization.yaml", i)] = fmt.Sprintf("resources: [../k%[1]d, ../k%[1]d]\n", i+1)
	}
	for name, files := range map[string]ruletest.Files{
		"env": {workflowPath: "env: {A: '${{ env.A }}${{ env.A }}'}\n" + imagePlaces[workflowPath] + "${{ env.A }}\n"},
		"matrix": {workflowPath: imagePlaces[workflowPath] + "a:${{ matrix.k1 }}\n    strategy:\n      matrix:\n" +
			repeat(60, func(i int) string { return fmt.Sprintf("        k%d: [1, 2]\n", i) })},
		"variables": {".gitlab-ci.yml": "variables: {A: $A$A$A}\na: {image: $A}\n"},
		"extends":   {".gitlab-ci.yml": "a: {extends: [a, a, a, a, a, a], image: !reference [a, image]}\n"},
		"arguments": {"Dockerfile": "ARG A=a\n" + strings.Repeat("ARG A=$A$A\n", 80) + "FROM $A\n"},
		"compose":   {"compose.yaml": "include: [compose.yaml]\nservices: {a: {extends: a, image: $A}}\n"},
		"overlays":  overlays,
		"calls": {workflowPath: imagePlaces[workflowPath] + "${{ inputs.a }}\n" + repeat(300, func(i int) string {
			return fmt.Sprintf("  j%d: {uses: ./%s, with: {a: '${{ inputs.a }}'}}\n", i, workflowPath)
		})},
		"includes":     {".gitlab-ci.yml": "spec: {inputs: {a: {default: x}}}\n---\ninclude: [{local: .gitlab-ci.yml, inputs: {a: '$[[ inputs.a ]]y'}}]\n"},
		"triggers":     {".gitlab-ci.yml": "spec: {inputs: {a: {default: x}}}\n---\na: {trigger: {include: [{local: .gitlab-ci.yml, inputs: {a: '$[[ inputs.a ]]y'}}]}}\n"},
		"transformers": {"kustomization.yaml": "resources: [pod.yaml]\ntransformers: [t]\n", "t/kustomization.yaml": "resources: [.]\n", "pod.yaml": podWith + "oak:1\n"},
		"kustomize":    {"a/kustomization.yaml": "resources: [../b]\n", "b/kustomization.yaml": "resources: [.]\n"},
	} {
		s := files.Snapshot()
		unresolved := slices.ContainsFunc(inputs.References.Get(s), func(ref *model.Reference) bool { return ref.Unresolved != "" })
		if !unresolved && len(s.Problems()) == 0 {
			t.Errorf("%s: passed in silence", name)
		}
	}
}

// fuzzReferences feeds one file of a small repository, seeded from the fixtures of that name.
func fuzzReferences(f *testing.F, name string) {
	fixtures := os.DirFS("../fixtures")
	err := fs.WalkDir(fixtures, ".", func(at string, _ fs.DirEntry, err error) error {
		if err == nil && path.Base(at) == path.Base(name) {
			var data []byte
			data, err = fs.ReadFile(fixtures, at)
			f.Add(string(data))
		}
		return err
	})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := ruletest.Files{
			"base/shop.yaml": podWith + "shop\n", ".github/workflows/locked.yml": "jobs: {a: {steps: [{uses: acme/tools@v1}]}}\n", name: text,
		}.Snapshot()
		imageledger.Load(s)
		for _, ref := range inputs.References.Get(s) {
			if (ref.Resolved == "") == (ref.Unresolved == "") {
				t.Errorf("neither resolved nor unresolved: %+v", ref)
			}
			// These panic if they lie outside their files.
			_, _, _ = ref.Written.Span.Text(), ref.Slot.Pin.Text(), ref.Slot.Comment.Text()
		}
	})
}

func FuzzWorkflow(f *testing.F)      { fuzzReferences(f, workflowPath) }
func FuzzActionsLock(f *testing.F)   { fuzzReferences(f, ".github/workflows/actions.lock") }
func FuzzGitLab(f *testing.F)        { fuzzReferences(f, ".gitlab-ci.yml") }
func FuzzCloudBuild(f *testing.F)    { fuzzReferences(f, "cloudbuild.yaml") }
func FuzzBake(f *testing.F)          { fuzzReferences(f, "docker-bake.hcl") }
func FuzzCompose(f *testing.F)       { fuzzReferences(f, "compose.yaml") }
func FuzzDevcontainer(f *testing.F)  { fuzzReferences(f, ".devcontainer/devcontainer.json") }
func FuzzKubernetes(f *testing.F)    { fuzzReferences(f, "shop.yaml") }
func FuzzKustomization(f *testing.F) { fuzzReferences(f, "base/kustomization.yaml") }
func FuzzPreCommit(f *testing.F)     { fuzzReferences(f, ".pre-commit-config.yaml") }
func FuzzDockerfile(f *testing.F)    { fuzzReferences(f, "Dockerfile") }
func FuzzImageLedger(f *testing.F)   { fuzzReferences(f, "requirements/image-lock.json") }

// A repository of 100 workflows, 100 workloads and 1,000 other YAML files, which must not be parsed.
func BenchmarkReferences(b *testing.B) {
	files := ruletest.Files{}
	for i := range 100 {
		files[fmt.Sprintf(".github/workflows/%d.yml", i)] = "jobs:\n  a:\n    steps:\n" + strings.Repeat("    - uses: acme/setup@v1 # v1\n", 20)
		files[fmt.Sprintf("deploy/%d.yaml", i)] = podWith + "alder:1\n"
	}
	for i := range 1000 {
		files[fmt.Sprintf("data/%d.yaml", i)] = strings.Repeat("- {name: oak, image: oak.png}\n", 200)
	}
	for b.Loop() {
		if n := len(inputs.References.Get(files.Snapshot())); n != 2100 {
			b.Fatalf("found %d references", n)
		}
	}
}
