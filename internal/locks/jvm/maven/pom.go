package maven

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A pom is one pom.xml, or a list of extensions, with its properties not yet put in.
type pom struct {
	file *engine.File
	// self has what it inherits of its parent's coordinates.
	self, parent artifact
	uses         []artifact
	// properties are those that hold unless a profile is active, and alternatives those of profiles.
	properties   map[string]model.Text
	alternatives map[string][]model.Text
	repositories []model.Registry
}

// An artifact is a parent, dependency, plugin or extension.
type artifact struct {
	group, name, version model.Text
	role                 role
	plugin               bool
}

// A role says whether a build fetches an artifact.
type role int

const (
	// fetched by every build.
	fetched role = iota
	// onDemand is fetched once a goal or a profile calls for it.
	onDemand
	// managed only sets the version for any module that asks.
	managed
)

const ownPlugins = "org.apache.maven.plugins"

var pomParser = &engine.Parser[*pom]{Parse: parsePOM}

func parsePOM(r *engine.Reading) (*pom, error) {
	element := "project"
	if strings.HasSuffix(r.File.Path, extensionsName) {
		element = "extensions"
	}
	root, err := tree.XMLRoot(r, element)
	if err != nil {
		return nil, err
	}
	defer root.Release()
	p := &pom{file: r.File, properties: map[string]model.Text{}, alternatives: map[string][]model.Text{}}
	p.parent, p.self = readArtifact(root.Get("parent"), fetched), readArtifact(root, fetched)
	p.self.group, p.self.version = cmp.Or(p.self.group, p.parent.group), cmp.Or(p.self.version, p.parent.version)
	if p.parent.name.Value != "" {
		p.uses = append(p.uses, p.parent)
	}
	for _, n := range root.Get("properties").Members() {
		p.properties[n.Key().Value] = n.Text()
	}
	p.add(root, "extension", onDemand) // fetched before any checksum is looked at
	p.read(root, fetched)
	for profile := range root.Get("profiles").Each("profile") {
		for _, n := range profile.Get("properties").Members() {
			p.alternatives[n.Key().Value] = append(p.alternatives[n.Key().Value], n.Text())
		}
		p.read(profile, onDemand)
	}
	return p, nil
}

func readArtifact(n *tree.Node, r role) artifact {
	return artifact{n.Get("groupId").Text(), n.Get("artifactId").Text(), n.Get("version").Text(), r, n.Key().Value == "plugin"}
}

// read takes in a project or a profile.
func (p *pom) read(n *tree.Node, r role) {
	p.add(n.Get("dependencies"), "dependency", r)
	p.add(n.Get("dependencyManagement", "dependencies"), "dependency", managed)
	p.add(n.Get("build", "extensions"), "extension", r)
	p.add(n.Get("build", "plugins"), "plugin", onDemand)
	p.add(n.Get("build", "pluginManagement", "plugins"), "plugin", managed)
	p.add(n.Get("reporting", "plugins"), "plugin", managed)
	for list, name := range [...][2]string{{"repositories", "repository"}, {"pluginRepositories", "pluginRepository"}} {
		for repository := range n.Get(name[0]).Each(name[1]) {
			registry := model.Registry{URL: repository.Get("url").Text(), Role: model.BoundRegistry}
			if list == 0 && repository.Get("id").Value() == "central" {
				registry.Role = model.MainRegistry
			}
			off := repository.Get("releases", "enabled").Value() == "false" && repository.Get("snapshots", "enabled").Value() == "false"
			if !off {
				p.repositories = append(p.repositories, registry)
			}
		}
	}
}

func (p *pom) add(list *tree.Node, element string, r role) {
	for n := range list.Each(element) {
		a := readArtifact(n, r)
		if a.plugin {
			a.group.Value = cmp.Or(a.group.Value, ownPlugins)
			p.add(n.Get("dependencies"), "dependency", managed)
			p.add(n.Get("configuration", "annotationProcessorPaths"), "path", managed)
		}
		if a.name.Value != "" && n.Get("scope").Value() != "system" {
			p.uses = append(p.uses, a)
		}
	}
}
