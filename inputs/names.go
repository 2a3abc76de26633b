package inputs

import "strings"

// These return the format of the file at a path, or nil.
var (
	lockFormatOf     = byName(lockFormats, func(f *lockFormat) string { return f.name })
	manifestFormatOf = byName(manifestFormats, func(f *manifestFormat) string { return f.name })
)

// byName returns a function that finds the first format whose name a path has. Every path of the
// repository comes by, so the formats are filed under their last letter.
func byName[F any](formats []F, nameOf func(*F) string) func(path string) *F {
	type pattern struct {
		prefix, suffix string
		starred        bool
		format         *F
	}
	var filed [256][]pattern
	for i := range formats {
		name := nameOf(&formats[i])
		p, last := pattern{suffix: name, format: &formats[i]}, name[len(name)-1]
		if prefix, suffix, starred := strings.Cut(name, "*"); starred {
			p.prefix, p.suffix, p.starred = prefix, suffix, true
		}
		filed[last] = append(filed[last], p)
	}
	return func(path string) *F {
		for _, p := range filed[path[len(path)-1]] {
			if rest, ok := strings.CutSuffix(path, p.suffix); ok {
				if start := rest[strings.LastIndexByte(rest, '/')+1:]; strings.HasPrefix(start, p.prefix) && (len(start) > len(p.prefix)) == p.starred {
					return p.format
				}
			}
		}
		return nil
	}
}
