// Package tox reads the configuration of tox and expands the commands of its environments, without running anything.
package tox

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// A config has the sections of a file, under the names that they have in tox.ini.
type config struct {
	sections map[string]section
	// environments are those that have a section, in the order of the file.
	environments []string
}

// A section has settings by their keys, without underscores, since most keys have both spellings.
type section map[string]*setting

type setting struct {
	key   engine.Span
	lines []line
}

// A line is one item of a setting: a text or, in TOML, the words of a command.
type line struct {
	model.Text
	words []model.Text
	// factors is the condition in front of it, such as "py313,!lint".
	factors string
}

const (
	core = "tox"
	base = "testenv"
)

func plainKey(key string) string { return strings.ReplaceAll(key, "_", "") }

var parser = &engine.Parser[*config]{Limit: 4 << 20, Parse: func(r *engine.Reading) (*config, error) {
	c := &config{sections: map[string]section{}}
	if path.Ext(r.File.Path) != ".toml" {
		if err := format.Damage(r); err != nil {
			return nil, err
		}
		if !strings.Contains(r.Text, "[tox") && !strings.Contains(r.Text, "["+base) { // other tools keep their settings there too
			return nil, engine.ErrOtherFormat
		}
		script.Ignores(r)
		return c, c.readINI(r.File.Span(0, len(r.Text)))
	}
	shared := r.File.Name() == "pyproject.toml"
	if shared && !strings.Contains(r.Text, "tool.tox") {
		return nil, engine.ErrOtherFormat
	}
	root, err := tree.TOML(r)
	if shared {
		if root = root.Get("tool", "tox"); root == nil { // a fault of the file is for the reader of manifests to report
			return nil, engine.ErrOtherFormat
		}
	}
	if err != nil {
		return nil, err
	}
	if legacy := root.Get("legacy_tox_ini"); legacy != nil {
		return c, c.readINI(legacy.Span())
	}
	return c, c.readTOML(root)
}}

// open returns the section of a name, and adds it if it is new.
func (c *config) open(name string) section {
	if c.sections[name] == nil {
		c.sections[name] = section{}
		if pattern, found := strings.CutPrefix(name, base+":"); found {
			for _, environment := range alternatives(pattern) {
				c.environments = append(c.environments, environment)
				if c.sections[base+":"+environment] == nil {
					c.sections[base+":"+environment] = c.sections[name]
				}
			}
		}
	}
	return c.sections[name]
}

func (c *config) readINI(at engine.Span) error {
	var in section
	var current *setting
	offset, indent, continued := at.Start, 0, false
	for physical := range strings.Lines(strings.ReplaceAll(at.Text(), "\r", "\n")) { // Python takes any line end
		span := at.File.Span(offset, offset+len(physical))
		text := model.Text{Value: span.Text(), Span: span}.Trim()
		depth := text.Span.Start - offset
		offset += len(physical)
		if text.Value == "" || text.Value[0] == '#' || text.Value[0] == ';' {
			continue
		}
		text, _, _ = text.Cut(" #")
		switch i := strings.IndexAny(text.Value, "=:"); {
		case current != nil && depth > indent:
			current.add(text.Trim(), continued)
		case text.Value[0] == '[' && strings.Contains(text.Value, "]"):
			in, current = c.open(strings.TrimPrefix(text.Value[1:strings.LastIndexByte(text.Value, ']')], "tox:")), nil
		case in == nil || i <= 0:
			return engine.Problemf(text.Span, "this line is neither a [section], nor a setting in one, nor indented below a setting")
		default:
			key := text.Slice(0, i).Trim()
			current, indent = &setting{key: key.Span}, depth
			in[plainKey(strings.ToLower(key.Value))] = current
			current.add(text.Slice(i+1, len(text.Value)).Trim(), false)
		}
		continued = strings.HasSuffix(text.Trim().Value, `\`)
	}
	return nil
}

// add adds a line of an INI file, or the rest of the last one.
func (s *setting) add(text model.Text, continues bool) {
	if continues && len(s.lines) > 0 {
		last := &s.lines[len(s.lines)-1]
		last.Span.End = text.Span.End
		last.Value = last.Span.Text()
		return
	}
	next := line{Text: text}
	if factors, rest, found := text.Cut(": "); found && isCondition(factors.Value) {
		next = line{Text: rest.Trim(), factors: factors.Value}
	}
	if next.Value != "" {
		s.lines = append(s.lines, next)
	}
}

func (c *config) readTOML(root *tree.Node) error {
	tables := append([]*tree.Node{root, root.Get("env_run_base")}, root.Get("env").Members()...)
	for i, table := range tables {
		name := base + ":" + table.Key().Value
		if i < 2 {
			name = [...]string{core, base}[i]
		}
		if table == nil {
			continue
		}
		in := c.open(name)
		for _, member := range table.Members() {
			key := plainKey(member.Key().Value)
			if err := member.Want(tree.List); err != nil && strings.HasPrefix(key, "commands") && member.Get("replace") == nil {
				return err
			}
			in[key] = &setting{member.Key().Span, linesOf(member)}
		}
	}
	return nil
}

func linesOf(node *tree.Node) (lines []line) {
	if node.Kind() == tree.Map && node.Get("replace") == nil { // as set_env is
		for _, member := range node.Members() {
			lines = append(lines, line{Text: model.Text{Value: member.Key().Value + "=" + textOf(member).Value, Span: member.Span()}})
		}
		return lines
	}
	for _, item := range node.OneOrMany() {
		next := line{Text: textOf(item)}
		for _, word := range item.Items() {
			next.words = append(next.words, textOf(word))
		}
		if lines = append(lines, next); item.Get("default").Item(0).Kind() == tree.List { // commands that arguments may replace
			lines = append(lines[:len(lines)-1], linesOf(item.Get("default"))...)
		}
	}
	return lines
}

// textOf returns a scalar, or a replacement as tox.ini would write it.
func textOf(node *tree.Node) model.Text {
	text := node.Text()
	switch of := node.Get("of"); node.Get("replace").Value() {
	case "":
	case "posargs":
		text.Value = "{posargs:" + strings.Join(node.Get("default").Values(), " ") + "}"
	case "env":
		text.Value = "{env:" + node.Get("name").Value() + ":" + node.Get("default").Value() + "}"
	case "ref":
		name, key := base+":"+node.Get("env").Value(), node.Get("key").Value()
		if keys := of.Values(); len(keys) > 1 {
			if name, key = base+":"+keys[len(keys)-2], keys[len(keys)-1]; keys[len(keys)-2] == "env_run_base" {
				name = base
			}
		}
		text.Value = "{[" + name + "]" + key + "}"
	default:
		text.Value = script.Placeholder(node.Get("replace").Value())
	}
	return text
}
