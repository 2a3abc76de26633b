package envelope

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/vaibify"
)

// ManifestSound checks that there is a manifest, and that vaibify reads it as it looks.
func (s Subject) ManifestSound() []engine.Finding {
	var f findings
	switch {
	case s.absent(vaibify.ManifestPath):
		at := s.ClaimedAt
		if environment := s.Snapshot.File(vaibify.EnvironmentPath); environment != nil {
			at = environment.Whole()
		}
		f.fail(at, vaibify.ManifestPath, "there is no %s", vaibify.ManifestPath).help(runSeal)
	case s.Manifest == nil:
	case len(s.Manifest.Entries) == 0:
		f.fail(s.Manifest.File.Whole(), vaibify.ManifestPath, "the manifest has no entries").help(runSeal)
	default:
		if fault := vaibify.Misread(s.Manifest); fault != nil {
			f.fail(fault.Span, "form", "vaibify cannot read the manifest: %s", fault.Message).
				help("if git converted it, mark it `-text` in .gitattributes and check it out again; otherwise " + runSeal)
		} else if fault := vaibify.Untidy(s.Manifest); fault != nil {
			f.warn(fault.Span, "form", "%s", fault.Message).help(runSeal)
		}
	}
	return f
}

// hasEntries reports whether there is a manifest to hold other things to.
func (s Subject) hasEntries() bool { return s.Manifest != nil && len(s.Manifest.Entries) > 0 }

// reportedAbsent reports whether the lack of a file is already reported at its entry in the manifest.
func (s Subject) reportedAbsent(name string) bool {
	return s.absent(name) && s.hasEntries() && s.Pinned(name) != nil && s.Reported("checksum-match")
}

// ManifestPathsSafe checks that each entry is inside the repository, once.
func (s Subject) ManifestPathsSafe() []engine.Finding {
	if s.Manifest == nil {
		return nil
	}
	return s.Claim().BadPaths(s.Snapshot)
}

// ManifestMatches checks each file against its entry.
func (s Subject) ManifestMatches() []engine.Finding {
	if s.Manifest == nil {
		return nil
	}
	return s.Claim().Mismatches(s.Snapshot)
}

// ManifestComplete checks that the manifest holds the whole required set.
func (s Subject) ManifestComplete() []engine.Finding {
	if !s.hasEntries() || !s.loads() {
		return nil
	}
	f := findings(s.DeclarationsResolve())
	for _, required := range s.Project.Required(s.Snapshot) {
		if s.Pinned(required.Path) != nil {
			continue
		}
		help := runSeal
		if s.absent(required.Path) {
			help = "the file is absent too: make it or drop its declaration, then " + runSeal
		}
		f.fail(s.Manifest.File.Whole(), required.Path, "the manifest lacks %s", required.Path).help(help)
		f[len(f)-1].Related = []engine.Note{{Span: required.Written.Span, Message: "declared here"}}
	}
	return f
}

// EntriesBelong checks that the manifest holds no record of a rerun, and warns of files that a clone lacks.
func (s Subject) EntriesBelong() []engine.Finding {
	if s.Manifest == nil {
		return nil
	}
	var f findings
	for _, e := range s.Manifest.Entries {
		switch {
		case vaibify.Unpinnable(e.Path):
			f.fail(e.Name.Span, e.Path, "the manifest must never hold %s, which itself depends on the manifest", e.Path).help(runSeal)
		case e.Path != "" && !s.absent(e.Path) && !s.shipped(e.Path):
			f.warn(e.Name.Span, e.Path, "git does not track %s, so a clone lacks it", e.Path).help("add it with `git add --force`")
		}
	}
	return f
}

// shipped reports whether git tracks a file, or the submodule or link above it.
func (s Subject) shipped(name string) bool {
	return slices.ContainsFunc(slices.Collect(format.Upward(name)), s.Snapshot.Tracked)
}

