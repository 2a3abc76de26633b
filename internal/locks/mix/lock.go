package mix

import (
	"cmp"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/version"
)

// An entry is named after its package. Its Identity is the application, by which others ask for it.
type entry struct {
	model.Package
	// repo is its Hex repository, and options are those with which git was asked.
	repo    string
	options map[string]terms
	needs   []dependency
}

var lockParser = &engine.Parser[[]entry]{Limit: maxSize, Interim: true, Parse: parseLock}

func parseLock(r *engine.Reading) ([]entry, error) {
	all, err := lex(r)
	if err != nil || len(all) == 0 { // Mix takes an empty file for an empty lock
		return nil, err
	}
	items, ok := all[1:].elements("{")
	if !ok || !all[0].is(mark, "%") {
		return nil, engine.Problemf(all[0].Span, "the lock must be one map, as in %%{...}")
	}
	var entries []entry
	for _, item := range items {
		key, value := item[0], item[1:]
		arrow := value.at(0).is(mark, "=>")
		if arrow {
			value = value[1:]
		}
		fields, _ := value.elements("{")
		if key.kind != label && !arrow || len(fields) < 2 {
			return nil, engine.Problemf(key.Span, "expected a name and its tuple, with a comma after it")
		}
		e, err := parseEntry(key.Text, fields)
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func parseEntry(app model.Text, fields []terms) (entry, error) {
	field := func(i int) terms { // the tuples of older locks end early
		if i < len(fields) {
			return fields[i]
		}
		return nil
	}
	e := entry{Package: model.Package{Name: app, Identity: app.Value}}
	switch field(0).text().Value {
	case "hex":
		e.Name.Value, e.Version = cmp.Or(field(1).text().Value, app.Value), field(2).text()
		e.Floating, e.repo = !version.IsSemVer(e.Version.Value), cmp.Or(field(6).text().Value, publicRepo)
		if e.Source.Implied = true; e.repo != publicRepo {
			e.Source.Registry = e.repo
		}
		e.Artifacts = []model.Artifact{{ID: "tarball", Hashes: checksums(field(3).text(), field(7).text())}}
		return e, e.readNeeds(field(5))
	case "git":
		e.options, _ = keywords(fields[min(3, len(fields)):])
		e.Version = e.options["tag"].text()
		e.Source = model.Source{Kind: model.FromVCS, URL: field(1).text(), Revision: field(2).text(), Tagged: e.Version.Value != ""}
	default:
		e.Source.Kind = model.FromPlugin
	}
	return e, nil
}

// checksums reads the sum of the files in a tarball, and that of the tarball itself. Hex checks both.
func checksums(inner, outer model.Text) (hashes []model.Hash) {
	hashes = digest.OptionalHex("sha256", outer)
	if inner.Value != "" {
		hash := digest.Hex("sha256", inner)
		hash.Algorithm = "hex-inner"
		hashes = append(hashes, hash)
	}
	return hashes
}

func (e *entry) readNeeds(list terms) error {
	items, ok := list.elements("[")
	if !ok && len(list) > 0 && !list[0].is(word, "nil") {
		return engine.Problemf(list[0].Span, "expected the list of what %s depends on", e.Identity)
	}
	for _, item := range items {
		d, ok := parseDependency(item, func(value terms) terms { return value })
		if !ok {
			return engine.Problemf(item[0].Span, "expected a dependency, as in {:name, \"~> 1.0\", [...]}")
		}
		e.needs = append(e.needs, d)
	}
	return nil
}
