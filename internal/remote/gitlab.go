package remote

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
)

// gitLab returns what precedes a project's path on the instance that runs the repository's pipelines.
// It does not fall back on gitlab.com, which would be told the names of private projects.
func (c *Client) gitLab(ctx context.Context) (string, error) {
	if server := cmp.Or(os.Getenv("CI_SERVER_URL"), os.Getenv("GITLAB_HOST")); strings.Contains(server, "://") {
		return strings.TrimSuffix(server, "/") + "/", nil
	} else if server != "" {
		return "https://" + server + "/", nil
	}
	cmd := exec.CommandContext(ctx, "git", "config", "--get", "remote.origin.url")
	cmd.Dir = c.options.Dir
	output, _ := cmd.Output() // with no origin it prints nothing
	origin := strings.TrimSpace(string(output))
	target, err := parseGitAddress(origin)
	switch {
	case err != nil, target.Host == "", format.Host(target.Host) == "github.com":
		return "", engine.Unpinnable("the repository's origin is no GitLab instance; name the instance in CI_SERVER_URL")
	case !strings.Contains(origin, "://"):
		return origin[:strings.IndexByte(origin, ':')+1], nil
	}
	target.Path, target.RawPath = "/", ""
	return target.String(), nil
}
