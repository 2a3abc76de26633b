// Package lockpolicy reads the policy that describes a family of Python locks, the headers of the
// locks made from it, and its accepted advisories.
package lockpolicy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// Schema is the version of the policy and of the accepted advisories that this release reads.
const Schema = 1

// A Policy says which locks there are and how they are made, installed and audited. Paths are
// clean and relative to the root, and package names are normalised.
type Policy struct {
	Place  `toml:"-"`
	Schema int `toml:"schema"`
	// Compiler is the manifest that pins uv. It is empty if another tool writes the locks.
	Compiler        string               `toml:"compiler"`
	Python          string               `toml:"python"`
	RequiresPython  string               `toml:"requires-python"`
	ExcludeNewer    string               `toml:"exclude-newer"`
	DefaultIndex    string               `toml:"default-index"`
	BuildFromSource []string             `toml:"build-from-source"`
	DirectURLs      []string             `toml:"direct-urls"`
	Watch           []string             `toml:"watch"`
	Platform        map[string]*Platform `toml:"platform"`
	Index           map[string]*Index    `toml:"index"`
	Bindings        []*Binding           `toml:"bind"`
	Locks           []*Lock              `toml:"lock"`
	// Install has the names of the locks that each install takes, in order.
	Install map[string][]string `toml:"install"`
	Audit   *Audit              `toml:"audit"`

	// File is nil if the configuration names a policy that is not there.
	File *engine.File `toml:"-"`
	// Faults are what is wrong with the policy. One that has any holds nothing else.
	Faults []Fault `toml:"-"`
	// Foreign says that the file is another tool's, which is then its one fault.
	Foreign bool `toml:"-"`
	// Platforms are in their written order.
	Platforms []*Platform `toml:"-"`
	// Outputs are in the order in which they are made.
	Outputs []*Output `toml:"-"`
}

// Sound reports whether there is a policy that can be relied on. It accepts nil.
func (p *Policy) Sound() bool { return p != nil && len(p.Outputs) > 0 }

// An Index is a source of packages.
type Index struct {
	Place `toml:"-"`
	Name  string `toml:"-"`
	URL   string `toml:"url"`
	// Flat says that URL is one page of links, and not an index with a page for each project.
	Flat        bool  `toml:"flat"`
	UploadTimes *bool `toml:"upload-times"`
}

// Page returns the page that lists the files of a package.
func (i *Index) Page(name string) string {
	if i.Flat {
		return i.URL
	}
	base, query, hasQuery := strings.Cut(i.URL, "?")
	page := strings.TrimRight(base, "/") + "/" + name + "/"
	if hasQuery {
		return page + "?" + query
	}
	return page
}

// Dated reports whether the upload cutoff applies to an index. A nil one is the tools' own default.
func (i *Index) Dated() bool { return i == nil || i.UploadTimes == nil || *i.UploadTimes }

// A Binding makes one index the only source of some packages.
type Binding struct {
	Place    `toml:"-"`
	Packages []string `toml:"packages"`
	Index    string   `toml:"index"`
	// Platforms is empty for a binding that holds everywhere.
	Platforms []string `toml:"platforms"`
	// Local has the local version tags that are allowed, with "" for none. It is nil if any will do.
	Local []string `toml:"local"`
}

// Covers reports whether the binding holds on a platform or, given nil, on any.
func (b *Binding) Covers(platform *Platform) bool {
	return platform == nil || len(b.Platforms) == 0 || slices.Contains(b.Platforms, platform.Name)
}

// Bound returns the bindings of each package on a platform. There is at most one, unless the
// platform is nil and so stands for all.
func (p *Policy) Bound(platform *Platform) map[string][]*Binding {
	bound := map[string][]*Binding{}
	for _, binding := range p.Bindings {
		if binding.Covers(platform) {
			for _, name := range binding.Packages {
				bound[name] = append(bound[name], binding)
			}
		}
	}
	return bound
}

// A Lock is one [[lock]] table. It stands for one file, or for one on each platform.
type Lock struct {
	Place      `toml:"-"`
	Name       string   `toml:"name"`
	Inputs     []string `toml:"inputs"`
	Output     string   `toml:"output"`
	Extends    []string `toml:"extends"`
	AgreesWith []string `toml:"agrees-with"`
	// Closed says that it may hold only what its inputs name.
	Closed bool `toml:"closed"`
	// OnlyIndex names, by platform, the index that is then its only source.
	OnlyIndex map[string]string `toml:"only-index"`

	Outputs []*Output `toml:"-"`
}

const platformVariable = "{platform}"

// Universal reports whether one file serves all platforms.
func (l *Lock) Universal() bool { return !strings.Contains(l.Output, platformVariable) }

// On returns the file that serves a platform, or nil.
func (l *Lock) On(platform *Platform) *Output {
	for _, output := range l.Outputs {
		if output.Platform == nil || output.Platform == platform {
			return output
		}
	}
	return nil
}

// Lock returns the lock with a name, or nil.
func (p *Policy) Lock(name string) *Lock {
	if i := slices.IndexFunc(p.Locks, func(l *Lock) bool { return l.Name == name }); i >= 0 {
		return p.Locks[i]
	}
	return nil
}

// An Output is one lock file.
type Output struct {
	Lock *Lock
	// Platform is nil for a universal lock.
	Platform *Platform
	Path     string
	// OnlyIndex is its only source, if it has but one.
	OnlyIndex *Index
	// Extends has the locks that it extends, directly or not, and AgreesWith those that it names.
	Extends, AgreesWith []*Output
}

// Output returns the lock file at a path, or nil.
func (p *Policy) Output(path string) *Output {
	if i := slices.IndexFunc(p.Outputs, func(o *Output) bool { return o.Path == path }); i >= 0 {
		return p.Outputs[i]
	}
	return nil
}

// Source returns the index for those packages of an output that are not bound. It is nil if the
// policy leaves that to the tools.
func (p *Policy) Source(o *Output) *Index { return cmp.Or(o.OnlyIndex, p.Index[p.DefaultIndex]) }

// Audit says what is checked for advisories.
type Audit struct {
	Place    `toml:"-"`
	Accepted string `toml:"accepted"`
	// NonPyPI names the packages that no advisory service knows.
	NonPyPI []string            `toml:"non-pypi"`
	Surface map[string]*Surface `toml:"surface"`

	// Surfaces are in their written order.
	Surfaces []*Surface `toml:"-"`
}

// A Surface is a set of locks that are audited as one.
type Surface struct {
	Place       `toml:"-"`
	Name        string   `toml:"-"`
	Locks       []string `toml:"locks"`
	Supplements []string `toml:"supplements"`
}
