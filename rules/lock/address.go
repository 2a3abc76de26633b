package lock

import (
	"maps"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// An address is what matters of a URL for trust. Its host is empty for a path or a variable.
type address struct {
	span  engine.Span
	host  string
	plain bool // not encrypted
}

func parseAddress(url model.Text) address {
	a := address{span: url.Span}
	scheme, _, found := strings.Cut(url.Value, "://")
	if scheme != "https" {
		scheme = strings.ToLower(scheme[strings.LastIndexAny(scheme, "+:")+1:]) // git+http, sparse+http
	}
	if found && scheme != "file" {
		a.host, a.plain = format.Host(url.Value), scheme == "http" || scheme == "ftp"
	}
	if strings.Contains(a.host, "$") {
		a.host = ""
	}
	return a
}

func (a address) among(hosts []string) bool {
	return slices.ContainsFunc(hosts, func(host string) bool {
		domain, wildcard := strings.CutPrefix(format.Host(host), "*.")
		return !wildcard && a.host == domain || wildcard && strings.HasSuffix(a.host, "."+domain)
	})
}

// appendAddresses appends the remote places that a package is fetched from.
func appendAddresses(addresses []address, pkg *model.Package) []address {
	if pkg.Source.Hint || pkg.Source.Implied {
		return addresses
	}
	add := func(url model.Text) {
		if a := parseAddress(url); a.host != "" {
			addresses = append(addresses, a)
		}
	}
	add(pkg.Source.URL)
	origin := upToPath(pkg.Source.URL.Value) // a package may have hundreds of files, and one of them answers for its host
	for _, artifact := range pkg.Artifacts {
		if origin == "" || !strings.HasPrefix(artifact.URL.Value, origin) {
			add(artifact.URL)
			origin = upToPath(artifact.URL.Value)
		}
	}
	return addresses
}

// upToPath returns a URL as far as the slash that starts its path, or "" if there is none.
func upToPath(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	if _, path, found := strings.Cut(rest, "/"); found {
		return url[:len(url)-len(path)]
	}
	return ""
}

// expectedHosts returns the hosts that a lock's registry packages should come from, the main one
// first. It returns none for a lock in which any number of registries is normal.
func expectedHosts(lock *model.Lock) []string {
	if !lock.OneRegistry {
		return nil
	}
	var main, bound []string
	for _, registry := range lock.Registries {
		switch host := parseAddress(registry.URL).host; {
		case registry.Role == model.UnverifiedRegistry:
		case host == "":
			return nil // a variable, which could be any of the lock's hosts
		case registry.Role == model.MainRegistry:
			main = append(main, host)
		default:
			bound = append(bound, host)
		}
	}
	if len(main) == 0 {
		main = usualHost(lock, bound)
	}
	return append(main, bound...)
}

// impliedHost stands for the host of a registry that entries do not name.
const impliedHost = "its tool's default"

// usualHost returns the host that most registry packages come from, those that are bound aside.
// It returns several if they tie.
func usualHost(lock *model.Lock, bound []string) []string {
	counts, most := map[string]int{}, 0
	for _, pkg := range lock.Packages {
		host := parseAddress(pkg.Source.URL).host
		if pkg.Source.Implied {
			host = impliedHost
		}
		if pkg.Source.Kind == model.FromRegistry && host != "" && !slices.Contains(bound, host) {
			counts[host]++
			most = max(most, counts[host])
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(host string) bool { return counts[host] < most })
}
