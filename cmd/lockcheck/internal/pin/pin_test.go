package pin

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/remote/remotetest"
	"github.com/lockcheck/lockcheck/rules/build"
	"github.com/lockcheck/lockcheck/rules/image"
)

// A world has every image, and the same few refs in every repository. Each age has other digests.
type world struct {
	remotetest.World
	age int
}

func (w world) digest(name string) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Append(nil, name, w.age)))
}

func (w world) commit() string { return fmt.Sprintf("%x", sha1.Sum(fmt.Append(nil, w.age))) }

func (w world) Digest(_ context.Context, name string) (string, error) {
	if _, digest, ok := strings.Cut(name, "@"); ok {
		return digest, nil
	}
	return w.digest(name), nil
}

func (w world) Manifest(ctx context.Context, name string) (*engine.Manifest, error) {
	digest, err := w.Digest(ctx, name)
	return &engine.Manifest{Digest: digest, Children: []engine.Child{{Platform: "linux/amd64", Digest: w.digest(digest)}}}, err
}

func (w world) Refs(context.Context, engine.Repository) (engine.Refs, error) {
	ref := engine.Ref{Commit: w.commit(), Object: w.commit()}
	return engine.Refs{"refs/tags/v1": ref, "refs/tags/v1.2.3": ref, "refs/heads/main": ref, "refs/heads/stable": ref}, nil
}

func (w world) History(context.Context, engine.Repository) (engine.History, error) {
	return engine.History{w.commit(): {world{age: w.age - 1}.commit()}}, nil
}

var allRules = slices.Concat(image.Rules(), build.Rules())

func jobFor(t *testing.T, files ruletest.Files) engine.Job {
	registry, err := engine.NewRegistry(allRules...)
	if err != nil {
		t.Fatal(err)
	}
	return engine.Job{Registry: registry, Selection: engine.Selection{Preset: engine.Standard}, Snapshot: files.Snapshot()}
}

func applied(files ruletest.Files, plan *Plan) ruletest.Files {
	files = maps.Clone(files)
	for _, rewrite := range plan.Rewrites {
		files[rewrite.Path] = string(rewrite.Data)
	}
	return files
}

func pinned(t *testing.T, files ruletest.Files, w world, update bool) (ruletest.Files, *Plan) {
	t.Helper()
	plan, err := Make(t.Context(), jobFor(t, files), Options{Remote: w, Update: update})
	if err != nil {
		t.Fatalf("%v\n%s", err, files)
	}
	return applied(files, plan), plan
}

const (
	workflow = ".github/workflows/test.yml"
	steps    = "jobs:\n  a:\n    steps:\n"
	pod      = "apiVersion: v1\nkind: Pod\nspec: {containers: [{name: a, image: "
)

