package download

import (
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

func fileName(url model.Word) string {
	return path.Base(format.WithoutQuery(url.Value))
}

// pathParts returns the parts of a URL's path.
func pathParts(url string) []string {
	if _, rest, ok := strings.Cut(url, "://"); ok {
		url = rest
	}
	_, rest, _ := strings.Cut(url, "/")
	return strings.Split(format.WithoutQuery(rest), "/")
}

// Local reports whether a URL leads to the machine itself, to the service that describes it in a cloud,
// or to a service of the job, and so to no input.
func Local(url string, job *model.Job) bool {
	host := format.Host(url)
	if address, err := netip.ParseAddr(host); err == nil && address.IsLinkLocalUnicast() {
		return true
	}
	return strings.HasPrefix(url, "file:") || host == "" || host == "metadata.google.internal" || format.IsThisMachine(host) ||
		slices.Contains(job.Services, host)
}

// nearby is like [Local], for a word that may be no URL but the value of an option.
func (t *tracker) nearby(url string) bool {
	return Local(url, t.job) || !strings.ContainsAny(url, "./:$")
}

// revision returns the part of a forge's URL that names a commit, branch or tag, or "".
func revision(url string) string {
	host, parts := format.Host(url), pathParts(url)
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
