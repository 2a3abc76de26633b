package stage

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/git"
)

// A Source is where a project is published. One of URL, Clone and DOI is set.
type Source struct {
	// URL holds no secret.
	URL string
	// Clone is the top of a work tree on this machine.
	Clone string
	// DOI is that of a deposit on Zenodo.
	DOI string
	// Authoring says that the clone is where the author works, so that it may hold ignored files and
	// an attestation that is not committed. Neither is staged.
	Authoring bool
}

// ErrNoSource says that an argument is neither an address nor a directory.
var ErrNoSource = errors.New("the source is neither a directory nor a git URL, nor the DOI of a Zenodo record such as 10.5281/zenodo.1234")

// No refusal repeats the address: it may hold a secret in a form that is not recognised.
var (
	errCredentials = errors.New("the URL holds credentials; give it without them, or clone it yourself and name the clone")
	errTransport   = errors.New("a git URL must have the form https://HOST/PATH, ssh://HOST/PATH or USER@HOST:PATH")
)

// ParseSource judges an argument by its shape, never by its host.
func ParseSource(argument string) (Source, error) {
	if info, err := os.Stat(argument); err == nil && info.IsDir() {
		return localSource(argument)
	}
	if doi, ok := parseDOI(argument); ok {
		return Source{DOI: doi}, nil
	}
	switch scp := regexp.MustCompile(`^\w[\w.-]*@\w[\w.-]*:[\w/~.][^\s@?]*$`); {
	case strings.Contains(argument, "://"):
		if err := checkURL(argument); err != nil {
			return Source{}, err
		}
	case strings.Contains(argument, "::"):
		return Source{}, errTransport
	case scp.MatchString(argument):
		if len(engine.Secrets("ssh://"+argument)) > 0 {
			return Source{}, errCredentials
		}
	case strings.ContainsAny(argument, "@?"):
		return Source{}, errTransport
	default:
		return Source{}, fmt.Errorf("%s: %w", argument, ErrNoSource)
	}
	return Source{URL: argument}, nil
}

func checkURL(address string) error {
	u, err := url.Parse(address)
	if len(engine.Secrets(address)) > 0 {
		return errCredentials
	} else if err != nil {
		return errTransport
	}
	if _, hasPassword := u.User.Password(); hasPassword || u.User != nil && u.Scheme != "ssh" {
		return errCredentials
	}
	for pair := range strings.FieldsFuncSeq(u.RawQuery, func(c rune) bool { return c == '&' || c == ';' }) {
		key, _, _ := strings.Cut(pair, "=")
		key, _ = url.QueryUnescape(key) // a key that does not decode names no credential
		if key = strings.ToLower(strings.TrimSpace(key)); key == "token" || key == "access_token" {
			return errCredentials
		}
	}
	known := strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "ssh://")
	rest := u.Path + u.RawQuery + u.Fragment // an @ there follows a password with a slash or the like in it
	if !known || u.Hostname() == "" || strings.HasPrefix(u.Host, "-") || strings.Contains(rest, "::") || strings.Contains(rest, "@") {
		return errTransport
	}
	return nil
}

func localSource(dir string) (Source, error) {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return Source{}, err
	}
	repo := git.Find(absolute)
	if repo == nil {
		return Source{}, fmt.Errorf("%s is not in a git clone, and only a commit can be reproduced; run `git init` and commit the project", dir)
	}
	return Source{Clone: repo.Top}, nil
}

// Name returns the repository's name, which tells nothing of this machine's directories.
func (s Source) Name() string {
	if s.Clone != "" {
		return filepath.Base(s.Clone)
	} else if s.DOI != "" {
		return s.DOI
	}
	address, _, _ := strings.Cut(s.URL, "?")
	return strings.TrimSuffix(path.Base(strings.ReplaceAll(address, ":", "/")), ".git")
}

// Remote returns the URL without its user name, or "" for any other source.
func (s Source) Remote() string {
	if scheme, rest, found := strings.Cut(s.URL, "://"); found {
		return scheme + "://" + rest[strings.IndexByte(rest, '@')+1:]
	}
	return s.URL[strings.IndexByte(s.URL, '@')+1:]
}