// In these, «text» is there only after pinning and ‹text› only before. D is the digest of alder:1,
// L that of alpine:latest, and C the commit.
func TestWhereThePinGoes(t *testing.T) {
	w := world{}
	values := strings.NewReplacer("@D", "@"+w.digest("docker.io/library/alder:1"),
		"@L", "@"+w.digest("docker.io/library/alpine:latest"), "«C", "«"+w.commit())
	for name, marked := range map[string]ruletest.Files{
		"whole argument":                               {"Dockerfile": "ARG A=\"alder:1«@D»\"\nFROM $A\nFROM ${A}\n"},
		"tag argument":                                 {"Dockerfile": "ARG VERSION=1«@D»\nFROM alder:${VERSION}\n"},
		"argument within a longer name":                {"Dockerfile": "ARG V=1«@D»\nFROM alder:${V}\nENV V_MODE=a\n"},
		"tag of a script":                              {"a.sh": "#!/bin/sh\nV='1«@D»'\ndocker run \"alder:${V}\"\n"},
		"tag that a script exports":                    {"a.sh": "#!/bin/sh\nexport V=1\ndocker run alder:$V\n"},
		"tag that a script prints":                     {"a.sh": "#!/bin/sh\nV=1\ndocker run alder:$V\necho $V\n"},
		"tag that another script uses":                 {"a.sh": "#!/bin/sh\nV=1\ndocker run alder:$V\n", "b.sh": "#!/bin/sh\n. ./a.sh\nmkdir out-$V\n"},
		"tag in a Dockerfile that a script spells out": {"a.sh": "#!/bin/sh\nV=1\ndocker build - <<END\nFROM alder:${V}\nEND\n"},
		"argument used too":                            {"Dockerfile": "ARG VERSION=1\nFROM alder:${VERSION}\nARG VERSION\n"},
		"shared argument":                              {"Dockerfile": "ARG A=alder\nFROM $A\nFROM $A:1\n"},
		"argument in the name":                         {"Dockerfile": "ARG ARCH=amd64\nFROM a.example/alder-${ARCH}:1\n"},
		"argument before the tag's":                    {"Dockerfile": "ARG ARCH=amd64\nARG VERSION=1\nFROM a.example/$ARCH/alder:${VERSION}\n"},
		"argument in an argument":                      {"Dockerfile": "ARG ARCH=amd64\nARG BASE=a.example/alder-${ARCH}:1\nFROM $BASE\n"},
		"default in the name":                          {"compose.yaml": "services:\n  a: {image: 'a.example/alder-${ARCH:-amd64}:${T:-1}'}\n"},
		"variable of make":                             {"Makefile": "ARCH ?= amd64\nall:\n\tdocker run a.example/alder-$(ARCH):1\n"},
		"input in the name":                            {workflow: "on: {workflow_call: {inputs: {a: {default: x}}}}\njobs:\n  a:\n    container: a.example/${{ inputs.a }}:1\n"},
		"argument of bake": {
			"Dockerfile":      "ARG BASE\nFROM $BASE\n",
			"docker-bake.hcl": "target \"a\" {\n  args = {BASE = \"alder:1«@D»\"}\n}\n",
		},
		"image of the README's project": {
			"README.md":    "[![CI](https://github.com/Acme/elm/actions/workflows/ci.yml/badge.svg)] needs https://github.com/library/alder/releases\n",
			"compose.yaml": "services:\n  a: {image: 'a.example/acme/elm:2.0'}\n  b: {image: 'alder:1«@D»'}\n",
		},
		"own image": {
			workflow: steps + "      - uses: docker/metadata-action@«C # v1.2.3»‹v1›\n        with: {images: a.example/own}\n" +
				"      - uses: docker/build-push-action@«C # v1.2.3»‹v1›\n        with: {push: true, tags: 'a.example/pushed:edge'}\n",
			"compose.yaml": "services:\n  a: {image: a.example/own}\n  b: {image: 'a.example/pushed:main'}\n  c: {image: 'alder:1«@D»'}\n",
		},
		"tag that a command replaces": {
			"a.sh":       "sed -i 's/a.example\\/elm:2/elm:dev/' made.yaml\nsed \"s#ash:v[0-9.]*#ash:$V#\"\nsed -i 's|:3|:dev|' b.yaml\nsed -i 's/alder:1.*/alder:dev/; s/x/y/' c.yaml\n",
			"a.yaml":     pod + "'a.example/elm:2'}]}\n",
			"d.yaml":     pod + "'a.example/ash:v4.0'}]}\n",
			"b.yaml":     pod + "'a.example/oak:3'}]}\n",
			"c.yaml":     pod + "'alder:1«@D»'}]}\n",
			"other.sh":   "sed -i s/alder:1/alder:dev/ a.yaml\nsed -i s/alder:1/alder:2/ docs/*.md\n",
			"by-hand.sh": "sed -i s/alder:1/alder:2/ c.yaml\n",
			workflow:     steps + "    - run: sh a.sh && sh other.sh\n",
		},
		"digest for several is not reused": {
			"Dockerfile": "ARG V=1\nFROM alder:${V}@sha256:" + strings.Repeat("a", 64) + "\nFROM alder:1«@D»\n",
			"a.sh":       "docker build --build-arg V=2 .\n",
		},
		"generated": {"Dockerfile": "# Generated by update.sh\nFROM alder:1\n", workflow: "# DO NOT EDIT\n" + steps + "    - uses: acme/a@v1\n"},
		"discarded": {workflow: steps + "    - uses: dtolnay/rust-toolchain@stable\n    - uses: taiki-e/install-action@‹v1›«C # v1.2.3»\n"},
		"several builds": {
			"Dockerfile":   "ARG VERSION\nFROM alder:$VERSION\n",
			"compose.yaml": "services:\n  a: {build: {args: [VERSION=1]}}\n  b: {build: {args: [VERSION=2]}}\n",
		},
		"mount":            {"Dockerfile": "FROM scratch\nRUN --mount=from=alder:1«@D»,target=/a true\n"},
		"malformed digest": {"Dockerfile": "FROM alder:1‹@sha256:12›«@D»\nFROM alder@sha256:12\n"},
		"compose": {
			"compose.yaml": "services:\n  a: {image: 'alder:${T:-1«@D»}'}\n  b: {image: $B}\n",
			".env":         "B=alpine«:latest@L» # newest\n",
		},
		"matrix of tags": {workflow: "jobs:\n  a:\n    strategy: {matrix: {v: [1]}}\n    container: alder:${{ matrix.v }}\n"},
		"kustomize": {
			"pod.yaml":           pod + "app}]}\n",
			"kustomization.yaml": "resources: [pod.yaml]\nimages: [{name: app, newName: alder, newTag: '1«@D»'}]\n",
		},
		"pulled and run":   {"a.sh": "docker pull alder:1«@D»\ndocker run alder:1«@D»\n"},
		"tag needed later": {"a.sh": "I=alder:1\ndocker pull $I\ndocker save alder:1\ndocker run $I\n"},
		"same comment":     {workflow: steps + "    - uses: acme/a@‹v1›«C» # v1«.2.3»\n"},
		"stale comment":    {workflow: steps + "    - uses: acme/a@‹v1›«C» # ‹v0.9›«v1.2.3» for now\n"},
		"other comment":    {workflow: steps + "    - uses: \"acme/a@‹v1›«C»\"« # v1.2.3»\t# required\n"},
		"two on a line":    {workflow: steps + "      [{uses: acme/a@v1}, {uses: acme/b@v1}]\n"},
		"block scalar":     {workflow: steps + "    - uses: >-\n        acme/a@v1\n"},
		"no such tag":      {workflow: steps + "    - uses: acme/a@v7\n"},
	} {
		before, want := ruletest.Files{}, ruletest.Files{}
		for path, text := range marked {
			before[path], want[path] = without(values.Replace(text), "«", "»"), without(values.Replace(text), "‹", "›")
		}
		got, plan := pinned(t, before, w, false)
		if !maps.Equal(got, want) || maps.Equal(before, want) && len(plan.Left) == 0 {
			t.Errorf("%s: got %q, leaving %v; want %q", name, got, plan.Left, want)
		}
	}
}

