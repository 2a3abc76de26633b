package tox

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell"
)

// An environment is one of those that a call of tox runs.
type environment struct {
	*config
	walker *shell.Walker
	tasks  *shell.Tasks
	start  shell.Start
	// root is the directory of the file, and args are those after --.
	root, name string
	args       []string
	// anyFactors says that every line applies, whatever its condition, and noTest that the commands are left out.
	anyFactors, noTest bool
	depth              int
}

// setting returns the environment's own setting, or else that of its base. An absent one has no lines.
func (e *environment) setting(key string) *setting {
	own := e.sections[base+":"+e.name]
	parent := base
	if s := own["base"]; s != nil && len(s.lines) > 0 {
		parent = s.lines[0].Value
	}
	return cmp.Or(own[key], e.sections[parent][key], e.sections[base+":"+parent][key], &setting{})
}

func (e *environment) lines(key string) []line { return e.linesOf(e.setting(key)) }

func (e *environment) value(key string) string {
	if lines := e.lines(key); len(lines) > 0 {
		return e.substitute(lines[0].Value)
	}
	return ""
}

func (e *environment) isSet(key string) bool { return strings.EqualFold(e.value(key), "true") }

func (e *environment) follow() {
	exported := map[string]model.Word{}
	for _, l := range e.lines("setenv") {
		if name, value, assigns := l.Cut("="); assigns {
			exported[name.Trim().Value] = model.Word{Text: model.Text{Value: e.substitute(value.Trim().Value), Span: value.Trim().Span}}
		}
	}
	e.start = e.tasks.Export(e.start, exported)
	if e.start.Dir = e.root; e.walker.Job.Kind != model.Standalone { // an environment that no job runs may be there to try other versions
		e.install()
	}
	if e.noTest {
		return
	}
	e.start.Dir = model.Join(e.root, e.value("changedir"))
	for _, l := range slices.Concat(e.lines("commandspre"), e.lines("commands"), e.lines("commandspost")) {
		next := shell.Line{Words: e.words(l), Conditional: e.anyFactors && l.factors != ""}
		if len(next.Words) > 0 && strings.HasPrefix(next.Words[0].Value, "-") {
			next.Mask = &engine.Note{Span: next.Words[0].Span, Message: "the - in front tells tox to ignore its failure"}
		} else if e.isSet("ignoreoutcome") {
			next.Mask = &engine.Note{Span: e.setting("ignoreoutcome").key, Message: "ignore_outcome tells tox to ignore its failure"}
		}
		if len(next.Words) > 0 {
			if next.Words[0].Value = strings.TrimLeft(next.Words[0].Value, "-!"); next.Words[0].Value == "" {
				next.Words = next.Words[1:]
			}
		}
		e.tasks.Run(e.start, next)
	}
}

// install follows the installs with which tox fills the environment.
func (e *environment) install() {
	if e.value("runner") == "uv-venv-lock-runner" {
		e.tasks.Run(e.start, shell.Line{Words: standIn(e.setting("runner").key, "uv sync --locked")})
		return
	}
	var requirements []model.Word
	for _, l := range e.lines("deps") {
		if strings.HasPrefix(l.Value, "-") {
			requirements = append(requirements, e.words(l)...)
		} else if l.Value = e.substitute(l.Value); l.Value != "" {
			requirements = append(requirements, model.Word{Text: l.Text})
		}
	}
	if len(requirements) > 0 {
		e.pip(e.setting("deps").key, requirements)
	}
	if at := e.setting("commands").key; at.File != nil && e.installsProject() {
		var extras []string
		for _, l := range e.lines("extras") {
			extras = append(extras, alternatives(l.Value)...)
		}
		project := "."
		if len(extras) > 0 {
			project += "[" + strings.Join(extras, ",") + "]"
		}
		e.pip(at, standIn(at, project))
	}
}

func (e *environment) installsProject() bool {
	skips := cmp.Or(e.sections[core]["nopackage"], e.sections[core]["skipsdist"], &setting{})
	if len(skips.lines) > 0 && strings.EqualFold(skips.lines[0].Value, "true") || e.isSet("skipinstall") || e.value("package") == "skip" {
		return false
	}
	manifest, _ := e.walker.FirstOf(e.root, "pyproject.toml setup.py")
	return manifest != nil && (manifest.Name() == "setup.py" || strings.Contains(manifest.Text(), "dependencies"))
}

func (e *environment) pip(at engine.Span, requirements []model.Word) {
	command := standIn(at, "pip install")
	if own := e.lines("installcommand"); len(own) > 0 {
		command = nil
		for _, l := range own { // TOML has a line for each word
			for _, word := range e.words(l) {
				command = append(command, standIn(at, word.Value)...)
			}
		}
	}
	e.tasks.Run(e.start, shell.Line{Words: append(command, requirements...)})
}

// standIn returns the words of a command that tox runs on account of a setting.
func standIn(at engine.Span, command string) []model.Word {
	var words []model.Word
	for word := range strings.FieldsSeq(command) {
		words = append(words, model.Word{Text: model.Text{Value: word, Span: at}})
	}
	return words
}
