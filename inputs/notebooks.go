package inputs

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/notebook"
)

// Notebooks loads every active notebook, sorted by path: those that the settings select or, with
// no setting, those that carry a source hash.
var Notebooks = &engine.Loader[[]*notebook.Notebook]{Load: func(s *engine.Snapshot) []*notebook.Notebook {
	files := notebook.Selected(s)
	if !notebook.Gated(s) {
		files = notebook.Marked(files)
	}
	return parseEach(s, notebook.Parser, files)
}}
