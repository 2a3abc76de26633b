package policy

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

//go:embed single-authority.md
var singleAuthorityDoc string

var singleAuthority = &engine.Rule{
	Code: "POL009", Name: "single-authority", Category: category, Severity: engine.Error,
	Summary:  "No two manifests pin one package differently, and one pin names the compiler.",
	Doc:      singleAuthorityDoc,
	Settings: settings,
	Run:      withFamily(checkSingleAuthority),
}

func checkSingleAuthority(p *engine.Pass, family *lockpolicy.Family) {
	if manifest := family.CompilerManifest(); manifest != nil && family.CompilerVersion() == "" {
		p.Report(engine.Finding{
			Span: compilerExcess(manifest), Subject: "compiler",
			Message: "the compiler's manifest must hold one exact pin of uv, and nothing else",
			Help:    "leave only a line of the form uv==VERSION",
			Related: []engine.Note{{Span: family.At("compiler"), Message: "named as the compiler's here"}},
		})
	}
	pins := map[string][]pin{}
	for _, manifest := range family.Manifests {
		for _, entry := range manifest.Entries {
			version, exact := entry.Specifier.Exact()
			name, this := entry.Name.Value, pin{entry, version}
			if !exact || slices.ContainsFunc(pins[name], this.repeats) {
				continue
			}
			if i := slices.IndexFunc(pins[name], this.contradicts); i >= 0 {
				first := pins[name][i]
				p.Report(engine.Finding{
					Span: entry.Range.Span, Subject: name, Facts: fact.Of(name, version, first.version),
					Message: fmt.Sprintf("%s is pinned to %s here, and to %s in %s", name, version, first.version, first.Span.File.Path),
					Help:    "make the two pins equal, or keep one and share its file with -c",
					Related: []engine.Note{{Span: first.Span, Message: "also pinned here"}},
				})
			} else if len(pins[name]) < pinsCompared {
				pins[name] = append(pins[name], this)
			}
		}
	}
}

// pinsCompared bounds how many different markers of one package each later pin is held against.
const pinsCompared = 100

// compilerExcess returns what a person must edit in a faulty manifest of the compiler.
func compilerExcess(manifest *pip.File) engine.Span {
	switch entries := manifest.Entries; {
	case len(entries) > 1 && entries[0].Name.Value == "uv":
		return entries[1].Span
	case len(manifest.Includes) > 0:
		return manifest.Includes[0].Path.Span
	case len(entries) > 0:
		return entries[0].Span
	}
	return manifest.File.Whole()
}

type pin struct {
	*pip.Entry
	version string
}

func (p pin) repeats(other pin) bool { return p.version == other.version && p.Marker == other.Marker }

// contradicts leaves out two different markers, which may exclude each other, and a public version
// beside a local build of it, which satisfies both.
func (p pin) contradicts(other pin) bool {
	together := p.Marker == other.Marker || p.Marker == "" || other.Marker == ""
	return together && p.Span.File != other.Span.File &&
		!pep440.Equal(p.version, other.version) && !p.Allows(other.version) && !other.Allows(p.version)
}