func without(text, opening, closing string) string {
	for strings.Contains(text, opening) {
		before, rest, _ := strings.Cut(text, opening)
		_, after, _ := strings.Cut(rest, closing)
		text = before + after
	}
	return strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(text)
}

func TestPinsThatAreThereAreReused(t *testing.T) {
	old := world{age: 1}
	files, _ := pinned(t, ruletest.Files{"Dockerfile": "FROM alder:1\n", workflow: steps + "    - uses: acme/a@v1.2.3\n"}, old, false)
	files["Dockerfile"] += "FROM docker.io/alder:1\n"
	files[workflow] += "    - uses: acme/a/b@v1.2.3\n"
	for _, f := range ruletest.Lint(t, files, allRules...) {
		if f.Suggestion == nil || !strings.Contains(f.Help, f.Suggestion.Edits[0].NewText) {
			t.Errorf("%s: the help is %q, and the suggestion %v", f.Message, f.Help, f.Suggestion)
		}
	}
	files, _ = pinned(t, files, world{age: 2}, false)
	if strings.Count(files["Dockerfile"], old.digest("docker.io/library/alder:1")) != 2 || strings.Count(files[workflow], old.commit()) != 2 {
		t.Errorf("got %q", files)
	}
}

// However the files are spelled, pinning leaves no finding and nothing more to do, and so does updating.
func TestPinningSettles(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	quoted := func(text string) string {
		return fmt.Sprintf(pick("%s", `"%s"`, "'%s'"), text) + pick("", " # note", "  ", " # v0") + "\n"
	}
	someImage := func() string { return pick("alpine", "alder:1", "docker.io/alder:1", "images.example:5000/birch:2") }
	ledger := `{"schema": 1, "images": []}`
	for range 60 {
		files := ruletest.Files{
			"Dockerfile":              "FROM " + someImage() + "\nCOPY --from=" + someImage() + " /a /a\n",
			"compose.yaml":            "services:\n  a:\n    image: " + quoted(someImage()),
			".gitlab-ci.yml":          "a:\n  image: " + quoted(someImage()),
			workflow:                  steps + "    - uses: " + quoted("acme/a@"+pick("v1", "v1.2.3", "main")),
			".pre-commit-config.yaml": "repos:\n- repo: https://git.example/a\n  rev: " + quoted(pick("v1", "v1.2.3")),
		}
		mark, newline := pick("", "\ufeff"), pick("\n", "\r\n")
		for path, text := range files {
			files[path] = mark + strings.ReplaceAll(text, "\n", newline)
		}
		const ledgerPath = "requirements/image-lock.json"
		if random.IntN(2) == 0 {
			files[ledgerPath] = ledger // that of an earlier round, so that entries come and go
		}
		for age, update := range []bool{false, true} {
			files, _ = pinned(t, files, world{age: age}, update)
			if findings := ruletest.Lint(t, files, allRules...); len(findings) > 0 {
				t.Fatalf("%s\n%s", ruletest.Format(findings), files)
			}
			if _, again := pinned(t, files, world{age: age}, update); len(again.Rewrites)+len(again.Left) > 0 {
				t.Fatalf("a second time: %+v\n%s", again, files)
			}
		}
		if !strings.Contains(files[workflow], world{age: 1}.commit()) {
			t.Fatalf("not updated: %s", files[workflow])
		}
		if next, ok := files[ledgerPath]; ok {
			ledger = next
		}
	}
}

