// Package checksum reads the lists that sha256sum and its relatives write, and holds files to them.
package checksum

import (
	"cmp"
	"crypto"
	_ "crypto/md5" // for crypto.Hash.New
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha512"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/digest"
)

// A List is a file of checksums.
type List struct {
	File    *engine.File
	Entries []*Entry
	// Fault is the first reason why the list cannot be read whole. Whether that matters depends on
	// what the list is for, which its own text does not show.
	Fault *engine.Problem
}

// An Entry is one line of a list.
type Entry struct {
	Hash model.Hash
	// Name is the file's name as written, with escapes decoded.
	Name model.Text
	// Path is the name from the root. It is empty for one that is absolute or climbs out of the root.
	Path string
	// Line covers the entry without its line end.
	Line engine.Span
}

var algorithms = map[string]crypto.Hash{
	"md5": crypto.MD5, "sha1": crypto.SHA1, "sha224": crypto.SHA224,
	"sha256": crypto.SHA256, "sha384": crypto.SHA384, "sha512": crypto.SHA512,
}

// Parser reads GNU lines, BSD lines, and a lone digest in a file named after the one that it is for.
var Parser = &engine.Parser[*List]{Parse: parse}

// Named reports whether a path is that of a checksum list, by convention.
func Named(name string) bool { return algorithmOf(name) != "" }

// algorithmOf returns the algorithm that a list's name announces, if any.
func algorithmOf(name string) string {
	base := name[strings.LastIndexByte(name, '/')+1:]
	for _, algorithm := range [...]string{"sha256", "sha512"} {
		n := len(algorithm)
		if len(base) > n && base[len(base)-n-1] == '.' && strings.EqualFold(base[len(base)-n:], algorithm) ||
			len(base) == n+len("SUMS") && strings.EqualFold(base, algorithm+"SUMS") {
			return algorithm
		}
	}
	return ""
}

func parse(r *engine.Reading) (*List, error) {
	list := &List{File: r.File}
	if damage := format.Damage(r); damage != nil {
		list.Fault = engine.AsProblem(r.File, damage)
	}
	r.Comments("#")
	announced := algorithmOf(r.File.Path)
	for line := range lines(r) {
		entry := readEntry(line, announced)
		switch {
		case entry == nil && list.Fault == nil:
			list.Fault = engine.Problemf(line.Span, "this line is neither `HASH  NAME` nor `SHA256 (NAME) = HASH`")
			list.Fault.Help = "correct the line, or start it with # to make it a comment"
		case entry != nil && entry.Hash.Fault != "" && list.Fault == nil:
			list.Fault = engine.Problemf(entry.Hash.Span, "%s", entry.Hash.Fault)
			list.Fault.Help = "take the hash again from its source"
		}
		if entry != nil {
			entry.Path = resolve(r.File.Dir(), entry.Name.Value)
			list.Entries = append(list.Entries, entry)
		}
	}
	return list, nil
}

// lines yields the lines that should be entries: no blank one, comment or part of an inline signature.
func lines(r *engine.Reading) func(yield func(model.Text) bool) {
	end := "\n"
	if !strings.Contains(r.Text, end) { // otherwise a lone CR is part of a name
		end = "\r"
	}
	return func(yield func(model.Text) bool) {
		offset, armour := 0, false
		for raw := range strings.SplitAfterSeq(r.Text, end) {
			text := strings.TrimSuffix(strings.TrimSuffix(raw, end), "\r")
			start := offset
			offset += len(raw)
			switch trimmed := strings.TrimSpace(text); {
			case trimmed == "-----BEGIN PGP SIGNATURE-----":
				return
			case armour || trimmed == "-----BEGIN PGP SIGNED MESSAGE-----":
				armour = trimmed != ""
			case trimmed == "" || trimmed[0] == '#':
			case !yield(model.Text{Value: text, Span: r.File.Span(start, start+len(text))}):
				return
			}
		}
	}
}

