package lockpolicy

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

func (f *faults) known(at engine.Span, kind, name string, valid []string) bool {
	if slices.Contains(valid, name) {
		return true
	}
	const mostSuggestions = 100 // each costs a look at every valid name
	help := "add its table to the policy"
	if len(valid) > 0 && len(*f) < mostSuggestions {
		help = engine.Suggest(name, valid)
	}
	f.add(at, name, fmt.Sprintf("the policy has no %s named %q", kind, name), help)
	return false
}

func (f *faults) name(at engine.Span, name string) {
	if !isName(name) {
		f.add(at, name, fmt.Sprintf("%q will not do as a name", name), "write "+nameForm)
	}
}

// required reports the keys that are absent, or hold an empty list.
func (f *faults) required(table Place, what string, keys ...string) {
	for _, key := range keys {
		if n := table.node.Get(key); n == nil || n.Value() == "" && len(n.Items()) == 0 {
			f.add(table.At(key), key, fmt.Sprintf("%s needs a value for %q", what, key), "add it, as the lock policy's reference shows")
		}
	}
}

func (f *faults) value(table Place, key string, valid func(string) bool, form string) {
	if n := table.node.Get(key); n.Value() != "" && !valid(n.Value()) {
		f.add(n.Span(), key, fmt.Sprintf("%q will not do for %q", n.Value(), key), "write "+form)
	}
}

func (f *faults) values(table Place, key string, valid func(string) bool, form string) {
	for _, n := range table.node.Get(key).Items() {
		if !valid(n.Value()) {
			f.add(n.Span(), key, fmt.Sprintf("%q will not do in %q", n.Value(), key), "write "+form)
		}
	}
}

const (
	nameForm    = "a name of letters, digits, dots, hyphens and underscores"
	packageForm = "a package's name, with no version or extra"
	pathForm    = "a path inside the root, with forward slashes"
)

func isName(name string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return name != "" && strings.Contains(alphanumeric, name[:1]) && strings.Trim(name, alphanumeric+"._-") == ""
}

func isPath(name string) bool {
	name = cleanPath(name)
	return fs.ValidPath(name) && name != "." && !strings.ContainsAny(name, `\:`) &&
		!strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) &&
		!slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
}

func isURL(url string) bool {
	scheme, rest, _ := strings.Cut(url, "://")
	return slices.Contains([]string{"https", "http", "file"}, strings.ToLower(scheme)) && rest != "" &&
		!strings.ContainsFunc(rest, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
}

// isRelease accepts two or three numbers.
func isRelease(version string) bool {
	_, ok := pep440.Parse(version)
	dots := strings.Count(version, ".")
	return ok && strings.Trim(version, "0123456789.") == "" && 1 <= dots && dots <= 2
}

func isSpecifier(text string) bool {
	_, err := pep440.ParseSpecifier(text)
	return err == nil
}

func isInstant(text string) bool {
	_, err := time.Parse(time.RFC3339, text)
	return err == nil
}
