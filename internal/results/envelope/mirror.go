package envelope

import (
	"cmp"
	"net/url"
	"os"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// contentOrigins are the hosts to which GitHub redirects a request for a file.
var contentOrigins = []string{"https://raw.githubusercontent.com", "https://media.githubusercontent.com"}

// mirror finds the project's repository on GitHub. The clone's own origin is no evidence: it may be a fork.
func (s *Survey) mirror() *place {
	m := s.Project.Remotes.Mirror
	if m == nil && s.Receipt != nil {
		m = s.Receipt.Remotes.Mirror
	}
	var f findings
	p := &place{name: "the GitHub repository", at: s.Project.File.Whole(), publish: "commit the file and push it"}
	if m == nil || !isRepositoryName(m.Owner) || !isRepositoryName(m.Repo) {
		f.doubt(p.at, "github", "the clone names no repository on GitHub").help("give its sOwner and sRepo in dictRemotes.github")
		p.access = f
		return p
	}
	name := m.Owner + "/" + m.Repo
	p.name, p.at = "the GitHub repository "+name, m.Span
	server, refs, err := s.findMirror(name)
	branch, found := refs["refs/heads/"+m.Branch]
	switch {
	case refused(err):
		f.fail(p.at, name, "%s is not public: %v", p.name, err).help("make the repository public, or correct its name")
	case err != nil:
		s.unanswered(&f, p.at, p.name, err)
	case m.Branch != "" && !found:
		f.fail(p.at, name, "%s has no branch %s", p.name, m.Branch).help("push the branch, or correct sBranch")
	}
	p.access = f
	p.holds = func(file *engine.File, digest string) (copyState, error) {
		return s.serves(rawFile(server, m, cmp.Or(branch.Commit, "HEAD"), file), digest)
	}
	return p
}

// findMirror returns the server that has a repository, and the repository's refs. On a runner it is not
// the user who sets GITHUB_SERVER_URL, so there a repository that the server lacks may be on github.com.
func (s *Survey) findMirror(name string) (server string, refs engine.Refs, err error) {
	const gitHub = "https://github.com"
	server = strings.TrimSuffix(cmp.Or(os.Getenv("GITHUB_SERVER_URL"), gitHub), "/")
	refs, err = s.Remote.Refs(s.Context, engine.Repository{Address: name, OnGitHub: true, Anonymous: true})
	if refused(err) && server != gitHub && os.Getenv("GITHUB_ACTIONS") == "true" {
		server = gitHub
		refs, err = s.Remote.Refs(s.Context, engine.Repository{Address: server + "/" + name, Anonymous: true})
	}
	return server, refs, err
}

func isRepositoryName(name string) bool {
	other := func(c rune) bool {
		return !strings.ContainsRune("-_.", c) && (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z')
	}
	return strings.Trim(name, ".") != "" && !strings.ContainsFunc(name, other)
}

// rawFile returns the request for a file at a revision. A link is published as its target.
func rawFile(server string, m *vaibify.Mirror, revision string, file *engine.File) engine.Request {
	below := url.URL{Path: "/" + m.Owner + "/" + m.Repo + "/raw/" + revision + "/" + cmp.Or(file.Target(), file.Path)}
	return engine.Request{URL: server + below.EscapedPath(), Origins: contentOrigins, Limit: max(file.Size(), 1)}
}
