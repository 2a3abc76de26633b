package installer

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// A GoRemote is a remote that knows the user's settings for Go.
type GoRemote interface {
	// GoProxies returns the value of GOPROXY that holds for a package.
	GoProxies(ctx context.Context, pkg string) (string, error)
}

// goVersionLookup returns the lookup that writes the version for which an operand such as PACKAGE@latest stands, or nil.
func (c *call) goVersionLookup(operand model.Word) *engine.Lookup {
	pkg, query, _ := strings.Cut(operand.Value, "@")
	_, editable := c.Edit(operand, pkg+"@v0.0.0")
	escaped, err := module.EscapeVersion(query)
	if !editable || err != nil || !isModule(pkg) || query == "upgrade" || query == "patch" {
		return nil
	}
	at, proxies := &call{Command: c.Command}, c.goSetting("GOPROXY") // c itself moves on to the next command
	return &engine.Lookup{Question: operand.Value, Do: func(ctx context.Context, remote engine.Remote) (*engine.Fix, error) {
		version, err := goVersion(ctx, remote, proxies, pkg, escaped)
		if err != nil {
			return nil, err
		}
		fix := at.withWord(operand, pkg+"@"+version)
		if fix != nil {
			fix.Title = "Pin " + operand.Value + " to " + version
		}
		return fix, nil
	}}
}

// goVersion asks each proxy in turn for the longest module that may hold a package, as the go command does.
// The user's proxies stand in if the job names none.
func goVersion(ctx context.Context, remote engine.Remote, proxies, pkg, query string) (version string, err error) {
	if settings, ok := remote.(GoRemote); ok && (proxies == "" || strings.Contains(proxies, "$")) {
		if proxies, err = settings.GoProxies(ctx, pkg); err != nil {
			return "", err
		}
	}
	err = engine.Unpinnable("GOPROXY names no proxy to ask; write a full version, such as @v1.2.3, or a commit")
	for _, address := range strings.FieldsFunc(proxies, func(r rune) bool { return r == ',' || r == '|' }) {
		if address = strings.TrimSpace(address); address == "direct" || address == "off" {
			break
		}
		if !strings.Contains(address, "://") {
			address = "https://" + address
		}
		version, err = goProxy{ctx, remote, strings.TrimSuffix(address, "/")}.resolve(pkg, query)
		if err == nil || !engine.IsAbsent(err) && !strings.Contains(proxies, "|") {
			break
		}
	}
	return version, err
}

type goProxy struct {
	ctx     context.Context
	remote  engine.Remote
	address string
}

func (p goProxy) resolve(pkg, query string) (version string, err error) {
	err = engine.Unpinnable(pkg + " is not the path of a package")
	for prefix := pkg; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		escaped, invalid := module.EscapePath(prefix)
		if invalid != nil { // such as a pattern with ...
			continue
		}
		if version, err = p.query(escaped, query); !engine.IsAbsent(err) {
			break
		}
	}
	return version, err
}

func (p goProxy) query(mod, query string) (string, error) {
	switch {
	case semver.IsValid(query): // v1 or v1.2
		return p.newest(mod, query+".")
	case query != "latest":
		return p.info(mod + "/@v/" + query + ".info")
	}
	version, err := p.info(mod + "/@latest")
	if engine.IsAbsent(err) { // a proxy need not have that address
		return p.newest(mod, "")
	}
	return version, err
}

func (p goProxy) get(name string) ([]byte, error) {
	return p.remote.Get(p.ctx, engine.Request{URL: p.address + "/" + name})
}

func (p goProxy) info(name string) (string, error) {
	data, err := p.get(name)
	if err != nil {
		return "", err
	}
	var info struct{ Version string }
	if json.Unmarshal(data, &info) != nil || !isFullVersion(info.Version) {
		return "", fmt.Errorf("the module proxy's answer for %s holds no version", name)
	}
	return info.Version, nil
}

// newest returns the highest version with a prefix that is not retracted. A release goes before any other.
func (p goProxy) newest(mod, prefix string) (string, error) {
	data, err := p.get(mod + "/@v/list")
	if err != nil {
		return "", err
	}
	versions := slices.DeleteFunc(strings.Fields(string(data)), func(v string) bool { return !isFullVersion(v) })
	if len(versions) == 0 {
		return "", &engine.Refusal{Host: "the module proxy", Status: 404}
	}
	versions = inOrderOfChoice(versions)
	if data, err = p.get(mod + "/@v/" + versions[0] + ".mod"); err != nil && !engine.IsAbsent(err) {
		return "", err
	}
	if file, err := modfile.ParseLax("go.mod", data, nil); err == nil { // go too takes no retraction from a file that it cannot read
		for _, r := range file.Retract {
			versions = slices.DeleteFunc(versions, func(v string) bool { return semver.Compare(r.Low, v) <= 0 && semver.Compare(v, r.High) <= 0 })
		}
	}
	if i := slices.IndexFunc(versions, func(v string) bool { return strings.HasPrefix(v, prefix) }); i >= 0 {
		return versions[i], nil
	}
	return "", engine.Unpinnable("the module has no such version")
}

func inOrderOfChoice(versions []string) []string {
	semver.Sort(versions)
	slices.Reverse(versions)
	var releases, others []string
	for _, v := range versions {
		if semver.Prerelease(v) == "" && semver.Build(v) == "" {
			releases = append(releases, v)
		} else {
			others = append(others, v)
		}
	}
	return append(releases, others...)
}
