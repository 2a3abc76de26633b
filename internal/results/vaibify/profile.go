package vaibify

import (
	"maps"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// defaultProfile is the execution profile of a project that names none.
const defaultProfile = "speed-v1"

// A Profile is the settings under which steps run.
type Profile struct {
	ID   string
	Span engine.Span
	// Requested has the environment variables to set.
	Requested map[string]string
	// Level is the processor level that the settings need. Below it, FloorKeys are left unset.
	Level     string
	FloorKeys []string
	// Faults are its departures from the allowlist. Replay no profile that has one.
	Faults []*engine.Problem
}

// profileKeys are the only variables that a profile may set.
var profileKeys = []string{"OPENBLAS_CORETYPE", "NPY_DISABLE_CPU_FEATURES", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "GLIBC_TUNABLES"}

// Released returns the profile with an id, and false for an id that is not known.
func Released(id string) (Profile, bool) {
	switch id {
	case defaultProfile:
		return Profile{ID: id}, true
	case "across-v1":
		return Profile{
			ID: id, Level: "x86-64-v3", FloorKeys: []string{"NPY_DISABLE_CPU_FEATURES", "OPENBLAS_CORETYPE"},
			Requested: map[string]string{
				"OPENBLAS_CORETYPE": "Haswell", "NPY_DISABLE_CPU_FEATURES": "AVX512_ICL,X86_V4",
				"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1",
			},
		}, true
	}
	return Profile{}, false
}

// SameSettings reports whether two profiles ask for the same.
func (p Profile) SameSettings(other Profile) bool {
	return maps.Equal(p.Requested, other.Requested) && p.Level == other.Level && slices.Equal(p.FloorKeys, other.FloorKeys)
}

var (
	identifier   = pattern(`^[a-z0-9-]{1,32}$`)
	settingValue = pattern(`^[A-Za-z0-9_.,=-]{0,64}$`)
)

func readProfile(environment *tree.Node) Profile {
	n := environment.Get("dictExecutionProfile")
	p := Profile{ID: defaultProfile, Span: place(first(n, environment))}
	if !given(n) || n.Kind() == tree.Map && len(n.Members()) == 0 {
		return p
	}
	refuse := func(at engine.Span, format string, args ...any) {
		p.Faults = append(p.Faults, engine.Problemf(at, format, args...))
	}
	want := func(n *tree.Node, kind tree.Kind) bool {
		if given(n) && n.Kind() != kind {
			refuse(n.Key().Span, "%s must be %s", n.Key().Value, kind)
		}
		return n.Kind() == kind
	}
	if !want(n, tree.Map) {
		return p
	}
	if id := n.Get("sProfileId"); want(id, tree.String) {
		if p.ID, p.Span = id.Value(), id.Span(); !identifier(p.ID) {
			refuse(p.Span, "a profile id has 1 to 32 lower-case letters, digits and hyphens")
		}
	}
	allowed := strings.Join(profileKeys, ", ")
	want(n.Get("dictRequested"), tree.Map)
	p.Requested = settings(n.Get("dictRequested"))
	for _, setting := range n.Get("dictRequested").Members() {
		if key := setting.Key(); !slices.Contains(profileKeys, key.Value) {
			refuse(key.Span, "a profile may not set %s, only %s", key.Value, allowed)
		} else if setting.Kind() != tree.String || !settingValue(setting.Value()) {
			refuse(setting.Span(), "the value of %s must be a string of at most 64 letters, digits and _.,=-", key.Value)
		}
	}
	want(n.Get("listFloorKeys"), tree.List)
	p.FloorKeys = slices.Compact(slices.Sorted(slices.Values(n.Get("listFloorKeys").Values())))
	for _, key := range n.Get("listFloorKeys").Items() {
		if !slices.Contains(profileKeys, key.Value()) {
			refuse(key.Span(), "%s cannot be a floor key, only %s", key.Value(), allowed)
		}
	}
	if level := n.Get("sRequiredLevel"); want(level, tree.String) {
		if p.Level = level.Value(); !slices.Contains([]string{"", "x86-64-v2", "x86-64-v3", "x86-64-v4"}, p.Level) {
			refuse(level.Span(), "the required level must be empty, x86-64-v2, x86-64-v3 or x86-64-v4")
		}
	}
	return p
}

func settings(n *tree.Node) map[string]string {
	values := map[string]string{}
	for _, setting := range n.Members() {
		values[setting.Key().Value] = setting.Value()
	}
	return values
}
