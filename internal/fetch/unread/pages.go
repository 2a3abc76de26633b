package unread

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
)

// IsPage reports whether a path is that of a site's entry page. Other pages are too many to open.
func IsPage(name string) bool { return name == "index.html" || strings.HasSuffix(name, "/index.html") }

// Pages groups those of some pages that load a script or stylesheet from another host with no hash.
// A site has one in each of its directories, so a top directory is one project.
func Pages(files []*engine.File) []*Project {
	var found []sighting
	for _, f := range files {
		if isTestInput(f.Path) {
			continue
		}
		if at, loads := firstUnchecked(f); loads {
			top, _, _ := strings.Cut(home(f), "/")
			found = append(found, sighting{kind: "web page", dir: top, at: at})
		}
	}
	projects := group(found)
	for _, p := range projects {
		p.Message = "this page loads a script or stylesheet from another host with no `integrity`, so it may not be pinned"
	}
	return projects
}

// firstUnchecked returns the first tag of a page that loads from another host with no hash.
func firstUnchecked(f *engine.File) (engine.Span, bool) {
	text := f.Text()
	for rest, more := text, true; more; {
		_, rest, more = strings.Cut(rest, "<")
		start := len(text) - len(rest)
		if strings.HasPrefix(rest, "!--") {
			_, rest, _ = strings.Cut(rest, "-->")
			continue
		}
		for _, name := range []string{"script", "link"} {
			if len(rest) <= len(name) || !strings.EqualFold(rest[:len(name)], name) || !strings.ContainsAny(rest[len(name):][:1], blanks) {
				continue
			}
			var values map[string]string
			if values, rest = attributes(rest[len(name):]); values["integrity"] == "" && isElsewhere(loaded(name, values)) {
				return f.Span(start, start+len(name)), true
			}
			break
		}
	}
	return engine.Span{}, false
}

const blanks = " \t\r\n\f"

// attributes reads those of a tag, from the text after its name, and returns the text that is left.
func attributes(text string) (values map[string]string, rest string) {
	values = map[string]string{}
	for {
		if text = strings.TrimLeft(text, blanks+"/"); text == "" || text[0] == '>' {
			return values, text
		}
		var name, value string
		name, text = until(text, blanks+"=>")
		text = strings.TrimLeft(text, blanks)
		if after, assigned := strings.CutPrefix(text, "="); assigned {
			if text = strings.TrimLeft(after, blanks); strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'") {
				value, text, _ = strings.Cut(text[1:], text[:1])
			} else {
				value, text = until(text, blanks+">")
			}
		}
		values[strings.ToLower(name)] = strings.ToLower(strings.TrimSpace(value))
	}
}

// until splits a text before the first of some characters.
func until(text, characters string) (before, rest string) {
	if i := strings.IndexAny(text, characters); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

// loaded returns the address of the script or stylesheet that a tag loads, or "".
func loaded(tag string, values map[string]string) string {
	if tag == "script" {
		return values["src"]
	}
	if kinds := strings.Fields(values["rel"]); slices.Contains(kinds, "stylesheet") || slices.Contains(kinds, "modulepreload") {
		return values["href"]
	}
	return ""
}

// isElsewhere reports whether an address spells out another host. A template's variable is mostly the page's own.
func isElsewhere(address string) bool {
	scheme, rest, found := strings.Cut(address, "//")
	host := format.Host("https://" + rest)
	return found && (scheme == "" || scheme == "http:" || scheme == "https:") &&
		strings.Contains(host, ".") && !strings.ContainsAny(host, "{<$%") && !format.IsThisMachine(host)
}
