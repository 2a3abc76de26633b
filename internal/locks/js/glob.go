package js

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
)

// A glob is one pattern of a workspace, in the syntax of doublestar.
type glob struct {
	pattern string
	// except has what the groups of the form !(a|b) keep from matching.
	except []string
}

// parseGlob turns groups such as @(a|b) into braces. A group that may repeat matches once.
func parseGlob(text string) glob {
	var g glob
	rest := path.Join(".", strings.ReplaceAll(text, `\`, "/"))
	for {
		before, group, _ := strings.Cut(rest, "(")
		group, after, closed := strings.Cut(group, ")")
		if !closed || before == "" || !strings.Contains("@+?*!", before[len(before)-1:]) {
			break
		}
		operator, choices := before[len(before)-1], strings.ReplaceAll(group, "|", ",")
		g.pattern, rest = g.pattern+before[:len(before)-1], after
		switch operator {
		case '!':
			g.except = append(g.except, g.pattern+"{"+choices+"}"+rest)
			g.pattern += "*"
		case '?', '*':
			g.pattern += "{," + choices + "}"
		default:
			g.pattern += "{" + choices + "}"
		}
	}
	g.pattern += rest
	return g
}

func (g glob) literal() bool { return !strings.ContainsAny(g.pattern, "*?[{") }

func (g glob) matches(dir string) bool {
	match := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, dir) }
	return match(g.pattern) && !slices.ContainsFunc(g.except, match)
}

// dirs returns the folders, relative to root, that the glob finds. No wildcard stands for a hidden
// folder or for node_modules.
func (g glob) dirs(s *engine.Snapshot, root, manifest string) []string {
	steps := strings.Split(g.pattern, "/")
	unreachable := func(name string) bool {
		spelled := func(step string) bool {
			return step == name || strings.HasPrefix(step, ".") && doublestar.MatchUnvalidated(step, name)
		}
		return (name[0] == '.' || name == "node_modules") && !slices.ContainsFunc(steps, spelled)
	}
	var dirs []string
	for _, dir := range (format.Members{Manifest: manifest}).Dirs(s, root, g.pattern) {
		dir, err := filepath.Rel(root, dir)
		if dir = filepath.ToSlash(dir); err == nil && (g.except == nil || g.matches(dir)) && !slices.ContainsFunc(strings.Split(dir, "/"), unreachable) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// prunes reports whether a negated glob keeps Yarn from looking below a folder on the way from base to dir.
func (g glob) prunes(base, dir string) bool {
	if strings.ContainsAny(path.Base(g.pattern), "*?[{") {
		return false
	}
	for above := range format.Upward(dir) {
		if above == base {
			break
		}
		if g.matches(above) {
			return true
		}
	}
	return false
}
