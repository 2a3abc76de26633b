// Package bazel reads the archives and repositories that Bazel's files declare, which its lock does not cover.
package bazel

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/starlarkfile"
)

// Format describes modules, workspaces and extensions.
var Format = &buildfile.Format{Name: "Bazel", Claims: named, Usage: read}

func named(name string) bool {
	return strings.HasSuffix(name, ".bzl") || strings.HasSuffix(name, "MODULE.bazel") ||
		strings.Contains(name, "WORKSPACE") && slices.Contains([]string{"WORKSPACE", "WORKSPACE.bazel", "WORKSPACE.bzlmod"}, path.Base(name))
}

func read(s *engine.Snapshot) (u usage.Usage) {
	for _, declarations := range format.ParseEach(s, parser, s.FindBuilt(named)) {
		declared.Add(&u, *declarations...)
	}
	return u
}

var (
	parser        = &engine.Parser[*[]declared.Declaration]{Limit: starlarkfile.SizeLimit, Parse: parse}
	fetchingWords = []string{"http_archive", "http_file", "http_jar", "_repository", "_override", ".download", "pull("}
)

func parse(r *engine.Reading) (*[]declared.Declaration, error) {
	if !slices.ContainsFunc(fetchingWords, func(word string) bool { return strings.Contains(r.Text, word) }) {
		return nil, cmp.Or(format.Damage(r), engine.ErrOtherFormat)
	}
	calls, err := starlarkfile.Parse(r)
	var declarations []declared.Declaration
	for _, c := range calls {
		d := declaration(c)
		// A rule of the same name from elsewhere may add the pin itself.
		wrapped := c.From != "" && !strings.Contains(c.From, "bazel_tools") && !slices.Contains([]string{"go_repository", "oci_pull", "container_pull"}, c.Name)
		d.Computed = d.Computed || c.Spread || wrapped
		declarations = append(declarations, d)
	}
	return &declarations, err
}

func declaration(c starlarkfile.Call) declared.Declaration {
	switch c.Name {
	case "http_archive", "http_jar", "archive_override", ".archive_override":
		return archive(c, true)
	case "http_file":
		return archive(c, false)
	case ".download", ".download_and_extract":
		for i, name := range []string{"url", "output", "sha256"}[:min(3, len(c.Positional))] {
			c.Named[name] = c.Positional[i]
		}
		if c.Named["url"].Texts != nil { // extensions have tags of this name too
			return archive(c, false)
		}
	case "git_repository", "new_git_repository", "git_override":
		return repository(c, address(c, "remote"))
	case "go_repository":
		return goRepository(c)
	case "oci_pull", "container_pull", ".pull":
		return image(c)
	}
	return declared.Declaration{}
}

// address returns an argument or, if that may be among those that are spread, a computed text.
func address(c starlarkfile.Call, name string) model.Text {
	if text := c.Named[name].Text(); text.Value != "" || !c.Spread {
		return text
	}
	return model.Text{Value: expand.Outside, Span: c.Span}
}

func archive(c starlarkfile.Call, run bool) declared.Declaration {
	d := declared.Declaration{URL: address(c, "url"), Run: run, Help: "set sha256 to the hash that `sha256sum` prints for the file"}
	if all := slices.Concat(c.Named["url"].Texts, c.Named["urls"].Texts); len(all) > 0 {
		d.URL, d.Mirrors = all[0], all[1:]
	}
	urls := c.Named["urls"].Span.Or(c.Named["url"].Span)
	switch sum, integrity := c.Named["sha256"].Text(), c.Named["integrity"].Text(); {
	case declared.IsComputed(sum), declared.IsComputed(integrity):
		d.Computed = true
	case sum.Value != "":
		d.Hash = digest.Hex("sha256", sum)
	case strings.TrimSpace(integrity.Value) != "":
		d.Hash = digest.SRI(integrity)[0]
	case c.Name == "archive_override", c.Named["integrity"].Span.File != nil: // older releases take no sha256 in the first
		d.Help, d.Base64 = `set integrity to "sha256-" and the file's SHA-256 in base64`, true
		d.Slot = slot("integrity", c.Named["integrity"].Span, urls)
		d.Slot.PinLead += "sha256-"
	default:
		d.Slot = slot("sha256", c.Named["sha256"].Span, urls)
	}
	return d
}

func repository(c starlarkfile.Call, remote model.Text) declared.Declaration {
	d := declared.Declaration{By: model.ByCommit, URL: remote, Help: "set commit, with no tag or branch, to " + declared.CommitHelp}
	var written engine.Span
	for _, name := range []string{"branch", "tag", "commit"} {
		if revision := c.Named[name]; revision.Text().Value != "" {
			d.Revision, written = revision.Text(), revision.Span
		}
	}
	if _, value, _ := strings.Cut(written.Text(), "="); written.File == nil || strings.Trim(value, ` "'`) == d.Revision.Value {
		d.Slot = slot("commit", written, c.Named["remote"].Span)
	}
	// The import path of a Go module need not be that of its repository.
	if vcs := c.Named["vcs"].Text().Value; vcs == "" && c.Named["remote"].Texts != nil || vcs == "git" {
		d.Source = remote.Value
	} else if format.Host(remote.Value) == "github.com" {
		d.Source = declared.Project(remote.Value)
	}
	return d
}

// goRepository reads Gazelle's rule, which fetches a Go module, an archive or a repository.
func goRepository(c starlarkfile.Call) declared.Declaration {
	module := declared.WithScheme(address(c, "importpath"))
	switch sum := c.Named["sum"].Text(); {
	case c.Named["urls"].Texts != nil:
		return archive(c, false)
	case module.Span.File == nil:
		return declared.Declaration{}
	case declared.IsComputed(sum):
		return declared.Declaration{URL: module, Computed: true}
	case sum.Value != "":
		return declared.Declaration{URL: module, Hash: digest.H1(sum)}
	case c.Named["version"].Texts != nil:
		return declared.Declaration{URL: module, Help: "set sum to the module's hash from go.sum"}
	}
	return repository(c, cmp.Or(c.Named["remote"].Text(), module))
}

// image reads the rules that pull one, whose digest is an argument or ends its name.
func image(c starlarkfile.Call) declared.Declaration {
	name, sum, _ := cmp.Or(c.Named["image"].Text(), c.Named["repository"].Text()).Cut("@")
	if name.Value == "" {
		return declared.Declaration{}
	}
	name.Value = "oci://" + path.Join(c.Named["registry"].Text().Value, name.Value)
	d := declared.Declaration{URL: name, Computed: strings.HasSuffix(name.Value, expand.Outside), Help: `set digest to the image's, as in "sha256:HEX"`}
	if sum = cmp.Or(c.Named["digest"].Text(), sum); declared.IsComputed(sum) {
		d.Computed = true
	} else if sum.Value != "" {
		d.Hash = digest.Prefixed(sum, ":")
	}
	return d
}

// slot puts an argument in the place of another or, failing that, after one.
func slot(name string, replaced, previous engine.Span) model.Slot {
	quote := `"`
	if strings.Contains(replaced.Or(previous).Text(), "'") {
		quote = "'"
	}
	switch lead := name + " = " + quote; {
	case replaced.File != nil:
		slot := lookup.InPlace(replaced, replaced, "#")
		slot.PinLead, slot.PinTail = lead, quote
		return slot
	case previous.File != nil && strings.Contains(previous.Text(), "="): // no named argument may precede a positional one
		return lookup.Beside(previous, ",", lead, quote)
	}
	return model.Slot{}
}
