package ion

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// scpLike matches git's short form of an SSH address, user@host:path.
var scpLike = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[^@/:]+@(\[[0-9A-Fa-f:.]+\]|[^@/:]+):.+$`) })

// IsURL reports whether a transport hint is an absolute URL, or an SSH address as git writes it.
func IsURL(text string) bool {
	if strings.ContainsFunc(text, unicode.IsSpace) || !utf8.ValidString(text) {
		return false
	}
	u, err := url.Parse(text)
	return err == nil && u.Scheme != "" && (u.Host != "" || u.Scheme == "file" && u.Path != "") || scpLike().MatchString(text)
}

// FetchName returns the name that follows from a URL: the last part of its path, or else its host.
func FetchName(address string) string {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	address = strings.TrimRight(address, "/")
	name := address[strings.LastIndexByte(address, '/')+1:]
	if plain, err := url.PathUnescape(name); err == nil && utf8.ValidString(plain) {
		return plain
	}
	return name
}

// A Promotion is a payload that a dep was found to need.
type Promotion struct {
	// For is the dep, as SET.LABEL.
	For               string
	Name, URL, Digest string
}

func (p Promotion) fetch() (Fetch, error) {
	fetch := Fetch{Name: model.Text{Value: p.Name}, Digest: model.Text{Value: p.Digest}, URL: model.Text{Value: p.URL}}
	switch {
	case len(engine.Secrets(p.URL)) > 0:
		return Fetch{}, errors.New("the URL holds a password or token, which must not be committed; give it without")
	case !IsURL(p.URL):
		return Fetch{}, fmt.Errorf("%q is not a URL", p.URL)
	case p.Name == "" || !utf8.ValidString(p.Name):
		return Fetch{}, errors.New("a fetch entry needs a name, in UTF-8")
	case fetch.Hash().Fault != "":
		return Fetch{}, errors.New(fetch.Hash().Fault)
	}
	return fetch, nil
}

// Fetch returns the fetch entry with a name, or nil.
func (l *Lock) Fetch(name string) *Fetch {
	if i := slices.IndexFunc(l.Fetches, func(f Fetch) bool { return f.Name.Value == name }); i >= 0 {
		return &l.Fetches[i]
	}
	return nil
}

// Promote returns a copy of the lock with a fetch entry and the edge to it. The order of
// promotions never shows in the result.
func (l *Lock) Promote(p Promotion) (*Lock, error) {
	fetch, err := p.fetch()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(l.Deps, func(d Dep) bool { return d.Edge() == p.For })
	if i < 0 {
		return nil, l.noSuchDep(p.For)
	}
	next := *l
	next.Deps, next.Fetches = slices.Clone(l.Deps), slices.Clone(l.Fetches)
	switch taken := next.Fetch(p.Name); {
	case taken == nil:
		next.Fetches = append(next.Fetches, fetch)
	case taken.Digest.Value != p.Digest:
		return nil, fmt.Errorf("the name %q is taken by %s, and this payload is %s (lock-fetch-naming); choose another with --name",
			p.Name, taken.Digest.Value, p.Digest)
	case p.URL < taken.URL.Value: // of two hints for one payload, the first to arrive must not win
		taken.URL = fetch.URL
	}
	if dep := &next.Deps[i]; !slices.ContainsFunc(dep.Requires, func(edge model.Text) bool { return edge.Value == fetch.Edge() }) {
		dep.Requires = append(slices.Clip(dep.Requires), model.Text{Value: fetch.Edge()})
	}
	return &next, nil
}

func (l *Lock) noSuchDep(edge string) error {
	if len(l.Deps) == 0 {
		return fmt.Errorf("the lock has no dep %q, nor any other", edge)
	}
	edges := make([]string, len(l.Deps))
	for i, dep := range l.Deps {
		edges[i] = dep.Edge()
	}
	return fmt.Errorf("the lock has no dep %q; %s", edge, engine.Suggest(edge, edges))
}

// Purge returns a copy of the lock without the fetch entries that no edge requires, and those entries.
func (l *Lock) Purge() (purged *Lock, dead []Fetch) {
	next, required := *l, l.Required()
	next.Fetches = nil
	for _, fetch := range l.Fetches {
		if required[fetch.Edge()] {
			next.Fetches = append(next.Fetches, fetch)
		} else {
			dead = append(dead, fetch)
		}
	}
	return &next, dead
}
