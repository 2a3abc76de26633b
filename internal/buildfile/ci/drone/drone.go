// Package drone reads the pipelines of Drone and of Woodpecker, which grew out of it. A plugin is an image like any other.
package drone

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/internal/buildfile/ci/pipeline"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// Format describes .drone.yml.
var Format = pipeline.System{
	Name: "Drone", Read: readDrone,
	Claims: func(name string) bool { return strings.HasSuffix(pipeline.Stem(name, ".drone."), ".drone") },
}.Format()

// Woodpecker describes .woodpecker.yml and the files in .woodpecker.
var Woodpecker = pipeline.System{
	Name: "Woodpecker", Dialect: tree.Dialect{MergesLists: true}, Read: pipeline.Each(readWoodpecker),
	Claims: func(name string) bool {
		stem := pipeline.Stem(name, ".woodpecker")
		return strings.HasSuffix(stem, "/.woodpecker") || strings.HasSuffix(path.Dir(stem), "/.woodpecker")
	},
}.Format()

// hostTypes are the types of Drone's pipelines that use no containers.
const hostTypes argv.Set = "exec ssh digitalocean macstadium"

func readDrone(r *pipeline.Reader, roots []*tree.Node) {
	signed := map[string]bool{}
	for _, root := range roots {
		if root.Get("kind").Value() == "signature" {
			signed[root.Span().File.Path] = true
		}
	}
	for _, root := range roots {
		w := workflow{Reader: r, root: root, workspace: "DRONE_WORKSPACE"}
		w.onHost = root.Get("type").Value() != "" && hostTypes.Has(root.Get("type").Value())
		w.onWindows = root.Get("platform", "os").Value() == "windows"
		if signed[root.Span().File.Path] {
			w.obstacle = "the file is signed: add the digest by hand, and run `drone sign --save`"
		}
		switch kind := root.Get("kind"); {
		case kind.Value() == "template":
			r.Doubt(kind.Span(), "the pipeline comes from a template that the server keeps, so it is not checked")
		case root.Get("spec") != nil:
			r.Doubt(root.Get("spec").Key().Span, "a pipeline under `spec` is of a later format, so it is not checked")
		case kind == nil, kind.Value() == "pipeline":
			w.read()
		}
	}
}

func readWoodpecker(r *pipeline.Reader, root *tree.Node) {
	platform := cmp.Or(root.Get("labels", "platform"), root.Get("platform")).Value()
	backend := root.Get("labels", "backend").Value()
	workflow{
		Reader: r, root: root, workspace: "CI_WORKSPACE", mayBeLocal: backend == "",
		onHost: backend == "local" || strings.HasPrefix(platform, "darwin"), onWindows: strings.HasPrefix(platform, "windows"),
	}.read()
}

// rows returns the runs of a matrix: those that it lists, or else every combination.
func (w workflow) rows() []pipeline.Row {
	matrix := w.root.Get("matrix")
	var rows []pipeline.Row
	for _, listed := range w.Items(matrix.Get("include")) {
		rows = append(rows, pipeline.RowOf(listed))
	}
	if len(rows) > 0 {
		return rows
	}
	return w.Rows(slices.DeleteFunc(slices.Clone(w.Members(matrix)), func(axis *tree.Node) bool { return axis.Key().Value == "include" }))
}
