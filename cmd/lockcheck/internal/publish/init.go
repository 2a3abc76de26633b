package publish

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/reporters"
)

// An Outline is a project of one step, as its author gives it. The step runs in the working
// directory, from which the paths start too.
type Outline struct {
	// Name is that of the root's directory if it is empty.
	Name                      string
	Commands, Inputs, Outputs []string
	// Repeatability is "speed", "across", or empty if the author gives no answer.
	Repeatability string
}

type projectFile struct {
	Schema      int         `json:"iWorkflowSchemaVersion"`
	Name        string      `json:"sWorkflowName"`
	PlotDir     string      `json:"sPlotDirectory"`
	Determinism determinism `json:"dictDeterminism,omitzero"`
	Steps       []step      `json:"listSteps"`
}

type determinism struct {
	Answer  string `json:"sRepeatabilityAnswer"`
	Profile string `json:"sExecutionProfile"`
}

type step struct {
	Name         string    `json:"sName"`
	ID           string    `json:"sStepId"`
	Dir          string    `json:"sDirectory"`
	Inputs       []string  `json:"saInputDataFiles"`
	Commands     []string  `json:"saDataCommands"`
	Outputs      []string  `json:"saOutputDataFiles"`
	PlotCommands [0]string `json:"saPlotCommands"`
	Plots        [0]string `json:"saPlotFiles"`
}

// Init writes the file of a new project. It replaces none.
func Init(w *workspace.Workspace, o Outline, tell func(format string, args ...any)) error {
	if err := checkRepository(w); err != nil {
		return err
	}
	project := projectFile{Schema: vaibify.ProjectSchema, Name: cmp.Or(o.Name, filepath.Base(w.Root)), PlotDir: "."}
	if o.Repeatability != "" {
		project.Determinism = determinism{o.Repeatability, o.Repeatability + "-v1"}
	}
	stem := strings.Join(strings.FieldsFunc(project.Name, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' }), "-")
	name := path.Join(vaibify.ProjectsDir, cmp.Or(stem, "project")+".json")
	if _, err := w.Dir.Root().Lstat(name); err == nil {
		return fmt.Errorf("%s exists already; edit it, or start another project with --name", name)
	}
	only, err := o.step(w)
	if err != nil {
		return err
	}
	project.Steps = []step{only}
	var data bytes.Buffer
	if err := reporters.WriteJSON(&data, project); err != nil {
		return err
	}
	subject, err := envelope.Open(w.Snapshot.With(engine.Overlay{name: data.Bytes()}), name)
	if err != nil {
		return err
	}
	if err := refuse("nothing was written, because the project could not be rerun", subject, envelope.Subject.ProjectLoads,
		envelope.Subject.DeclarationsResolve, envelope.Subject.TokensResolve, envelope.Subject.Rerunnable); err != nil {
		return err
	}
	if err := w.Write(engine.Rewrite{Path: name, Data: data.Bytes()}); err != nil {
		return err
	}
	tell("wrote %s", name)
	if code := undeclaredCode(subject); len(code) > 0 {
		tell("nothing pins these files; add those that the step uses to its saInputDataFiles:")
		for _, file := range code {
			tell("  %s", file)
		}
	}
	tell("next: build the image, and run `lockcheck envelope capture IMAGE`")
	return nil
}

func (o Outline) step(w *workspace.Workspace) (step, error) {
	if len(o.Commands) == 0 || len(o.Outputs) == 0 || slices.ContainsFunc(o.Commands, func(c string) bool { return strings.TrimSpace(c) == "" }) {
		return step{}, errors.New("a project needs a command, and a file that it makes, as in\n" +
			`lockcheck envelope init --run "python3 count.py" --input trees.csv --output total.json`)
	}
	s := step{ID: stepID(o.Commands[0]), Dir: workingDir(w.Root), Commands: o.Commands, Inputs: []string{}}
	s.Name = strings.ToUpper(s.ID[:1]) + s.ID[1:]
	outputs, err := expand(w, s.Dir, "--output", o.Outputs)
	if err != nil {
		return s, err
	}
	inputs, err := expand(w, s.Dir, "--input", o.Inputs)
	if err != nil {
		return s, err
	}
	for _, input := range inputs {
		switch _, made := slices.BinarySearch(outputs, input); {
		case made && slices.ContainsFunc(o.Inputs, func(given string) bool { return path.Join(s.Dir, given) == input }):
			return s, fmt.Errorf("%s is both an input and an output, and a rerun starts without its outputs", input)
		case made, strings.HasPrefix(input, vaibify.Dir+"/"), vaibify.Unpinnable(input): // a directory held it
		case w.Snapshot.File(input) == nil:
			return s, fmt.Errorf("--input: there is no file %s", input)
		default:
			s.Inputs = append(s.Inputs, input)
		}
	}
	for _, output := range outputs {
		relative, _ := filepath.Rel(s.Dir, output) // both start at the root
		s.Outputs = append(s.Outputs, filepath.ToSlash(relative))
	}
	return s, nil
}

// stepID names a step after the first word of its command that looks like a script.
func stepID(command string) string {
	for word := range strings.FieldsSeq(command) {
		stem := strings.ToLower(strings.TrimSuffix(path.Base(word), path.Ext(word)))
		words := strings.FieldsFunc(stem, func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') })
		if isCode(word) && len(words) > 0 {
			return strings.Join(words, "-")
		}
	}
	return "run"
}
