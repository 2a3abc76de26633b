// Package bitbucket reads Bitbucket Pipelines: images, pipes, imported pipelines and scripts.
package bitbucket

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/pipeline"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell"
)

// Format describes bitbucket-pipelines.yml, and the files from which a repository shares pipelines.
var Format = pipeline.System{Name: "Bitbucket Pipelines", Claims: named, Read: pipeline.Each(read)}.Format()

func named(name string) bool {
	stem := pipeline.Stem(name, "bitbucket")
	return strings.HasSuffix(stem, "/bitbucket-pipelines") || strings.HasPrefix(stem, "/.bitbucket/") && strings.HasSuffix(stem, "pipelines")
}

// defaultImage is what a step runs in if neither it nor its file names one.
const defaultImage = "atlassian/default-image:latest"

var templated = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{\{[^{}]*\}\}`) })

// marks are the variables of the workspace and the repository's settings.
func marks() pipeline.Marks {
	return pipeline.Marks{Pattern: templated(), Value: func(mark string) expand.Value { return expand.Missing(strings.Trim(mark, "${ }")) }}
}

type config struct {
	*pipeline.Reader
	root *tree.Node
	// seen has the steps that were read, since an alias brings the same one again.
	seen         map[engine.Span]bool
	defaultNamed bool
}

func read(r *pipeline.Reader, root *tree.Node) {
	c := &config{Reader: r, root: root, seen: map[engine.Span]bool{}}
	c.image(root.Get("image"))
	for _, service := range r.Members(root.Get("definitions", "services")) {
		c.image(service.Get("image"))
	}
	for _, source := range r.Members(root.Get("definitions", "imports")) {
		c.source(source)
	}
	for _, group := range r.Members(root.Get("pipelines")) {
		if group.Key().Value == "default" {
			c.steps(group)
			continue
		}
		for _, each := range r.Members(group) {
			c.steps(each)
		}
	}
	for _, shared := range r.Members(root.Get("definitions", "pipelines")) {
		c.steps(shared)
	}
}

func (c *config) image(node *tree.Node) {
	node = cmp.Or(node.Get("name"), node)
	c.Image(node, c.value(node.Text()))
}

func (c *config) value(text model.Text) expand.Value {
	if strings.Contains(text.Value, "${{") {
		return c.Expand(text, marks())
	}
	return pipeline.Interpolate(text.Value, nil)
}

// steps reads a list of steps, stages and parallel groups, or the import that stands for one.
func (c *config) steps(list *tree.Node) {
	if imported := list.Get("import"); imported != nil {
		if !strings.Contains(imported.Value(), "@") { // or else it names an entry of definitions.imports
			c.source(imported)
		}
		return
	}
	for _, item := range c.Items(cmp.Or(list.Get("steps"), list)) {
		switch step, group := cmp.Or(item.Get("step"), item.Get("final")), cmp.Or(item.Get("parallel"), item.Get("stage")); {
		case c.Is(step, tree.Map):
			c.step(step)
		case group != nil:
			c.steps(group)
		case item.Get("import") != nil:
			c.steps(item)
		case !pipeline.HasAny(item, "variables", "step"):
			c.Doubt(item.Span(), "this is no step, stage or parallel group, so it is not checked")
		}
	}
}

// source reads REPOSITORY:REVISION, which more may follow. Anything shorter is a file of this repository.
func (c *config) source(node *tree.Node) {
	parts := strings.SplitN(node.Value(), ":", 3)
	if len(parts) == 1 {
		if !named(node.Value()) || c.Snapshot.File(node.Value()) == nil {
			c.Doubt(node.Span(), "this import leads to no file that is read")
		}
		return
	}
	c.Include(pipeline.Remote{
		Called: "import", Written: node.Text(), Value: c.value(node.Text().Slice(0, len(parts[0])+1+len(parts[1]))), Separator: ":",
		Help: "an import names a branch or tag: copy the pipeline into this file, or protect the tag and accept it with an ignore",
	})
}

func (c *config) step(node *tree.Node) {
	if c.seen[node.Span()] {
		return
	}
	c.seen[node.Span()] = true
	labels := node.Get("runs-on").OneOrMany()
	runsOn := func(label string) bool {
		return slices.ContainsFunc(labels, func(n *tree.Node) bool { return n.Value() == label })
	}
	c.image(node.Get("image"))
	onHost := runsOn("windows") || runsOn("macos") || runsOn("linux.shell")
	if !onHost && !c.defaultNamed && node.Get("script") != nil && cmp.Or(node.Get("image"), c.root.Get("image")) == nil {
		ref := image.Reference(model.InCI, model.Text{Value: defaultImage, Span: node.Get("script").Key().Span}, defaultImage)
		ref.Obstacle, c.defaultNamed = "a step with no `image` runs in this one: name an image at the top of the file, and run `lockcheck pin`", true
		c.Use(ref)
	}
	step := jobs.Step{Start: shell.Start{Shell: "bash", Flags: []string{"-e"}, Env: jobs.Env{
		"CI": jobs.Literal("true"), "BITBUCKET_CLONE_DIR": jobs.Literal(model.Checkout),
	}}}
	if runsOn("windows") {
		step.Shell = "powershell"
	}
	if strategy := node.Get("on-fail", "strategy"); strategy.Value() == "ignore" {
		pipeline.Tolerate(&step, strategy)
	}
	after := step
	after.Regardless = true
	after.Mask = &engine.Note{Span: node.Get("after-script").Span(), Message: "a failure in after-script does not fail the step"}
	c.script(&step, node.Get("script"))
	c.script(&after, node.Get("after-script"))
	c.Add(&jobs.Plain{
		Name: cmp.Or(node.Get("name"), node).Text(), Services: node.Get("services").Values(), Mounts: pipeline.MountsFor(c.root),
		Steps: []jobs.Step{step, after},
	})
}

func (c *config) script(step *jobs.Step, list *tree.Node) {
	for _, item := range c.Items(list) {
		switch {
		case item.Get("pipe") != nil:
			c.pipe(item.Get("pipe").Text())
		case item.Kind() == tree.List: // an alias of several lines
			c.script(step, item)
		default:
			c.Script(step, item, marks())
		}
	}
}

func (c *config) pipe(written model.Text) {
	if _, name, isImage := written.Cut("docker://"); isImage {
		// Bitbucket does not promise that a pipe takes a digest, and at this site the lack of one is only a warning.
		c.Use(image.Use(model.InDeployment, name, c.value(name)))
		return
	}
	c.Include(pipeline.Remote{
		Called: "pipe", Written: written, Value: c.value(written), Separator: ":",
		Help: "name the image that its pipe.yml gives, as in `pipe: docker://IMAGE:TAG`, and run `lockcheck pin`",
	})
}
