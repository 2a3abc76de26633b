package vaibify

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A Step is one stage of a project.
type Step struct {
	Name, ID model.Text
	// Label counts automatic steps as A01, A02, and interactive ones as I01, I02.
	Label string
	// Dir is where its commands run, from the root. It is empty if it keeps a token.
	Dir string
	// Disabled is where the step is switched off. It is zero for one that is not.
	Disabled engine.Span
	// Interactive says that a person does the step, so that a rerun carries its outputs as given.
	Interactive bool
	// DeclaresAI marks the step whose output is the declaration of how AI was used.
	DeclaresAI bool
	// Unseeded is where vaibify flagged randomness without a seed. Only old files hold that.
	Unseeded engine.Span

	// Commands are in the order in which a rerun runs them.
	Commands []Command
	Inputs   []Path
	NoInputs bool
	Outputs  []Output
	// Scripts are the Python files that its data and plot commands start.
	Scripts []Path
	// Scratch has the directories that a rerun deletes first.
	Scratch []Path
	Tests   []Test
}

// Executed reports whether a rerun runs the step.
func (s *Step) Executed() bool { return !s.Interactive && s.Disabled.File == nil }

// A Section is a part of a step: its data, its plots or one group of tests.
type Section string

// The sections, in the order in which they run.
const (
	Data         Section = "data"
	Plot         Section = "plot"
	Integrity    Section = "integrity"
	Qualitative  Section = "qualitative"
	Quantitative Section = "quantitative"
	// Legacy has the test commands that belong to no category.
	Legacy Section = "legacy"
)

// IsTest reports whether the section is a group of tests.
func (s Section) IsTest() bool { return s != Data && s != Plot }

// A Command is one shell command, with its tokens as written: see [Project.Expand].
type Command struct {
	// ID is its invocation id, as in "A01.plot.1". It is set by [Step.Invocations].
	ID      string
	Section Section
	Text    model.Text
}

// Invocations returns the commands, each with its id.
func (s *Step) Invocations() []Command {
	commands, counts := slices.Clone(s.Commands), map[Section]int{}
	for i, c := range commands {
		counts[c.Section]++
		commands[i].ID = fmt.Sprintf("%s.%s.%d", s.Label, c.Section, counts[c.Section])
	}
	return commands
}

// An Output is a file that a step makes. The declaration file of an AI declaration has no section.
type Output struct {
	Path
	Section Section
}

// An OutputKind decides how a changed output can still pass.
type OutputKind string

// The kinds of output.
const (
	DataFile OutputKind = "data"
	Raster   OutputKind = "raster"
	Vector   OutputKind = "vector"
)

// KindOf returns the kind of an output, by its extension.
func KindOf(name string) OutputKind {
	switch strings.ToLower(path.Ext(name)) {
	case ".png", ".jpg", ".jpeg", ".tif", ".tiff":
		return Raster
	case ".pdf", ".eps", ".svg":
		return Vector
	}
	return DataFile
}

// A Test is a test file that a step declares. Its paths are from the root: see [Test.Locate].
type Test struct {
	Section Section
	// File and Standards have no Written if they are not declared.
	File, Standards Path
}

// categories has the key of each group of tests.
var categories = []struct {
	key     string
	section Section
}{{"dictIntegrity", Integrity}, {"dictQualitative", Qualitative}, {"dictQuantitative", Quantitative}}

func (r *projectReader) step(n *tree.Node) *Step {
	s := &Step{
		Name: r.text(n.Get("sName")), ID: r.text(n.Get("sStepId")),
		Interactive: truthy(n.Get("bInteractive")), NoInputs: n.Get("bNoInputData").True(),
		DeclaresAI: n.Get("sStepKind").Value() == "ai-declaration",
	}
	s.Name.Span = s.Name.Span.Or(place(n))
	r.require(n, strings.TrimSpace("the step "+s.Name.Value), "sName", "sDirectory", "saPlotCommands", "saPlotFiles")
	s.Dir = r.resolve(".", r.substitute(r.text(n.Get("sDirectory")))).Path
	if enabled := first(n.Get("bRunEnabled"), n.Get("bEnabled")); enabled != nil && !truthy(enabled) {
		s.Disabled = enabled.Span()
	}
	if flag := n.Get("dictVerification", "bUnseededRandomnessWarning"); flag.True() {
		s.Unseeded = flag.Span()
	}
	for _, input := range r.texts(n.Get("saInputDataFiles")) {
		if strings.ContainsAny(input.Value, "\r\n\x00") || slices.ContainsFunc(tokensOf(input), isStepToken) {
			r.fault(input.Span, "an input is a plain path, with no step token, line break or NUL")
		}
		s.Inputs = append(s.Inputs, r.resolve(".", input))
	}
	for _, dir := range r.texts(n.Get("saScratchDirs")) {
		s.Scratch = append(s.Scratch, r.resolve(s.Dir, dir))
	}
	r.readOutputs(s, n)
	r.readCommands(s, n)
	r.readTests(s, n)
	return s
}

