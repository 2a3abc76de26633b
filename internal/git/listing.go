package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// submoduleMode is what git records for a submodule in place of a file's mode.
const submoduleMode = "160000"

// A Listing is what git knows of the files of a work tree.
type Listing struct {
	// Paths are those that are tracked or not ignored. A submodule is one path.
	Paths []string
	// Untracked, Skipped and Submodules are sorted parts of Paths. Skipped are those that git does
	// not expect on disk, as in a sparse checkout.
	Untracked, Skipped, Submodules []string
}

// Files lists the work tree. In directories of the given names it lists only what is tracked.
func (r *Repo) Files(ctx context.Context, unsearched ...string) (*Listing, error) {
	args := []string{"ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"}
	for _, dir := range unsearched {
		args = append(args, "--exclude="+dir+"/")
	}
	withModes := exists(filepath.Join(r.Top, ".gitmodules")) // they double the output, and only tell submodules apart
	if withModes {
		args = append(args, "--stage")
	}
	output, err := r.output(ctx, args...)
	if err != nil {
		return nil, err
	}
	return parseListing(output, withModes), nil
}

// parseListing reads the output of `git ls-files -z -t`.
func parseListing(output string, withModes bool) *Listing {
	entries := records(output)
	l := &Listing{Paths: make([]string, 0, len(entries))}
	for _, entry := range entries {
		tag, name, _ := strings.Cut(entry, " ")
		var meta string
		if withModes && tag != "?" {
			meta, name, _ = strings.Cut(name, "\t")
		}
		switch {
		case strings.HasSuffix(name, "/"): // a nested repository
			continue
		case strings.HasPrefix(meta, submoduleMode):
			l.Submodules = append(l.Submodules, name)
		case tag == "?":
			l.Untracked = append(l.Untracked, name)
		case tag == "S":
			l.Skipped = append(l.Skipped, name)
		}
		l.Paths = append(l.Paths, name)
	}
	slices.Sort(l.Untracked)
	return l
}

// Untracked lists, sorted, the files that are neither tracked nor ignored.
func (r *Repo) Untracked(ctx context.Context) ([]string, error) {
	output, err := r.output(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	names := slices.DeleteFunc(records(output), func(name string) bool { return strings.HasSuffix(name, "/") })
	slices.Sort(names)
	return names, err
}
