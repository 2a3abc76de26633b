// Package pep440 orders Python versions and tests them against specifiers.
package pep440

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Version is a parsed version. Numbers are kept as digits, since they have no upper bound.
type Version struct {
	text           string
	epoch          number
	release        []number
	phase          string // "a", "b", "rc", or "" for a final release
	pre, post, dev number // "" where absent
	local          []string
}

type number string

func newNumber(digits string) number { return number(cmp.Or(strings.TrimLeft(digits, "0"), "0")) }

func (n number) compare(m number) int { return cmp.Or(cmp.Compare(len(n), len(m)), cmp.Compare(n, m)) }

var (
	grammar = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^v?(?:(\d+)!)?(\d+(?:\.\d+)*)` +
			`(?:[-_.]?(alpha|a|beta|b|preview|pre|c|rc)[-_.]?(\d*))?` +
			`(?:-(\d+)|[-_.]?(post|rev|r)[-_.]?(\d*))?` +
			`(?:[-_.]?(dev)[-_.]?(\d*))?` +
			`(?:\+([a-z0-9]+(?:[-_.][a-z0-9]+)*))?$`)
	})
	phases = map[string]string{"alpha": "a", "a": "a", "beta": "b", "b": "b", "preview": "rc", "pre": "rc", "c": "rc", "rc": "rc"}
)

// Parse reads a version in any of its spellings.
func Parse(text string) (Version, bool) {
	text = strings.TrimSpace(text)
	if release, ok := plainRelease(text); ok {
		return Version{text: text, epoch: "0", release: release}, true
	}
	m := grammar().FindStringSubmatch(strings.ToLower(text))
	if m == nil {
		return Version{}, false
	}
	v := Version{text: text, epoch: newNumber(m[1]), phase: phases[m[3]]}
	v.release, _ = plainRelease(m[2])
	if v.phase != "" {
		v.pre = newNumber(m[4])
	}
	if m[5] != "" || m[6] != "" {
		v.post = newNumber(m[5] + m[7])
	}
	if m[8] != "" {
		v.dev = newNumber(m[9])
	}
	for _, part := range strings.FieldsFunc(m[10], func(r rune) bool { return r == '-' || r == '_' || r == '.' }) {
		if isNumeric(part) {
			part = string(newNumber(part))
		}
		v.local = append(v.local, part)
	}
	return v, true
}

// plainRelease reads numbers with dots between them. Most versions are no more, and need no pattern.
func plainRelease(text string) ([]number, bool) {
	release := make([]number, 0, 3)
	for digits := range strings.SplitSeq(text, ".") {
		if digits == "" || !isNumeric(digits) {
			return nil, false
		}
		release = append(release, newNumber(digits))
	}
	return release, true
}

// Equal reports whether two texts are the same version, as 1.0 and 1.0.0 are.
func Equal(a, b string) bool {
	if a == b {
		return true
	}
	v, ok := Parse(a)
	w, alsoOK := Parse(b)
	return ok && alsoOK && v.Compare(w) == 0
}

// Local returns the normalised part after the plus sign, or "".
func (v Version) Local() string { return strings.Join(v.local, ".") }

// LocalOf returns the normalised local part of a version given as text, or "".
func LocalOf(version string) string {
	v, _ := Parse(version) // what is no version has no local part
	return v.Local()
}

// Public returns the version without its local part.
func (v Version) Public() Version {
	v.text, _, _ = strings.Cut(v.text, "+")
	v.local = nil
	return v
}

// String returns the version as it was written.
func (v Version) String() string { return v.text }

// Compare returns -1, 0 or 1 as v is before, the same as or after w.
func (v Version) Compare(w Version) int {
	return cmp.Or(
		v.compareRelease(w),
		cmp.Compare(v.stage(), w.stage()),
		v.pre.compare(w.pre),
		v.post.compare(w.post),
		compareDev(v.dev, w.dev),
		slices.CompareFunc(v.local, w.local, compareLocal),
	)
}

func (v Version) compareRelease(w Version) int {
	order := v.epoch.compare(w.epoch)
	for i := 0; order == 0 && i < max(len(v.release), len(w.release)); i++ {
		order = v.part(i).compare(w.part(i))
	}
	return order
}

func (v Version) part(i int) number {
	if i < len(v.release) {
		return v.release[i]
	}
	return "0"
}

// stage ranks the versions of one release: 1.0.dev1, 1.0a1, 1.0b1, 1.0rc1, 1.0.
func (v Version) stage() int {
	if v.phase == "" && v.post == "" && v.dev != "" {
		return -1
	}
	return slices.Index([]string{"a", "b", "rc", ""}, v.phase)
}

// compareDev puts a development release before the version that it leads to.
func compareDev(a, b number) int {
	if a == "" || b == "" {
		return b.compare(a)
	}
	return a.compare(b)
}

// compareLocal puts numbers after words.
func compareLocal(a, b string) int {
	switch {
	case isNumeric(a) && isNumeric(b):
		return number(a).compare(number(b))
	case isNumeric(a):
		return 1
	case isNumeric(b):
		return -1
	}
	return cmp.Compare(a, b)
}

func isNumeric(text string) bool { return strings.Trim(text, "0123456789") == "" }