// truthy reads a switch that old files wrote as a string or a number.
func truthy(n *tree.Node) bool {
	return !slices.Contains([]string{"", "false", "0", "no", "off", "none", "null"}, strings.ToLower(strings.TrimSpace(n.Value())))
}

func (r *projectReader) readOutputs(s *Step, n *tree.Node) {
	data := r.texts(n.Get("saOutputDataFiles"))
	if r.schema < 8 {
		data = append(data, r.texts(n.Get("saDataFiles"), n.Get("saOutputFiles"))...)
	}
	seen := map[string]bool{}
	add := func(section Section, declared []model.Text) {
		for _, written := range declared {
			if !seen[written.Value] {
				seen[written.Value] = true
				s.Outputs = append(s.Outputs, Output{r.output(s.Dir, written), section})
			}
		}
	}
	add(Data, data)
	add(Plot, r.texts(n.Get("saPlotFiles")))
	if file := r.text(n.Get("sDeclarationFile")).Trim(); s.DeclaresAI && file.Value != "" {
		s.Outputs = append(s.Outputs, Output{Path: r.resolve(".", file)})
	}
}

// output finds an output from the step's directory or, if it has a token, from the root.
func (r *projectReader) output(dir string, written model.Text) Path {
	if strings.Contains(written.Value, "{") {
		dir = "."
	}
	return Path{Path: r.resolve(dir, r.substitute(written)).Path, Written: written}
}

func (r *projectReader) readCommands(s *Step, n *tree.Node) {
	for _, command := range r.texts(n.Get("saDataCommands")) {
		s.Commands = append(s.Commands, Command{Section: Data, Text: command})
	}
	for _, command := range r.texts(n.Get("saPlotCommands")) {
		s.Commands = append(s.Commands, Command{Section: Plot, Text: command})
	}
	for _, command := range s.Commands {
		if script, _ := r.locate(s.Dir, scriptOf(command.Text)); script.Written.Value != "" && script.Path != "" {
			s.Scripts = append(s.Scripts, script)
		}
	}
}

// scriptOf returns the Python file that a command starts, if it does so in the plain way.
func scriptOf(command model.Text) model.Text {
	words := Words(command)
	if words[0].Value == "python" || words[0].Value == "python3" {
		words = slices.DeleteFunc(words[1:], func(word model.Text) bool { return strings.HasPrefix(word.Value, "-") })
	}
	if len(words) > 0 && strings.HasSuffix(words[0].Value, ".py") {
		return words[0]
	}
	return model.Text{}
}

// Words splits a command at white space, as vaibify does when it looks for files.
func Words(command model.Text) []model.Text {
	var words []model.Text
	from := 0
	for word := range strings.FieldsSeq(command.Value) {
		from += strings.Index(command.Value[from:], word)
		words = append(words, command.Slice(from, from+len(word)))
		from += len(word)
	}
	return words
}

func (r *projectReader) readTests(s *Step, n *tree.Node) {
	categorised := map[string]bool{}
	for _, category := range categories {
		declared := n.Get("dictTests", category.key)
		for _, command := range r.texts(declared.Get("saCommands")) {
			s.Commands, categorised[command.Value] = append(s.Commands, Command{Section: category.section, Text: command}), true
		}
		test := Test{Section: category.section}
		if file := r.text(declared.Get("sFilePath")); file.Value != "" {
			test.File, _ = r.locate(".", file)
		}
		if file := r.text(declared.Get("sStandardsPath")); file.Value != "" {
			test.Standards, _ = r.locate(".", file)
		}
		if test.File.Path != "" || test.Standards.Path != "" {
			s.Tests = append(s.Tests, test)
		}
	}
	for _, command := range r.texts(n.Get("saTestCommands")) {
		if !categorised[command.Value] {
			s.Commands = append(s.Commands, Command{Section: Legacy, Text: command})
		}
		for _, word := range Words(command) {
			if file, _ := r.locate(s.Dir, word); path.Ext(file.Path) == ".py" && !strings.HasPrefix(word.Value, "-") {
				s.Tests = append(s.Tests, Test{Section: Legacy, File: file})
			}
		}
	}
}

// Locate returns the test as a tree has it: some files give its paths from the step's directory.
func (t Test) Locate(s *engine.Snapshot, step *Step) Test {
	for _, p := range []*Path{&t.File, &t.Standards} {
		if below := path.Join(step.Dir, p.Path); t.Section != Legacy && p.Path != "" && s.File(p.Path) == nil && s.File(below) != nil {
			p.Path = below
		}
	}
	return t
}
