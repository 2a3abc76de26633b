package notebook

import (
	"bufio"
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
)

var (
	include = &engine.Setting{
		Owner: "notebook", Key: "include", Kind: engine.GlobsSetting,
		Doc: "The notebooks whose outputs must carry source hashes, whether or not they have any yet.",
	}
	exclude = &engine.Setting{
		Owner: "notebook", Key: "exclude", Kind: engine.GlobsSetting,
		Doc: "The notebooks to leave out. Set alone, it selects all others outside `archive` directories.",
	}
)

// Settings are those that select notebooks.
var Settings = []*engine.Setting{include, exclude}

// Active loads the notebooks that are checked, sorted by path: those that the settings select or,
// with no setting, those that carry a source hash.
var Active = &engine.Loader[[]*Notebook]{Load: func(s *engine.Snapshot) []*Notebook {
	files := Selected(s)
	if !Gated(s) {
		files = Marked(s, files)
	}
	return format.ParseEach(s, Parser, files)
}}

// Gated reports whether the configuration says which notebooks are active. If it does not, a
// notebook leaves the checks when its markers are deleted.
func Gated(s *engine.Snapshot) bool { return include.Get(s).Set() || exclude.Get(s).Set() }

// Selected returns the notebooks that the settings select or, with none, all that are not archived.
// It reads no file.
func Selected(s *engine.Snapshot) []*engine.File {
	included, excluded := include.Get(s), exclude.Get(s)
	return s.Find(func(name string) bool {
		switch {
		case !strings.EqualFold(path.Ext(name), ".ipynb"), isUnder(name, ".ipynb_checkpoints"), engine.MatchAny(excluded.List, name):
			return false
		case included.Set():
			return engine.MatchAny(included.List, name)
		}
		return !isUnder(name, "archive")
	})
}

func isUnder(name, dir string) bool { return strings.Contains("/"+name, "/"+dir+"/") }

// Marked returns the notebooks that carry a marker, with those that seem to but are too damaged to
// tell. It parses only those that have the marker's key somewhere.
func Marked(s *engine.Snapshot, files []*engine.File) []*engine.File {
	marked := iter.Map(files, func(f **engine.File) *engine.File {
		if !hasKey(s, *f) {
			return nil
		}
		if nb, err := Parser.Peek(*f); err == nil && !nb.marked {
			return nil
		}
		return *f
	})
	return slices.DeleteFunc(marked, func(f *engine.File) bool { return f == nil })
}

// hasKey streams the file, so that a repository that uses no markers keeps no notebook in memory.
// The key cannot be mistaken for part of a source, in which its quotes would be escaped.
func hasKey(s *engine.Snapshot, f *engine.File) bool {
	const window = 64 << 10
	if absence := f.Absence(); absence != nil {
		format.Unseen(s, f, absence)
		return false
	}
	stored, err := f.Open()
	if err != nil {
		format.Unseen(s, f, err)
		return false
	}
	defer stored.Close()
	key := []byte(`"` + markerKey + `"`)
	text := bufio.NewReaderSize(transform.NewReader(bufio.NewReaderSize(stored, window), unicode.BOMOverride(transform.Nop)), window)
	for {
		chunk, err := text.Peek(window)
		// The quote is so common that to search from it is several times slower.
		if found := bytes.Contains(chunk, key[len(`"source`):]) && bytes.Contains(chunk, key); found || err != nil {
			return found
		}
		_, _ = text.Discard(window - len(key)) // that much has been buffered
	}
}
