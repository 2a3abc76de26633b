package model

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
)

// A Reference is one use of an image, action, hook, feature or remote include.
type Reference struct {
	Kind ReferenceKind
	// Called is the word of its own system for an [Include], such as "orb". Obstacle then says how to pin it.
	Called string
	Site   Site
	// Written is the text at the place of use.
	Written Text
	// Resolved is what that comes to once variables are expanded. It is empty if Unresolved is not.
	Resolved string
	// Unresolved says why the repository does not hold the value.
	Unresolved string
	// Partial is the text of an unresolved image with the known variables expanded, and ${…} for the others. It may be empty.
	Partial string
	// Origins are the definitions of the variables that went into it.
	Origins []engine.Note

	// Name is the image or repository as written, Tag its tag, branch or version comment, and
	// Digest its digest or commit.
	Name, Tag, Digest string
	// Fault says why the reference or its digest is malformed.
	Fault string
	// Varies names a variable that can differ from build to build, so that one digest cannot serve.
	Varies string
	// Overrides is another image that the same text can name, and that the one Digest replaces too.
	// It may be the reference itself, if a variable with no known value is in its name.
	Overrides *Reference
	// Source is the same for all spellings of one image or repository.
	Source string
	// Lock is the entry of a lock file that gives the Digest, or the file that should have one.
	Lock engine.Span
	// Exempt says why the reference cannot be pinned, so that nobody should be asked to.
	Exempt string
	// Obstacle says what a person has to do, where a pin written in place would do harm or be lost.
	Obstacle string
	// Slot is zero if no edit of one place would pin it.
	Slot Slot
	// Lookup pins it where that takes more than a digest or commit in the Slot, as for an [Include] or a [Feature].
	Lookup *engine.Lookup
	// Cause is that of its finding, if one edit elsewhere pins it along with others.
	Cause string
}

// A Slot is where the digest or commit of a reference is written, or would be.
type Slot struct {
	// Pin is to be replaced by PinLead, the digest or commit, and PinTail.
	Pin              engine.Span
	PinLead, PinTail string
	// Comment, if it is set, is to be replaced by CommentLead and the tag.
	Comment     engine.Span
	CommentLead string
}

// Open reports whether there is a place to write a pin.
func (s Slot) Open() bool { return s.Pin.File != nil }

// Fill returns the edits that write a pin and, where the tag goes into a comment, that too.
func (s Slot) Fill(digest, tag string) *engine.Fix {
	if !s.Open() {
		return nil
	}
	fix := &engine.Fix{Title: "Pin to " + digest, Edits: []engine.Edit{{Span: s.Pin, NewText: s.PinLead + digest + s.PinTail}}}
	if s.Comment.File != nil && tag != "" && s.Comment.Text() != tag {
		fix.Edits = append(fix.Edits, engine.Edit{Span: s.Comment, NewText: s.CommentLead + tag})
	}
	return fix
}

// ReferenceKind says what a reference names.
type ReferenceKind string

// The kinds of reference.
const (
	Image   ReferenceKind = "image"
	Action  ReferenceKind = "action"
	Hook    ReferenceKind = "hook"
	Include ReferenceKind = "include"
	// Feature is a feature of a dev container, which is kept in a registry as an image is.
	Feature ReferenceKind = "feature"
)

// A Site is the kind of file in which a reference is used.
type Site int

// The sites.
const (
	InDockerfile Site = iota
	InCI
	// InDeployment is compose, a devcontainer, Kubernetes or `docker run`.
	InDeployment
)

// Pinned reports whether the reference is fixed by content.
func (r *Reference) Pinned() bool { return r.Digest != "" && r.Fault == "" }

// Interpolated reports whether the reference is written with a variable, as $NAME, << NAME >> or {{ NAME }}.
func (r *Reference) Interpolated() bool {
	return strings.Contains(r.Written.Value, "$") || r.Site == InCI && strings.ContainsAny(r.Written.Value, "<{")
}

var fullVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^v?\d+\.\d+\.\d+([-+.][\w.-]+)?$`) })

// Release reports whether the tag is a full version such as v4.2.0, which should never move.
// A shorter one, such as v4, is meant to.
func (r *Reference) Release() bool { return fullVersion().MatchString(r.Tag) }

// Repository returns the git repository of an action or hook.
func (r *Reference) Repository() engine.Repository {
	if r.Kind == Action {
		return engine.Repository{Address: r.Name[:len(r.Source)], OnGitHub: !strings.Contains(r.Source, "://"), Head: r.Tag == "HEAD"}
	}
	return engine.Repository{Address: r.Name, Head: r.Tag == "HEAD"}
}

// Commented returns the tag that a version comment means. Comments often drop or add a v, and
// leave out the directory by which a repository of several actions tells their tags apart.
// Of several such tags it takes the one that is pinned, or else the one that is spelt most alike.
func (r *Reference) Commented(refs engine.Refs) (meant engine.Ref, found bool) {
	bare := strings.TrimPrefix(r.Tag, "v")
	for _, prefix := range []string{"", path.Base(r.Name) + "/", path.Base(r.Name) + "-"} {
		for _, version := range []string{r.Tag, "v" + bare, bare} {
			if tag, ok := refs["refs/tags/"+prefix+version]; ok && (!found || tag.Is(r.Digest)) {
				meant, found = tag, true
			}
		}
	}
	return meant, found
}
