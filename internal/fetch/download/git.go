package download

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var gitSyntax = argv.Syntax{Valued: "-C -c -b -B --branch --depth -o --origin --reference --filter --revision --config -j --jobs " +
	"--git-dir --work-tree --shallow-since --template"}

// git follows a repository from its clone or fetch to the checkout of a commit.
func (t *tracker) git(c *model.Command) {
	line := gitSyntax.Parse(c.Args)
	dir := c.Abs(line.Value("-C").Value)
	switch verb := line.Shift(); verb {
	case "clone":
		t.clone(c, dir, line)
	case "remote":
		if line.Shift() == "add" && len(line.Operands) == 2 {
			t.remote = line.Operands[1]
		}
	case "fetch":
		if len(line.Operands) < 2 {
			return
		}
		if url := line.Operands[0]; !url.Opaque() && t.isRemote(url.Value) {
			t.remote = url
		}
		// Outside the repository's own checkout, a fetch is a clone in steps.
		if _, presence := c.Mounts.Locate(t.snapshot, dir); presence != model.Present && t.cloneAt(dir) == nil && t.isRemote(t.remote.Value) {
			p := t.start(c, t.remote)
			p.repository, p.path, t.remote = true, dir, model.Word{}
		}
		fallthrough
	case "checkout", "reset", "switch", "rev-parse":
		if p := t.cloneAt(dir); p != nil {
			for _, operand := range line.Operands {
				p.pin(operand.Value)
			}
			if verb == "rev-parse" {
				t.digests[c] = p
			}
		}
	case "verify-tag", "verify-commit":
		if p := t.cloneAt(dir); p != nil {
			t.signed(c, p)
		}
	case "commit", "push":
		t.note(t.cloneAt(dir), read, "") // it is an output
	}
}

func (t *tracker) clone(c *model.Command, dir string, line argv.Line) {
	i := slices.IndexFunc(line.Operands, func(w model.Word) bool { return t.isRemote(w.Value) })
	if i < 0 {
		return
	}
	url := line.Operands[i]
	target := strings.TrimSuffix(fileName(url), ".git")
	if i+1 < len(line.Operands) {
		target = line.Operands[i+1].Value
	}
	p := t.start(c, url)
	p.repository, p.path = true, path.Clean(model.Join(dir, target))
	if p.pin(line.Value("--revision").Value); strings.Contains(strings.ToLower(url.Value), "github_repository") {
		p.unknown = "it is this repository"
	}
}

func (t *tracker) isRemote(url string) bool {
	return (strings.Contains(url, "://") || strings.HasPrefix(url, "git@")) && !t.nearby(url) || strings.HasPrefix(url, "${") &&
		!strings.Contains(url, "/")
}

// cloneAt returns the latest clone that holds a directory, or nil.
func (t *tracker) cloneAt(dir string) *payload {
	for _, p := range slices.Backward(t.latest()) {
		if _, inside := model.Within(dir, p.path); inside && p.repository {
			return p
		}
	}
	return nil
}
