// Package compose reads compose files.
package compose

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A file is a compose file, with no variable expanded.
type file struct {
	*engine.File
	services []*service
	byName   map[string]*service
	includes []*include
	// models are the AI models that it pulls from a registry, as it does images.
	models []model.Text
}

// An include is one file that another includes.
type include struct {
	path model.Text
	// envFiles give the variables that the including project does not. They are relative to the including file.
	envFiles []string
}

type service struct {
	file  *file
	name  string
	image model.Text
	build *build
	// mounted are the images of its volumes.
	mounted []model.Text
	// pullPolicy says when the image is pulled. It is empty for the default.
	pullPolicy string
	// parent and parentFile are what it extends.
	parent, parentFile string
}

type build struct {
	// passedOn are the arguments that take their value from the environment, if it has one.
	passedOn []model.Text

	context, dockerfile, inline model.Text
	args, contexts              expand.Definitions
	tags                        []string
}

var (
	parser = &engine.Parser[*file]{Limit: tree.YAMLLimit, Parse: parse}

	// defaultNames are the files that compose reads without being told.
	defaultNames = []string{"compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"}
	topLevelKeys = []string{"version", "name", "include", "services", "networks", "volumes", "configs", "secrets", "models"}
)

// certain reports whether a name is that of a compose file, by convention.
func certain(name string) bool {
	stem, _, _ := strings.Cut(name[strings.LastIndexByte(name, '/')+1:], ".")
	return (stem == "compose" || strings.HasPrefix(stem, "docker-compose")) && !strings.HasPrefix(name, ".github/workflows/")
}

// automatic reports whether compose reads the file without being told.
func (f *file) automatic() bool {
	return slices.Contains(defaultNames, strings.Replace(f.Name(), ".override.", ".", 1))
}

// likely reports whether a YAML file is worth parsing.
func likely(s *engine.Snapshot, f *engine.File) bool {
	if certain(f.Path) {
		return true
	}
	if !format.Mentions(s, f, "services:") || f.Size() > tree.YAMLLimit {
		return false
	}
	text := f.Text()
	return (strings.HasPrefix(text, "services:") || strings.Contains(text, "\nservices:")) &&
		(strings.Contains(text, " image:") || strings.Contains(text, " build:"))
}

func parse(r *engine.Reading) (*file, error) {
	documents, err := tree.YAMLDocuments(r)
	switch {
	case err != nil && certain(r.File.Path):
		return nil, format.UnlessTemplate(r, err)
	case err != nil:
		return nil, engine.Doubt(r.File, err)
	}
	f := &file{File: r.File, byName: map[string]*service{}}
	for _, root := range documents {
		if !certain(r.File.Path) && slices.ContainsFunc(root.Members(), foreign) {
			return nil, engine.ErrOtherFormat
		}
		if err := f.read(root); err != nil && slices.Contains(defaultNames, f.Name()) {
			return nil, format.UnlessTemplate(r, err)
		}
	}
	if len(f.services)+len(f.includes) == 0 {
		return nil, engine.ErrOtherFormat
	}
	return f, nil
}

func foreign(member *tree.Node) bool {
	key := member.Key().Value
	return !slices.Contains(topLevelKeys, key) && !strings.HasPrefix(key, "x-")
}

func (f *file) read(root *tree.Node) error {
	services := root.Get("services")
	for _, node := range services.Members() {
		f.add(node)
	}
	if services == nil { // the first version of the format had its services at the top
		for _, node := range root.Members() {
			if foreign(node) && cmp.Or(node.Get("image"), node.Get("build")) != nil {
				f.add(node)
			}
		}
	}
	for _, entry := range root.Get("include").Items() {
		f.include(entry)
	}
	for _, node := range root.Get("models").Members() {
		if name := node.Get("model"); name.Value() != "" {
			f.models = append(f.models, name.Text())
		}
	}
	return services.WantOrNull(tree.Map)
}

func (f *file) include(entry *tree.Node) {
	paths := cmp.Or(entry.Get("path"), entry).OneOrMany()
	var envFiles []string
	for _, name := range entry.Get("env_file").OneOrMany() {
		envFiles = append(envFiles, name.Value())
	}
	for _, name := range paths {
		if envFiles == nil { // the first file decides where the project lies
			envFiles = []string{path.Join(cmp.Or(entry.Get("project_directory").Value(), path.Dir(name.Value())), ".env")}
		}
		f.includes = append(f.includes, &include{name.Text(), envFiles})
	}
}

func (f *file) add(node *tree.Node) {
	extends := node.Get("extends")
	s := &service{
		file: f, name: node.Key().Value, image: node.Get("image").Text(), pullPolicy: node.Get("pull_policy").Value(),
		parent: cmp.Or(extends.Get("service"), extends).Value(), parentFile: extends.Get("file").Value(),
	}
	if named := node.Get("image"); named.Kind() == tree.Map { // as {{ image }} reads
		s.image = model.Text{Value: "{{…}}", Span: named.Key().Span}
	} else if s.image.Value == "null" { // tagged !reset
		s.image = model.Text{}
	}
	if b := node.Get("build"); b.Kind() == tree.Map || b.Value() != "" && b.Value() != "null" {
		s.build = &build{
			context: cmp.Or(b.Get("context"), b).Text(), dockerfile: b.Get("dockerfile").Text(), inline: b.Get("dockerfile_inline").Text(),
			args: assignments(b.Get("args")), contexts: assignments(b.Get("additional_contexts")), tags: b.Get("tags").Values(),
			passedOn: bareNames(b.Get("args")),
		}
	}
	for _, volume := range node.Get("volumes").Items() {
		if volume.Get("type").Value() == "image" && volume.Get("source").Value() != "" {
			s.mounted = append(s.mounted, volume.Get("source").Text())
		}
	}
	f.services, f.byName[s.name] = append(f.services, s), s
}

// bareNames returns the names that [assignments] leaves out.
func bareNames(node *tree.Node) []model.Text {
	var names []model.Text
	for _, member := range node.Members() {
		if member.Kind() == tree.Null {
			names = append(names, member.Key())
		}
	}
	for _, item := range node.Items() {
		if !strings.Contains(item.Value(), "=") {
			names = append(names, item.Text())
		}
	}
	return names
}

// assignments reads a mapping, or a list of NAME=VALUE. A name with no value is left out.
func assignments(node *tree.Node) expand.Definitions {
	found := expand.Definitions{}
	for _, member := range node.Members() {
		if member.Kind() != tree.Null {
			found[member.Key().Value] = member.Text()
		}
	}
	for _, item := range node.Items() {
		if name, value, ok := item.Text().Cut("="); ok {
			found[name.Value] = value
		}
	}
	return found
}
