package cmake

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/expand"
)

var algorithms = []string{"MD5", "SHA1", "SHA224", "SHA256", "SHA384", "SHA512", "SHA3_224", "SHA3_256", "SHA3_384", "SHA3_512"}

// options are the words of a command, by the keyword that they follow.
type options struct {
	values map[string][]argument
	// keywords has the place of each.
	keywords map[string]engine.Span
	// computed is a word that may stand for more keywords.
	computed model.Text
}

func readOptions(words []argument) options {
	o, keyword := options{values: map[string][]argument{}, keywords: map[string]engine.Span{}}, ""
	for _, word := range words {
		switch {
		case word.Value == expand.Outside && !word.quoted && isComplete(keyword, len(o.values[keyword])):
			o.computed = cmp.Or(o.computed, word.Text)
		case isKeyword(word.Value) && (keyword != "GIT_TAG" || len(o.values[keyword]) > 0): // a tag may be HEAD
			keyword, o.keywords[word.Value] = word.Value, word.Span
		default:
			o.values[keyword] = append(o.values[keyword], word)
		}
	}
	return o
}

// isComplete reports whether a keyword has all its values, so that the next word may be another keyword.
func isComplete(keyword string, values int) bool {
	for _, takesList := range []string{"_ARGS", "COMMAND", "BYPRODUCTS", "OPTIONS", "DEPENDS"} {
		if strings.HasSuffix(keyword, takesList) {
			return false
		}
	}
	return values > 0 || slices.Contains([]string{"", "SYSTEM", "EXCLUDE_FROM_ALL", "OVERRIDE_FIND_PACKAGE", "QUIET", "SHOW_PROGRESS"}, keyword)
}

func isKeyword(word string) bool {
	return len(word) > 2 && word[0] >= 'A' && strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_5") == "" && !slices.Contains([]string{"YES", "TRUE", "OFF", "FALSE"}, word)
}

func (o options) get(keyword string) argument {
	if values := o.values[keyword]; len(values) > 0 {
		return values[0]
	}
	return argument{}
}

// project reads the options that FetchContent and ExternalProject share.
func project(words []argument) declared.Declaration {
	if len(words) > 1 {
		words = words[1:] // the name, which alone may stand for all the rest
	}
	return readOptions(words).source()
}

func (o options) source() declared.Declaration {
	switch {
	case o.values["DOWNLOAD_COMMAND"] != nil: // it takes the place of every other way
		return o.downloadCommand()
	case o.values["GIT_REPOSITORY"] != nil:
		return o.fromGit(o.repository("GIT_REPOSITORY", "GIT_TAG"))
	case o.values["HG_REPOSITORY"] != nil:
		return o.repository("HG_REPOSITORY", "HG_TAG")
	case o.values["SVN_REPOSITORY"] != nil:
		revision := o.get("SVN_REVISION").Text
		revision.Value = strings.TrimPrefix(revision.Value, "-r")
		return declared.Declaration{By: model.ByVersion, URL: o.get("SVN_REPOSITORY").Text, Revision: revision, Help: "set SVN_REVISION to -r and a number"}
	case o.values["URL"] != nil:
		urls := o.values["URL"]
		d := o.archive(urls[0].Text, o.keywords["URL"], urls[len(urls)-1], "URL")
		for _, mirror := range urls[1:] {
			d.Mirrors = append(d.Mirrors, mirror.Text)
		}
		d.Run = true
		return d
	case o.values["SOURCE_DIR"] != nil:
		return declared.Declaration{}
	}
	return declared.Declaration{URL: o.computed}
}

// downloadCommand is not followed, so one that is given an address cannot be judged.
func (o options) downloadCommand() declared.Declaration {
	for _, word := range slices.Concat(o.values["DOWNLOAD_COMMAND"], o.values["COMMAND"]) {
		if strings.Contains(word.Value, "://") || strings.HasPrefix(word.Value, "git@") {
			return declared.Declaration{URL: word.Text, Computed: true}
		}
	}
	return declared.Declaration{}
}

func (o options) repository(urlKeyword, tagKeyword string) declared.Declaration {
	url := o.get(urlKeyword)
	d := declared.Declaration{
		By: model.ByCommit, URL: url.Text, Revision: o.get(tagKeyword).Text, Computed: o.computed.Value != "",
		Help: "set " + tagKeyword + " to " + declared.CommitHelp,
	}
	if d.Revision.Span.File == nil {
		d.Slot = after(o.keywords[urlKeyword], url, tagKeyword+" ")
	}
	return d
}

// fromGit says what to ask for the commit of a repository, and what else has to change with it.
func (o options) fromGit(d declared.Declaration) declared.Declaration {
	d.Source, d.Default = d.URL.Value, "master"
	keyword, shallow := o.keywords["GIT_SHALLOW"], o.get("GIT_SHALLOW")
	if keyword.File == nil || slices.Contains([]string{"0", "OFF", "NO", "FALSE", "N"}, strings.ToUpper(shallow.Value)) {
		return d
	}
	d.Help += ", and remove GIT_SHALLOW, which does not work with a commit"
	if keyword.Text() != "GIT_SHALLOW" || shallow.Span.File == nil { // a variable holds both
		d.Source = ""
	} else {
		d.Also = []engine.Edit{lookup.Removal(keyword.File.Span(keyword.Start, shallow.end))}
	}
	return d
}

// archive declares a file whose hash follows PREFIX_HASH or PREFIX_MD5. One that is missing would go after
// the option that runs from first to last.
func (o options) archive(url model.Text, first engine.Span, last argument, prefix string) declared.Declaration {
	d := declared.Declaration{
		URL: url, Computed: o.computed.Value != "", Slot: after(first, last, prefix+"_HASH SHA256="),
		Help: "add " + prefix + "_HASH SHA256= and the hash that `sha256sum` prints for the file",
	}
	switch hash, md5 := o.get(prefix+"_HASH").Text, o.get(prefix+"_MD5").Text; {
	case declared.IsComputed(hash), hash.Value == "" && declared.IsComputed(md5):
		d.Computed = true
	case hash.Value != "":
		d.Hash = readHash(hash)
	case md5.Value != "":
		d.Hash = digest.Hex("md5", md5)
	}
	return d
}

func readHash(text model.Text) model.Hash {
	algorithm, digits, _ := strings.Cut(text.Value, "=")
	hash := digest.Hex(strings.ToLower(algorithm), model.Text{Value: digits, Span: text.Span})
	if !slices.Contains(algorithms, algorithm) {
		hash.Fault = `it must start with an algorithm in upper case, as in "SHA256="`
	}
	return hash
}

// after returns the slot for an option that follows the one from first to last.
func after(first engine.Span, last argument, lead string) model.Slot {
	return lookup.Beside(last.Span.File.Span(first.Start, last.end), "", lead, "")
}

// download reads file(DOWNLOAD URL FILE …). With no file it only asks whether the address exists.
func download(words []argument, saved use) declared.Declaration {
	if len(words) < 3 || slices.Contains(strings.Fields("STATUS LOG TIMEOUT INACTIVITY_TIMEOUT SHOW_PROGRESS TLS_VERIFY HTTPHEADER"), words[2].Value) {
		return declared.Declaration{}
	}
	d := readOptions(words[3:]).archive(words[1].Text, words[2].whole(), words[2], "EXPECTED")
	d.Run, d.Computed = saved.run, d.Computed || saved.hashed // the script may compare the hash itself
	return d
}
