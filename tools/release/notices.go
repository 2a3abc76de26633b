package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

const preface = `lockcheck is linked with Go's runtime and standard library, and with the Go modules below, all unchanged.
The source of each module is what "go mod download MODULE@VERSION" gets. Their notices follow.
`

// A component is Go or a module. Its packages are the directories, below dir, that are linked.
type component struct {
	dir      string
	packages []string
}

// notices returns the licences of all that the binary for a target links.
func (c *toolchain) notices(t target) ([]byte, error) {
	linked, err := c.linked(t)
	if err != nil {
		return nil, err
	}
	text := bytes.NewBufferString(preface)
	rule := strings.Repeat("=", 80)
	for _, title := range slices.Sorted(maps.Keys(linked)) {
		files := os.DirFS(linked[title].dir)
		names, err := noticesAbove(files, linked[title].packages)
		if err != nil {
			return nil, err
		}
		if len(names) == 0 {
			return nil, fmt.Errorf("%s has no licence file in %s", title, linked[title].dir)
		}
		for _, name := range names {
			notice, err := fs.ReadFile(files, name)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(text, "\n%s\n%s: %s\n%s\n\n%s", rule, title, name, rule, notice)
		}
	}
	return text.Bytes(), nil
}

// linked returns the components of the binary, each under its name and version.
func (c *toolchain) linked(t target) (map[string]component, error) {
	listing, err := c.run(t, "list", "-deps", "-json=Dir,Module", mainPackage)
	if err != nil {
		return nil, err
	}
	linked := map[string]component{}
	for packages := json.NewDecoder(strings.NewReader(listing)); packages.More(); {
		var p struct {
			Dir    string
			Module *struct {
				Path, Version, Dir string
				Main               bool
			}
		}
		if err := packages.Decode(&p); err != nil {
			return nil, err
		}
		title, dir := runtime.Version(), c.root
		if p.Module != nil {
			if p.Module.Main {
				continue
			}
			title, dir = p.Module.Path+"@"+p.Module.Version, p.Module.Dir
		}
		inside, err := filepath.Rel(dir, p.Dir)
		if err != nil {
			return nil, err
		}
		linked[title] = component{dir, append(linked[title].packages, filepath.ToSlash(inside))}
	}
	return linked, nil
}

// noticesAbove returns, sorted, the notices in the given directories and those above them.
// Code that a module took from elsewhere has its licence beside it.
func noticesAbove(files fs.FS, dirs []string) (names []string, err error) {
	seen := map[string]bool{}
	for _, dir := range dirs {
		for ; !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			found, err := noticesIn(files, dir)
			if err != nil {
				return nil, err
			}
			names = append(names, found...)
		}
	}
	slices.Sort(names)
	return names, nil
}

var noticeName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|copyright|notice|patents)\b`)

func noticesIn(files fs.FS, dir string) (names []string, err error) {
	entries, err := fs.ReadDir(files, dir)
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && noticeName.MatchString(name) && path.Ext(name) != ".go" {
			names = append(names, path.Join(dir, name))
		}
	}
	return names, err
}
