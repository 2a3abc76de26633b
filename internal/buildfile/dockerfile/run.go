package dockerfile

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

func (st *stage) run(in Instruction) {
	start := shell.Start{Dir: st.dir, Env: jobs.With(st.args, st.env), Shell: st.shell[0], Flags: st.shell[1:]}
	defer st.bind(in)()
	switch {
	case in.Exec:
		words := make([]model.Word, len(in.Words))
		for i, text := range in.Words {
			words[i].Text = text
		}
		st.Exec(start, words)
	case !script.IsShell(st.shell[0]):
		st.Job.Unread = append(st.Job.Unread, model.Text{Value: in.Words[0].Value, Span: in.Span})
	case len(in.Heredocs) == 1 && strings.HasPrefix(in.Words[0].Value, "<<") && len(strings.Fields(in.Words[0].Value)) == 1:
		// A here-document by itself is the script.
		_, body := st.lines(in)
		if shebang := script.Shebang(body.Text()); shebang != nil {
			if start.Shell, start.Flags = shebang[0], shebang[1:]; !script.IsShell(shebang[0]) {
				return
			}
		}
		body.End = max(body.Start, body.File.Line(body.File.Position(body.End).Line).Start) // the closing line
		st.Run(start, script.Verbatim(body).In(script.Plain))
	default:
		source, body := st.lines(in)
		if len(in.Heredocs) > 0 {
			source.Insert("\n", body.File.Span(body.Start, body.Start))
			source.Copy(body)
		}
		st.Run(start, source)
	}
}

// lines joins the continued lines of a RUN as the builder does, without its keyword and flags.
// What is left of the instruction is its here-documents.
func (st *stage) lines(in Instruction) (command *script.Source, rest engine.Span) {
	rest = in.Span
	rest.Start += len(in.Keyword)
	joined := &script.Source{}
	for line := range strings.Lines(rest.Text()) {
		start := rest.Start
		rest.Start += len(line)
		if code := strings.TrimSpace(line); start > in.Span.Start+len(in.Keyword) && (code == "" || code[0] == '#') {
			continue
		}
		code, continued := strings.CutSuffix(strings.TrimRight(line, " \t\r\n"), string(st.file.Escape))
		if joined.Copy(rest.File.Span(start, start+len(code))); !continued {
			break
		}
	}
	text := strings.TrimLeft(joined.Text(), " \t")
	for range in.Flags {
		text = strings.TrimLeft(text[max(strings.IndexAny(text, " \t"), 0):], " \t")
	}
	command = &script.Source{}
	command.Append(joined, len(joined.Text())-len(text), len(joined.Text()))
	return command.In(script.Instruction), rest
}

// bind adds the bind mounts of a RUN, until the function that it returns is called.
func (st *stage) bind(in Instruction) (unbind func()) {
	before := st.Mounts
	for _, flag := range in.Flags {
		key, fields, _ := flag.Cut("=")
		if key.Value != "--mount" {
			continue
		}
		options := map[string]string{}
		for field := range strings.SplitSeq(st.expand(fields).Value, ",") {
			name, value, _ := strings.Cut(field, "=")
			options[name] = value
		}
		target := model.Join(st.dir, cmp.Or(options["target"], options["dst"], options["destination"]))
		if cmp.Or(options["type"], "bind") == "bind" {
			st.place(options["from"], path.Clean(cmp.Or(options["source"], options["src"], ".")), target, false)
		}
	}
	if st.Mounts == before {
		return func() {}
	}
	return func() { st.Mounts = before }
}
