package download

import (
	"context"
	"encoding/hex"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// This file chooses what `lockcheck pin` does about a download, or else the reason to leave it.

// An obstacle is the reason for which no one edit is right. It starts the finding's help.
type obstacle string

const (
	moves        obstacle = "the address names no version, so its content will change; take the address of one release"
	keyChanges   obstacle = "a key is renewed at the same address, so no hash would hold"
	notGiven     obstacle = "the address is worked out as it runs, so each one that it can be needs a hash of its own"
	private      obstacle = "what is fetched depends on credentials or other parts of the request"
	onWindows    obstacle = "on Windows, compare it with `Get-FileHash`; elsewhere"
	followsIt    obstacle = "it follows a branch, which may be its purpose; if not"
	cannotEdit   obstacle = "the command cannot be rewritten where it stands"
	unrepairable obstacle = "" // the help says it all
)

// repair returns the lookup that fixes a download, or nil and why there is none.
func (t *tracker) repair(p *payload, d *model.Download) (*engine.Lookup, obstacle) {
	switch c := p.command; {
	case p.unknown != "" || p.suspected || p.verified() || p.several || c.Editor == nil || otherShells.Has(c.Name):
		return nil, unrepairable
	case p.repository:
		return t.repairRepository(p)
	case !strings.HasPrefix(p.url.Value, "https://") && !strings.HasPrefix(p.url.Value, "http://"):
		return nil, unrepairable
	case !p.url.Known() || strings.ContainsAny(p.url.Value, "{[` "):
		return nil, notGiven
	case p.answer || isPersonal(p):
		return nil, private
	}
	raw, isRaw := lookup.ParseRaw(p.url.Value)
	// A version in a variable gets a hash, since a commit in its place would stay behind when the variable is raised.
	if part, written := writtenPart(p.url, p.url.Value); isRaw && written {
		if !strings.ContainsAny(revision(p.url.Value), ".") && (d.Verdict != model.Floating || t.isOwnFile(p) || keepsUp(p.command)) {
			return nil, followsIt
		}
		return t.swap(p.command, p.url, part, "write the commit into the address of "+fileName(p.url), raw.AtCommit)
	}
	if name := revision(p.url.Value); t.stripsTop(p) && d.Verdict == model.Floating && (!lookup.Moves(p.url.Value) || !keepsUp(p.command)) {
		part, written := writtenPart(p.url, "/archive/"+name+".")
		if repository, _ := repositoryAt(p.url); written && repository.OnGitHub {
			part.Start, part.End = part.Start+len("/archive/"), part.End-1
			return t.swap(p.command, p.url, part, "write the commit into the address of the archive", func(ctx context.Context, remote engine.Remote) (string, string, error) {
				return lookup.Commit(ctx, remote, repository, name)
			})
		}
	}
	switch {
	case lookup.Moves(p.url.Value) && p.key:
		return nil, keyChanges
	case lookup.Moves(p.url.Value) && revision(p.url.Value) != "":
		return nil, unrepairable
	case lookup.Moves(p.url.Value):
		return nil, moves
	}
	write, why := t.hashWriter(p)
	if write == nil {
		return nil, why
	}
	variables, why := steady(p.command, p.url)
	if why != "" {
		return nil, why
	}
	return t.ask(p.command, variables, p.url.Value, "check the SHA-256 of "+fileName(p.url), write, func(ctx context.Context, remote engine.Remote) (string, error) {
		if err := notOfBranch(ctx, remote, p.url); err != nil {
			return "", err
		}
		sum, err := lookup.SHA256(ctx, remote, p.url.Value)
		return hex.EncodeToString(sum), err
	})
}

// notOfBranch returns an error for GitHub's archive of a branch that is named like a version, such as release-1.2.
func notOfBranch(ctx context.Context, remote engine.Remote, address model.Word) error {
	name := revision(address.Value)
	repository, _ := repositoryAt(address)
	if !repository.OnGitHub || name == "" || strings.HasPrefix(name, "refs/") {
		return nil
	}
	refs, err := remote.Refs(ctx, repository)
	_, isTag := refs["refs/tags/"+name]
	if _, isBranch := refs["refs/heads/"+name]; isBranch && !isTag {
		return engine.Unpinnable(name + " is a branch, so a hash would break at its next commit; name a tag or a commit")
	}
	return err
}

// A writer returns the edit that puts a hash or a commit into a file.
type writer func(pin string) (engine.Edit, bool)

// ask returns the lookup that writes an answer. Its question holds the edit, since two runs of one line may need different ones.
func (t *tracker) ask(c *model.Command, variables []variable, question, title string, write writer,
	answer func(context.Context, engine.Remote) (string, error),
) (*engine.Lookup, obstacle) {
	sample, ok := write("0")
	if !ok {
		return nil, cannotEdit
	}
	snapshot := t.snapshot
	return &engine.Lookup{Question: question + "\n" + sample.NewText, Do: func(ctx context.Context, remote engine.Remote) (*engine.Fix, error) {
		if err := overridden(snapshot, c, variables); err != nil {
			return nil, err
		}
		pin, err := answer(ctx, remote)
		if err != nil {
			return nil, err
		}
		edit, _ := write(pin)
		return &engine.Fix{Title: title, Edits: []engine.Edit{edit}}, nil
	}}, ""
}

// swap returns the lookup that replaces a part of a word, and keeps the name of the tag or branch as a comment where one can stand.
func (t *tracker) swap(c *model.Command, word model.Word, part engine.Span, title string,
	answer func(context.Context, engine.Remote) (text, name string, err error),
) (*engine.Lookup, obstacle) {
	site := t.site(c)
	edit := func(text, name string) (engine.Edit, bool) {
		if site != nil {
			return site.Swap(part, text, name), true
		}
		return c.Edit(word, strings.Replace(word.Value, part.Text(), text, 1))
	}
	if _, ok := edit("0", ""); !ok {
		return nil, cannotEdit
	}
	return &engine.Lookup{Question: word.Value, Do: func(ctx context.Context, remote engine.Remote) (*engine.Fix, error) {
		text, name, err := answer(ctx, remote)
		if err != nil {
			return nil, err
		}
		e, ok := edit(text, name)
		if !ok {
			return nil, engine.Unpinnable(cannotEdit)
		}
		return &engine.Fix{Title: title, Edits: []engine.Edit{e}}, nil
	}}, ""
}

func (t *tracker) site(c *model.Command) *script.Site { return script.SiteOf(c, t.after(c)) }

// after returns the commands that follow one in its job.
func (t *tracker) after(c *model.Command) []*model.Command {
	if t.indexes == nil {
		t.indexes = make(map[*model.Command]int, len(t.job.Commands))
		for i, each := range t.job.Commands {
			t.indexes[each] = i
		}
	}
	return t.job.Commands[t.indexes[c]+1:]
}

// writtenPart returns the place of a part of a word's value, if the word spells it out once.
func writtenPart(word model.Word, part string) (engine.Span, bool) {
	start := word.Span.Start + strings.Index(word.Span.Text(), part)
	return engine.Span{File: word.Span.File, Start: start, End: start + len(part)}, strings.Count(word.Span.Text(), part) == 1
}

// isPersonal reports whether a request may get other bytes than a plain one for its address would.
func isPersonal(p *payload) bool {
	if parsed, err := url.Parse(p.url.Value); err != nil || parsed.User != nil || len(engine.Secrets(p.url.Value)) > 0 {
		return true
	}
	if p.command.Name == "wget" {
		return wgetSyntax.Parse(p.command.Args).Has("--header --user --password --http-user --load-cookies -S --save-headers -r -m")
	}
	if p.target == "" { // the options of a program that uses what it fetches are not about the request
		return false
	}
	line := curlSyntax.Parse(p.command.Args)
	return line.Has("-H --header -u --user -b --cookie -n --netrc --netrc-file --oauth2-bearer --aws-sigv4 -E --cert -K --config -r --range -i --include -G") ||
		p.target == stdout && line.Has("-w --write-out -D --dump-header")
}

// stripsTop reports whether an archive is unpacked as it comes, and without its top directory.
// A forge names both after the revision, so only then does a commit in its place change nothing else.
func (t *tracker) stripsTop(p *payload) bool {
	later := t.after(p.command)
	return len(later) > 0 && p.path == "" && unpackers.Has(later[0].Name) &&
		slices.ContainsFunc(later[0].Args, func(w model.Word) bool { return strings.HasPrefix(w.Value, "--strip") })
}

// isOwnFile reports whether a raw address ends in the path of a file of the repository, which it then most likely serves.
func (t *tracker) isOwnFile(p *payload) bool {
	_, name, _ := strings.Cut(format.WithoutQuery(p.url.Value), "/"+revision(p.url.Value)+"/")
	return name != "" && t.snapshot.Listed(name)
}

// keepsUp reports whether, by its name, a script or job is there to follow another project.
func keepsUp(c *model.Command) bool {
	const words argv.Set = "update updates upgrade sync bump refresh nightly upstream canary vendor"
	return slices.ContainsFunc([]string{path.Base(c.Span.File.Path), c.Job.Name.Value}, func(name string) bool { return hasWord(name, words) })
}
