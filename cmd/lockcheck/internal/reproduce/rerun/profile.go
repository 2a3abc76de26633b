package rerun

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// environment replays what the project recorded. The invocation unsets what was dropped.
func (s session) environment() []string {
	var env []string
	recorded := s.Subject.Environment
	for _, key := range slices.Sorted(maps.Keys(recorded.Profile.Requested)) {
		env = append(env, key+"="+recorded.Profile.Requested[key])
	}
	if recorded.Epoch > 0 {
		env = append(env, fmt.Sprint("SOURCE_DATE_EPOCH=", recorded.Epoch), "MPLCONFIGDIR="+matplotlibDir)
	}
	return env
}

// checkProcessor drops the settings that would crash a processor below the profile's level.
func (s session) checkProcessor(ctx context.Context) error {
	profile := s.Subject.Environment.Profile
	if profile.Level == "" || len(profile.FloorKeys) == 0 {
		return nil
	}
	cpuinfo, err := s.ask(ctx, "cat /proc/cpuinfo || true")
	if err == nil && !reaches(cpuinfo, profile.Level) {
		s.result.Dropped = profile.FloorKeys
		s.Say("warning: the processor is not known to reach %s, so %s stay unset", profile.Level, strings.Join(profile.FloorKeys, " and "))
	}
	return err
}

// levels has the flags that each level adds to the one before it.
var levels = []struct{ name, flags string }{
	{"x86-64-v1", "cmov cx8 fpu fxsr mmx sse sse2"},
	{"x86-64-v2", "cx16 lahf_lm popcnt pni sse4_1 sse4_2 ssse3"},
	{"x86-64-v3", "avx avx2 bmi1 bmi2 f16c fma abm movbe xsave"},
	{"x86-64-v4", "avx512f avx512bw avx512cd avx512dq avx512vl"},
}

// reaches reports whether the text of /proc/cpuinfo shows a level.
func reaches(cpuinfo, wanted string) bool {
	var flags []string
	for line := range strings.Lines(cpuinfo) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "flags" {
			flags = strings.Fields(value)
			break
		}
	}
	for _, level := range levels {
		if slices.ContainsFunc(strings.Fields(level.flags), func(flag string) bool { return !slices.Contains(flags, flag) }) {
			return false
		}
		if level.name == wanted {
			return true
		}
	}
	return false
}
