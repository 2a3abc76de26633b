package kubernetes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// The values of a Helm chart have conventions and no schema, so only what follows those is read.

// A valueImage is an image that the values of a chart name, with a tag or a digest.
type valueImage struct {
	// paths lead to the value that settles its version and, for a map, to the whole of that.
	paths []string
	// name has its registry, and written is where the rest of it stands.
	name         string
	written, tag model.Text
	// digestKey is the key that is meant for its digest, if there is one.
	digestKey *digestKey
}

// A digestKey is a value such as `digest: ""`.
type digestKey struct {
	name  string
	value model.Text
	// quoted says that there is room to write a digest, even if it is empty.
	quoted bool
}

var valuesParser = &engine.Parser[[]valueImage]{Limit: tree.YAMLLimit, Parse: func(r *engine.Reading) ([]valueImage, error) {
	documents, err := tree.YAMLDocuments(r)
	if err != nil {
		return nil, engine.Doubt(r.File, err)
	}
	var images []valueImage
	for _, root := range documents {
		v := valuesReader{global: root.Get("global")}
		v.walk(root, nil)
		images = append(images, v.images...)
	}
	return images, nil
}}

type valuesReader struct {
	global *tree.Node
	images []valueImage
}

func (v *valuesReader) walk(parent *tree.Node, keys []string) {
	for _, item := range parent.Items() {
		v.walk(item, keys)
	}
	for _, node := range parent.Members() {
		keys := append(keys, node.Key().Value)
		if !strings.HasSuffix(strings.ToLower(node.Key().Value), "image") || !v.read(parent, node, keys) {
			v.walk(node, keys)
		}
	}
}

// read takes a map with a repository, or a string whose tag and digest may stand beside it. It reports whether the node is either.
func (v *valuesReader) read(parent, node *tree.Node, keys []string) bool {
	repository, field := node, func(name string) *tree.Node { return fieldOf(parent, node, name) }
	if node.Kind() == tree.Map {
		repository = cmp.Or(node.Get("repository"), node.Get("repo"), node.Get("name"))
	}
	if repository.Kind() != tree.String || repository.Value() == "" {
		return false
	}
	found := valueImage{name: repository.Value(), written: repository.Text()}
	settling := repository
	if _, own := format.CutTag(found.name); own == "" { // otherwise the name is whole
		found.tag, settling = field("tag").Text(), cmp.Or(field("tag"), settling)
	}
	if host, _, _ := strings.Cut(found.name, "/"); field("registry") != nil && !strings.Contains(host, ".") {
		registry := cmp.Or(v.global.Get("imageRegistry").Value(), field("registry").Value(), v.global.Get("image", "registry").Value())
		found.name = strings.TrimPrefix(strings.TrimSuffix(registry, "/")+"/"+found.name, "/")
	}
	for _, name := range []string{"digest", "sha", "sha256"} {
		if key := field(name); key != nil && field("useDigest").Value() != "false" && (found.digestKey == nil || key.Value() != "") {
			found.digestKey = &digestKey{name: key.Key().Value, value: key.Text(), quoted: key.Kind() == tree.String}
		}
	}
	last := settling.Key().Value
	if found.digest() != "" {
		last = found.digestKey.name
	}
	if node.Kind() == tree.Map {
		found.paths = []string{strings.Join(keys, "."), strings.Join(keys, ".") + "." + last}
	} else {
		found.paths = []string{strings.Join(append(slices.Clone(keys[:len(keys)-1]), last), ".")}
	}
	v.images = append(v.images, found)
	return true
}

// fieldOf returns a part of an image: a member of its map, or what stands beside its string, as in `imageTag`.
func fieldOf(parent, node *tree.Node, name string) *tree.Node {
	if node.Kind() == tree.Map {
		return node.Get(name)
	}
	key := node.Key().Value
	if own := parent.Get(key + strings.ToUpper(name[:1]) + name[1:]); own != nil || key != "image" {
		return own
	}
	return parent.Get(name)
}

// digest returns the one that stands under a key of its own, or "".
func (v valueImage) digest() string {
	if v.digestKey == nil {
		return ""
	}
	sum := strings.TrimPrefix(v.digestKey.value.Value, "@")
	if sum != "" && !strings.Contains(sum, ":") { // the template adds the algorithm
		return "sha256:" + sum
	}
	return sum
}

// reference returns nil where the template decides: it usually takes the chart's appVersion for a tag that is left out.
func (v valueImage) reference() *model.Reference {
	resolved, written := v.name, v.written
	if tag := v.tag.Value; strings.HasPrefix(tag, "sha256:") || strings.HasPrefix(tag, "@") {
		resolved, written = resolved+"@"+strings.TrimPrefix(tag, "@"), v.tag
	} else if tag != "" {
		resolved, written = resolved+":"+tag, v.tag
	}
	apart := v.digest() != "" && !strings.Contains(resolved, "@")
	if apart {
		resolved += "@" + v.digest()
	}
	ref := image.Reference(model.InDeployment, written, resolved)
	switch key := v.digestKey; {
	case ref.Unresolved != "" || ref.Tag == "" && ref.Digest == "" || strings.Contains(resolved, "://"):
		return nil
	case apart && key.value.Value == ref.Digest, ref.Digest == "" && key != nil && key.quoted && strings.HasSuffix(strings.ToLower(key.name), "digest"):
		ref.Slot = model.Slot{Pin: key.value.Span}
	case ref.Digest != "":
	case key != nil:
		ref.Obstacle = "put its digest in `" + key.name + "`, in the form that the chart's templates expect"
	case written == v.tag:
		ref.Obstacle = "write the tag as " + ref.Tag + "@sha256:…; if the templates use it for a label too, give them a `digest` value instead"
	}
	return ref
}

// A chartValue is one of a chart's values, by the path of its Chart.yaml and its own, such as "exporter.image.tag".
type chartValue struct{ chart, path string }

// judgedValues has the values that settle the version of an image which has been judged.
type judgedValues map[chartValue]bool

// settle reports whether the text after `image:` in a template of a chart takes one of them.
func (j judgedValues) settle(chart, template string) bool {
	for word := range strings.FieldsFuncSeq(template, func(r rune) bool { return strings.ContainsRune(" \t(){}|", r) }) {
		if _, name, found := strings.Cut(word, ".Values."); found && j[chartValue{chart, name}] {
			return true
		}
	}
	return false
}

// addValues records the images in the values.yaml of each chart.
func addValues(s *engine.Snapshot, u *usage.Usage, files []*engine.File) judgedValues {
	judged := judgedValues{}
	for _, file := range files {
		if file.Name() != "values.yaml" {
			continue
		}
		chart := path.Join(file.Dir(), "Chart.yaml")
		if !s.Listed(chart) {
			continue
		}
		images, _ := valuesParser.Get(s, file)
		for _, v := range images {
			if ref := v.reference(); ref != nil {
				u.Use(ref)
				for _, name := range v.paths {
					judged[chartValue{chart, name}] = true
				}
			}
		}
	}
	return judged
}
