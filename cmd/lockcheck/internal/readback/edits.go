package readback

import (
	"cmp"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
)

// An edit knows where its text starts in the edited file.
type edit struct {
	engine.Edit
	newStart int
}

// edits are those of each path, in order.
type edits map[string][]edit

func place(fixes []*engine.Fix) edits {
	all := edits{}
	for _, fix := range fixes {
		for _, e := range fix.Edits {
			all[e.Span.File.Path] = append(all[e.Span.File.Path], edit{Edit: e})
		}
	}
	for path, list := range all {
		slices.SortFunc(list, func(a, b edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
		list = slices.Compact(list)
		growth := 0
		for i, e := range list {
			list[i].newStart = e.Span.Start + growth
			growth += len(e.NewText) - (e.Span.End - e.Span.Start)
		}
		all[path] = list
	}
	return all
}

// last returns the last edit of a file that starts at an offset or before it. The zero edit stands for none.
func (all edits) last(file *engine.File, offset int) edit {
	if file == nil {
		return edit{}
	}
	list := all[file.Path]
	i, _ := slices.BinarySearchFunc(list, offset+1, func(e edit, offset int) int { return e.Span.Start - offset })
	if i == 0 {
		return edit{}
	}
	return list[i-1]
}

// start returns where a span starts in the edited file, and end where it ends. It takes in the edits that it touches.
func (all edits) start(s engine.Span) int {
	e := all.last(s.File, s.Start)
	if s.Start < e.Span.End {
		return e.newStart
	}
	return e.newStart + len(e.NewText) + s.Start - e.Span.End
}

func (all edits) end(s engine.Span) int {
	e := all.last(s.File, s.End)
	return e.newStart + len(e.NewText) + max(s.End-e.Span.End, 0)
}
