package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"

	"golang.org/x/mod/module"

	"github.com/lockcheck/lockcheck/engine"
)

// goSettings are those that say where Go gets modules from.
type goSettings struct{ GOPROXY, GONOPROXY string }

// GoProxies returns the user's GOPROXY. A package that they keep from proxies gets none, so that its name stays private.
func (c *Client) GoProxies(ctx context.Context, pkg string) (string, error) {
	settings, _ := once(&c.answers, question{kind: "go env"}, func() (goSettings, error) { return readGoSettings(ctx), nil })
	switch {
	case settings.GOPROXY == "":
		return "", engine.Unpinnable("no module proxy is known: install Go or set GOPROXY, or write a full version, such as @v1.2.3")
	case module.MatchPrefixPatterns(settings.GONOPROXY, pkg):
		return "direct", nil
	}
	return settings.GOPROXY, nil
}

// readGoSettings asks the go command, which knows its defaults and what `go env -w` has stored. Without it, the environment decides.
func readGoSettings(ctx context.Context) goSettings {
	cmd := exec.CommandContext(ctx, "go", "env", "-json", "GOPROXY", "GONOPROXY")
	// A go.mod of the repository must not make it fetch and run another toolchain.
	cmd.Dir, cmd.Env = os.TempDir(), append(os.Environ(), "GOTOOLCHAIN=local")
	var settings goSettings
	if out, err := cmd.Output(); err != nil || json.Unmarshal(out, &settings) != nil {
		return goSettings{os.Getenv("GOPROXY"), cmp.Or(os.Getenv("GONOPROXY"), os.Getenv("GOPRIVATE"))}
	}
	return settings
}
