package download

import (
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

func fileName(url model.Word) string {
	return path.Base(url.Value[:strings.IndexAny(url.Value+"?", "?#")])
}

// split returns the host of a URL, without user and port, and the parts of its path.
func split(url string) (host string, parts []string) {
	if _, rest, ok := strings.Cut(url, "://"); ok {
		url = rest
	}
	host, rest, _ := strings.Cut(url, "/")
	host = strings.ToLower(host[strings.LastIndexByte(host, '@')+1:])
	if i := strings.LastIndexByte(host, ':'); i >= 0 && !strings.HasSuffix(host, "]") {
		host = host[:i]
	}
	return host, strings.Split(rest[:strings.IndexAny(rest+"?", "?#")], "/")
}

// Nearby reports whether a URL leads to the same machine or, by a bare name, perhaps to a service beside it.
func Nearby(url string) bool {
	host, _ := split(url)
	return onThisMachine(url) || !strings.ContainsAny(host, ".$:")
}

// nearby reports whether a URL leads to the same machine or to a service of the job, and so to no input.
func (t *tracker) nearby(url string) bool {
	host, _ := split(url)
	return onThisMachine(url) || slices.Contains(t.job.Services, host) || !strings.ContainsAny(url, "./:$") // the value of an option
}

// onThisMachine reports whether a URL leads to the machine itself, to the host of its container, or to the
// service that describes it in a cloud. A host in a private network is another machine.
func onThisMachine(url string) bool {
	host, _ := split(url)
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return address.IsLoopback() || address.IsUnspecified() || address.IsLinkLocalUnicast()
	}
	const names argv.Set = "localhost localhost.localdomain host.docker.internal host.containers.internal metadata.google.internal"
	return strings.HasPrefix(url, "file:") || host == "" || names.Has(host) || strings.HasSuffix(host, ".localhost") ||
		strings.HasPrefix(host, "localhost$") || strings.HasPrefix(host, "127.0.0.")
}

// revision returns the part of a forge's URL that names a commit, branch or tag, or "".
func revision(url string) string {
	host, parts := split(url)
	at := func(i int) string {
		if parts[i] == "refs" && i+2 < len(parts) { // as in refs/tags/v1
			return path.Join(parts[i : i+3]...)
		}
		return parts[i]
	}
	after := func(markers argv.Set, from int) string {
		for i := from; i+1 < len(parts); i++ {
			if markers.Has(parts[i]) && parts[i+1] != "commit" {
				return at(i + 1)
			}
		}
		return ""
	}
	var name string
	switch {
	case host == "raw.githubusercontent.com" && len(parts) > 2:
		name = at(2)
	case host == "github.com", host == "codeload.github.com", host == "gist.githubusercontent.com", host == "api.github.com",
		host == "bitbucket.org", host == "codeberg.org", strings.HasPrefix(host, "gitlab."), strings.HasSuffix(host, ".googlesource.com"):
		name = after("raw archive tarball zipball tar.gz zip get commit + +archive", 1)
	case host == "cdn.jsdelivr.net" && len(parts) > 2 && parts[0] == "gh":
		_, name, _ = strings.Cut(parts[2], "@")
	}
	for _, extension := range []string{".tar.gz", ".tar.bz2", ".zip", ".tar", ".patch", ".diff"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}
