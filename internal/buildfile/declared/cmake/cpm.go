package cmake

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// forges are the hosts for which CPM has a keyword and a prefix.
var forges = []struct{ keyword, prefix, url string }{
	{"GITHUB_REPOSITORY", "gh:", "https://github.com/"},
	{"GITLAB_REPOSITORY", "gl:", "https://gitlab.com/"},
	{"BITBUCKET_REPOSITORY", "bb:", "https://bitbucket.org/"},
}

// cpmPackage reads CPMAddPackage, which takes one address or the options of FetchContent and some more.
func cpmPackage(words []argument) declared.Declaration {
	o := readOptions(words)
	switch {
	case len(words) == 1:
		return o.shorthand(words[0].Text)
	case o.values["URI"] != nil:
		return o.shorthand(o.get("URI").Text)
	}
	for _, forge := range forges {
		if name := o.get(forge.keyword); name.Value != "" {
			name.Value = forge.url + name.Value
			o.values["GIT_REPOSITORY"], o.keywords["GIT_REPOSITORY"] = []argument{name}, o.keywords[forge.keyword]
		}
	}
	d := o.source()
	if version := o.get("VERSION"); d.By == model.ByCommit && d.Revision.Value == "" && version.Value != "" && !d.Computed {
		d.Revision = model.Text{Value: "v" + version.Value, Span: version.Span}
	}
	return d
}

// shorthand reads ADDRESS@VERSION#PIN, where both of the last are optional and may change places.
func (o options) shorthand(whole model.Text) declared.Declaration {
	url, pin, _ := whole.Cut("#")
	pin, _, _ = pin.Cut("@")
	var version model.Text
	if at := strings.LastIndexByte(url.Value, '@'); at > strings.LastIndexAny(url.Value, "/:") {
		version, url = url.Slice(at+1, len(url.Value)), url.Slice(0, at)
		version.Value = "v" + version.Value
	}
	isRepository := strings.HasSuffix(strings.TrimSuffix(format.WithoutQuery(url.Value), "/"), ".git")
	for _, forge := range forges {
		if strings.HasPrefix(strings.ToLower(url.Value), forge.prefix) {
			url.Value, isRepository = forge.url+url.Value[len(forge.prefix):], true
		}
	}
	d := declared.Declaration{URL: url, Run: true, Computed: strings.HasSuffix(url.Value, expand.Outside) || declared.IsComputed(pin)}
	lead := "#SHA256="
	switch {
	case isRepository && pin.Value != "":
		d.By, d.Revision, d.Help = model.ByCommit, pin, "after the #, name "+declared.CommitHelp
		return o.fromGit(d)
	case isRepository:
		d.By, d.Revision, d.Help, lead = model.ByCommit, version, "add # and "+declared.CommitHelp, "#"
		d = o.fromGit(d)
	case pin.Value != "" && !declared.IsComputed(pin):
		d.Hash = readHash(pin)
	default:
		d.Help = "add #SHA256= and the hash that `sha256sum` prints for the file"
	}
	if at := whole.Span; at.Text() == whole.Value && at.Start > 0 && at.File.Text()[at.Start-1] == '"' { // elsewhere # starts a comment
		d.Slot = lookup.After(at, lead)
	}
	return d
}
