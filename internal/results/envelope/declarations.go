package envelope

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// InputsDeclared checks that each step lists its raw inputs, or says that it has none.
func (s Subject) InputsDeclared() []engine.Finding {
	if !s.loads() {
		return nil
	}
	var f findings
	for _, step := range s.Project.Steps {
		if !step.DeclaresAI && !step.NoInputs && len(step.Inputs) == 0 {
			f.fail(step.Name.Span, step.Name.Value, "the step %s does not declare its input data", step.Name.Value).
				help("list its raw inputs in saInputDataFiles, or set bNoInputData to true")
		}
	}
	return f
}

// AIStepPresent checks that the project has the step that declares how AI was used.
func (s Subject) AIStepPresent() []engine.Finding {
	var f findings
	if s.loads() && !slices.ContainsFunc(s.Project.Steps, func(step *vaibify.Step) bool { return step.DeclaresAI }) {
		f.fail(s.Project.File.Whole(), "ai-declaration", "the project has no AI declaration step").help("add the AI Declaration step in vaibify")
	}
	return f
}

// ModelsDeclared checks that the AI models that were used are declared in full.
func (s Subject) ModelsDeclared() []engine.Finding {
	if !s.loads() {
		return nil
	}
	var f findings
	if len(s.Project.Models) == 0 {
		f.fail(s.Project.ModelsAt, "models", "the project declares no AI model").help("declare them in dictAiProvenance.listDeclaredModels")
	}
	for _, model := range s.Project.Models {
		if len(model.Blank) > 0 {
			f.fail(model.Name.Span, model.Name.Value, "this model's declaration lacks %s", some(model.Blank)).help("fill in each of them")
		}
	}
	return f
}

// PersonalLayerAnswered checks that the author said whether their own AI configuration is published.
func (s Subject) PersonalLayerAnswered() []engine.Finding {
	var f findings
	if s.loads() && !slices.Contains([]string{"none", "declared-private", "included"}, s.Project.PersonalLayer.Value) {
		f.fail(s.Project.PersonalLayer.Span, "personal-layer", "the project does not say whether a personal AI configuration was used").
			help(`set dictAiProvenance.dictPersonalLayer.sStatus to "none", "declared-private" or "included"`)
	}
	return f
}

// ArchiveAnswered checks that the author decided whether to archive a pinned image. To have
// deposited it, or an earlier one, is to have decided.
func (s Subject) ArchiveAnswered() []engine.Finding {
	e := s.Environment
	if !s.loads() || e == nil || !e.ImagePinned() || e.Archive != nil || e.Lineage != nil {
		return nil
	}
	var f findings
	if answer := s.Project.ImageArchive; !slices.Contains([]string{"archived", "referenced", "declined"}, answer.Value) {
		f.fail(answer.Span, "image-archive", "the project does not say whether its image is archived").
			help(`deposit the image from vaibify, or set dictImageArchive.sAnswer to "referenced" or "declined"`)
	}
	return f
}

// BinariesDeclared checks that the project lists its standalone binaries, or says that it has none.
func (s Subject) BinariesDeclared() []engine.Finding {
	if !s.loads() {
		return nil
	}
	const help = "set bNoStandaloneBinaries to true with no entries, or to false with each binary in listDeclaredBinaries"
	var f findings
	switch p := s.Project; {
	case p.NoBinaries && len(p.Binaries) > 0:
		f.fail(p.BinariesAt, "binaries", "the project says that it has no standalone binaries, and lists some").help(help)
	case !p.NoBinaries && len(p.Binaries) == 0:
		f.fail(p.BinariesAt, "binaries", "the project does not say whether it uses standalone binaries").help(help)
	default:
		for _, binary := range p.Binaries {
			if len(binary.Blank) > 0 {
				f.fail(binary.Name.Span, binary.Name.Value, "this binary's declaration lacks %s", some(binary.Blank)).help("fill in each of them")
			}
		}
	}
	return f
}

// knownBinaries are the programs that vaibify looks for in commands.
var knownBinaries = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(vplanet|vconverge|multiplanet|bigplanet|vspace)\b`)
})

// UsedBinariesDeclared checks that each well-known binary that a command names is declared.
func (s Subject) UsedBinariesDeclared() []engine.Finding {
	if !s.loads() {
		return nil
	}
	settled := map[string]bool{}
	for _, binary := range s.Project.Binaries {
		settled[path.Base(binary.Name.Value)] = true
	}
	var f findings
	for _, step := range s.Project.Steps {
		for _, command := range step.Commands {
			for _, at := range knownBinaries().FindAllStringIndex(command.Text.Value, -1) {
				if name := command.Text.Slice(at[0], at[1]); !settled[name.Value] {
					settled[name.Value] = true
					f.fail(name.Span, name.Value, "the step %s names the binary %s, which is not declared", step.Name.Value, name.Value).
						help("declare it in listDeclaredBinaries")
				}
			}
		}
	}
	return f
}

// BinariesCaptured checks that the environment has the hash of each declared binary.
func (s Subject) BinariesCaptured() []engine.Finding {
	if !s.loads() || s.Environment == nil || s.Project.NoBinaries {
		return nil
	}
	var f findings
	for _, binary := range s.Project.Binaries {
		if name := binary.Name; strings.TrimSpace(name.Value) != "" && s.Environment.Binaries[name.Value] == "" {
			f.fail(name.Span, name.Value, "the environment records no hash for the binary %s", name.Value).help(s.recapture())
		}
	}
	return f
}

// randomnessSeeded checks for the flag that old project files hold. Newer ones keep it on the author's machine.
func (s Subject) randomnessSeeded() []engine.Finding {
	if !s.loads() {
		return nil
	}
	var f findings
	for _, step := range s.Project.Steps {
		if step.Unseeded.File != nil {
			f.fail(step.Unseeded, step.Name.Value, "vaibify found unseeded randomness in the step %s", step.Name.Value).
				help("seed each generator, and run the step again")
		}
	}
	return f
}
