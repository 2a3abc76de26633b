package lookup

import (
	"context"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
)

// A Raw is the address at which a forge serves one file of a repository.
type Raw struct {
	repository engine.Repository
	// before precedes a commit, and rest is the revision and the file's path.
	before, rest string
}

// ParseRaw reads the addresses of GitHub, GitLab, Bitbucket, Gitea and Forgejo.
func ParseRaw(address string) (raw Raw, ok bool) {
	scheme, location, _ := strings.Cut(address, "://")
	if scheme != "https" && scheme != "http" {
		return raw, false
	}
	if project, rest, found := strings.Cut(address, "/-/raw/"); found {
		return Raw{engine.Repository{Address: project + ".git"}, project + "/-/raw/", rest}, true
	}
	parts := strings.SplitN(location, "/", 4)
	if len(parts) < 4 {
		return raw, false
	}
	name, project := parts[1]+"/"+parts[2], strings.TrimSuffix(address, "/"+parts[3])
	onGitHub := engine.Repository{Address: name, OnGitHub: true}
	rest, isRaw := strings.CutPrefix(parts[3], "raw/")
	kind, named, _ := strings.Cut(rest, "/")
	switch host := format.Host(address); {
	case host == "raw.githubusercontent.com", host == "raw.github.com":
		return Raw{onGitHub, project + "/", parts[3]}, true
	case !isRaw:
	case host == "github.com":
		return Raw{onGitHub, project + "/raw/", rest}, true
	case host == "bitbucket.org", host == "gitlab.com":
		return Raw{engine.Repository{Address: project + ".git"}, project + "/raw/", rest}, true
	case kind == "branch", kind == "tag":
		return Raw{engine.Repository{Address: project + ".git"}, project + "/raw/commit/", named}, true
	}
	return raw, false
}

// AtCommit returns the address with a commit in place of its tag or branch, and a name as [Commit] gives it.
func (r Raw) AtCommit(ctx context.Context, remote engine.Remote) (address, name string, err error) {
	revision, _, _ := strings.Cut(r.rest, "/")
	if revision != "HEAD" {
		refs, err := remote.Refs(ctx, r.repository)
		if err != nil {
			return "", "", err
		}
		// A name may have slashes, so only the repository knows where the file's path starts.
		for i, c := range r.rest {
			if c != '/' {
				continue
			}
			if _, found := refs.Find(format.Unescape(r.rest[:i])); found {
				revision = r.rest[:i]
				break
			}
		}
	}
	commit, name, err := Commit(ctx, remote, r.repository, format.Unescape(revision))
	return r.before + commit + r.rest[len(revision):], name, err
}
