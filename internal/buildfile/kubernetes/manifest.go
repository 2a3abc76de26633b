// Package kubernetes finds the images of Kubernetes workloads, as kustomize and skaffold leave them.
package kubernetes

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// podSpecs has the path to the pod's specification in each kind of workload.
var podSpecs = map[string][]string{
	"Pod":         {"spec"},
	"PodTemplate": {"template", "spec"},
	"CronJob":     {"spec", "jobTemplate", "spec", "template", "spec"},
	"Deployment":  templated, "StatefulSet": templated, "DaemonSet": templated, "ReplicaSet": templated, "Job": templated,
	"ReplicationController": templated, "Rollout": templated, "Service": templated, // the last is Knative's
}

var templated = []string{"spec", "template", "spec"}

// A container is one container of a workload, or a volume that holds an image.
type container struct {
	object
	name        string
	image       model.Text
	neverPulled bool
}

var manifestParser = &engine.Parser[[]container]{Limit: tree.YAMLLimit, Parse: parseManifest}

// containersIn returns the containers of a YAML file, which it parses only if there may be some.
// Schemas of custom resources, which are large, have all the words but give no image.
func containersIn(s *engine.Snapshot, f *engine.File) []container {
	if !format.Mentions(s, f, "apiVersion") {
		return nil
	}
	if f.Size() > tree.YAMLLimit { // one word is too little to call it a faulty manifest
		_, err := manifestParser.Peek(f)
		s.Reject(engine.Doubt(f, err))
		return nil
	}
	if !mayHaveImages(f.Text()) {
		return nil
	}
	containers, _ := manifestParser.Get(s, f)
	return containers
}

var (
	kindValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^["']? *: *["']?(` + strings.Join(slices.Sorted(maps.Keys(podSpecs)), "|") + `)\b`)
	})
	anyValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^["']? *:\s*(\S*[^:\s](\s|$)|\{\{)`) })
)

// follows reports whether some key in a text is followed by a value. It is many times faster than one pattern for both.
func follows(text, key string, value *regexp.Regexp) bool {
	for found := true; found; {
		if _, text, found = strings.Cut(text, key); found && value.MatchString(text[:min(len(text), 1000)]) {
			return true
		}
	}
	return false
}

func parseManifest(r *engine.Reading) ([]container, error) {
	documents, err := tree.YAMLDocumentsWhere(r, mayHaveImages) // the rest is often nine tenths of a bundle
	if err != nil {
		return nil, engine.Doubt(r.File, err)
	}
	var containers []container
	for _, document := range documents {
		for _, node := range append([]*tree.Node{document}, document.Get("items").Items()...) {
			containers = append(containers, containersOf(node)...)
		}
	}
	if len(containers) == 0 {
		return nil, engine.ErrOtherFormat
	}
	return containers, nil
}

func mayHaveImages(text string) bool {
	return strings.Contains(text, "ontainers") && follows(text, "kind", kindValue()) && follows(text, "image", anyValue())
}

func containersOf(workload *tree.Node) []container {
	nodes := containerNodes(workload)
	if len(nodes) == 0 || workload.Get("apiVersion") == nil {
		return nil
	}
	var containers []container
	o := objectOf(workload)
	for _, node := range nodes {
		if c := containerOf(o, node); c.image.Value != "" {
			containers = append(containers, c)
		}
	}
	return containers
}

func containerNodes(workload *tree.Node) []*tree.Node {
	path, ok := podSpecs[workload.Get("kind").Value()]
	if !ok {
		return nil
	}
	pod := workload.Get(path...)
	volumes := slices.DeleteFunc(slices.Clone(pod.Get("volumes").Items()), func(volume *tree.Node) bool { return volume.Get("image", "reference") == nil })
	return slices.Concat(pod.Get("initContainers").Items(), pod.Get("containers").Items(), pod.Get("ephemeralContainers").Items(), volumes)
}

func containerOf(o object, node *tree.Node) container {
	c := container{
		object: o, name: node.Get("name").Value(),
		image: node.Get("image").Text(), neverPulled: node.Get("imagePullPolicy").Value() == "Never",
	}
	if mounted := node.Get("image", "reference"); mounted != nil { // a volume may have the name of a container
		c.name, c.image, c.neverPulled = "volume "+c.name, mounted.Text(), node.Get("image", "pullPolicy").Value() == "Never"
	} else if named := node.Get("image"); named.Kind() == tree.Map { // as {{ image }} reads
		c.image = model.Text{Value: "{{…}}", Span: named.Key().Span}
	}
	return c
}
