package compile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

// lock returns the text of one output. The locks that it builds on are read from repo.
func (c *compiler) lock(ctx context.Context, repo *lockfamily.Repo, output *lockpolicy.Output, versions kept) (text string, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("compiling %s: %w", output.Path, err)
		}
	}()
	member := repo.Member(output)
	r, err := newRequest(repo, member, c.tool.Secrets)
	if err != nil {
		return "", err
	}
	r.seeds = versions.seeds(output)
	entries, settled, err := c.resolve(ctx, r)
	if err != nil {
		return "", err
	}
	if err := r.checkUniversal(entries); err != nil {
		return "", err
	}
	var listed map[release][]string
	if slices.ContainsFunc(entries, func(e *pip.Entry) bool { return len(e.Hashes) == 0 }) {
		if listed, err = c.listedHashes(ctx, r, settled, entries); err != nil {
			return "", err
		}
	}
	body, err := r.render(entries, listed)
	return headerOf(repo, member).String() + body, err
}

// An attempt is how one run of uv reaches the bound packages that nothing asks for directly.
type attempt struct {
	// scouting makes the pages of all of them visible, in order to learn which are needed.
	scouting bool
	// listed has requirements for those that are known to be, sorted, and names their names.
	listed, names []string
}

// mostAttempts is far more than a chain of bound packages can call for.
const mostAttempts = 12

// resolve runs uv until every bound package in the result came from its own index. uv binds only
// what the project itself lists, and silently takes the rest from the default index.
func (c *compiler) resolve(ctx context.Context, r *request) ([]*pip.Entry, attempt, error) {
	current := attempt{scouting: len(r.indirect()) > 0}
	for range mostAttempts {
		entries, err := c.pins(ctx, r, current)
		if err != nil {
			return nil, current, err
		}
		next := r.attemptAfter(entries)
		if !current.scouting && slices.Equal(next.listed, current.listed) {
			return entries, current, nil
		}
		current = next
	}
	return nil, current, errors.New("the bound packages that it needs keep changing; name them in an input")
}

// attemptAfter lists the bound packages that another package of a result depends on.
func (r *request) attemptAfter(entries []*pip.Entry) attempt {
	isPackage := func(via string) bool { return !strings.HasPrefix(via, "-") && !strings.HasPrefix(via, projectName+" ") }
	var next attempt
	for _, entry := range entries {
		if name := entry.Name.Value; r.bound[name] != nil && !r.direct[name] && slices.ContainsFunc(entry.Via, isPackage) {
			next.listed, next.names = append(next.listed, withMarker(name, entry.Marker)), append(next.names, name)
		}
	}
	slices.Sort(next.listed)
	return next
}

func (r *request) checkUniversal(entries []*pip.Entry) error {
	if r.output.Platform != nil || r.output.OnlyIndex != nil {
		return nil
	}
	bound := r.policy.Bound(nil)
	for _, entry := range entries {
		if name := entry.Name.Value; len(bound[name]) > 0 && r.bound[name] == nil && entry.URL.Value == "" {
			return fmt.Errorf("%s comes from different indexes on different platforms; put {platform} in the lock's output", name)
		}
	}
	return nil
}

func headerOf(repo *lockfamily.Repo, member *lockpolicy.Member) *lockpolicy.Header {
	text := func(value string) model.Text { return model.Text{Value: value} }
	header := &lockpolicy.Header{
		Compiler: text(repo.CompilerVersion()), Python: text(repo.Python),
		Platform: text(member.Platform.String()), Policy: text(lockpolicy.Digest(repo.File)),
	}
	for _, input := range member.Inputs {
		header.Inputs = append(header.Inputs, lockpolicy.InputDigest{Path: text(input.Path()), Digest: text(lockpolicy.Digest(input.File.File))})
	}
	return header
}

// render writes the pins in a form of our own, so that neither uv's layout nor a credential that
// was filled in reaches the lock.
func (r *request) render(entries []*pip.Entry, listed map[release][]string) (string, error) {
	var body strings.Builder
	for _, entry := range entries {
		name := entry.Name.Value
		line, hashes := name+"=="+entry.Version(), slices.Clone(listed[release{name, entry.Version()}])
		if len(entry.Hashes) > 0 {
			hashes = hashesOf(entry)
		}
		if entry.URL.Value != "" {
			line = name + " @ " + entry.URL.Value
		}
		for _, wanted := range r.wanted[name] {
			if !isAnswer(entry, wanted) {
				continue
			}
			if wanted.URL.Value != "" {
				line = name + " @ " + wanted.URL.Value
			}
			if approved := wanted.Approved(); len(approved) > 0 {
				hashes = slices.DeleteFunc(hashes, func(hash string) bool { return !approved[strings.TrimPrefix(hash, "sha256:")] })
				if len(hashes) == 0 {
					return "", fmt.Errorf("no file of %s has the hash that %s gives it", name, wanted.Span.File.Path)
				}
			}
		}
		body.WriteString("\n" + withMarker(line, entry.Marker))
		for _, hash := range slices.Compact(slices.Sorted(slices.Values(hashes))) {
			body.WriteString(" \\\n    --hash=" + hash)
		}
	}
	if len(entries) > 0 {
		body.WriteString("\n")
	}
	return body.String(), nil
}

// isAnswer reports whether a pin is there for an entry of a manifest, and not for another of that
// name whose marker applies instead.
func isAnswer(pin, wanted *pip.Entry) bool {
	if pin.URL.Value == "" || wanted.URL.Value == "" {
		return wanted.URL.Value == "" && wanted.Allows(pin.Version())
	}
	return wanted.Marker == "" || withoutCredentials(pin.URL.Value) == withoutCredentials(wanted.URL.Value)
}

// withoutCredentials returns the host and path of a URL.
func withoutCredentials(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	authority, _, _ := strings.Cut(rest, "/")
	return rest[strings.LastIndexByte(authority, '@')+1:]
}

// hashesOf returns an entry's SHA-256 hashes or, if it has none, the others, for the rules to name.
func hashesOf(entry *pip.Entry) []string {
	var strong, others []string
	for _, hash := range entry.Hashes {
		if hash.Algorithm == "sha256" {
			strong = append(strong, hash.String())
		} else {
			others = append(others, hash.String())
		}
	}
	if len(strong) == 0 {
		return others
	}
	return strong
}
