package model

import "github.com/lockcheck/lockcheck/engine"

// A Reference is one use of an image, action, hook or remote include.
type Reference struct {
	Kind ReferenceKind
	Site Site
	// Written is the text at the place of use.
	Written Text
	// Resolved is what that comes to once variables are expanded. It is empty if Unresolved is not.
	Resolved string
	// Unresolved says why the repository does not hold the value.
	Unresolved string
	// Origins are the definitions of the variables that went into it.
	Origins []engine.Note

	// Name is the image or repository as written, Tag its tag, branch or version comment, and
	// Digest its digest or commit.
	Name, Tag, Digest string
	// Fault says why the reference or its digest is malformed.
	Fault string
	// Varies names a variable that differs from build to build, so that one digest cannot serve.
	Varies string
}

// ReferenceKind says what a reference names.
type ReferenceKind string

// The kinds of reference.
const (
	Image   ReferenceKind = "image"
	Action  ReferenceKind = "action"
	Hook    ReferenceKind = "hook"
	Include ReferenceKind = "include"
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
