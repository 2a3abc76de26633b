package depot

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// A Deposition is one version of a deposit as its owner sees it: a draft, until it is published.
type Deposition struct {
	ID         json.Number `json:"id"`
	Concept    json.Number `json:"conceptrecid"`
	Title      string      `json:"title"`
	Published  bool        `json:"submitted"`
	DOI        string      `json:"doi"`
	ConceptDOI string      `json:"conceptdoi"`
	Files      []heldFile  `json:"files"`
	Metadata   Metadata    `json:"metadata"`
	Links      struct {
		Bucket      string `json:"bucket"`
		Page        string `json:"html"`
		LatestDraft string `json:"latest_draft"`
	} `json:"links"`
}

type heldFile struct {
	ID       string      `json:"id"`
	Name     string      `json:"filename"`
	Size     json.Number `json:"filesize"`
	Checksum string      `json:"checksum"`
}

// A File is the identity of a file of a deposit.
type File struct {
	Name string `json:"name"`
	MD5  string `json:"md5"`
	Size int64  `json:"size"`
}

func (f heldFile) identity() File {
	size, _ := f.Size.Float64() // a file that is still arriving may have none
	return File{Name: f.Name, MD5: strings.TrimPrefix(f.Checksum, "md5:"), Size: int64(size)}
}

// Holds reports whether the deposition has a file, with that content.
func (d *Deposition) Holds(file File) bool {
	return slices.ContainsFunc(d.Files, func(f heldFile) bool { return f.identity() == file })
}

// Has reports whether the deposition has a file of that name.
func (d *Deposition) Has(name string) bool {
	return slices.ContainsFunc(d.Files, func(f heldFile) bool { return f.Name == name })
}

// Follows reports whether the deposition was made after another.
func (d *Deposition) Follows(other *Deposition) bool {
	return cmp.Or(cmp.Compare(len(d.ID), len(other.ID)), cmp.Compare(d.ID, other.ID)) > 0
}

// Get returns one of the user's depositions.
func (a *Account) Get(ctx context.Context, id string) (*Deposition, error) {
	return a.deposition(ctx, a.depositions(http.MethodGet, "/"+id))
}

// deposition makes a request that is answered with a deposition.
func (a *Account) deposition(ctx context.Context, r request) (*Deposition, error) {
	d, err := ask[Deposition](ctx, a, r)
	if err != nil {
		return nil, err
	} else if !isNumber(d.ID.String()) {
		return nil, fmt.Errorf("the answer of %s names no deposition\n%s", a.address, again)
	}
	return &d, nil
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// Page returns where the user can look at a deposition.
func (a *Account) Page(d *Deposition) string {
	if a.owns(d.Links.Page) {
		return d.Links.Page
	}
	return a.address + "/deposit/" + d.ID.String()
}

// find returns the first that matches of the user's newest depositions with a status, "draft" or
// "published". It is nil if there is none, or if the server offers no such list.
func (a *Account) find(ctx context.Context, status string, matches func(Deposition) bool) (*Deposition, error) {
	newest, err := ask[[]Deposition](ctx, a, a.depositions(http.MethodGet, "?status="+status+"&sort=mostrecent&size=100"))
	for _, d := range newest {
		if d.Published == (status == "published") && matches(d) {
			return a.Get(ctx, d.ID.String()) // a list leaves out the bucket
		}
	}
	if IsGone(err) || statusOf(err) == http.StatusMethodNotAllowed {
		return nil, nil
	}
	return nil, err
}

// Metadata describes a deposit. Whatever Zenodo takes is passed on to it as the author wrote it.
type Metadata map[string]json.RawMessage

// Text returns a field that is a string, or "".
func (m Metadata) Text(key string) (text string) {
	_ = json.Unmarshal(m[key], &text) // anything else leaves it empty
	return text
}

// With returns a copy in which a field is a string.
func (m Metadata) With(key, text string) Metadata {
	m = maps.Clone(m)
	m[key], _ = json.Marshal(text) // a string always encodes
	return m
}
