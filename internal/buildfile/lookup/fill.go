package lookup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// FillCommit returns the lookup that writes the commit of a revision into a slot, and makes any further edits.
// It is nil if the slot is not open, or the revision is itself meant as a commit.
func FillCommit(slot model.Slot, repository engine.Repository, revision string, also ...engine.Edit) *engine.Lookup {
	if !slot.Open() || repository.Address == "" || CommitFault(revision) != "" {
		return nil
	}
	return &engine.Lookup{Question: repository.Address + "@" + revision, Do: func(ctx context.Context, remote engine.Remote) (*engine.Fix, error) {
		commit, name, err := Commit(ctx, remote, repository, revision)
		if err != nil {
			return nil, err
		}
		fix := slot.Fill(commit, name)
		fix.Title, fix.Edits = Title(repository.Address+"@"+cmp.Or(revision, "HEAD"), commit), joined(append(fix.Edits, also...))
		return fix, nil
	}}
}

// Title is that of a fix which writes a commit or a digest.
func Title(name, pin string) string { return "pinned " + name + " to " + pin }

// joined makes one of an edit and a later one that starts where it ends, as a comment and a new line do.
func joined(edits []engine.Edit) (all []engine.Edit) {
	for _, e := range edits {
		if i := slices.IndexFunc(all, func(earlier engine.Edit) bool { return earlier.Span.End == e.Span.Start }); i >= 0 {
			all[i].Span.End, all[i].NewText = e.Span.End, all[i].NewText+e.NewText
		} else {
			all = append(all, e)
		}
	}
	return all
}

// FillHash returns the lookup that writes the SHA-256 of a file into a slot, or nil if the slot is not open or the address [Moves].
func FillHash(slot model.Slot, address string, encode func([]byte) string) *engine.Lookup {
	if !slot.Open() || !strings.HasPrefix(address, "http") || Moves(address) {
		return nil
	}
	return &engine.Lookup{Question: address, Do: func(ctx context.Context, remote engine.Remote) (*engine.Fix, error) {
		sum, err := SHA256(ctx, remote, address)
		if err != nil {
			return nil, err
		}
		fix := slot.Fill(encode(sum), "")
		fix.Title = "added the hash of " + address
		return fix, nil
	}}
}

// FillRaw returns the lookup that puts a commit into the address of a [Raw] file, or nil if it is none or is not written out.
func FillRaw(address model.Text) *engine.Lookup {
	raw, ok := ParseRaw(address.Value)
	if !ok || !Literal(address) || strings.Contains(address.Value, "$") {
		return nil
	}
	return &engine.Lookup{Question: address.Value, Do: func(ctx context.Context, remote engine.Remote) (*engine.Fix, error) {
		pinned, name, err := raw.AtCommit(ctx, remote)
		if err != nil {
			return nil, err
		}
		fix := InPlace(address.Span, address.Span, "#").Fill(pinned, name)
		fix.Title = Title(address.Value, pinned)
		return fix, nil
	}}
}

// CommitFault says what is wrong with a revision that is meant as a commit and is none. It is empty for any other.
func CommitFault(revision string) string {
	const shortest, full, slips = 7, 40, 2
	strays := strings.Map(func(r rune) rune {
		if model.IsHex(string(r)) {
			return -1
		}
		return r
	}, revision)
	switch n := len(revision); {
	case n < shortest, model.IsCommit(revision):
		return ""
	case strays == "" && n > full:
		return fmt.Sprintf("it has %d digits, and a commit has %d", n, full)
	case strays == "" && strings.ContainsAny(revision, "0123456789") && strings.ContainsAny(revision, "abcdefABCDEF"): // not a number or a word
		return "a short commit can be shadowed by a tag, a branch or another commit"
	case strays != "" && n == full && len(strays) <= slips:
		return fmt.Sprintf("it holds %q, which is not hexadecimal", strays)
	}
	return ""
}
