package gomod

import (
	"cmp"
	"errors"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// A modFile is one go.mod.
type modFile struct {
	file         *engine.File
	path         string
	goVersion    model.Text
	requirements []requirement
	// highest has the version that it requires of each module.
	highest  map[string]model.Text
	excluded map[module.Version]bool
	// void are the requirements that it also excludes, which go drops.
	void         []requirement
	replacements replacements
}

// A requirement is a module at a version or, with no version, a directory that replaces one.
type requirement struct {
	path, version model.Text
	indirect      bool
}

func (r requirement) key() module.Version {
	return module.Version{Path: r.path.Value, Version: r.version.Value}
}

func (r requirement) local() bool    { return r.version.Value == "" }
func (r requirement) floating() bool { return !isExact(r.version.Value) }

func isExact(v string) bool { return module.CanonicalVersion(v) == v }

// replacements has the target of each replace directive. A key without a version stands for all.
type replacements map[module.Version]requirement

// apply returns what stands in for a requirement, and whether anything does.
func (rs replacements) apply(r requirement) (requirement, bool) {
	for _, key := range []module.Version{r.key(), {Path: r.path.Value}} {
		if target, found := rs[key]; found {
			target.indirect = r.indirect
			return target, true
		}
	}
	return r, false
}

var modParser = &engine.Parser[*modFile]{Parse: parseMod}

func parseMod(r *engine.Reading) (*modFile, error) {
	r.Comments("//")
	parsed, err := parseKnown(r, modfile.Parse)
	if err != nil {
		return nil, format.UnlessTemplate(r, syntaxProblem(r, err))
	}
	m := &modFile{file: r.File, replacements: readReplacements(r, parsed.Replace)}
	if parsed.Module != nil {
		m.path = parsed.Module.Mod.Path
	}
	if parsed.Go != nil {
		m.goVersion = lastWord(r, parsed.Go.Syntax)
	}
	m.highest, m.excluded = make(map[string]model.Text, len(parsed.Require)), map[module.Version]bool{}
	for _, exclude := range parsed.Exclude {
		m.excluded[exclude.Mod] = true
	}
	for _, require := range parsed.Require {
		req := readRequirement(r, require.Syntax, require.Mod)
		if req.indirect = require.Indirect; m.excluded[require.Mod] {
			m.void = append(m.void, req)
			continue
		}
		m.requirements = append(m.requirements, req)
		if semver.Compare(req.version.Value, m.highest[req.path.Value].Value) >= 0 {
			m.highest[req.path.Value] = req.version
		}
	}
	return m, nil
}

// acceptQuery lets a branch or "latest" through the parser, by standing a version in for it. What
// was written is then read from the text.
func acceptQuery(path, v string) (string, error) {
	if isExact(v) {
		return v, nil
	}
	_, major, _ := module.SplitPathVersion(path)
	return cmp.Or(strings.TrimSuffix(strings.TrimLeft(major, "/."), "-unstable"), "v0") + ".0.0", nil
}

func syntaxProblem(r *engine.Reading, err error) error {
	if list, ok := errors.AsType[modfile.ErrorList](err); ok && len(list) > 0 {
		at := min(list[0].Pos.Byte, len(r.Text))
		err = r.Errorf(at, at, "invalid %s: %v", r.File.Name(), list[0].Err)
	}
	return cmp.Or(format.Damage(r), err)
}

func readReplacements(r *engine.Reading, directives []*modfile.Replace) replacements {
	rs := replacements{}
	for _, replace := range directives {
		rs[replace.Old] = readRequirement(r, replace.Syntax, replace.New)
	}
	return rs
}

// readRequirement finds the module that ends a line, since the parser places only whole lines.
func readRequirement(r *engine.Reading, line *modfile.Line, m module.Version) requirement {
	req := requirement{path: model.Text{Value: m.Path, Span: r.File.Span(line.Start.Byte, line.End.Byte)}}
	if i := strings.LastIndex(req.path.Span.Text(), m.Path); i >= 0 {
		req.path.Span = r.File.Span(line.Start.Byte+i, line.Start.Byte+i+len(m.Path))
	}
	if m.Version != "" {
		req.version = lastWord(r, line)
	}
	return req
}

func lastWord(r *engine.Reading, line *modfile.Line) model.Text {
	text := strings.TrimRight(r.Text[line.Start.Byte:line.End.Byte], "\"`")
	start := strings.LastIndexAny(text, " \t\"`") + 1
	return model.Text{Value: text[start:], Span: r.File.Span(line.Start.Byte+start, line.Start.Byte+len(text))}
}
