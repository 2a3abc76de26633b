package baseline

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
)

// A History says where the files of one baseline have gone. It asks git only when an entry has
// lost its finding, and then once. Where git cannot say, nothing has moved, which accepts less.
type History struct {
	baseline Baseline
	present  func(name string) bool
	renames  func() engine.Renames
	// lost has the files that went before the history of a shallow clone begins.
	lost func() []string
}

// Recorded returns the history of a baseline that was read from its file, at a revision or, for "",
// in the work tree.
func (b Baseline) Recorded(ctx context.Context, w *workspace.Workspace, revision string) *History {
	revision = cmp.Or(revision, "HEAD")
	h := b.history(ctx, w, func() string { return cmp.Or(w.Git.LastChange(ctx, revision, Name), revision) })
	h.lost = sync.OnceValue(func() []string {
		gone := h.gone(b.moved(h.renames()))
		if len(gone) == 0 || w.Git == nil || !w.Git.Truncated(ctx) {
			return nil
		}
		return slices.DeleteFunc(gone, func(name string) bool {
			return w.Snapshot.Unreadable(name) || w.Git.LastChange(ctx, "HEAD", name) != "" || w.Git.LastChange(ctx, revision, name) != ""
		})
	})
	return h
}

// Parted returns the history of a baseline made at the commit from which HEAD and a revision parted.
func (b Baseline) Parted(ctx context.Context, w *workspace.Workspace, revision string) *History {
	return b.history(ctx, w, func() string {
		commit, _ := w.Commit(ctx, workspace.Revision{Name: revision, Parted: true}) // the baseline was read from there
		return commit
	})
}

func (b Baseline) history(ctx context.Context, w *workspace.Workspace, since func() string) *History {
	h := &History{baseline: b, present: func(name string) bool { return w.Snapshot.Listed(name) }, lost: func() []string { return nil }}
	h.renames = sync.OnceValue(func() engine.Renames {
		renames := engine.Renames{}
		if w.Git == nil {
			return renames
		}
		maps.Copy(renames, w.RenamedSince(ctx, since()))
		if gone := h.gone(b.moved(renames)); len(gone) > 0 {
			maps.Copy(renames, w.Git.Trace(ctx, gone, h.present))
		}
		return renames
	})
	return h
}

// Follow returns the baseline with the paths that its files have today. A nil history has none.
func (h *History) Follow(result *engine.Result) Baseline {
	if h == nil || len(h.baseline) == 0 {
		return nil
	}
	if !h.suspectsRename(result) {
		return h.baseline
	}
	b := h.baseline.moved(h.renames())
	if len(h.lost()) > 0 {
		return b.moved(h.guess(b, accepting(result)))
	}
	return b
}

// suspectsRename reports whether an entry is unspent whose file is gone, or has a new finding of
// its rule, which may be about another file that moved.
func (h *History) suspectsRename(result *engine.Result) bool {
	type place struct{ path, rule string }
	m, fresh := h.baseline.match(result), map[place]bool{}
	for _, f := range m.open(acceptable(result)) {
		fresh[place{f.Span.File.Path, f.Rule.Name}] = true
	}
	return slices.ContainsFunc(m.accounts, func(a *account) bool {
		return len(a.left) > 0 && (fresh[place{a.Path, a.Rule}] || !h.present(a.Path))
	})
}

// gone returns the sorted paths of a baseline that the repository lacks.
func (h *History) gone(b Baseline) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b.byPath())), h.present)
}

func (b Baseline) byPath() map[string]Baseline {
	files := map[string]Baseline{}
	for _, e := range b {
		files[e.Path] = append(files[e.Path], e)
	}
	return files
}

// moved returns the baseline with new paths, in subjects and facts too.
func (b Baseline) moved(renames engine.Renames) Baseline {
	b = slices.Clone(b)
	for i, e := range b {
		moved := &b[i]
		moved.origin.path, moved.origin.subject = cmp.Or(e.origin.path, e.Path), cmp.Or(e.origin.subject, e.Subject)
		moved.Path, moved.Subject, moved.Facts = renames.Path(e.Path), renames.Reword(e.Subject), nil
		for _, fact := range e.Facts {
			moved.Facts = append(moved.Facts, renames.Reword(fact))
		}
		slices.Sort(moved.Facts)
	}
	return b
}
