package yarn

import (
	"cmp"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// patchHashVersion is the first whose hashes of patches [patchHash] computes.
const patchHashVersion = 8

// comparePatches holds the file of each patch that is not Yarn's own against the hash in its entry.
func (b berryGraph) comparePatches(s *engine.Snapshot) {
	for i := range b.entries {
		e := &b.entries[i]
		reference, _, _ := strings.Cut(e.reference.Value, "::")
		_, files, _ := strings.Cut(reference, "#")
		if !strings.HasPrefix(reference, "patch:") || strings.Contains(files, "builtin<") {
			continue
		}
		recorded := model.Text{Value: parameter(e.reference.Value, "hash"), Span: e.reference.Span}
		hashed := b.version >= patchHashVersion && b.version <= newestVersion && recorded.Value != "" && !strings.Contains(files, "&")
		for file := range strings.SplitSeq(files, "&") {
			f, content := js.Patch(s, b.lock, model.Text{Value: e.resolve(strings.TrimPrefix(file, "optional!")), Span: e.reference.Span})
			if actual, ok := patchHash(content); ok && f != nil && hashed {
				b.lock.Stamps = append(b.lock.Stamps, model.Stamp{What: "hash for " + e.Name.Value, Recorded: recorded, Actual: actual, Source: f.Whole()})
			}
		}
	}
}

// patchHash returns Yarn's hash of a patch. It fails for one with parts for some versions only, or
// with characters that Go and JavaScript write differently in JSON.
func patchHash(content string) (string, bool) {
	if strings.ContainsAny(content, "\u2028\u2029") || strings.Contains(content, "semver exclusivity ") {
		return "", false
	}
	effects := []byte("3")                                    // the version of the recipe
	for _, file := range parseDiff(string([]rune(content))) { // as Node decodes it
		effects = file.appendEffects(effects)
	}
	sum := sha512.Sum512(effects)
	return hex.EncodeToString(sum[:3]), true
}

// appendEffects appends, as JSON, each thing that applying the diff does.
func (f *fileDiff) appendEffects(out []byte) []byte {
	h := f.headers
	from, to, _ := strings.Cut(h[diffLine], " b/")
	index, _, _ := strings.Cut(h["index "], " ")
	before, after, _ := strings.Cut(index, "..")
	target, first := cmp.Or(unprefixed(h["+++ "]), to), toJSON(cmp.Or(f.hunks...))
	switch {
	case h["rename from "] != "":
		target = h["rename to "]
		out = fmt.Appendf(out, `{"type":"rename","fromPath":%s,"toPath":%s}`, pathJSON(h["rename from "]), pathJSON(target))
	case h["deleted file mode "] != "":
		return fmt.Appendf(out, `{"type":"file deletion","hunk":%s,"path":%s,"mode":%d,"hash":%s}`,
			first, pathJSON(cmp.Or(from, unprefixed(h["--- "]))), permissions(h["deleted file mode "]), orNull(before))
	case h["new file mode "] != "":
		return fmt.Appendf(out, `{"type":"file creation","hunk":%s,"path":%s,"mode":%d,"hash":%s}`,
			first, pathJSON(cmp.Or(to, target)), permissions(h["new file mode "]), orNull(after))
	}
	if old, now := h["old mode "], h["new mode "]; target != "" && old != "" && now != "" && old != now {
		out = fmt.Appendf(out, `{"type":"mode change","path":%s,"oldMode":%d,"newMode":%d}`, pathJSON(target), permissions(old), permissions(now))
	}
	if target != "" && f.hunks != nil {
		out = fmt.Appendf(out, `{"type":"patch","path":%s,"hunks":%s,"beforeHash":%s,"afterHash":%s}`, pathJSON(target), toJSON(f.hunks), orNull(before), orNull(after))
	}
	return out
}

// unprefixed cuts off the two characters that are usually "a/" or "b/".
func unprefixed(name string) string { return name[min(2, len(name)):] }

func pathJSON(name string) string { return toJSON(path.Join("/", name)[1:]) }

func orNull(text string) string {
	if text == "" {
		return "null"
	}
	return toJSON(text)
}

func permissions(mode string) uint64 {
	bits, _ := strconv.ParseUint(mode, 8, 32) // Yarn refuses what is no mode
	return bits & 0o777
}

func toJSON[T string | *hunk | []*hunk](value T) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // plain data, written to memory
	return strings.TrimSuffix(text.String(), "\n")
}
