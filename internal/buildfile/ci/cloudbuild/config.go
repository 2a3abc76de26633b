// Package cloudbuild reads the steps of Google Cloud Build: the images in which they run, and their commands.
package cloudbuild

import (
	"cmp"
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/shell"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A config is one build.
type config struct {
	substitutions expand.Variables
	// env has the entries NAME=VALUE that every step gets, and automap says that it gets the substitutions too.
	env     []model.Text
	automap bool
	steps   []step
}

type step struct {
	// name is the image as written, and image is that after substitution.
	name  model.Text
	image expand.Value
	// builtHere says that an earlier step builds the image.
	builtHere bool

	script, entrypoint, dir model.Text
	args, env               []model.Text
	automap                 bool
	// lenient is the setting with which the build goes on after the step fails, or nil.
	lenient *engine.Note
}

var parser = &engine.Parser[*config]{Limit: tree.YAMLLimit, Parse: parse}

func named(name string) bool {
	return (format.IsYAML(name) || strings.HasSuffix(name, ".json")) && strings.Contains(name[strings.LastIndexByte(name, '/')+1:], "cloudbuild") &&
		!strings.HasPrefix(name, ".github/")
}

func parse(r *engine.Reading) (*config, error) {
	documents, err := documentsOf(r)
	if err != nil {
		return nil, engine.Doubt(r.File, err)
	}
	if len(documents) != 1 || documents[0].Get("steps").Item(0).Get("name") == nil {
		return nil, engine.ErrOtherFormat
	}
	lexer, substitutions := shell.NewLex('\\'), expand.Variables{}
	for _, member := range documents[0].Get("substitutions").Members() {
		name := member.Key().Value
		substitutions[name] = substitutions.Expand(lexer, member.Value()).SetAt(name, member.Span())
	}
	options := documents[0].Get("options")
	c := &config{substitutions: substitutions, env: tree.Texts(options.Get("env").Items()), automap: automaps(options)}
	built := map[string]bool{}
	for _, node := range documents[0].Get("steps").Items() {
		name := node.Get("name").Text()
		c.steps = append(c.steps, step{
			name: name, image: substitutions.Expand(lexer, name.Value), builtHere: built[name.Value],
			script: node.Get("script").Text(), entrypoint: node.Get("entrypoint").Text(), dir: node.Get("dir").Text(),
			args: tree.Texts(node.Get("args").Items()), env: tree.Texts(node.Get("env").Items()), automap: automaps(node), lenient: leniency(node),
		})
		// A later step can run in an image that this one builds.
		words := strings.Fields(strings.Join(append(node.Get("args").Values(), node.Get("script").Value()), " "))
		if slices.Contains(words, "build") {
			for _, word := range words {
				built[strings.Trim(word[strings.IndexByte(word, '=')+1:], `"'`)] = true
			}
		}
	}
	return c, nil
}

func documentsOf(r *engine.Reading) ([]*tree.Node, error) {
	if format.IsYAML(r.File.Path) {
		return tree.YAMLDocuments(r)
	}
	root, err := tree.JSON(r)
	return []*tree.Node{root}, err
}

// field returns a member that may be spelled in camel case or with underscores.
func field(node *tree.Node, camel, underscored string) *tree.Node {
	return cmp.Or(node.Get(camel), node.Get(underscored))
}

func automaps(node *tree.Node) bool {
	return strings.EqualFold(field(node, "automapSubstitutions", "automap_substitutions").Value(), "true")
}

func leniency(step *tree.Node) *engine.Note {
	if allow := field(step, "allowFailure", "allow_failure"); strings.EqualFold(allow.Value(), "true") {
		return &engine.Note{Span: allow.Span(), Message: "allowFailure hides its failure"}
	}
	// A check that fails exits with 1.
	if codes := field(step, "allowExitCodes", "allow_exit_codes"); slices.Contains(codes.Values(), "1") {
		return &engine.Note{Span: codes.Span(), Message: "allowExitCodes hides its failure"}
	}
	return nil
}

// readUsage returns the images of every build configuration.
func readUsage(s *engine.Snapshot) usage.Usage {
	var u usage.Usage
	for _, c := range format.ParseEach(s, parser, s.FindBuilt(named)) {
		for _, st := range c.steps {
			if st.name.Value != "" && !st.builtHere {
				u.Use(image.Use(model.InCI, st.name, st.image))
			}
		}
	}
	return u
}
