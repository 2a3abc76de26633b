package download

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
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

// Nearby reports whether a URL leads to the same machine, or to a service beside it, and so to no input.
func Nearby(url string) bool {
	host, _ := split(url)
	return strings.HasPrefix(url, "file:") || !strings.ContainsAny(host, ".$") || strings.HasPrefix(host, "127.") || host == "0.0.0.0" ||
		strings.HasPrefix(host, "169.254.") || strings.HasSuffix(host, ".internal") || strings.HasSuffix(host, ".localhost")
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
