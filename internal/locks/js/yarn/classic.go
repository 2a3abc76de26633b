package yarn

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// A block is an entry of a classic lock as it is written. The syntax only looks like YAML.
type block struct {
	descriptors                  []model.Text
	version, resolved, integrity model.Text
	needs                        []js.Dependency
	// fields are the keys seen so far, and open is the last if it starts a map.
	fields []string
	open   string
}

func parseClassic(r *engine.Reading) ([]entry, error) {
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	r.Comments("#")
	var entries []entry
	var b block
	start := 0
	for text := range strings.Lines(r.Text) {
		line := model.Text{Value: text, Span: r.File.Span(start, start+len(text))}.Trim()
		indent := line.Span.Start - start
		start += len(text)
		var err error
		switch {
		case line.Value == "":
		case line.Value[0] == '#':
			noteVersion(r, line)
		case indent == 0:
			entries = b.appendTo(entries)
			b = block{fields: b.fields[:0]}
			err = b.readHeader(line)
		default:
			err = b.readLine(line, indent)
		}
		if err != nil {
			return nil, err
		}
	}
	return b.appendTo(entries), nil
}

func noteVersion(r *engine.Reading, comment model.Text) {
	if before, version, found := comment.Cut("# yarn lockfile v"); found && before.Value == "" && version.Value != "1" {
		r.Newer(version.Span)
	}
}

// withoutComment cuts a comment off a line. A "#" within quotes or a word starts none.
func withoutComment(line model.Text) model.Text {
	if at := strings.Index(line.Value, " #"); at >= 0 && strings.Count(line.Value[:at], `"`)%2 == 0 {
		return line.Slice(0, at).Trim()
	}
	return line
}

func (b *block) readHeader(line model.Text) error {
	line = withoutComment(line)
	if strings.HasSuffix(line.Value, ":") {
		b.descriptors = splitHeader(line.Slice(0, len(line.Value)-1))
	}
	if len(b.descriptors) == 0 {
		return engine.Problemf(line.Span, `expected the start of an entry, as in "name@range:"`)
	}
	return nil
}

func (b *block) readLine(line model.Text, indent int) error {
	line = withoutComment(line)
	key, value, _ := line.Cut(" ")
	key, value = unquote(key.Slice(0, len(strings.TrimSuffix(key.Value, ":")))), unquote(value.Trim())
	opens := strings.HasSuffix(line.Value, ":") && value.Span.File == nil
	switch {
	case b.descriptors == nil, indent != 2 && (indent != 4 || b.open == ""):
		return engine.Problemf(line.Span, "the line is not indented as part of an entry")
	case !opens && value.Span.File == nil, strings.HasPrefix(value.Value, `"`):
		return engine.Problemf(line.Span, "expected a key and a value")
	case indent == 4 && b.open == "dependencies":
		b.needs = append(b.needs, js.Dependency{Name: key, Spec: value})
	case indent == 4 && b.open == "optionalDependencies":
		b.needs = append(b.needs, js.Dependency{Name: key, Spec: value, Optional: true})
	case indent == 2:
		return b.setField(key, value, opens)
	}
	return nil
}

func (b *block) setField(key, value model.Text, opens bool) error {
	if b.open = ""; opens {
		b.open = key.Value
	}
	switch key.Value {
	case "version":
		b.version = value
	case "resolved":
		b.resolved = value
	case "integrity":
		b.integrity = value
	case "dependencies", "optionalDependencies":
	default:
		return nil
	}
	if slices.Contains(b.fields, key.Value) {
		problem := engine.Problemf(key.Span, "duplicate key %q", key.Value)
		problem.Help = "keep one of the two; a merge can leave both"
		return problem
	}
	b.fields = append(b.fields, key.Value)
	return nil
}

func (b *block) appendTo(entries []entry) []entry {
	if b.descriptors == nil {
		return entries
	}
	e := entry{descriptors: b.descriptors, needs: b.needs}
	e.Name, _ = js.SplitText(b.descriptors[0])
	e.Version = b.version
	address, direct := b.resolved, false
	for _, descriptor := range b.descriptors {
		_, text := js.SplitText(descriptor)
		switch spec := js.ParseSpec(text.Value); {
		case spec.Alias != "":
			e.Name.Value = spec.Alias
		case strings.HasPrefix(text.Value, "npm:") && !strings.ContainsAny(text.Value, "^~<>=*."):
			e.Name.Value = spec.Value // an alias with no range
		case spec.Kind != js.Release && address.Value == "":
			address = text
		case spec.Kind == js.Tarball:
			direct = true
		}
	}
	js.Locate(&e.Package, address, b.hashes(), direct || b.resolved.Value == "" && address.Value != "")
	return append(entries, e)
}

// hashes returns the integrity, and the SHA-1 at the end of the URL in the same encoding.
func (b *block) hashes() []model.Hash {
	hashes := digest.SRI(b.integrity)
	_, fragment, _ := b.resolved.Cut("#")
	if fragment.Value == "" {
		return hashes
	}
	hash := digest.Hex("sha1", fragment)
	if sum, err := hex.DecodeString(fragment.Value); err == nil {
		hash.Digest = base64.StdEncoding.EncodeToString(sum)
	}
	repeats := func(other model.Hash) bool { return other.Digest == hash.Digest }
	if len(hashes) > 0 && hash.Fault != "" || slices.ContainsFunc(hashes, repeats) { // with an integrity, Yarn goes by that
		return hashes
	}
	return append(hashes, hash)
}
