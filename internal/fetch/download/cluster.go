package download

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// This file reads kubectl, Helm and the like, which put what they fetch into a cluster.

// applies reports whether a command puts the manifests that it is given into a cluster.
func applies(c *model.Command) bool {
	return argv.Set("kubectl oc k3s k0s microk8s minikube kapp ${KUBECTL}").Has(c.Name) &&
		slices.ContainsFunc(c.Args, func(w model.Word) bool { return argv.Set("apply create replace deploy").Has(w.Value) })
}

func (t *tracker) manifests(c *model.Command) bool {
	line := argv.Syntax{Valued: "-f --filename --file -k --kustomize -n --namespace -o --output --context --server -s --image"}.Parse(c.Args)
	bases, before := line.Values("-k --kustomize"), len(t.payloads)
	if verb := line.Shift(); verb == "kustomize" || verb == "build" {
		bases = line.Operands
	} else if verb == "run" || verb == "debug" {
		return t.pod(c, line.Value("--image"))
	} else if !applies(c) {
		return verb == "delete" || verb == "diff"
	}
	for _, file := range line.Values("-f --filename --file") {
		if t.isAddress(file.Value) {
			t.direct(c, file, used, "is installed")
		}
	}
	for _, base := range bases {
		if t.isAddress(base.Value) || strings.HasPrefix(base.Value, "github.com/") {
			_, ref, _ := strings.Cut(base.Value, "ref=")
			t.checkout(c, base, ref, used, "is installed", "end the address with ?ref=COMMIT, with a full commit")
		}
	}
	return len(t.payloads) > before
}

// pod doubts the image of a pod that a command starts, since the cluster may have it already.
func (t *tracker) pod(c *model.Command, image model.Word) bool {
	tagged := image
	if image.Value != "" && !strings.Contains(path.Base(image.Value), ":") {
		tagged.Value += ":latest"
	}
	if !t.isImage("--image", tagged) {
		return false
	}
	p := t.direct(c, image, untraced, "")
	p.suspected, p.advice = true, "add @sha256:… to the image"+orIgnore
	return true
}

func (t *tracker) helm(c *model.Command) bool {
	line := argv.Syntax{Valued: "--version -f --values --repo --set --set-string --set-json -n --namespace --kube-apiserver"}.Parse(c.Args)
	verb := line.Shift()
	if verb != "plugin" && !argv.Set("install upgrade template pull fetch").Has(verb) {
		return true
	}
	for _, url := range slices.Concat(line.Operands, line.Values("-f --values --repo")) {
		switch archive := argv.Set(".tgz .gz").Has(path.Ext(url.Value)); {
		case !t.isAddress(url.Value):
		case strings.HasPrefix(url.Value, "oci://"):
			t.direct(c, url, used, "is installed").advice = "end the address with @sha256:…, the digest that `helm pull` prints"
		case verb == "plugin" && !archive:
			t.checkout(c, url, line.Value("--version").Value, used, "is installed", "add --version COMMIT, with a full commit")
		case verb != "pull" && verb != "fetch":
			t.direct(c, url, used, "is installed")
		default:
			return false
		}
	}
	return true
}
