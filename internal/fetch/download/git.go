package download

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var gitSyntax = argv.Syntax{Valued: "-C -c -b -B --branch --depth -o --origin --reference --filter --revision --config -j --jobs " +
	"--git-dir --work-tree --shallow-since --template --prefix --remote"}

// git follows a repository from its clone or fetch to the checkout of a commit.
func (t *tracker) git(c *model.Command) {
	line := gitSyntax.Parse(c.Args)
	dir := c.Abs(line.Value("-C").Value)
	verb := line.Shift()
	t.fromOtherRemote(c, dir, verb, line)
	switch verb {
	case "clone":
		t.clone(c, dir, line)
	case "submodule":
		if line.Shift() == "add" {
			t.clone(c, dir, line)
		}
	case "remote":
		if line.Shift() == "add" && len(line.Operands) == 2 {
			t.remote, t.remotes[line.First()] = line.Operands[1], line.Operands[1]
		}
	case "fetch":
		if len(line.Operands) >= 2 {
			t.gitFetch(c, dir, line.Operands[0])
			t.revision(c, dir, verb, line)
		}
	case "checkout", "reset", "switch", "rev-parse":
		t.revision(c, dir, verb, line)
	case "pull", "subtree", "archive":
		if p := t.cloneAt(dir); p != nil && verb == "pull" {
			p.live = true
		}
		t.merge(c, verb, line)
	case "apply", "am":
		t.noteAll(c, used, "is applied as a patch")
	case "verify-tag", "verify-commit":
		if p := t.cloneAt(dir); p != nil {
			t.signed(c, p)
		}
	case "commit", "push":
		if p := t.cloneAt(dir); p != nil { // it is an output
			p.live = true
			t.note(p, read, "")
		}
	}
}

// gitFetch takes a fetch outside the repository's own checkout for a clone in steps.
func (t *tracker) gitFetch(c *model.Command, dir string, from model.Word) {
	if !from.Opaque() && t.isRemote(from.Value) {
		t.remote = from
	}
	if _, presence := c.Mounts.Locate(t.snapshot, dir); presence != model.Present && t.cloneAt(dir) == nil && t.isRemote(t.remote.Value) {
		p := t.start(c, t.remote)
		p.repository, p.path, t.remote = true, dir, model.Word{}
	}
}

// revision follows a command that names a commit, tag or branch of a clone.
func (t *tracker) revision(c *model.Command, dir, verb string, line argv.Line) {
	p := t.cloneAt(dir)
	if p == nil {
		return
	}
	for _, operand := range line.Operands {
		p.pin(operand.Value)
	}
	if verb == "rev-parse" {
		t.digests[c] = p
	} else if verb != "fetch" && len(line.Operands) == 1 && !c.Is("git --") {
		p.live = p.live || p.choice.command != nil && p.choice.name != line.First()
		p.choose(c, line.First())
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
	p.repository, p.target, p.path = true, target, path.Clean(model.Join(dir, target))
	if c.Is("git clone") {
		p.choose(c, line.Value("-b --branch").Value)
	}
	if p.pin(line.Value("--revision").Value); isThisRepository(url.Value) {
		p.unknown = "it is this repository"
	}
}

// merge follows the commands that put the files of another repository among those that are there.
func (t *tracker) merge(c *model.Command, verb string, line argv.Line) {
	words := append(line.Values("--remote"), line.Operands...)
	i := slices.IndexFunc(words, func(w model.Word) bool { return t.isAddress(w.Value) })
	if i < 0 || verb == "subtree" && line.First() == "push" || isThisRepository(words[i].Value) {
		return
	}
	p := t.start(c, words[i])
	p.repository, p.advice = true, "name a full commit after the address"
	for _, revision := range words[i+1:] {
		p.pin(revision.Value)
	}
	t.note(p, used, "is copied in")
}

// cloneByOther follows a clone by another program than git, and reports whether the command is one.
func (t *tracker) cloneByOther(c *model.Command) bool {
	if !argv.Set("gh glab hg svn").Has(c.Name) {
		return false
	}
	line := argv.Syntax{Valued: "-r --rev --revision -u --updaterev -b --branch --depth --username --password"}.Parse(c.Args)
	onForge := line.First() == "repo"
	if onForge {
		line.Shift()
	}
	if !argv.Set("clone checkout co export").Has(line.Shift()) || len(line.Operands) == 0 {
		return false
	}
	if onForge {
		line.Operands[0].Value = forgeAddress(c.Name, line.First())
		line.Operands = slices.DeleteFunc(line.Operands, func(w model.Word) bool { return c.Is(c.Name + " -- " + w.Value) })
	}
	before := len(t.payloads)
	if t.clone(c, c.Dir, line); len(t.payloads) > before && !onForge {
		p, revision := t.payloads[before], line.Value("-r --rev --revision -u --updaterev").Value
		p.advice = "name the exact revision with -r"
		p.pin(revision)
		p.pinned = p.pinned || c.Name == "svn" && revision != "" && strings.Trim(revision, "r0123456789") == ""
	}
	return true
}

func (t *tracker) isRemote(url string) bool {
	return (strings.Contains(url, "://") || strings.HasPrefix(url, "git@")) && !t.nearby(url) || strings.HasPrefix(url, "${") &&
		!strings.Contains(url, "/")
}

// cloneAt returns the latest clone that holds a directory, or nil.
func (t *tracker) cloneAt(dir string) *payload {
	for _, p := range slices.Backward(t.latest()) {
		if _, inside := model.Within(dir, p.path); inside && p.repository && p.path != "" {
			return p
		}
	}
	return nil
}
