package download

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// This file holds a repository to the commit of the tag at which it is taken.

// A choice is a command that picks the tag or branch of a repository.
type choice struct {
	command *model.Command
	// word is the argument that holds the name.
	word model.Word
	name string
}

// choose notes a choice, if one of a command's arguments makes it.
func (p *payload) choose(c *model.Command, name string) {
	for _, arg := range c.Args {
		if name != "" && strings.Contains(arg.Value, name) && (p.choice.command != c || strings.HasSuffix(arg.Value, name)) {
			p.choice = choice{c, arg, name}
		}
	}
}

func (t *tracker) repairRepository(p *payload) (*engine.Lookup, obstacle) {
	c, name := p.choice.command, p.choice.name
	repository, public := repositoryAt(p.url)
	switch {
	case p.live || c == nil && p.command.Name == "git":
		return nil, followsIt
	case c == nil && public && p.command.Is("helm plugin install"):
		return t.holdPlugin(p.command, p.url, repository)
	case c == nil:
		return nil, unrepairable
	case !public:
		return nil, "the address has credentials or is worked out as it runs"
	case strings.Contains(name, "$"):
		return nil, "the tag is worked out as it runs"
	case c.Name != "ADD" && !strings.ContainsAny(name, "0123456789"):
		return nil, followsIt
	}
	variables, why := steady(c, p.choice.word)
	if why != "" {
		return nil, why
	}
	resolve := func(ctx context.Context, remote engine.Remote) (string, string, error) {
		refs, err := remote.Refs(ctx, repository)
		if _, isBranch := refs["refs/heads/"+strings.TrimPrefix(name, "origin/")]; err == nil && isBranch && c.Name != "ADD" {
			return "", "", engine.Unpinnable(name + " is a branch, and following it may be the purpose; if not, check out a full commit")
		}
		return lookup.Commit(ctx, remote, repository, strings.TrimPrefix(name, "tags/"))
	}
	title := "hold " + strings.TrimSuffix(fileName(p.url), ".git") + " to the commit of " + name
	write, why := t.commitWriter(p)
	// A clone takes no commit in place of its tag. An ADD would lose the tag, for which its line has no comment.
	if part, written := writtenPart(p.choice.word, name); written && !c.Is("git clone") && (c.Name != "ADD" || write == nil || lookup.Moves("://host/"+name)) {
		return t.swap(c, p.choice.word, part, title, resolve)
	}
	if write == nil {
		return nil, why
	}
	return t.ask(c, variables, repository.Address+" "+name, title, write, func(ctx context.Context, remote engine.Remote) (string, error) {
		commit, _, err := resolve(ctx, remote)
		return commit, err
	})
}

// holdPlugin returns the lookup that gives a plugin of Helm the commit of its default branch.
func (t *tracker) holdPlugin(c *model.Command, address model.Word, repository engine.Repository) (*engine.Lookup, obstacle) {
	updates := func(later *model.Command) bool { return later.Is("helm plugin update") || later.Is("helm plugin up") }
	if slices.ContainsFunc(t.job.Commands, updates) || keepsUp(c) {
		return nil, followsIt
	}
	write := func(commit string) (engine.Edit, bool) { return c.Insert(address, "--version", commit) }
	return t.ask(c, nil, repository.Address, "hold "+fileName(address)+" to a commit", write, func(ctx context.Context, remote engine.Remote) (string, error) {
		commit, _, err := lookup.Commit(ctx, remote, repository, "")
		return commit, err
	})
}

// commitWriter returns what writes a check of the commit that a tag has led to. Unlike a checkout of
// that commit, it suits clones that are shallow, sparse or recursive, and fails if only the tag is changed.
func (t *tracker) commitWriter(p *payload) (writer, obstacle) {
	c := p.choice.command
	if c.Name == "ADD" {
		return addChecksum(c, "")
	}
	if c.Name != "git" {
		return nil, unrepairable
	}
	site := t.site(c)
	if site == nil {
		return nil, cannotEdit
	}
	git, cleanup := site.UpTo(c.Program), ""
	if strings.Contains(git, "=") && !strings.Contains(git, "sudo") {
		git = site.Word(c.Program)
	}
	line := gitSyntax.Parse(c.Args)
	if dir := line.Value("-C").Value; dir != "" {
		git += " -C " + valueWritten(c, site, dir)
	}
	if line.First() == "clone" && p.target != "." {
		dir := valueWritten(c, site, strings.TrimSuffix(p.target, "/"))
		if line.Operands[len(line.Operands)-1].Value == p.url.Value && isPlain(p.target) {
			dir = p.target
		}
		git += " -C " + dir
		// Only a clone that succeeds shows that the directory is its own.
		if outlivesFailure(c, site) && site.Heeded() && !strings.Contains(p.target, "$") {
			cleanup = "rm -rf " + dir
		}
	}
	if strings.Contains(git+" ", "-C  ") || strings.Contains(git, "\n") {
		return nil, cannotEdit
	}
	return func(commit string) (engine.Edit, bool) {
		return site.Then(site.Shell(`test "$(`)+git+site.Shell(` rev-parse HEAD)" = `+commit), cleanup)
	}, ""
}

// repositoryAt returns the repository of an address, and whether that is spelled out with no credentials.
func repositoryAt(address model.Word) (engine.Repository, bool) {
	text := format.WithoutQuery(address.Value)
	if strings.HasPrefix(text, "github.com/") { // as kustomize takes it
		text = "https://" + text
	}
	if strings.HasPrefix(text, "git@") {
		return engine.Repository{Address: text}, address.Known()
	}
	parsed, err := url.Parse(text)
	if err != nil || strings.Contains(text, "$") || parsed.User != nil && parsed.Scheme != "ssh" || !argv.Set("https http git ssh").Has(parsed.Scheme) {
		return engine.Repository{}, false
	}
	if parts := pathParts(text); parsed.Host == "github.com" && len(parts) > 1 {
		return engine.Repository{Address: parts[0] + "/" + strings.TrimSuffix(parts[1], ".git"), OnGitHub: true}, true
	}
	return engine.Repository{Address: text}, true
}
