package kubernetes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// An object is what a patch finds a workload by. It is comparable, so that repeats can be dropped.
type object struct {
	apiVersion, kind, workload, namespace string
	// formerNames and formerNamespaces have, one a line, those that kustomizations have replaced.
	formerNames, formerNamespaces string
	labels, annotations           pairs
}

func objectOf(node *tree.Node) object {
	metadata := node.Get("metadata")
	return object{
		apiVersion: node.Get("apiVersion").Value(), kind: node.Get("kind").Value(),
		workload: metadata.Get("name").Value(), namespace: cmp.Or(metadata.Get("namespace").Value(), "default"),
		labels: pairsOf(metadata.Get("labels")), annotations: pairsOf(metadata.Get("annotations")),
	}
}

func (o object) names() []string { return append(strings.Fields(o.formerNames), o.workload) }

func (o object) namespaces() []string { return append(strings.Fields(o.formerNamespaces), o.namespace) }

// namedBy reports whether a patch with no target of its own means the object.
func (o object) namedBy(patch object) bool {
	return o.kind == patch.kind && slices.Contains(o.names(), patch.workload) && slices.Contains(o.namespaces(), patch.namespace)
}

// transform does to an object what a kustomization does after its patches.
func (o *object) transform(k *kustomization) {
	if k.namespace != "" {
		o.formerNamespaces, o.namespace = o.formerNamespaces+o.namespace+"\n", k.namespace
	}
	if k.prefix+k.suffix != "" {
		o.formerNames, o.workload = o.formerNames+o.workload+"\n", k.prefix+o.workload+k.suffix
	}
	o.labels, o.annotations = k.labels+o.labels, k.annotations+o.annotations
}

// pairs are labels or annotations, as lines of KEY=VALUE. The first line for a key counts.
type pairs string

func pairsOf(mapping *tree.Node) pairs {
	const longestValue = 63 // that a selector can ask for
	var lines strings.Builder
	for _, member := range mapping.Members() {
		value := member.Value()
		if len(value) > longestValue || strings.Contains(value, "\n") {
			value = "…"
		}
		lines.WriteString("\n" + member.Key().Value + "=" + value)
	}
	return pairs(lines.String())
}

func (p pairs) get(key string) (string, bool) {
	_, rest, found := strings.Cut(string(p), "\n"+key+"=")
	value, _, _ := strings.Cut(rest, "\n")
	return value, found
}
