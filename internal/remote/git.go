package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// Refs implements [engine.Remote].
func (c *Client) Refs(ctx context.Context, repository engine.Repository) (engine.Refs, error) {
	g := gitCall{client: c, anonymous: repository.Anonymous}
	address := addressOf(repository)
	if repository.OnGitLab {
		server, err := c.gitLab(ctx)
		if err != nil {
			return nil, err
		}
		address = server + address + ".git"
	}
	command, patterns := []string{"ls-remote", "--heads", "--tags"}, []string(nil)
	if repository.Head {
		command, patterns = command[:1], []string{"HEAD"}
	}
	return ask(ctx, c, question{fmt.Sprint("refs ", g.anonymous, patterns), address}, func(ctx context.Context) (engine.Refs, error) {
		listing, err := g.contact(ctx, command, address, patterns...)
		if err != nil {
			return nil, err
		}
		return parseRefs(listing), nil
	})
}

func addressOf(repository engine.Repository) string {
	if repository.OnGitHub {
		return strings.TrimSuffix(cmp.Or(os.Getenv("GITHUB_SERVER_URL"), "https://github.com"), "/") + "/" + repository.Address
	}
	return repository.Address
}

var errRedirected = errors.New("the server redirects git to another address")

const discovery = "/info/refs"

func (c *Client) redirected(ctx context.Context, address string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(address, "/")+discovery+"?service=git-upload-pack", nil)
	if err != nil {
		return "", plain(err)
	}
	req.URL.User = nil
	resp, err := do(c.transport, req, nil)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	end := resp.Request.URL
	return origin(end) + strings.TrimSuffix(end.EscapedPath(), discovery), nil
}

// A gitCall runs git outside any repository, so that no repository's configuration is read.
type gitCall struct {
	client    *Client
	anonymous bool
}

// contact runs a command that takes an address, and then any further operands.
func (g gitCall) contact(ctx context.Context, command []string, address string, operands ...string) (string, error) {
	output, err := g.contactDirectly(ctx, command, address, operands)
	if !errors.Is(err, errRedirected) {
		return output, err
	}
	// git would follow a redirect unchecked, so the client finds out where it ends.
	if address, err = g.client.redirected(ctx, address); err != nil {
		return "", err
	}
	return g.contactDirectly(ctx, command, address, operands)
}

func (g gitCall) contactDirectly(ctx context.Context, command []string, address string, operands []string) (string, error) {
	target, err := parseGitAddress(address)
	if err != nil {
		return "", err
	}
	if g.anonymous && !isHTTP(target) {
		return "", errors.New("only an http or https address can be read anonymously")
	} else if g.anonymous {
		target.User = nil
		address = target.String()
	}
	// The user's own url.*.insteadOf may lead anywhere, as a proxy may.
	rewritten, err := g.run(ctx, "ls-remote", "--get-url", "--", address)
	if err != nil {
		return "", err
	}
	var addrs []netip.Addr
	if strings.TrimSpace(rewritten) == address {
		addrs, err = g.client.admit(ctx, target)
	}
	if err := cmp.Or(err, g.client.transport.rested(target)); err != nil {
		return "", err
	}
	silence := strconv.Itoa(max(int(g.client.options.Patience/time.Second), 1))
	args := []string{"-c", "http.followRedirects=false", "-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=" + silence}
	if _, err := netip.ParseAddr(target.Hostname()); err != nil && len(addrs) > 0 && isHTTP(target) {
		args = append(args, "-c", "http.curloptResolve="+resolution(target, addrs))
	}
	output, err := g.run(ctx, slices.Concat(args, command, []string{"--", address}, operands)...)
	if err != nil {
		return "", g.client.gitError(target, err)
	}
	return output, nil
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
	port := cmp.Or(target.Port(), map[string]string{"https": "443", "http": "80"}[target.Scheme])
	return target.Hostname() + ":" + port + ":" + strings.Join(written, ",")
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

func (g gitCall) run(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = g.client.options.Dir, g.environment(), time.Second
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &download{to: &stdout}, &download{to: &stderr} // for its limit
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil && stderr.Len() > 0:
		return "", errors.New("git: " + complaint(stderr.String()))
	}
	return stdout.String(), err
}

// complaint picks git's own first line, rather than what the server had it print.
func complaint(stderr string) string {
	_, fatal, _ := strings.Cut("\n"+stderr, "\nfatal: ")
	line, _, _ := strings.Cut(cmp.Or(fatal, stderr), "\n")
	line = engine.Redact(line) // before it is cut, as half a URL would not be recognised
	return line[:min(len(line), 300)]
}

func (g gitCall) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_WORK_TREE" || name == "GIT_COMMON_DIR" || strings.Contains(name, "_OBJECT_DIRECTOR") ||
			g.anonymous && (strings.HasPrefix(name, "GIT_CONFIG") || strings.HasSuffix(name, "_ASKPASS") || name == "NETRC")
	})
	env = append(env, "GIT_DIR="+os.DevNull, "GIT_ALLOW_PROTOCOL=https:http:ssh:git:file", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	if g.anonymous { // with no home there is no .netrc
		env = append(env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "HOME="+os.DevNull)
	}
	return env
}

// gitError reads the server's status out of what git says.
func (c *Client) gitError(target *url.URL, err error) error {
	message := err.Error()
	_, code, _ := strings.Cut(message, "The requested URL returned error: ")
	status, _ := strconv.Atoi(code[:min(len(code), 3)])
	switch {
	case !isHTTP(target):
		return err
	case status == http.StatusTooManyRequests:
		return c.transport.limited(target, nil)
	case status/100 == 3:
		return errRedirected
	case status != 0:
		return statusError(target.Host, status)
	case strings.Contains(message, "could not read Username"), strings.Contains(message, "Authentication failed"):
		return statusError(target.Host, http.StatusUnauthorized)
	case strings.HasSuffix(message, "' not found"):
		return statusError(target.Host, http.StatusNotFound)
	case strings.Contains(message, "Operation too slow"):
		return c.transport.rest(target, time.Now().Add(defaultRest), c.transport.silence(target))
	}
	return err
}

func parseRefs(listing string) engine.Refs {
	refs := engine.Refs{}
	for line := range strings.Lines(listing) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if name, peeled := strings.CutSuffix(name, "^{}"); peeled && model.IsCommit(id) {
			refs[name] = engine.Ref{Commit: id, Object: refs[name].Object}
		} else if model.IsCommit(id) {
			refs[name] = engine.Ref{Commit: id, Object: id}
		}
	}
	return refs
}
