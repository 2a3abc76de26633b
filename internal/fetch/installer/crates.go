package installer

import (
	"context"
	"encoding/json"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

const cratesIndex = "https://index.crates.io/"

// crateVersionLookup returns the lookup that writes the release which `cargo install` would take of a bare crate, or nil.
func (c *call) crateVersionLookup(line argv.Line, crate string, locked bool) *engine.Lookup {
	word, _ := c.arg(crate)
	options := []string{"--version", "0.0.0"}
	if !locked {
		options = append(options, "--locked")
	}
	// --version serves only one crate.
	if len(line.Operands) != 1 || line.Has("--version --vers") || !isCrateName(crate) || c.mayUseOtherRegistry(line) || c.after(word, options...) == nil {
		return nil
	}
	at := &call{Command: c.Command} // c itself moves on to the next command
	return &engine.Lookup{Question: crate, Do: func(ctx context.Context, remote engine.Remote) (*engine.Fix, error) {
		version, err := newestCrate(ctx, remote, crate)
		if err != nil {
			return nil, err
		}
		fix := at.after(word, append([]string{"--version", version}, options[2:]...)...)
		if fix != nil {
			fix.Title = "Pin " + crate + " to " + version
		}
		return fix, nil
	}}
}

func isCrateName(name string) bool {
	return name != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

// mayUseOtherRegistry reports whether a crate may be a private one, whose name is not for the public index to hear.
func (c *call) mayUseOtherRegistry(line argv.Line) bool {
	if line.Has("--git --registry --index --config --offline --frozen") || c.Env["CARGO_REGISTRY_DEFAULT"].Value != "" {
		return true
	}
	for dir := range above(c.Dir) {
		for _, name := range []string{".cargo/config.toml", ".cargo/config"} {
			if f := c.fileAt(dir, name); f != nil && (strings.Contains(f.Text(), "[registr") || strings.Contains(f.Text(), "[source")) {
				return true
			}
		}
	}
	return false
}

// newestCrate returns the highest release of a crate that is not yanked.
func newestCrate(ctx context.Context, remote engine.Remote, crate string) (string, error) {
	data, err := remote.Get(ctx, engine.Request{URL: cratesIndex + indexPath(strings.ToLower(crate))})
	if err != nil {
		return "", err
	}
	newest := ""
	for line := range strings.Lines(string(data)) {
		var entry struct {
			Vers   string
			Yanked bool
		}
		if json.Unmarshal([]byte(line), &entry) != nil || entry.Yanked { // Cargo too passes over a line that it cannot read
			continue
		}
		if v := "v" + entry.Vers; isFullVersion(v) && semver.Prerelease(v) == "" && semver.Compare(v, newest) > 0 {
			newest = semver.Canonical(v)
		}
	}
	if newest == "" {
		return "", engine.Unpinnable("the index lists no release of " + crate)
	}
	return newest[1:], nil
}

// indexPath returns where a registry's index has a crate.
func indexPath(name string) string {
	switch len(name) {
	case 1:
		return "1/" + name
	case 2:
		return "2/" + name
	case 3:
		return "3/" + name[:1] + "/" + name
	}
	return name[:2] + "/" + name[2:4] + "/" + name
}