// CodePinned warns of each file of the repository that a command names and the manifest lacks.
func (s Subject) CodePinned() []engine.Finding {
	if !s.hasEntries() || !s.loads() {
		return nil
	}
	settled := map[string]bool{} // ManifestComplete answers for these
	for _, required := range s.Project.Required(s.Snapshot) {
		settled[required.Path] = true
	}
	var f findings
	for _, step := range s.Project.Steps {
		for _, command := range step.Commands {
			if !step.Executed() || command.Section.IsTest() {
				continue
			}
			if word, found := expansion(command.Text); found {
				f.doubt(word.Span, word.Value, "the shell decides what %s stands for, so it is not known whether that is pinned", word.Value).
					help("write it out in the command")
			}
			for _, word := range vaibify.Words(command.Text) {
				name := s.fileNamed(step, word.Value)
				if !settled[name] && s.Pinned(name) == nil && !vaibify.Unpinnable(name) && s.Snapshot.Listed(name) && !s.absent(name) {
					settled[name] = true
					f.warn(word.Span, name, "the step %s uses %s, which the manifest does not pin", step.Name.Value, name).
						help("declare it in the step's saInputDataFiles, then " + runSeal)
				}
			}
		}
	}
	return f
}

// fileNamed returns the path from the root that a word of a command would name.
func (s Subject) fileNamed(step *vaibify.Step, word string) string {
	const root = "/\x00" // no path of a repository starts so
	word = strings.Trim(word[strings.IndexByte(word, '=')+1:], `"';&()<>|`)
	switch name, rooted := strings.CutPrefix(s.Project.Expand(word, root), root); {
	case rooted:
		return path.Join(".", name)
	case path.IsAbs(name):
		return ""
	default:
		return path.Join(step.Dir, name)
	}
}

// expansion returns the first variable, command substitution or wildcard of a command.
func expansion(command model.Text) (word model.Text, found bool) {
	program, err := syntax.NewParser().Parse(strings.NewReader(command.Value), "")
	if err != nil {
		return word, false // what the shell would refuse reads no file
	}
	isWildcard := func(part syntax.WordPart) bool {
		literal, unquoted := part.(*syntax.Lit)
		return unquoted && strings.Contains(literal.Value, "*")
	}
	syntax.Walk(program, func(node syntax.Node) bool {
		var expands bool
		switch node := node.(type) {
		case *syntax.ParamExp, *syntax.CmdSubst:
			expands = true
		case *syntax.Word:
			expands = slices.ContainsFunc(node.Parts, isWildcard)
		}
		if expands && !found {
			word, found = command.Slice(int(node.Pos().Offset()), min(int(node.End().Offset()), len(command.Value))), true
		}
		return !found
	})
	return word, found
}

// BasenamesUnique checks that no two published files share a base name, since a deposit is flat.
func (s Subject) BasenamesUnique() []engine.Finding {
	if !s.loads() {
		return nil
	}
	var f findings
	first, reported := map[string]vaibify.Path{}, map[string]bool{}
	for _, file := range slices.Concat(s.envelopeFiles(), s.publishedFiles()) {
		base := path.Base(file.Path)
		earlier, taken := first[base]
		switch {
		case !taken:
			first[base] = file
		case earlier.Path != file.Path && !reported[file.Path]:
			reported[file.Path] = true
			f.fail(file.Written.Span, base, "%s and %s have the same base name, and a deposit has no directories", earlier.Path, file.Path).
				help("rename one of them")
			f[len(f)-1].Related = []engine.Note{{Span: earlier.Written.Span, Message: "the other file"}}
		}
	}
	return f
}

func wholeFile(f *engine.File) vaibify.Path {
	return vaibify.Path{Path: f.Path, Written: model.Text{Value: f.Path, Span: f.Whole()}}
}

// envelopeFiles returns the files of the envelope that exist.
func (s Subject) envelopeFiles() []vaibify.Path {
	var files []vaibify.Path
	for _, name := range vaibify.EnvelopePaths() {
		if f := s.Snapshot.File(name); f != nil {
			files = append(files, wholeFile(f))
		}
	}
	return files
}

// publishedFiles returns what Level 2 publishes: the project files and all that the project declares.
func (s Subject) publishedFiles() []vaibify.Path {
	var files []vaibify.Path
	for _, project := range s.Projects {
		files = append(files, wholeFile(project.File))
	}
	return append(files, slices.DeleteFunc(s.Project.Declared(s.Snapshot), func(d vaibify.Path) bool { return d.Path == "" })...)
}
