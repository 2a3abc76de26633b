package remote

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
)

const gitHub = "https://github.com"

// atHome asks about a repository where it is kept. As on a runner of GitHub Enterprise, an action
// that the server lacks comes from github.com. A server says so with a 401 if nobody is logged in.
func atHome[T any](repository engine.Repository, ask func(address string) (T, error)) (T, error) {
	if !repository.OnGitHub {
		return ask(repository.Address)
	}
	server := strings.TrimSuffix(cmp.Or(os.Getenv("GITHUB_SERVER_URL"), gitHub), "/")
	answer, err := ask(server + "/" + repository.Address)
	refusal, refused := errors.AsType[*engine.Refusal](err)
	if !refused || refusal.Status == http.StatusForbidden || server == gitHub || repository.Anonymous {
		return answer, err
	}
	answer, err = ask(gitHub + "/" + repository.Address)
	if errors.As(err, new(*engine.Refusal)) {
		return answer, refusal
	} else if err != nil {
		return answer, fmt.Errorf("%s, and github.com gave no answer: %w", refusal.Error(), err)
	}
	return answer, nil
}

func isHTTP(u *url.URL) bool { return u.Scheme == "https" || u.Scheme == "http" }

// resolution tells git the addresses that were checked, so that it does not ask for others.
func resolution(target *url.URL, addrs []netip.Addr) string {
	var written []string
	for _, addr := range addrs {
		if addr = addr.Unmap(); addr.Is6() {
			written = append(written, "["+addr.String()+"]")
		} else {
			written = append(written, addr.String())
		}
	}
	return target.Hostname() + ":" + portOf(target) + ":" + strings.Join(written, ",")
}

// These are strict, so that git cannot read another host out of an address than the one that is checked.
var (
	gitURL = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(https?|ssh|git)://(\w[\w.:+=~-]*@)?(\w[\w.-]*|\[[\da-fA-F:.]+\])(:\d+)?(/[\w./~+%-]*)?$`)
	})
	scpAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\w[\w.-]*@)?(\w[\w.-]+):[\w/~][\w./~+-]*$`) })
)

func parseGitAddress(address string) (*url.URL, error) {
	if gitURL().MatchString(address) {
		u, err := url.Parse(address)
		return u, plain(err)
	}
	if local, ok := strings.CutPrefix(address, "file://"); ok || filepath.IsAbs(address) || !strings.Contains(address, ":") {
		return &url.URL{Scheme: "file", Path: local}, nil
	}
	if m := scpAddress().FindStringSubmatch(address); m != nil && !strings.Contains(address, "://") {
		return &url.URL{Scheme: "ssh", Host: m[1]}, nil
	}
	return nil, errors.New("its address is not a plain https, http, ssh or git one")
}
