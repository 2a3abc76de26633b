// Package flake reads flake.lock, and the inputs that flake.nix declares.
package flake

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// The versions that Nix reads.
const (
	oldestVersion = 5
	newestVersion = 7
)

// A lockFile is one flake.lock.
type lockFile struct {
	root     *node
	nodes    map[string]*node
	packages []*model.Package
}

type node struct {
	pkg      *model.Package
	original reference
	inputs   []*input
	named    map[string]*input
}

// An input is an edge: to the node that a key names, or along a path of input names from the root.
type input struct {
	name model.Text
	// key is the path, with slashes between, if follows is set.
	key     model.Text
	follows bool

	state  state
	target *node
	// excused says that it has no target because of another input, which is the one to report.
	excused bool
}

var lockParser = &engine.Parser[*lockFile]{Parse: parseLock}

func parseLock(r *engine.Reading) (*lockFile, error) {
	root, err := tree.JSON(r)
	if err != nil {
		return nil, err
	}
	switch version, _ := strconv.Atoi(root.Get("version").Value()); {
	case version > newestVersion:
		r.Newer(root.Get("version").Span())
	case version < oldestVersion:
		return nil, engine.Problemf(root.Get("version").Span().Or(r.File.Whole()), `"version" must be %d or more`, oldestVersion)
	}
	l := &lockFile{nodes: map[string]*node{}}
	var nodes []*node
	for _, member := range root.Get("nodes").Members() {
		n, err := parseNode(member)
		if err != nil {
			return nil, err
		}
		nodes, l.packages = append(nodes, n), append(l.packages, n.pkg)
		l.nodes[member.Key().Value] = n
	}
	if l.root = l.nodes[root.Get("root").Value()]; l.root == nil {
		return nil, engine.Problemf(root.Get("root").Span().Or(r.File.Whole()), `"root" must name one of the nodes`)
	}
	l.root.pkg.Root, l.root.pkg.Source = true, model.Source{Kind: model.FromPath}
	return l, l.link(nodes)
}

func parseNode(member *tree.Node) (*node, error) {
	locked, inputs := member.Get("locked"), member.Get("inputs")
	if err := cmp.Or(member.Want(tree.Map), locked.Want(tree.Map), inputs.Want(tree.Map), locked.Get("narHash").Want(tree.String)); err != nil {
		return nil, err
	}
	n := &node{original: referenceOf(member.Get("original")), named: map[string]*input{}}
	n.pkg = packageOf(member.Key(), locked, n.original)
	for _, edge := range inputs.Members() {
		in := &input{name: edge.Key(), key: edge.Text(), follows: edge.Kind() == tree.List}
		if in.follows {
			in.key = model.Text{Value: strings.Join(edge.Values(), "/"), Span: in.name.Span}
		} else if err := edge.Want(tree.String); err != nil {
			return nil, err
		}
		n.inputs, n.named[in.name.Value] = append(n.inputs, in), in
	}
	return n, nil
}

func packageOf(key model.Text, locked *tree.Node, original reference) *model.Package {
	ref, narHash := referenceOf(locked), locked.Get("narHash").Text()
	// Content without a commit may change under one URL, so its hash is all the version that it has.
	pkg := &model.Package{Name: withoutNumber(key), Identity: key.Value, Version: cmp.Or(ref.rev, narHash)}
	pkg.Source = model.Source{Kind: model.FromURL, URL: ref.url()}
	nar := model.Artifact{Hashes: digest.SRI(narHash), Span: pkg.Source.URL.Span, Mismatch: ref.departure(original)}
	switch {
	case ref.kind == "path" && !strings.HasPrefix(ref.location.Value, "/"):
		pkg.Version, pkg.Source.Kind = model.Text{}, model.FromPath
		return pkg
	case ref.versioned() && !model.IsCommit(ref.rev.Value):
		// A hash finds nothing once the branch has moved, and Nix calls such an input unlocked.
		pkg.Version, pkg.Source.Kind, pkg.Source.Revision = model.Text{}, model.FromVCS, cmp.Or(ref.rev, ref.ref)
		return pkg
	case ref.versioned() && nar.Hashes != nil: // some versions of Nix refuse a commit without a hash
		pkg.Source.Kind, pkg.Source.Revision = model.FromVCS, ref.rev
		nar.ID = ref.kind
		for _, option := range []string{"submodules", "lfs", "exportIgnore"} {
			if locked.Get(option).True() {
				nar.ID += "+" + option
			}
		}
	}
	pkg.Artifacts = []model.Artifact{nar}
	return pkg
}

// withoutNumber drops the "_2" that tells nodes of one name apart, and shifts from one lock to the next.
func withoutNumber(key model.Text) model.Text {
	if stem := strings.TrimRight(key.Value, "0123456789"); stem != key.Value && len(stem) > 1 {
		if name, numbered := strings.CutSuffix(stem, "_"); numbered {
			key.Value = name
		}
	}
	return key
}
