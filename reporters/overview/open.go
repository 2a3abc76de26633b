package overview

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/reporters/internal/group"
	"github.com/lockcheck/lockcheck/reporters/saved"
)

// Open reads JSON reports, each file once. One that cannot be read still gives a repository, so
// that it is not missing from the page, and the error names it.
func Open(files []string) ([]Repository, error) {
	var (
		found []located
		errs  []error
	)
	seen := map[string]bool{}
	for _, file := range files {
		whole, err := filepath.Abs(file)
		if err != nil {
			whole = file
		}
		if seen[whole] {
			continue
		}
		seen[whole] = true
		report, err := read(file)
		if err != nil {
			report, errs = &saved.Report{}, append(errs, fmt.Errorf("%s: %w", file, err))
		}
		found = append(found, located{&Repository{Name: report.Name, Report: report, Err: err}, strings.Split(filepath.ToSlash(whole), "/")})
	}
	return named(found), errors.Join(errs...)
}

func read(file string) (*saved.Report, error) {
	f, err := os.Open(file)
	var report *saved.Report
	if err == nil {
		defer f.Close()
		report, err = saved.Read(f)
	}
	if about, ok := errors.AsType[*fs.PathError](err); ok {
		err = about.Err // the caller names the file
	}
	return report, err
}

// located is a repository, and the parts of the path to its report.
type located struct {
	*Repository
	path []string
}

// named gives each repository a name of its own. One whose report has none is called after its file or, where that name
// says nothing, its directory. Those that are then alike get the part of their paths that differs.
func named(found []located) (repositories []Repository) {
	for _, l := range found {
		if l.Name == "" {
			l.Name = l.fileName()
		}
	}
	for _, alike := range group.By(found, func(l *located) (string, bool) { return l.Name, true }) {
		shared := sharedParts(alike)
		for _, l := range alike {
			if len(alike) > 1 {
				l.Name += " (" + strings.Join(l.path[shared:], "/") + ")"
			}
			repositories = append(repositories, *l.Repository)
		}
	}
	return repositories
}

func (l located) fileName() string {
	last := len(l.path) - 1
	name := strings.TrimSuffix(l.path[last], filepath.Ext(l.path[last]))
	generic := []string{"", "lockcheck", "lockcheck-report", "report", "result", "results", "out", "output"}
	if last > 0 && l.path[last-1] != "" && slices.Contains(generic, strings.ToLower(name)) {
		return l.path[last-1]
	}
	return name
}

// sharedParts counts the directories that all paths start with.
func sharedParts(all []located) (n int) {
	for first := all[0].path; !slices.ContainsFunc(all, func(l located) bool { return n == len(l.path)-1 || l.path[n] != first[n] }); {
		n++
	}
	return n
}