func FuzzPin(f *testing.F) {
	names := []string{"Dockerfile", "compose.yaml", ".gitlab-ci.yml", ".pre-commit-config.yaml", workflow, "requirements/image-lock.json"}
	for i, name := range names {
		seeds, _ := filepath.Glob("../../../../fixtures/*/*/" + name) // the pattern is sound
		for _, seed := range seeds {
			if data, err := os.ReadFile(seed); err == nil {
				f.Add(uint8(i), string(data))
			}
		}
	}
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		files := ruletest.Files{"Containerfile": "FROM alder:1\n", names[int(kind)%len(names)]: text}
		plan, err := Make(t.Context(), jobFor(t, files), Options{Remote: world{}, Update: true})
		if err != nil && strings.Contains(err.Error(), "crashed") {
			t.Fatal(err)
		} else if err != nil {
			return
		}
		if _, again := pinned(t, applied(files, plan), world{}, true); len(again.Rewrites) > 0 {
			t.Fatalf("a second time: %+v", again.Changes)
		}
	})
}

// The second file's image passes for the result of the build only while it is spelt like the first's.
func TestAPinMayUncoverAnotherUse(t *testing.T) {
	const name = "images.example/trees/alder:1"
	image := "{image: '" + name + "«@" + world{}.digest(name) + "»'}\n"
	repairs(t, ruletest.Files{
		"compose.yaml":       "services:\n  a: " + image,
		"compose.dev.yaml":   "services:\n  a: {build: .}\n",
		"compose.other.yaml": "services:\n  b: " + image,
	}, Options{Remote: world{}})
}
