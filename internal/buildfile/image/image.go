// Package image reads container image references.
package image

import (
	"strings"
	"unicode"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// Reference returns the use of an image whose text, with variables expanded, is resolved.
func Reference(site model.Site, written model.Text, resolved string) *model.Reference {
	ref := &model.Reference{Kind: model.Image, Site: site, Written: written, Resolved: resolved}
	named, sum, hasDigest := strings.Cut(resolved, "@")
	ref.Name, ref.Tag = format.CutTag(named)
	ref.Digest = sum
	if hasDigest {
		ref.Fault = DigestFault(sum, "sha256", "sha384", "sha512")
	}
	// What is no image at all is a placeholder that something replaces before the build.
	if ref.Source = fullName(named); ref.Source == "" && !ref.Pinned() {
		return Unresolved(site, written, "it is not an image name, so something must replace it before use")
	}
	if strings.ContainsAny(sum, "${}<>%") {
		return Unresolved(site, written, "its digest is a placeholder, so something must replace it before use")
	}
	return ref
}

// Use returns the use of an image of whose text the repository may give only a part.
func Use(site model.Site, written model.Text, value expand.Value) *model.Reference {
	text := strings.TrimSpace(value.Text)
	_, sum, hasDigest := strings.Cut(text, "@")
	var ref *model.Reference
	switch {
	case text == "":
		ref = Unresolved(site, written, "it is empty unless the caller gives a value")
	case hasDigest && sum == "" && strings.Contains(written.Value, "@$"):
		ref = Unresolved(site, written, "its digest is empty unless the caller gives a value")
	case value.Known():
		ref = Reference(site, written, text)
	case hasDigest && !strings.Contains(sum, expand.Outside), !hasDigest && !strings.HasSuffix(text, expand.Outside):
		// A digest could only come last, and what comes last is known.
		ref = Varying(site, written, value)
	default:
		ref = Unresolved(site, written, "the repository gives no value for "+missing(written, value))
		ref.Partial = strings.ReplaceAll(text, expand.Outside, "${…}")
	}
	ref.Origins = value.Origins
	return ref
}

// Varying returns the use of an image whose missing parts are known to hold no digest.
func Varying(site model.Site, written model.Text, value expand.Value) *model.Reference {
	text := strings.TrimSpace(value.Text)
	ref := Reference(site, written, strings.ReplaceAll(text, expand.Outside, "x"))
	if ref.Unresolved == "" {
		shown := strings.NewReplacer(expand.Outside, "${"+value.Missing+"}")
		if strings.Count(text, expand.Outside) > 1 {
			shown = strings.NewReplacer(expand.Outside, "${…}")
		}
		named, _, _ := strings.Cut(text, "@")
		name, tag := format.CutTag(named)
		ref.Name, ref.Tag, ref.Resolved = shown.Replace(name), shown.Replace(tag), shown.Replace(text)
		ref.Source, ref.Varies = "", missing(written, value)
	}
	ref.Origins = value.Origins
	return ref
}

// missing names the part of a value that is not known, as a file spells it. The name that reaches
// here through a shell has an underscore for each sign, and one for the output of a command is made up.
func missing(written model.Text, value expand.Value) string {
	texts := []string{written.Span.Text()}
	for _, origin := range value.Origins {
		texts = append(texts, origin.Span.Text())
	}
	name := value.Missing
	if script.Placeholder(name) != "${"+name+"}" || name == strings.ToUpper(name) {
		return name
	}
	for _, text := range texts {
		if spelled := spelling(name, text); spelled != "" {
			return spelled
		}
	}
	return "a computed part of its name"
}

// spelling returns the variable, expression or command in a text from which a name was made, or "".
func spelling(name, text string) string {
	plain := []byte(text)
	for i, c := range plain {
		if !unicode.IsLetter(rune(c)) && !unicode.IsDigit(rune(c)) {
			plain[i] = '_'
		}
	}
	start := strings.LastIndex(string(plain), name)
	if start < 0 {
		return ""
	}
	for _, marks := range [][2]string{{"$(", ")"}, {"`", "`"}} {
		open, end := strings.LastIndex(text[:start], marks[0]), strings.Index(text[start:], marks[1])
		if open >= 0 && end >= 0 && !strings.Contains(text[open+1:start], marks[1]) {
			return text[open : start+end+1]
		}
	}
	rest := strings.TrimLeftFunc(text[start+len(name):], unicode.IsLetter) // a long name has been cut
	return text[start : len(text)-len(rest)]
}

// Unresolved returns the use of an image that the repository does not name, and says why.
func Unresolved(site model.Site, written model.Text, why string) *model.Reference {
	return &model.Reference{Kind: model.Image, Site: site, Written: written, Unresolved: why}
}

// UpperCase is the fault of a digest that has no other.
const UpperCase = "a digest is written in lower case"

// DigestFault says what is wrong with a digest, if anything is.
func DigestFault(sum string, algorithms ...string) string {
	fault := digest.Prefixed(model.Text{Value: sum}, ":", algorithms...).Fault
	if fault == "" && sum != strings.ToLower(sum) {
		return UpperCase
	}
	return fault
}
