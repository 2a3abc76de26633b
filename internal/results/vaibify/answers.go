package vaibify

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// Declarations are the author's answers to the questions that the levels ask. The span of one that
// is not given is where it belongs.
type Declarations struct {
	// Repeatability is "speed" or "across", and Profile the execution profile that goes with it.
	Repeatability, Profile model.Text
	// ImageArchive says whether the image is "archived" or "referenced", or that this was "declined".
	ImageArchive model.Text
	// PersonalLayer says whether the author's own AI configuration is published.
	PersonalLayer model.Text
	Models        []Declaration
	ModelsAt      engine.Span
	NoBinaries    bool
	Binaries      []Declaration
	BinariesAt    engine.Span
}

// A Declaration is one AI model or standalone binary.
type Declaration struct {
	// Name is the model's id or the binary's path.
	Name model.Text
	// Blank has the keys that it must fill in and does not.
	Blank []string
}

// ProfileID returns the profile under which the project runs, which is the default until both
// halves of the question are answered.
func (d Declarations) ProfileID() string {
	if (d.Repeatability.Value == "speed" || d.Repeatability.Value == "across") && d.Profile.Value != "" {
		return d.Profile.Value
	}
	return defaultProfile
}

func readDeclarations(root *tree.Node) Declarations {
	// nested returns a member of a member. Where either is absent, it stands at the top of the file.
	nested := func(object *tree.Node, key string) model.Text {
		text := field(object, key)
		text.Span = text.Span.Or(place(root))
		return text
	}
	ai := root.Get("dictAiProvenance")
	d := Declarations{
		Repeatability: nested(root.Get("dictDeterminism"), "sRepeatabilityAnswer"),
		Profile:       nested(root.Get("dictDeterminism"), "sExecutionProfile"),
		ImageArchive:  nested(root.Get("dictImageArchive"), "sAnswer"),
		PersonalLayer: nested(first(ai.Get("dictPersonalLayer"), ai), "sStatus"),
		ModelsAt:      place(first(ai.Get("listDeclaredModels"), ai, root)),
		NoBinaries:    root.Get("bNoStandaloneBinaries").True(),
		BinariesAt:    place(first(root.Get("bNoStandaloneBinaries"), root.Get("listDeclaredBinaries"), root)),
	}
	for _, n := range ai.Get("listDeclaredModels").Items() {
		keys := []string{"sModelId", "sVendor", "sUseStartDate", "sUseEndDate"}
		if n.Get("bOpenWeights").True() {
			keys = append(keys, "sWeightsSource", "sWeightsRevisionHash")
		}
		d.Models = append(d.Models, declaration(n, keys...))
	}
	for _, n := range root.Get("listDeclaredBinaries").Items() {
		d.Binaries = append(d.Binaries, declaration(n, "sBinaryPath", "sPurpose", "sExpectedVersion"))
	}
	return d
}

// declaration reads an entry whose first key names it.
func declaration(n *tree.Node, keys ...string) Declaration {
	d := Declaration{Name: field(n, keys[0])}
	for _, key := range keys {
		if strings.TrimSpace(n.Get(key).Value()) == "" {
			d.Blank = append(d.Blank, key)
		}
	}
	return d
}
