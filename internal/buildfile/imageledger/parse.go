package imageledger

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

func parse(r *engine.Reading) (*Ledger, error) {
	root, err := tree.JSON(r)
	if err == nil && isForeign(root) {
		return &Ledger{File: r.File, foreign: true}, nil
	}
	if err := cmp.Or(err, root.Want(tree.Map), root.Get("images").Want(tree.List)); err != nil {
		return nil, err
	}
	l := &Ledger{File: r.File, byTag: map[[2]string]*Entry{}, byDigest: map[[2]string]*Entry{}, images: root.Get("images").Span()}
	version := root.Get("schema")
	if number, _ := strconv.Atoi(version.Value()); version.Kind() == tree.Number && number > schema {
		return nil, engine.UnknownVersion(version.Span())
	} else if version.Kind() != tree.Number || number != schema {
		l.fault(version.Span().Or(r.File.Whole()), "schema", `"schema" must be 1`)
	}
	if root.Get("images") == nil {
		l.fault(r.File.Whole(), "images", `the ledger has no "images"`)
	}
	l.onlyKeys(root, "schema", "images")
	for _, node := range root.Get("images").Items() {
		before := len(l.Faults)
		entry := l.readEntry(node)
		entry.Faulty = len(l.Faults) > before
		l.Entries = append(l.Entries, entry)
	}
	return l, nil
}

// isForeign tells another tool's file from a ledger with a slip in it: it has unknown keys in place
// of the schema, or of an entry's.
func isForeign(root *tree.Node) bool {
	known, unknown := map[string]bool{}, map[string]bool{}
	for _, node := range slices.Concat([]*tree.Node{root}, root.Items(), root.Get("images").Items()) {
		for _, member := range node.Members() {
			if key := member.Key().Value; slices.Contains([]string{"schema", "images", "reference", "digest", "platforms"}, key) {
				known[key] = true
			} else {
				unknown[key] = true
			}
		}
	}
	number, _ := strconv.Atoi(root.Get("schema").Value())
	return number <= schema && len(unknown) > 0 && (!known["schema"] || !known["reference"] && len(unknown) > 1)
}

func (l *Ledger) fault(at engine.Span, subject, message string) {
	l.Faults = append(l.Faults, Fault{at, subject, message})
}

func (l *Ledger) onlyKeys(node *tree.Node, keys ...string) {
	for _, member := range node.Members() {
		if key := member.Key(); !slices.Contains(keys, key.Value) {
			l.fault(key.Span, key.Value, strconv.Quote(key.Value)+" is not a key here; the keys are "+strings.Join(keys, ", "))
		}
	}
}

func (l *Ledger) readEntry(node *tree.Node) *Entry {
	e := &Entry{Reference: node.Get("reference").Text(), Digest: node.Get("digest").Text(), span: node.Span()}
	name, opening := e.Reference.Value, l.File.Span(e.span.Start, e.span.Start)
	ref := image.Reference(model.InDeployment, e.Reference, name)
	if ref.Source == "" || ref.Tag == "" || strings.Contains(name, "@") {
		l.fault(e.Reference.Span.Or(opening), name, `an entry's "reference" must be NAME:TAG`)
		return e
	}
	e.Source, e.Tag = ref.Source, ref.Tag
	if first := l.Find(e.Source, e.Tag); first != nil {
		l.fault(e.Reference.Span, name, name+" is listed twice")
		first.Faulty = true
	} else {
		l.byTag[[2]string{e.Source, e.Tag}] = e
	}
	l.byDigest[[2]string{e.Source, e.Digest.Value}] = e
	l.onlyKeys(node, "reference", "digest", "platforms")
	if fault := image.DigestFault(e.Digest.Value, "sha256"); fault != "" {
		l.fault(e.Digest.Span.Or(e.Reference.Span), name, name+" has no valid digest: "+fault)
	}
	platforms := node.Get("platforms")
	if platforms.Want(tree.Map) != nil {
		l.fault(platforms.Key().Span, name, `"platforms" must map each OS/ARCHITECTURE to a digest`)
	}
	for _, member := range platforms.Members() {
		p := Platform{member.Key(), member.Text()}
		e.Platforms = append(e.Platforms, p)
		parts := strings.Split(p.Name.Value, "/")
		switch fault := image.DigestFault(p.Digest.Value, "sha256"); {
		case len(parts) < 2 || len(parts) > 3 || slices.Contains(parts, ""):
			l.fault(p.Name.Span, name, strconv.Quote(p.Name.Value)+" is not OS/ARCHITECTURE")
		case fault != "":
			l.fault(p.Digest.Span, name, name+" has no valid digest for "+p.Name.Value+": "+fault)
		case p.Digest.Value == e.Digest.Value && len(platforms.Members()) > 1:
			l.fault(e.Digest.Span, name, name+" has the digest of "+p.Name.Value+" in place of that of its index")
		}
	}
	return e
}
