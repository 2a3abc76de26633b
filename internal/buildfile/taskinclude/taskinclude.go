// Package taskinclude finds the remote files that Taskfiles include.
package taskinclude

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell/taskfile"
)

// Format is the includes of Taskfiles. Their commands are for [taskfile.Runner].
var Format = &buildfile.Format{Name: "Task", Claims: taskfile.Named, Exclusive: true, Usage: includes}

func includes(s *engine.Snapshot) (u usage.Usage) {
	files, seen := s.FindBuilt(taskfile.Named), map[*engine.File]bool{}
	for i := 0; i < len(files); i++ {
		file := files[i]
		root, ok := taskfile.Parser.Get(s, file)
		if !ok || seen[file] {
			continue
		}
		seen[file] = true
		for _, include := range root.Get("includes").Members() {
			var hash model.Hash
			if sum := include.Get("checksum"); sum.Value() != "" {
				hash = digest.Hex("sha256", sum.Text())
			}
			switch location := taskfile.Location(root, include); {
			case !usage.IsRemote(location.Value):
				if local := s.Beside(file, location.Value); local != nil {
					files = append(files, local)
				}
			case hash != model.Hash{} || !format.NamesCommit(location.Value):
				declared.Add(&u, declaration(include, location, hash))
			}
		}
	}
	return u
}

func declaration(include *tree.Node, location model.Text, hash model.Hash) declared.Declaration {
	d := declared.Declaration{URL: location, Hash: hash, Run: true, Help: "give the include a `checksum`, the hash that `sha256sum` prints for the file"}
	switch {
	case strings.Contains(location.Value, "${"):
		d.Varies = true
	case strings.Contains(location.Value, ".git//"):
		d.Help = "Task cannot fetch a commit from git, so name a tag, and " + d.Help
	case include.Get("taskfile") != nil && include.Get("checksum") == nil && format.IsYAML(format.WithoutQuery(location.Value)):
		d.Slot = lookup.NextMember(location.Span, "checksum: ")
	}
	return d
}
