// Package devcontainer reads devcontainer.json and the lock of its features.
package devcontainer

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// A File is a devcontainer.json, with no variable expanded.
type File struct {
	File  *engine.File
	Image model.Text
	// Dockerfile, Context and ComposeFiles are relative to the file.
	Dockerfile, Context model.Text
	BuildArgs           expand.Definitions
	// BuildContexts are the named contexts among the options of the build.
	BuildContexts expand.Definitions
	ComposeFiles  []model.Text
	Features      []model.Text
	// Env has containerEnv and remoteEnv.
	Env expand.Definitions
	// Commands are the lifecycle commands, in the order in which they run, in [File.Workspace].
	Commands []Command
}

// A Command has either a script for sh or the words of a program that is run with no shell.
type Command struct {
	// Hook is the key, such as postCreateCommand.
	Hook   model.Text
	Script model.Text
	Words  []model.Text
}

// Parser reads a devcontainer.json.
var Parser = &engine.Parser[*File]{Parse: parse}

// Named reports whether a path is one at which tools look for a dev container.
func Named(name string) bool {
	return strings.HasSuffix(name, "devcontainer.json") &&
		(path.Base(name) == ".devcontainer.json" || path.Base(name) == "devcontainer.json" && strings.Contains("/"+name, "/.devcontainer/"))
}

// Workspace returns the directory that the container opens.
func (f *File) Workspace() string {
	if i := strings.LastIndex("/"+f.File.Path, "/.devcontainer/"); i >= 0 {
		return path.Clean(f.File.Path[:i])
	}
	return f.File.Dir()
}

var hooks = []string{
	"initializeCommand", "onCreateCommand", "updateContentCommand", "postCreateCommand", "postStartCommand", "postAttachCommand",
}

func parse(r *engine.Reading) (*File, error) {
	root, err := tree.JSONC(r)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	f := &File{
		File: r.File, Image: root.Get("image").Text(), BuildArgs: definitions(root.Get("build", "args")),
		Dockerfile: cmp.Or(root.Get("build", "dockerfile"), root.Get("dockerFile")).Text(),
		Context:    cmp.Or(root.Get("build", "context"), root.Get("context")).Text(),
		Env:        definitions(root.Get("containerEnv"), root.Get("remoteEnv")),
	}
	f.readOptions(root.Get("build", "options"))
	f.ComposeFiles = tree.Texts(root.Get("dockerComposeFile").OneOrMany())
	for _, feature := range root.Get("features").Members() {
		f.Features = append(f.Features, feature.Key())
	}
	for _, name := range hooks {
		hook := root.Get(name)
		for _, command := range append([]*tree.Node{hook}, hook.Members()...) { // a mapping holds several
			f.addCommand(hook.Key(), command)
		}
	}
	return f, cmp.Or(root.Want(tree.Map), root.Get("image").WantOrNull(tree.String), root.Get("features").WantOrNull(tree.Map))
}

// readOptions reads what is added to the command line of `docker build`.
func (f *File) readOptions(options *tree.Node) {
	var words []model.Word
	for _, option := range options.Items() {
		words = append(words, model.Word{Text: option.Text()})
	}
	f.BuildContexts = expand.Definitions{}
	into := map[string]expand.Definitions{"--build-arg": f.BuildArgs, "--build-context": f.BuildContexts}
	for _, option := range (argv.Syntax{Valued: "--build-arg --build-context"}).Parse(words).Options {
		if name, value, given := option.Value.Cut("="); given && into[option.Name] != nil {
			into[option.Name][name.Value] = value
		}
	}
}

func (f *File) addCommand(hook model.Text, node *tree.Node) {
	command := Command{Hook: hook}
	if node.Kind() == tree.String {
		command.Script = node.Text()
	}
	command.Words = tree.Texts(node.Items())
	if command.Script.Value != "" || len(command.Words) > 0 {
		f.Commands = append(f.Commands, command)
	}
}

func definitions(mappings ...*tree.Node) expand.Definitions {
	found := expand.Definitions{}
	for _, mapping := range mappings {
		for _, member := range mapping.Members() {
			found[member.Key().Value] = member.Text()
		}
	}
	return found
}
