package flake

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A reference says where a flake is.
type reference struct {
	// kind is Nix's type of input. It is empty for one that is not understood.
	kind string
	// location is OWNER/REPOSITORY on a forge, and otherwise a URL, a path or a name in the registry.
	location model.Text
	host     string
	ref, rev model.Text
}

// forgeHost returns the default host of a type of input, or "" if it is not a forge.
func forgeHost(kind string) string {
	switch kind {
	case "github":
		return "github.com"
	case "gitlab":
		return "gitlab.com"
	case "sourcehut":
		return "git.sr.ht"
	}
	return ""
}

func referenceOf(attributes *tree.Node) reference {
	return newReference(func(name string) model.Text { return attributes.Get(name).Text() })
}

func newReference(get func(attribute string) model.Text) reference {
	r := reference{
		kind: get("type").Value, location: cmp.Or(get("url"), get("path"), get("id")),
		host: get("host").Value, ref: get("ref"), rev: get("rev"),
	}
	if forgeHost(r.kind) != "" {
		r.location = model.Text{Value: get("owner").Value + "/" + get("repo").Value, Span: get("repo").Span}
	}
	return r
}

// parseReference reads the URL form. It leaves out paths and registry names, whose type depends on
// what Nix finds there.
func parseReference(text string) reference {
	text, _, _ = strings.Cut(text, "#")
	address, rawQuery, _ := strings.Cut(text, "?")
	query, _ := url.ParseQuery(strings.ReplaceAll(rawQuery, "+", "%2B")) // what is malformed is left out
	r := reference{host: query.Get("host"), ref: model.Text{Value: query.Get("ref")}, rev: model.Text{Value: query.Get("rev")}}
	scheme, rest, _ := strings.Cut(address, ":")
	transport, _, prefixed := strings.Cut(scheme, "+")
	switch parts := strings.SplitN(strings.Trim(rest, "/"), "/", 3); {
	case forgeHost(scheme) != "" && len(parts) > 1:
		r.kind, r.location.Value = scheme, parts[0]+"/"+parts[1]
		if len(parts) == 3 && model.IsCommit(parts[2]) {
			r.rev.Value = parts[2]
		} else if len(parts) == 3 {
			r.ref.Value = parts[2]
		}
	case strings.HasSuffix(scheme, "file"):
	case prefixed && (transport == "git" || transport == "tarball" || transport == "file"):
		r.kind, r.location.Value = transport, address[len(transport)+1:]
	case scheme == "http", scheme == "https":
		r.kind, r.location.Value = "tarball", address
	}
	return r
}

func (r reference) versioned() bool {
	return r.kind == "git" || r.kind == "hg" || forgeHost(r.kind) != ""
}

func (r reference) url() model.Text {
	if host := forgeHost(r.kind); host != "" {
		return model.Text{Value: "https://" + cmp.Or(r.host, host) + "/" + r.location.Value, Span: r.location.Span}
	}
	return r.location
}

// place spells the location so that two spellings of it are equal.
func (r reference) place() string {
	address, _, _ := strings.Cut(r.url().Value, "?")
	return strings.TrimSuffix(strings.TrimRight(fold(address), "/"), ".git")
}

func fold(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		text = decoded
	}
	return strings.ToLower(text)
}

// String spells the reference for a message.
func (r reference) String() string {
	if revision := cmp.Or(r.rev.Value, r.ref.Value); revision != "" {
		return r.url().Value + " at " + revision
	}
	return r.url().Value
}

// differs reports whether two references certainly ask for different things.
func (r reference) differs(other reference) bool {
	if r.kind == "" || other.kind == "" {
		return false
	}
	revisions := fold(r.ref.Value) != fold(other.ref.Value) || fold(r.rev.Value) != fold(other.rev.Value)
	return r.place() != other.place() || r.versioned() && other.versioned() && revisions
}

// departure says what a locked reference fetches, if that is not the repository or commit that was
// asked for. An archive may be redirected, and a name in the registry may stand for anything.
func (r reference) departure(original reference) string {
	if !original.versioned() || strings.HasPrefix(original.location.Value, "file:") || r.kind == "" {
		return ""
	}
	if r.place() != original.place() || model.IsCommit(original.rev.Value) && model.IsCommit(r.rev.Value) && original.rev.Value != r.rev.Value {
		return r.String() + ", not " + original.String()
	}
	return ""
}
