package dockerfile

import (
	"cmp"
	"strconv"
	"strings"

	lexer "github.com/moby/buildkit/frontend/dockerfile/shell"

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

// flag returns the value of an instruction's flag.
func (st *stage) flag(in Instruction, name string) (model.Word, bool) {
	for _, flag := range in.Flags {
		if key, value, _ := flag.Cut("="); key.Value == name {
			return st.expand(value), true
		}
	}
	return model.Word{}, false
}
