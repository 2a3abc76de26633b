package dockerfile

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/format"
)

// maxInherited bounds how many mounts of another stage one COPY --from looks at.
const maxInherited = 64

// copy follows COPY and ADD, so that a path in the image leads back to the repository.
func (st *stage) copy(in Instruction) {
	last := len(in.Words) - 1
	written := st.expand(in.Words[last])
	target := model.Join(st.dir, written.Value)
	intoDir := last > 1 || strings.HasSuffix(written.Value, "/") || strings.HasSuffix(written.Value, ".") || target == st.dir
	from, _ := st.flag(in, "--from")
	_, parents := st.flag(in, "--parents")
	for _, text := range in.Words[:last] {
		switch source := st.expand(text); {
		case strings.Contains(source.Value, "://") || strings.HasPrefix(source.Value, "git@"):
			st.Mounts = &model.Mount{At: target, Earlier: st.Mounts}
			st.add(in, source, target, intoDir)
		case strings.HasPrefix(source.Value, "<<") || !source.Known():
			st.Mounts = &model.Mount{At: target, Earlier: st.Mounts}
		case parents && !strings.ContainsAny(source.Value, "*?[") && !strings.Contains(source.Value, "/./"):
			st.place(from.Value, path.Clean(source.Value), path.Join(target, source.Value), false)
		case parents:
			st.place(from.Value, ".", target, false)
		default:
			st.place(from.Value, path.Clean(source.Value), target, intoDir)
		}
	}
}

// add makes a command of an ADD that fetches: its flags, the URL, and where the content goes.
func (st *stage) add(in Instruction, url model.Word, target string, intoDir bool) {
	c := &model.Command{Job: st.Job, Span: url.Span, Name: in.Keyword, Dir: st.dir, Mounts: st.Mounts}
	c.Program.Text = model.Text{Value: in.Keyword, Span: in.Span.File.Span(in.Span.Start, in.Span.Start+len(in.Keyword))}
	c.Editor = addEditor{file: st.file, single: len(in.Words) == 2}
	if sum, ok := st.flag(in, "--checksum"); ok {
		sum.Value = "--checksum=" + sum.Value
		c.Args = append(c.Args, sum)
	}
	if intoDir {
		target += "/"
	}
	c.Args = append(c.Args, url, jobs.Literal(target))
	st.Job.Commands = append(st.Job.Commands, c)
}

// place notes that a path of the build context, or of another stage, now lies at target.
func (st *stage) place(from, source, target string, intoDir bool) {
	if from != "" {
		st.placeFromStage(st.earlier[strings.ToLower(from)], path.Join("/", source), target, intoDir)
		return
	}
	if st.deferred {
		st.Mounts = &model.Mount{At: target, Earlier: st.Mounts}
		return
	}
	// The context is not known. It is the Dockerfile's directory or one above, and the nearest counts most.
	found := false
	for _, context := range slices.Backward(slices.Collect(format.Upward(st.file.File.Dir()))) {
		names := st.matches(path.Join(context, source))
		if len(names) == maxInherited { // there may be more
			st.Mounts = &model.Mount{At: target, Source: path.Dir(path.Join(context, source)), Earlier: st.Mounts}
		}
		for _, name := range names {
			found = true
			st.mount(name, target, intoDir || name != path.Join(context, source))
		}
	}
	if name := path.Join(st.file.File.Dir(), source); !found && !strings.ContainsAny(source, "*?[") {
		st.Mounts = &model.Mount{At: target, Source: name, Earlier: st.Mounts}
		if intoDir {
			st.Mounts.At = path.Join(target, path.Base(name))
		}
	}
}

// mount puts a directory's content, or a file, at target.
func (st *stage) mount(name, target string, intoDir bool) {
	if st.Listed(name) {
		// Without a slash, the target is a file unless the image has a directory of that name.
		st.Mounts = &model.Mount{At: path.Join(target, path.Base(name)), Source: name, Earlier: st.Mounts}
		if intoDir {
			return
		}
	}
	st.Mounts = &model.Mount{At: target, Source: name, Earlier: st.Mounts}
}

// matches returns the files or the directory that a source of COPY names.
func (st *stage) matches(pattern string) []string {
	if !strings.ContainsAny(pattern, "*?[") {
		if st.Holds(pattern) {
			return []string{pattern}
		}
		return nil
	}
	// To Docker, ** is two stars and a brace is a letter.
	names := st.Glob(".", strings.NewReplacer("**", "*", "{", `\{`, "}", `\}`).Replace(pattern))
	return names[:min(len(names), maxInherited)]
}

func (st *stage) placeFromStage(other *stage, source, target string, intoDir bool) {
	name, presence := "", model.Elsewhere
	if other != nil {
		name, presence = other.Mounts.Locate(st.Snapshot, source)
	}
	if presence != model.Present || !st.Listed(name) {
		st.Mounts = &model.Mount{At: target, Earlier: st.Mounts} // a stage may have made anything
	}
	if other == nil {
		return
	}
	var inside []*model.Mount
	for m, n := other.Mounts, 0; m != nil && n < maxInherited; m, n = m.Earlier, n+1 {
		if rest, ok := model.Within(m.At, source); ok && rest != "" && m.Source != "" {
			inside = append(inside, &model.Mount{At: path.Join(target, rest), Source: m.Source})
		}
	}
	for _, m := range slices.Backward(inside) {
		m.Earlier, st.Mounts = st.Mounts, m
	}
	if presence == model.Present {
		st.mount(name, target, intoDir)
	}
}
