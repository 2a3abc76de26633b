// Package declared judges what a build file declares that its tool shall fetch: an address with a
// hash, a repository at a revision, or a registry's module at a version. The readers are the packages below it.
package declared

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/version"
)

// CommitHelp ends the help for a revision that can move.
const CommitHelp = "the full commit, which `git ls-remote URL REF` prints"

// A Declaration is one thing to fetch. In its texts, [expand.Outside] stands for what is computed.
type Declaration struct {
	By model.Means
	// URL is the address, or the name in a registry. Mirrors serve the same file.
	URL     model.Text
	Mirrors []model.Text
	// Revision is the commit, tag, branch or range of versions. Hash is zero if none is given.
	Revision model.Text
	Hash     model.Hash
	// Computed says that it has settings which the repository does not give, and that the pin may be among them.
	Computed bool
	// Run says that code in it runs, as the build script of an archive does.
	Run bool
	// Help says how to write the pin, and Slot where. A revision that is written out is its own slot.
	Help string
	Slot model.Slot
	// Holder is the value of which the revision is a part, if it is one.
	Holder engine.Span
	// Source is the address to ask. A repository has one only if it is git's, and a file only if it differs from URL.
	Source string
	// Default is the branch that is fetched if no revision is given, unless that is the repository's own.
	Default string
	// Also are the edits that a commit needs, such as to a setting that works only with a tag.
	Also []engine.Edit
	// Base64 says that the slot takes a hash in that form, and not in hex.
	Base64 bool
	// Varies says that the same text also declares something else, so that no one pin is right.
	Varies bool
}

// Add judges the declarations of one file. Of those that cannot be judged, the first stands for all.
func Add(u *usage.Usage, declarations ...Declaration) {
	doubted := false
	for _, d := range declarations {
		addresses := append([]model.Text{d.URL}, d.Mirrors...)
		for _, address := range addresses {
			u.Addresses = append(u.Addresses, model.Text{Value: strings.ReplaceAll(address.Value, expand.Outside, "${…}"), Span: address.Span})
		}
		if d.By != model.ByVersion {
			addresses = slices.DeleteFunc(addresses, isLocal)
		}
		if len(addresses) == 0 {
			continue
		}
		// Any mirror may be the one that answers, so the weakest counts.
		d.URL = addresses[max(0, slices.IndexFunc(addresses, func(a model.Text) bool { return !format.NamesCommit(a.Value) }))]
		download := d.judge()
		if download.Verdict != model.Unknowable || !doubted {
			u.Downloads = append(u.Downloads, download)
		}
		doubted = doubted || download.Verdict == model.Unknowable
	}
}

// IsComputed reports whether the repository leaves out some part of a text.
func IsComputed(text model.Text) bool { return strings.Contains(text.Value, expand.Outside) }

// NextLine returns the slot for a setting on a line of its own, after a value that ends one.
func NextLine(value engine.Span, lead string) model.Slot {
	return lookup.After(value, lookup.Newline(value)+lead)
}

func isLocal(address model.Text) bool {
	host, _, hasColon := strings.Cut(address.Value, ":")
	switch {
	case strings.HasPrefix(address.Value, expand.Outside):
		return false
	case strings.Contains(address.Value, "://"):
		return host == "file" || format.IsThisMachine(format.Host(address.Value))
	}
	return !hasColon || strings.Contains(host, "/") || !strings.ContainsAny(host, "@.") // not git's USER@HOST:PATH
}

func (d Declaration) judge() *model.Download {
	name := d.name()
	download := usage.NewDownload(d.Revision.Span.Or(d.URL.Span), name)
	download.By, download.Hash, download.Revision, download.Run = d.By, d.Hash, d.Revision.Value, d.Run
	switch {
	case d.pinned():
	case d.mayBePinned():
		download.Verdict, download.Revision = model.Unknowable, ""
		download.Message = name + " may not be pinned: its declaration is computed from values that cannot be read here"
		download.Help = "write its address and its pin out, or give them in plain variables"
	default:
		download.Verdict, download.Message = model.Floating, name+" "+d.fault()
		d.repair(download)
	}
	return download
}

// name leaves out a repository's query, so that it stays the same from one revision to the next.
func (d Declaration) name() string {
	name := d.URL.Value
	if d.By == model.ByCommit {
		name = format.WithoutQuery(name)
	}
	if strings.HasPrefix(name, expand.Outside) {
		return strings.Join(strings.Fields(d.URL.Span.Text()), " ")
	}
	return strings.ReplaceAll(name, expand.Outside, "…")
}

func (d Declaration) pinned() bool {
	switch d.By {
	case model.ByCommit:
		return model.IsCommit(d.Revision.Value)
	case model.ByVersion:
		return slices.ContainsFunc(strings.Split(d.Revision.Value, ","), isOneVersion)
	default:
		return d.Hash != model.Hash{} || format.NamesCommit(d.URL.Value)
	}
}

func isOneVersion(constraint string) bool {
	bare := strings.TrimLeft(strings.TrimSpace(constraint), "= v")
	return version.IsNumeric(bare) && !strings.Contains(bare, " ")
}

// mayBePinned reports whether some value of the computed parts would pin it, or make it local.
func (d Declaration) mayBePinned() bool {
	anyCommit := strings.Repeat("0", 40)
	switch {
	case d.URL.Value == expand.Outside:
		return true
	case d.By == model.ByHash:
		return d.Computed || strings.HasPrefix(d.URL.Value, expand.Outside) || format.NamesCommit(strings.ReplaceAll(d.URL.Value, expand.Outside, anyCommit))
	case d.Revision.Value == "":
		return d.Computed || strings.HasPrefix(d.URL.Value, expand.Outside)
	case d.By == model.ByCommit:
		return IsComputed(d.Revision) && model.IsHex(strings.ReplaceAll(d.Revision.Value, expand.Outside, anyCommit))
	}
	return IsComputed(d.Revision)
}

func (d Declaration) fault() string {
	revision := strings.ReplaceAll(d.Revision.Value, expand.Outside, "…")
	switch {
	case d.By == model.ByHash && d.Run:
		return "is downloaded and run with no check against a committed hash"
	case d.By == model.ByHash:
		return "is downloaded with no check against a committed hash"
	case d.By == model.ByVersion && revision == "":
		return "is fetched at its newest version, and no lock settles it"
	case d.By == model.ByVersion:
		return fmt.Sprintf("is fetched at %q, which is not one exact version, and no lock settles it", revision)
	case revision == "":
		return "is fetched at no commit, so it follows a branch"
	}
	return fmt.Sprintf("is fetched at %q, which is not a full commit", revision)
}
