package workflow

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// preferLocal keeps a pin from what seems to be the repository's own workflow or action, called by its public name.
// No file says for certain what that name is, so the help allows for another repository.
func preferLocal(s *engine.Snapshot, from *File, ref *model.Reference) {
	if ref.Kind != model.Action || ref.Source == "" || ref.Pinned() || ref.Obstacle != "" {
		return
	}
	name, inside := ref.Name[:len(ref.Source)], strings.Trim(ref.Name[len(ref.Source):], "/")
	if !isOwn(s, from.File, name, inside) {
		return
	}
	local := "./" + inside
	switch {
	case isWorkflow(inside):
	case from.Action || isReusable(from.File): // here ./ is in the checkout of the caller
		local = "$/" + inside
	default:
		local += ", after a checkout"
	}
	ref.Slot = model.Slot{}
	ref.Obstacle = "if " + name + " is this repository, write " + local + ", since a commit would hold it at an old version; " +
		"if not, write the commit that `git ls-remote` prints"
}

func isOwn(s *engine.Snapshot, from *engine.File, name, inside string) bool {
	if !s.Listed(inside) && !s.Listed(path.Join(inside, "action.yml")) && !s.Listed(path.Join(inside, "action.yaml")) {
		return false
	}
	target := localFile(s, "./"+inside)
	switch {
	case target == nil, target == from: // it wraps another repository's file of the same name
		return false
	case inside != "" && mentions(from, " ./"+inside): // it calls its own by path, so this is another
		return false
	case isWorkflow(inside):
		return isReusable(target) && !mentions(target, name+"/"+inside+"@")
	case inside != "":
		return !mentions(target, name+"/"+inside+"@")
	}
	return isCalled(s, target, name)
}

func isReusable(f *engine.File) bool { return strings.Contains(f.Text(), "workflow_call") }

// mentions looks at what a file uses, and leaves out its comments, which may show how to call it.
func mentions(f *engine.File, use string) bool {
	for line := range format.Lines(f) {
		if code, _, _ := strings.Cut(line.Value, "#"); strings.Contains(code, use) {
			return true
		}
	}
	return false
}

// isCalled reports whether a repository whose root is an action has a name: by the action's title, or the address in its manifest.
func isCalled(s *engine.Snapshot, action *engine.File, name string) bool {
	if mentions(action, name+"@") {
		return false
	}
	if manifest := s.File("package.json"); manifest != nil && (strings.Contains(manifest.Text(), name+".git") || strings.Contains(manifest.Text(), name+`"`)) {
		return true
	}
	for line := range format.Lines(action) {
		if title, ok := strings.CutPrefix(line.Value, "name:"); ok {
			return essence(title) == essence(path.Base(name))
		}
	}
	return false
}

// essence is what the title of an action and the name of its repository have in common.
func essence(title string) string {
	return strings.NewReplacer(" ", "", "-", "", "_", "", `"`, "", "'", "", "action", "", "github", "").Replace(strings.ToLower(strings.TrimSpace(title)))
}
