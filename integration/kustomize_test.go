//go:build integration

package integration_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// workloadWith returns a workload whose containers are written as the items of a flow list.
func workloadWith(kind, metadata, containers string) string {
	return fmt.Sprintf("{apiVersion: apps/v1, kind: %s, metadata: {%s}, spec: {template: {spec: {containers: [%s]}}}}\n", kind, metadata, containers)
}

func TestImagesAreThoseThatKustomizeDeploys(t *testing.T) {
	t.Parallel()
	// A patch that is written in place is followed only if it pins.
	patched := "{name: main, image: 'images.example/patched:2@sha256:" + strings.Repeat("d", 64) + "'}"
	inline := func(kind, metadata, containers string) string {
		return "patches:\n- patch: |\n    # no target\n    " + workloadWith(kind, metadata, containers)
	}
	targeted := func(target string) string { return "patches: [{path: patch.yaml, target: {" + target + "}}]\n" }
	for name, overlay := range map[string]string{
		"kind":                     targeted("kind: Deployment"),
		"pattern of kinds":         targeted("kind: 'Deployment|StatefulSet'"),
		"pattern of names":         targeted("name: 'w.*'"),
		"part of a name":           targeted("name: 'we|worker'"),
		"first name":               targeted("name: web"),
		"present name":             targeted("name: shop-web"),
		"label":                    targeted("labelSelector: tier=front"),
		"label that was added":     targeted("kind: 'Deployment|StatefulSet', labelSelector: 'team in (red, blue),!tier'"),
		"other label":              targeted("kind: 'Deployment|StatefulSet', labelSelector: tier!=front"),
		"annotation":               targeted("annotationSelector: keep"),
		"namespace":                targeted("namespace: data"),
		"default namespace":        targeted("kind: Deployment, namespace: default"),
		"group and version":        targeted("group: apps, version: v1, name: worker"),
		"inline, first name":       inline("Deployment", "name: web", patched),
		"inline, present name":     inline("Deployment", "name: shop-worker", patched),
		"inline, namespace":        inline("StatefulSet", "name: store, namespace: data", patched),
		"added container":          inline("Deployment", "name: web", "{name: extra, image: 'images.example/extra:1'}"),
		"deleted container":        inline("Deployment", "name: web", "{name: proxy, $patch: delete}"),
		"deleted workload":         "patches:\n- patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, $patch: delete}'\n",
		"deleted by target":        "patches:\n- patch: '{kind: Deployment, metadata: {name: any}, $patch: delete}'\n  target: {kind: Deployment}\n",
		"pattern of images":        "images: [{name: 'images.example/w.*', newTag: '7'}]\n",
		"older key for images":     "imageTags: [{name: images.example/web, newTag: '7'}]\n",
		"image of a volume":        "images: [{name: images.example/model, newTag: '7'}]\n",
		"transformer of tags":      "transformers: [retag.yaml]\n",
		"transformer that patches": "transformers: [repatch.yaml]\n",
		"renamed twice":            "images: [{name: images.example/web, newName: images.example/new}, {name: images.example/new, newTag: '8'}]\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.write("base/all.yaml", strings.Join([]string{
				workloadWith("Deployment", "name: web, labels: {tier: front}",
					"{name: main, image: 'images.example/web:1'}, {name: proxy, image: 'images.example/proxy:1'}"),
				workloadWith("Deployment", "name: worker, annotations: {keep: 'yes'}", "{name: main, image: 'images.example/worker:1'}"),
				workloadWith("StatefulSet", "name: store, namespace: data", "{name: main, image: 'images.example/store:1'}"),
				"{apiVersion: v1, kind: Pod, metadata: {name: reader}, spec: {containers: [{name: own, image: 'images.example/reader:1'}],\n" +
					"  volumes: [{name: own, image: {reference: 'images.example/model:1'}}]}}\n",
			}, "---\n"))
			const builtin = "apiVersion: builtin\nmetadata: {name: change}\n"
			s.write("live/retag.yaml", builtin+"kind: ImageTagTransformer\nimageTag: {name: images.example/web, newTag: '9'}\n")
			s.write("live/repatch.yaml", builtin+"kind: PatchTransformer\npath: patch.yaml\ntarget: {kind: StatefulSet}\n")
			s.write("base/kustomization.yaml", "resources: [all.yaml]\nnamePrefix: shop-\nlabels: [{pairs: {team: red}}]\n")
			s.write("live/kustomization.yaml", "resources: [../base]\n"+overlay)
			if strings.Contains(overlay, "patch.yaml") {
				s.write("live/patch.yaml", workloadWith("Deployment", "name: any", patched))
			}
			want := regexp.MustCompile(`images\.example/\w+:\d`).FindAllString(s.run(0, "kustomize", "build", "live").stdout, -1)

			var listed struct {
				Pins []struct{ Name, Version string }
			}
			must(t, json.Unmarshal([]byte(s.run(0, lockcheck, "list", "--format", "json").stdout), &listed))
			var got []string
			for _, pin := range listed.Pins {
				got = append(got, pin.Name+":"+pin.Version)
			}
			slices.Sort(want)
			if slices.Sort(got); !slices.Equal(slices.Compact(got), slices.Compact(want)) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
