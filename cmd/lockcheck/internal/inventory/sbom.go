package inventory

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"

	cdx "github.com/CycloneDX/cyclonedx-go"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/reporters"
)

// maxVersion is the length in CycloneDX's schema.
const maxVersion = 1024

// WriteSBOM writes pins as a CycloneDX document about the repository with a name, which may be empty.
// It has no timestamp and its serial number comes from its content, so the same pins give the same bytes.
func WriteSBOM(w io.Writer, pins []Pin, name, lockcheckVersion string) error {
	parts := partsOf(pins)
	refs := map[*model.Package]string{}
	for _, p := range parts {
		for _, pin := range p.pins {
			refs[pin.pkg] = p.ref
		}
	}
	components, dependencies := []cdx.Component{}, []cdx.Dependency{}
	for _, p := range parts {
		components = append(components, p.component())
		if needs := p.needs(refs); len(needs) > 0 { // an empty list would claim that it needs nothing, which few locks can tell
			dependencies = append(dependencies, cdx.Dependency{Ref: p.ref, Dependencies: &needs})
		}
	}
	bom := &cdx.BOM{
		BOMFormat: cdx.BOMFormat, SpecVersion: cdx.SpecVersion1_6, Version: 1, Components: &components, Dependencies: optional(dependencies),
		Metadata: &cdx.Metadata{
			Lifecycles: &[]cdx.Lifecycle{{Phase: cdx.LifecyclePhasePreBuild}},
			Tools:      &cdx.ToolsChoice{Components: &[]cdx.Component{{Type: cdx.ComponentTypeApplication, Name: "lockcheck", Version: lockcheckVersion}}},
		},
	}
	if name != "" {
		bom.Metadata.Component = &cdx.Component{Type: cdx.ComponentTypeApplication, Name: name}
	}
	content, err := json.Marshal(bom)
	if err != nil {
		return err
	}
	id := sha256.Sum256(content)
	id[6], id[8] = id[6]&0x0f|0x80, id[8]&0x3f|0x80 // a UUID of version 8, as RFC 9562 makes one from SHA-256
	bom.SerialNumber = fmt.Sprintf("urn:uuid:%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16])
	return reporters.WriteJSON(w, bom)
}

// A part is the pins that make one component, since many files may name the same thing.
type part struct {
	ref, purl string
	pins      []*Pin
}

// partsOf returns the components, sorted by their references.
func partsOf(pins []Pin) []*part {
	parts := map[string]*part{}
	for i := range pins {
		pin := &pins[i]
		if pin.onlyDescribed() {
			continue
		}
		purl := pin.purl()
		ref := cmp.Or(purl, pin.Kind+"/"+url.PathEscape(pin.Name)+"@"+url.PathEscape(pin.Version))
		parts[ref] = cmp.Or(parts[ref], &part{ref: ref, purl: purl})
		parts[ref].pins = append(parts[ref].pins, pin)
	}
	return slices.SortedFunc(maps.Values(parts), func(a, b *part) int { return cmp.Compare(a.ref, b.ref) })
}

// onlyDescribed reports whether the pin is a Go module of which only go.mod is read, to choose versions.
// None of its code is built, so a scanner would raise false alarms about it.
func (p *Pin) onlyDescribed() bool {
	return p.Kind == string(model.Go) && len(p.pkg.Artifacts) > 0 && !slices.ContainsFunc(p.pkg.Artifacts, func(a model.Artifact) bool { return !a.Unversioned })
}

func (p *part) component() cdx.Component {
	first := p.pins[0]
	c := cdx.Component{BOMRef: p.ref, PackageURL: p.purl, Type: cdx.ComponentTypeLibrary, Name: cmp.Or(first.Name, first.Path)}
	switch first.Kind {
	case string(model.Image):
		c.Type = cdx.ComponentTypeContainer
	case string(model.Action), string(model.Hook), string(model.Feature), string(model.Mise):
		c.Type = cdx.ComponentTypeApplication
	}
	if version := cmp.Or(first.exactVersion(), first.commit()); len(version) <= maxVersion {
		c.Version = version
	}
	var (
		hashes      []cdx.Hash
		occurrences []cdx.EvidenceOccurrence
	)
	weakest := first
	for _, pin := range p.pins {
		hashes = append(hashes, pin.artifactHashes()...)
		occurrences = append(occurrences, cdx.EvidenceOccurrence{Location: pin.Path, Line: &pin.Line})
		if !pin.fixed() {
			weakest = pin
		}
	}
	slices.SortFunc(hashes, func(a, b cdx.Hash) int {
		return cmp.Or(cmp.Compare(a.Algorithm, b.Algorithm), cmp.Compare(a.Value, b.Value))
	})
	c.Hashes, c.Evidence = optional(slices.Compact(hashes)), &cdx.Evidence{Occurrences: &occurrences}
	c.Properties = &[]cdx.Property{{Name: "lockcheck:kind", Value: first.Kind}, {Name: "lockcheck:pin", Value: weakest.Grade}}
	return c
}

// exactVersion is empty for a range, which is no version.
func (p *Pin) exactVersion() string {
	if p.pkg != nil && p.pkg.Floating {
		return ""
	}
	return p.Version
}

// needs returns the sorted references of the components that this one depends on.
func (p *part) needs(refs map[*model.Package]string) (needs []string) {
	for _, pin := range p.pins {
		if pin.pkg == nil {
			continue
		}
		for _, edge := range pin.pkg.Edges {
			for _, target := range edge.Targets {
				if ref := refs[target]; ref != "" && ref != p.ref {
					needs = append(needs, ref)
				}
			}
		}
	}
	slices.Sort(needs)
	return slices.Compact(needs)
}

// optional returns nil for an empty list, which the library then leaves out.
func optional[T any](list []T) *[]T {
	if len(list) == 0 {
		return nil
	}
	return &list
}
