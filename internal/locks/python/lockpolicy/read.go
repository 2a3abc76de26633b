package lockpolicy

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// Setting says where the policy is.
var Setting = &engine.Setting{
	Owner: "policy", Key: "file", Kind: engine.PathSetting,
	Doc:     "The lock policy.",
	Default: engine.Value{Word: "requirements/lock-policy.toml"},
}

// parser reads a policy. Only bad TOML is an error: all else is among the policy's faults.
var parser = &engine.Parser[*Policy]{Limit: sizeLimit, Parse: parse}

// These bound the work that a policy can ask for, which is a product of its locks and platforms.
const (
	sizeLimit   = 1 << 20
	tableLimit  = 200
	outputLimit = 1000
)

// Load loads the policy. It is nil if the repository has none. A policy with faults is not nil, but
// holds nothing: ask [Policy.Sound] before concluding that it lacks something.
var Load = &engine.Loader[*Policy]{Load: load}

func load(s *engine.Snapshot) *Policy {
	setting := Setting.Get(s)
	file := s.File(setting.Word)
	if file == nil && setting.Set() {
		return &Policy{Faults: []Fault{{
			Span: setting.Span, Subject: setting.Word,
			Message: "the lock policy " + setting.Word + " does not exist", Help: "correct settings.policy.file, or remove it",
		}}}
	}
	if policy, ok := parser.Get(s, file); ok || file == nil {
		return policy
	}
	return &Policy{File: file}
}

func parse(r *engine.Reading) (*Policy, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return nil, err
	}
	if isForeign(root) {
		return &Policy{File: r.File, Foreign: true, Faults: []Fault{{
			Span: r.File.Whole(), Subject: r.File.Path, Message: "this file is not a lockcheck policy, and seems to be another tool's",
			Help: "write it again as docs/guide/moving-over.md in lockcheck's manual shows, or name another file in settings.policy.file",
		}}}, nil
	}
	p := &Policy{File: r.File}
	found := decode(r, root, p)
	if len(found) == 0 {
		p.locate(root)
		p.normalise()
		found = check(p)
	}
	if len(found) == 0 {
		p.expand()
		found = checkOutputs(p)
	}
	if len(found) > 0 {
		return &Policy{File: r.File, Faults: found}, nil
	}
	return p, nil
}

// isForeign tells another tool's file from a policy with a slip in it: it has no lock, and unknown
// keys in place of the schema or for the most part.
func isForeign(root *tree.Node) bool {
	keys, _ := keysOf(reflect.TypeFor[Policy]())
	unknown := slices.DeleteFunc(slices.Clone(root.Members()), func(n *tree.Node) bool { return slices.Contains(keys, n.Key().Value) })
	return root.Get("lock").Kind() != tree.List && len(unknown) > 0 && (root.Get("schema") == nil || 2*len(unknown) > len(root.Members()))
}

// locate gives each table its place and, where it is known by its key, its name.
func (p *Policy) locate(root *tree.Node) {
	p.node = root
	for _, n := range root.Get("platform").Members() {
		platform := p.Platform[n.Key().Value]
		platform.Name, platform.node = n.Key().Value, n
		p.Platforms = append(p.Platforms, platform)
	}
	for name, index := range p.Index {
		index.Name, index.node = name, root.Get("index", name)
	}
	for i, binding := range p.Bindings {
		binding.node = root.Get("bind").Item(i)
	}
	for i, lock := range p.Locks {
		lock.node = root.Get("lock").Item(i)
	}
	if p.Audit == nil {
		return
	}
	p.Audit.node = root.Get("audit")
	for _, n := range root.Get("audit", "surface").Members() {
		surface := p.Audit.Surface[n.Key().Value]
		surface.Name, surface.node = n.Key().Value, n
		p.Audit.Surfaces = append(p.Audit.Surfaces, surface)
	}
}

func (p *Policy) normalise() {
	p.Compiler = cleanPath(p.Compiler)
	each(p.BuildFromSource, pep508.Name)
	each(p.DirectURLs, pep508.Name)
	for _, binding := range p.Bindings {
		each(binding.Packages, pep508.Name)
		each(binding.Local, func(tag string) string { return strings.ReplaceAll(pep508.Name(tag), "-", ".") })
	}
	for _, lock := range p.Locks {
		lock.Output = cleanPath(lock.Output)
		each(lock.Inputs, cleanPath)
	}
	if p.Audit != nil {
		p.Audit.Accepted = cleanPath(p.Audit.Accepted)
		each(p.Audit.NonPyPI, pep508.Name)
		for _, surface := range p.Audit.Surfaces {
			each(surface.Supplements, cleanPath)
		}
	}
}

func each(values []string, change func(string) string) {
	for i, value := range values {
		values[i] = change(value)
	}
}

func cleanPath(name string) string {
	if name == "" {
		return ""
	}
	return path.Clean(name)
}

// expand lists the files that the locks stand for.
func (p *Policy) expand() {
	for _, lock := range p.Locks {
		platforms := p.Platforms
		if lock.Universal() {
			platforms = []*Platform{nil}
		}
		for _, platform := range platforms {
			output := p.outputOf(lock, platform)
			lock.Outputs, p.Outputs = append(lock.Outputs, output), append(p.Outputs, output)
		}
	}
}

func (p *Policy) outputOf(lock *Lock, platform *Platform) *Output {
	output := &Output{
		Lock: lock, Platform: platform,
		Path:      strings.ReplaceAll(lock.Output, platformVariable, platform.String()),
		OnlyIndex: p.Index[lock.OnlyIndex[platform.String()]],
	}
	extended := map[*Output]bool{}
	for _, name := range lock.Extends {
		lower := p.Lock(name).On(platform)
		for _, below := range append([]*Output{lower}, lower.Extends...) {
			if !extended[below] {
				extended[below], output.Extends = true, append(output.Extends, below)
			}
		}
	}
	for _, name := range lock.AgreesWith {
		if lower := p.Lock(name).On(platform); !slices.Contains(output.AgreesWith, lower) {
			output.AgreesWith = append(output.AgreesWith, lower)
		}
	}
	return output
}
