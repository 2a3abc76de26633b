package kubernetes

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// templateParser gives what follows each `image:` in a template. That is no YAML until it is
// rendered, so it is read by the line, and nothing in it is ever taken for a defect.
var templateParser = &engine.Parser[[]model.Text]{Limit: tree.YAMLLimit, Parse: func(r *engine.Reading) ([]model.Text, error) {
	r.Comments("#")
	var images []model.Text
	for line := range format.Lines(r.File) {
		if strings.HasPrefix(strings.TrimLeft(line.Value, " -"), "image: ") {
			_, value, _ := line.Cut("image: ")
			value, _, _ = value.Cut(" #")
			if value = value.Trim(); len(value.Value) > 2 && strings.Contains(`"'`, value.Value[:1]) {
				value = value.Slice(1, len(value.Value)-1)
			}
			if value.Value != "" {
				images = append(images, value)
			}
		}
	}
	if len(images) == 0 {
		return nil, engine.ErrOtherFormat
	}
	return images, nil
}}

// addCharts records the images that the values of Helm charts name and that their templates pin, and one
// unresolved image for each chart that has others. It returns the files that are no templates.
func addCharts(s *engine.Snapshot, u *usage.Usage, files []*engine.File) (others []*engine.File) {
	noted, values := map[string]bool{}, addValues(s, u, files)
	for _, file := range files {
		chart := chartOf(s, file.Path)
		if chart == "" {
			others = append(others, file)
			continue
		}
		images, _ := templateParser.Get(s, file)
		for _, written := range images {
			if ref := image.Reference(model.InDeployment, written, written.Value); ref.Pinned() && ref.Source != "" {
				u.Use(ref)
			} else if !noted[chart] && !values.settle(chart, written.Value) {
				noted[chart] = true
				u.Use(image.Unresolved(model.InDeployment, written, "the images of a Helm chart are known only once it is rendered"))
			}
		}
	}
	return others
}

// chartOf returns the Chart.yaml of the chart among whose templates a file is, or "".
func chartOf(s *engine.Snapshot, name string) string {
	i := strings.LastIndex("/"+name, "/templates/")
	if i < 0 {
		return ""
	}
	if chart := path.Join(name[:i], "Chart.yaml"); s.Listed(chart) {
		return chart
	}
	return ""
}
