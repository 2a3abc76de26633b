package installer

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// nixShellCommand judges `nix-shell -p`, which takes packages from whatever <nixpkgs> stands for.
func nixShellCommand(c *call) {
	line := argv.Syntax{Valued: "--run --command -I --include --keep --exclude -j --max-jobs --cores"}.Parse(c.Args)
	if !line.Has("-p --packages") {
		return
	}
	for _, source := range append(line.Values("-I --include"), c.Env["NIX_PATH"]) {
		if format.NamesCommit(source.Value) {
			return
		}
		if name, _, _ := strings.Cut(strings.TrimPrefix(source.Value, "nixpkgs="), ":"); isPath(name) || !source.Known() {
			c.unknown(model.Nix, "nix-shell -p", "its packages come from "+source.Value).Isolated = true
			return
		}
	}
	const help = "add `-I nixpkgs=https://github.com/NixOS/nixpkgs/archive/COMMIT.tar.gz`, with a full commit"
	c.loose(model.Nix, "nix-shell -p", line.Operands, withoutVersion, advice(help)).Isolated = true
}
