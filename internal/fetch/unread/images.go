package unread

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// MayDeploy reports whether a JSON file lies where deployments are described. Most JSON is data, which is not worth opening.
func MayDeploy(name string) bool {
	const places argv.Set = "openshift kubernetes k8s kube deploy deployment deployments manifests ecs"
	if !strings.HasSuffix(name, ".json") {
		return false
	}
	base := path.Base(name)
	return strings.Contains(base, "task-def") || strings.Contains(base, "taskdef") || slices.ContainsFunc(strings.Split(path.Dir(name), "/"), places.Has)
}

// Images groups those of some YAML and JSON files that name an image with no digest. They are custom resources,
// settings and the like, which have no schema to read them by, and are often scattered, so a top directory is one project.
func Images(s *engine.Snapshot, files []*engine.File) []*Project {
	var found []sighting
	for _, f := range files {
		if isTestInput(f.Path) || f.Size() > tree.YAMLLimit || !format.Mentions(s, f, "mage") && !format.Mentions(s, f, "IMAGE") {
			continue
		}
		if at, names := firstImage(f); names {
			top, _, _ := strings.Cut(home(f), "/")
			found = append(found, sighting{kind: "image in settings", dir: top, at: at})
		}
	}
	projects := group(found)
	for _, p := range projects {
		p.Message = "this names an image with no digest (" + p.Span.Text() + "), in a kind of file that lockcheck does not read"
	}
	return projects
}

// isTestInput accepts a chart's unit test and a recorded answer, whose images nothing starts.
func isTestInput(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, path.Ext(name)), "_test") || strings.Contains(name, "/cassettes/")
}

// firstImage looks at the lines that have a word such as dockerImage or BASE_IMAGE. It parses nothing, for speed.
func firstImage(f *engine.File) (engine.Span, bool) {
	text := f.Text()
	for _, word := range []string{"mage", "IMAGE"} {
		for from := 0; ; {
			i := strings.Index(text[from:], word)
			if i < 0 {
				break
			}
			start := from + strings.LastIndexByte(text[from:from+i], '\n') + 1
			e, next := entryAt(text, start)
			if value, ok := e.image(text, next); ok {
				return f.Span(value.start, value.start+len(value.value)), true
			}
			from = next
		}
	}
	return engine.Span{}, false
}

// An entry is a line of the form KEY: VALUE. Start is the offset of the value, and indent the column of the key.
type entry struct {
	key, value    string
	start, indent int
}

// entryAt reads the line at an offset, and returns the offset of the next.
func entryAt(text string, offset int) (e entry, next int) {
	line, _, _ := strings.Cut(text[offset:], "\n")
	next = min(offset+len(line)+1, len(text))
	body := strings.TrimLeft(line, " \t-{")
	key, rest, found := strings.Cut(body, ":")
	if !found || strings.ContainsAny(key, "# ") {
		return entry{}, next
	}
	rest = strings.TrimLeft(rest, " \t\"'")
	return entry{
		key: strings.ToLower(strings.Trim(key, `"'`)), value: rest[:strings.IndexAny(rest+" ", " \t\r\"',")],
		start: offset + len(line) - len(rest), indent: len(line) - len(body),
	}, next
}

// image returns the entry that gives the image which this one is about: itself, or one of the next few lines,
// as with the default in a schema and the value of a variable.
func (e entry) image(text string, next int) (entry, bool) {
	if e.key == "kind" && e.value == "ImageStreamTag" { // OpenShift's name for a tag
		return e, true
	}
	isVariable := e.key == "name" && strings.Contains(e.value, "IMAGE")
	if !isVariable && !strings.HasSuffix(e.key, "image") && !strings.HasSuffix(e.key, "imagename") {
		return e, false
	}
	if !isVariable && e.value != "" {
		_, pinned := e.below(text, next, 0, "digest")
		return e, !pinned && floats(e.value, e.key == "image")
	}
	deeper := 1
	if isVariable {
		deeper = 0
	}
	value, found := e.below(text, next, deeper, "default value")
	return value, found && floats(value.value, false)
}

// below returns the first of the next few entries that has a value for one of some keys. It stops at one that is not so much deeper.
func (e entry) below(text string, next, deeper int, keys argv.Set) (entry, bool) {
	const nearby = 6
	for range nearby {
		var other entry
		switch other, next = entryAt(text, next); {
		case other.key == "":
		case other.indent < e.indent+deeper, other.key == e.key:
			return e, false
		case keys.Has(other.key) && other.value != "":
			return other, true
		}
	}
	return e, false
}

// floats reports whether a value can only be the name of an image, and has no digest. Pictures and disks are images too.
func floats(value string, mayBeBare bool) bool {
	const others argv.Set = ".png .jpg .jpeg .gif .svg .webp .avif .ico .img .iso .qcow2 .html"
	ref := image.Reference(model.InDeployment, model.Text{}, value)
	if ref.Source == "" || ref.Digest != "" || others.Has(strings.ToLower(path.Ext(value))) || image.LooksLocal(ref) {
		return false
	}
	host, _, nested := strings.Cut(ref.Name, "/")
	if nested && (format.IsThisMachine(format.Host("https://"+host)) || ref.Tag == "" && !strings.Contains(host, ".")) {
		return false
	}
	return nested || image.Official(ref.Name) && (ref.Tag != "" || mayBeBare)
}
