package download

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// This file reads the programs that fetch an address and use it in one go, so that no check can come between.

// take reports whether a command is one of those, and starts its downloads.
func (t *tracker) take(c *model.Command) bool {
	switch c.Name {
	case "kubectl", "oc", "k3s", "k0s", "microk8s", "minikube", "kustomize", "kapp", "${KUBECTL}", "${KUSTOMIZE}":
		return t.manifests(c)
	case "helm", "${HELM}":
		return t.helm(c)
	case "rpm", "rpmkeys", "dnf", "dnf5", "yum", "microdnf", "tdnf", "zypper", "apk", "pacman", "opkg", "pkg", "pkg_add", "flatpak", "rpm-ostree":
		t.packages(c)
	case "gpg", "apt-key", "pacman-key":
		if receives(c) {
			t.receive(c)
		}
		if c.Is(c.Name+" --fetch-keys") || c.Is(c.Name+" --fetch-key") {
			t.keysAt(c)
		}
	case "asdf", "mise", "rtx", "gh":
		return t.plugin(c)
	case "scp", "rsync":
		return t.fetch(c, fromHost(c))
	case "nix":
		return t.flakes(c)
	case "deno":
		return t.deno(c)
	case "hf", "huggingface-cli":
		return t.huggingFace(c)
	case "ollama":
		return t.ollama(c)
	default:
		if otherShells.Has(c.Name) {
			return t.otherShell(c)
		}
		return t.inline(c)
	}
	return true
}

// direct notes an address that is used as it is fetched.
func (t *tracker) direct(c *model.Command, url model.Word, u use, how string) *payload {
	p := t.start(c, url)
	p.pinned, p.use, p.how = p.pinned || namesContent(url.Value), u, how
	if revision(url.Value) == "" {
		p.advice = saveFirst
	}
	if p.pinned {
		p.use = untraced
	}
	return p
}

// checkout notes a repository that is used as it is fetched, at a revision that may be empty.
func (t *tracker) checkout(c *model.Command, url model.Word, revision string, u use, how, advice string) {
	p := t.start(c, url)
	p.repository, p.advice, p.pinned = true, advice, p.pinned || namesContent(url.Value)
	p.pin(revision)
	if c.Name != "gh" && c.Name != "nix" { // a compiled extension has only its releases
		p.choose(c, revision)
	}
	t.note(p, u, how)
}

// namesContent reports whether an address holds a digest, or a commit in one of the ways in which tools take one.
func namesContent(address string) bool {
	for _, mark := range []string{"ref=", "rev=", "version=", "#", "@"} {
		_, rest, _ := strings.Cut(address, mark)
		if model.IsCommit(rest[:strings.IndexAny(rest+"&", "&#/")]) {
			return true
		}
	}
	return strings.Contains(address, "@sha256:") || strings.Contains(address, "narHash=")
}

// packages follows the files that a system's package manager is given by address. Its repositories are for system-package-pin.
func (t *tracker) packages(c *model.Command) {
	if c.Is(c.Name + " --import") {
		t.keysAt(c)
		return
	}
	line := argv.Syntax{Valued: "-X --repository --repofrompath --add-repo --setopt"}.Parse(c.Args)
	if argv.Set("config-manager addrepo ar remote-add").Has(line.First()) {
		return
	}
	for _, operand := range line.Operands {
		if t.isAddress(operand.Value) {
			t.direct(c, operand, used, "is installed")
		}
	}
}

func (t *tracker) keysAt(c *model.Command) {
	for _, arg := range c.Args {
		if t.isAddress(arg.Value) {
			t.direct(c, arg, prepared, trustedAsKey).key = true
		}
	}
}

func (t *tracker) plugin(c *model.Command) bool {
	line := argv.Syntax{Valued: "--pin"}.Parse(c.Args)
	group := line.Shift()
	adds := group == "plugin-add" || argv.Set("plugin plugins extension extensions ext").Has(group) && argv.Set("add install i").Has(line.Shift())
	if !adds {
		// asdf moves a plugin to a commit in a second step.
		for _, p := range t.latest() {
			if n := len(line.Operands); n > 1 && p.command.Name == "asdf" && c.Is("asdf "+p.plugin) && model.IsCommit(line.Operands[n-1].Value) {
				p.pinned, p.use = true, untraced
			}
		}
		return false
	}
	if len(line.Operands) == 0 || strings.HasPrefix(line.First(), ".") {
		return true
	}
	url, advice := line.Operands[min(1, len(line.Operands)-1)], "give its address, and end that with #COMMIT"
	switch c.Name {
	case "gh":
		url.Value, advice = forgeAddress(c.Name, url.Value), "add --pin COMMIT, with a full commit; fetch and check a compiled extension yourself"
	case "asdf":
		advice = "follow it with `asdf plugin update NAME COMMIT`, with a full commit"
	}
	if !strings.HasPrefix(url.Value, "/") && !strings.HasPrefix(url.Value, ".") {
		t.checkout(c, url, line.Value("--pin").Value, used, "is installed as a plugin", advice)
		t.payloads[len(t.payloads)-1].plugin = line.First()
	}
	return true
}

func (t *tracker) flakes(c *model.Command) bool {
	args := c.Args[:slices.IndexFunc(append(slices.Clip(c.Args), model.Word{Text: model.Text{Value: "--"}}), func(w model.Word) bool {
		return argv.Set("-- -c --command").Has(w.Value)
	})]
	args = slices.Clone(args)
	for i := len(args) - 3; i >= 0; i-- {
		if argv.Set("--option --arg --argstr").Has(args[i].Value) { // each takes a name and a value
			args = slices.Delete(args, i, min(i+3, len(args)))
		}
	}
	line := argv.Syntax{Valued: "--extra-experimental-features --experimental-features --inputs-from --substituters --extra-substituters " +
		"--store -o --out-link --profile"}.Parse(args)
	verb, u, how := line.Shift(), used, "is installed"
	if verb == "run" {
		u, how = run, "is run"
	} else if !argv.Set("shell develop build").Has(verb) {
		return true
	}
	for _, flake := range line.Operands {
		source, _, selects := strings.Cut(flake.Value, "#")
		scheme, _, remote := strings.Cut(source, ":")
		registered := selects && !remote && source != "" && !strings.ContainsAny(source[:1], "./$") && !line.Has("--inputs-from")
		if registered || remote && !argv.Set("path file git+file").Has(scheme) {
			source, _, _ = strings.Cut(source, "?")
			t.checkout(c, flake, path.Base(source), u, how, "name a full commit, as in github:OWNER/NAME/COMMIT, or take it from flake.lock with --inputs-from .")
		}
	}
	return true
}
