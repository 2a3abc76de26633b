package image

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/buildfile/dockerfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/rules/internal/allow"
)

//go:embed trusted-registry.md
var trustedRegistryDoc string

var trustedRegistry = &engine.Rule{
	Code: "IMG004", Name: "trusted-registry", Category: category, Severity: engine.Error,
	Summary:  "Every image comes from a registry that the configuration allows, if it lists any.",
	Doc:      trustedRegistryDoc,
	Settings: []*engine.Setting{registries},
	Run:      checkTrustedRegistry,
}

var registries = &engine.Setting{
	Owner: "trusted-registry", Key: "registries", Kind: engine.WordsSetting,
	Doc: "The registries from which images may come, each with or without a path, as in ghcr.io/acme. Unset, any may be used.",
}

// dockerHub has the names of Docker's own registry, first the one that findings use.
var dockerHub = []string{"docker.io", "index.docker.io", "registry-1.docker.io", "registry.hub.docker.com"}

func checkTrustedRegistry(p *engine.Pass) {
	setting := registries.Get(p.Snapshot)
	if !setting.Set() {
		return
	}
	allowed := allow.NewList(setting.List, withUsualHost)
	for _, ref := range slices.Concat(inputs.References.Get(p.Snapshot), frontends(p.Snapshot)) {
		if !fromRegistry(ref) {
			continue
		}
		name := registryName(ref)
		finding := engine.Finding{Span: ref.Written.Span, Related: ref.Origins}
		switch {
		case allowed.Allows(name) && !standsIn(ref):
			continue
		case name.Open && allowed.MayAllow(name), standsIn(ref), mayBeLocal(ref):
			finding.Severity, finding.Subject = engine.Unknown, ref.Written.Value
			finding.Message = fmt.Sprintf("the registry of %s cannot be judged: %s", ref.Written.Value, whyHidden(ref))
			finding.Help = "write the registry and its path in full, or check it another way and ignore this"
		default:
			refused := allowed.Refused(name, 1)
			finding.Subject, finding.Cause = name.Prefix(len(name.Parts)), "images from "+refused+" are not allowed"
			finding.Message = fmt.Sprintf("%s comes from %s, which is not among the allowed registries", cmp.Or(ref.Name, ref.Written.Value), refused)
			finding.Help = "take it from an allowed registry, or add " + refused + " to settings.trusted-registry.registries"
		}
		p.Report(finding)
	}
}

// frontends returns the images of `# syntax=` lines, unless they are among the references. Their tags
// may move, but they run the whole build, so who makes them matters all the same.
func frontends(s *engine.Snapshot) (refs []*model.Reference) {
	if dockerfile.Frontends.Get(s).Bool {
		return nil
	}
	seen := map[*engine.File]bool{}
	for _, job := range inputs.Commands.Get(s) {
		if file := job.Name.Span.File; job.Kind == model.ImageStage && !seen[file] {
			seen[file] = true
			if f, ok := dockerfile.Parser.Get(s, file); ok {
				refs = append(refs, f.Frontend()...)
			}
		}
	}
	return refs
}

// fromRegistry is false for an image that is never pulled, and for a feature that is a download.
func fromRegistry(ref *model.Reference) bool {
	return ref.Kind == model.Image && ref.Exempt == "" || ref.Kind == model.Feature && !strings.Contains(ref.Name, "://")
}

// writtenName returns the name of an image with no tag or digest. It may hold variables.
func writtenName(ref *model.Reference) string {
	text := cmp.Or(ref.Name, ref.Partial, ref.Written.Value)
	named, _, _ := strings.Cut(text, "@")
	name, _ := format.CutTag(named)
	return name
}

// registryName spells out as much of an image's name as the repository holds.
func registryName(ref *model.Reference) allow.Name {
	name := allow.Parse(writtenName(ref))
	if len(name.Parts) == 0 {
		return name
	}
	// Docker takes the first part for a host if it looks like one, and if another part follows.
	first, _, nested := strings.Cut(writtenName(ref), "/")
	if !nested || first != "localhost" && !strings.ContainsAny(first, ".:") && first == name.Parts[0] {
		name.Parts = slices.Insert(name.Parts, 0, dockerHub[0])
	}
	if name.Parts = withUsualHost(name.Parts); name.Parts[0] == dockerHub[0] && len(name.Parts) == 2 && !name.Open {
		name.Parts = slices.Insert(name.Parts, 1, "library")
	}
	return name
}

// withUsualHost gives each registry one spelling.
func withUsualHost(parts []string) []string {
	if parts[0] = strings.TrimSuffix(parts[0], ":443"); slices.Contains(dockerHub, parts[0]) {
		parts[0] = dockerHub[0]
	}
	return parts
}

// standsIn reports whether an image is in doubt although it has no variable, as when a patch may replace it.
func standsIn(ref *model.Reference) bool {
	return ref.Source == "" && !allow.Parse(cmp.Or(ref.Resolved, ref.Partial, ref.Written.Value)).Open
}

// mayBeLocal reports whether an image with a variable has a bare name that Docker Hub is unlikely to serve.
func mayBeLocal(ref *model.Reference) bool {
	name := writtenName(ref)
	return ref.Source == "" && !strings.Contains(name, "/") && !image.Official(name)
}

func whyHidden(ref *model.Reference) string {
	if ref.Varies != "" {
		return "the repository gives no value for " + ref.Varies
	}
	return cmp.Or(ref.Unresolved, "it is not an image name, so something must replace it before use")
}
