package dockerfile

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	lexer "github.com/moby/buildkit/frontend/dockerfile/shell"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// maxVariables bounds the variables of a stage, each of which is copied for every change.
const maxVariables = 1000

// A stage follows the instructions of one stage of a Dockerfile.
type stage struct {
	*shell.Walker
	file    *File
	lexer   *lexer.Lex
	earlier map[string]*stage // by name and by number

	dir string
	// env passes to the stages that continue this one, and args does not.
	env, args jobs.Env
	// shell is the program of SHELL with its options.
	shell []string
	// deferred says that it follows ONBUILD instructions, whose build context is somebody else's.
	deferred bool
}

// Task returns the task that follows the stages.
func (f *File) Task() jobs.Task {
	return jobs.Task{File: f.File, Part: "stages", Follow: func(v *script.View) []*model.Job { return stages(v, f) }}
}

func stages(v *script.View, f *File) []*model.Job {
	globals := &stage{file: f, lexer: lexer.NewLex(f.Escape), earlier: map[string]*stage{}, dir: format.ImageDir, shell: []string{"sh"}}
	for _, arg := range f.Globals {
		globals.declare(arg, nil)
	}
	var all []*model.Job
	for i, written := range f.Stages {
		job := &model.Job{Kind: model.ImageStage, Name: model.Text{Value: written.Name, Span: written.Base.Span}}
		st, base := *globals, strings.ToLower(globals.expand(written.Base).Value)
		var mounts *model.Mount
		if parent := globals.earlier[base]; parent != nil {
			st, job.Parent, mounts = *parent, parent.Job, parent.Mounts
		} else if f.Escape == '`' || strings.Contains(base, "windows") || strings.Contains(base, "nanoserver") {
			st.shell = []string{"cmd"}
		}
		st.Walker, st.args = jobs.NewWalker(v, job, mounts), nil
		for _, instruction := range written.Instructions {
			st.follow(instruction, globals.args)
		}
		globals.earlier[strconv.Itoa(i)], all = &st, append(all, job)
		if written.Name != "" {
			globals.earlier[written.Name] = &st
		}
		if len(written.Triggers) > 0 {
			all = append(all, st.triggered(written.Triggers))
		}
	}
	return all
}

// triggered returns the job with which each build from the stage's image starts.
func (st *stage) triggered(triggers []Instruction) *model.Job {
	job, next := &model.Job{Kind: model.ImageStage, Name: st.Job.Name, Parent: st.Job}, *st
	next.Walker, next.args, next.deferred = jobs.NewWalker(st.View, job, st.Mounts), nil, true
	for _, instruction := range triggers {
		next.follow(instruction, nil)
	}
	return job
}

func (st *stage) follow(in Instruction, globals jobs.Env) {
	if len(in.Words) == 0 {
		return
	}
	switch in.Keyword {
	case "ARG":
		st.declare(in, globals)
	case "ENV":
		set := jobs.Env{}
		for i := 0; i+1 < len(in.Words) && len(st.env)+len(set) < maxVariables; i += 3 { // name, value, separator
			set[in.Words[i].Value] = st.expand(in.Words[i+1])
		}
		st.env = jobs.With(st.env, set)
	case "WORKDIR":
		if st.dir = model.Join(st.dir, st.expand(in.Words[0]).Value); len(st.dir) > 4096 {
			st.dir = "${PWD}"
		}
	case "SHELL":
		st.shell = nil
		for _, text := range in.Words {
			st.shell = append(st.shell, text.Value)
		}
		if st.shell = script.Shebang("#!" + strings.Join(st.shell, " ")); st.shell == nil {
			st.shell = []string{"sh"}
		}
	case "COPY", "ADD":
		st.copy(in)
	case "RUN":
		st.run(in)
	}
}

func (st *stage) declare(arg Instruction, globals jobs.Env) {
	set := jobs.Env{}
	for _, text := range arg.Words {
		name, written, hasDefault := text.Cut("=")
		value, inherited := globals[name.Value]
		if hasDefault {
			value = st.expand(written)
		}
		if value.Varies = true; (hasDefault || inherited) && value.Value != "" && len(st.args) < maxVariables {
			set[name.Value] = value
		}
	}
	st.args = jobs.With(st.args, set)
}

// expand replaces the variables of an instruction's word, as the builder does.
func (st *stage) expand(text model.Text) model.Word {
	result := model.Word{Text: text, Origin: text.Span}
	if !strings.ContainsAny(text.Value, `$"'\`) {
		return result
	}
	variables := expand.Variables{}
	for _, name := range strings.FieldsFunc(text.Value, func(r rune) bool { return strings.ContainsRune("${}:/\"' .-+=#%@", r) }) {
		if value := cmp.Or(lookup(st.env, name), lookup(st.args, name)); value != nil {
			variables[name], result.Varies = expand.Value{Text: value.Value}, result.Varies || value.Varies
		}
	}
	result.Value = jobs.Word(variables.Expand(st.lexer, text.Value), text.Span).Value
	return result
}

func lookup(env jobs.Env, name string) *model.Word {
	if value, ok := env[name]; ok {
		return &value
	}
	return nil
}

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

// flag returns the value of an instruction's flag.
func (st *stage) flag(in Instruction, name string) (model.Word, bool) {
	for _, flag := range in.Flags {
		if key, value, _ := flag.Cut("="); key.Value == name {
			return st.expand(value), true
		}
	}
	return model.Word{}, false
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