// readEntry returns nil for a line that has the shape of no entry.
func readEntry(line model.Text, announced string) *Entry {
	text := line.Slice(len(line.Value)-len(strings.TrimLeft(line.Value, " \t")), len(line.Value))
	escaped := text.Value[0] == '\\'
	if escaped {
		text = text.Slice(1, len(text.Value))
	}
	algorithm, digits, name, ok := cutBSD(text)
	if !ok {
		digits, name = cutGNU(text)
		algorithm = cmp.Or(announced, algorithmBySize(len(digits.Value)))
	}
	if own := line.Span.File.Name(); announced != "" && path.Ext(own) != "" && (name.Value == "" || name.Value == "-") {
		name = model.Text{Value: strings.TrimSuffix(own, path.Ext(own)), Span: digits.Span}
	}
	if name.Value == "" {
		return nil
	}
	if escaped {
		name.Value = unescaper.Replace(name.Value)
	}
	entry := &Entry{Hash: digest.Hex(algorithm, digits), Name: name, Line: line.Span}
	if entry.Hash.Fault != "" && !ok && len(digits.Value) < 2*crypto.MD5.Size() && !model.IsHex(digits.Value) {
		return nil // prose, rather than a damaged hash
	}
	return entry
}

// cutBSD reads "SHA256 (name) = hash", and OpenSSL's "SHA2-256(name)= hash".
func cutBSD(text model.Text) (algorithm string, digits, name model.Text, ok bool) {
	tag, rest, found := text.Cut("(")
	algorithm = strings.Replace(strings.ToLower(strings.TrimSuffix(tag.Value, " ")), "sha2-", "sha", 1)
	closing := strings.LastIndexByte(rest.Value, ')')
	if _, known := algorithms[algorithm]; !found || !known || closing < 0 {
		return "", digits, name, false
	}
	before, digits, found := rest.Slice(closing+1, len(rest.Value)).Cut("=")
	return algorithm, digits.Trim(), rest.Slice(0, closing), found && strings.TrimSpace(before.Value) == ""
}

// cutGNU reads a hash, a blank, the optional mark of text or binary mode, and a name.
func cutGNU(text model.Text) (digits, name model.Text) {
	blank := strings.IndexAny(text.Value, " \t")
	if blank < 0 {
		return text, model.Text{}
	}
	start := blank + 1
	if start < len(text.Value) && (text.Value[start] == ' ' || text.Value[start] == '*') {
		start++
	}
	return text.Slice(0, blank), text.Slice(start, len(text.Value))
}

func algorithmBySize(digits int) string {
	for name, algorithm := range algorithms {
		if 2*algorithm.Size() == digits {
			return name
		}
	}
	return "sha256"
}

func resolve(dir, name string) string {
	joined := path.Join(dir, name)
	if isAbsolute(name) || joined == ".." || strings.HasPrefix(joined, "../") {
		return ""
	}
	return joined
}

// isAbsolute also knows a drive letter, so that a list is judged alike on every system.
func isAbsolute(name string) bool {
	drive := len(name) > 2 && name[0]|0x20 >= 'a' && name[0]|0x20 <= 'z' && (name[1:3] == `:\` || name[1:3] == ":/")
	return drive || path.IsAbs(name)
}

var (
	unescaper = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r")
	escaper   = strings.NewReplacer(`\`, `\\`, "\n", `\n`)
)

// Escape spells a name so that it fits on one line.
func Escape(name string) string { return escaper.Replace(name) }

// Line returns the GNU line for a file, without a line end.
func Line(digits, name string) string {
	if escaped := Escape(name); escaped != name {
		return `\` + digits + "  " + escaped
	}
	return digits + "  " + name
}

// Anchored returns the list with its names resolved against the nearest directory, at or above its
// own, in which it finds a file. A list is often made and checked from the root. Above its own
// directory a bare name shows nothing, since a download may share it with any file there.
func (l *List) Anchored(s *engine.Snapshot) *List {
	if l.Local(s) {
		return l
	}
	for dir := range format.Upward(l.File.Dir()) {
		if !slices.ContainsFunc(l.Entries, func(e *Entry) bool {
			name := resolve(dir, e.Name.Value)
			return strings.Contains(path.Clean(e.Name.Value), "/") && name != "" && name != l.File.Path && s.Listed(name)
		}) {
			continue
		}
		anchored := &List{File: l.File, Fault: l.Fault}
		for _, e := range l.Entries {
			anchored.Entries = append(anchored.Entries, &Entry{Hash: e.Hash, Name: e.Name, Path: resolve(dir, e.Name.Value), Line: e.Line})
		}
		return anchored
	}
	return l
}
