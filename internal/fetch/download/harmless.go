package download

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// This file has all that is taken to be harmless. A download or an address that goes anywhere else is reported.

const (
	// readers take a value out of what they read, or only look at it.
	readers argv.Set = "jq yq gojq grep egrep fgrep rg awk gawk cut head tail sort uniq wc diff cmp json.tool json_pp xmllint read mapfile readarray"
	// inert programs neither use a file's content nor fetch an address.
	inert argv.Set = "ls stat file du touch mkdir chown chgrp basename dirname realpath readlink which type command export unset eval trap " +
		"false sleep whiptail dialog open xdg-open add-apt-repository apt-add-repository yum-config-manager"
	// callers visit an address to test it, or to talk to the service behind it. What they get is no input.
	callers argv.Set = "curl wget gh glab aws az gcloud gsutil cosign slsa-verifier twine codecov sonar-scanner lighthouse lhci lychee " +
		"linkchecker wait-on wait-for-it dockerize ab hey k6 pytest playwright cypress trivy grype syft snyk vault fpm " +
		"s3cmd s5cmd azcopy rclone"
	// registryClients take no image with one of askingWords as a subcommand.
	registryClients argv.Set = "crane gcrane regctl skopeo oras"
	askingWords     argv.Set = "digest inspect manifest discover resolve ls list-tags tags"
	// sendingWords, as a subcommand, say that something leaves the job or that a setting is written.
	sendingWords argv.Set = "upload push publish login logout sign tag attest verify notify config configure set"
	// printingWords, in the name of a function that the repository does not define, say that it prints its arguments.
	printingWords argv.Set = "echo print log msg info warn warning err error die fail fatal debug say usage notice"
	// serviceWords, in the name of an option, say that its value describes something or names a service.
	serviceWords argv.Set = "proxy endpoint server host api webhook issuer identity homepage home website label annotation base site " +
		"public origin redirect callback bugs bugurl audience docs link timestamp"
	// dataExtensions are those of the answers of a service.
	dataExtensions argv.Set = ".json .txt .html .xml .yaml .yml .csv .log .out .tmp .md"
)

// hasWord reports whether one of the words in a name such as log_info or --base-url is in a set.
func hasWord(name string, set argv.Set) bool {
	return slices.ContainsFunc(argv.WordsOf(name), set.Has)
}

// sends reports whether a command's subcommand is one that fetches and installs nothing.
func sends(c *model.Command) bool { return hasSubcommand(c, sendingWords) }

func hasSubcommand(c *model.Command, words argv.Set) bool {
	return slices.ContainsFunc(c.Args[:min(2, len(c.Args))], func(w model.Word) bool { return words.Has(w.Value) })
}

// takesNothing reports whether a command is known to fetch no input, whatever it is given.
func takesNothing(c *model.Command) bool {
	return slices.ContainsFunc([]argv.Set{readers, inert, callers, filters}, func(s argv.Set) bool { return s.Has(c.Name) }) ||
		hasWord(c.Name, printingWords) || sends(c) || staysInRegistries(c)
}

// staysInRegistries reports whether a command only asks about an image, or publishes one by copying it to a registry.
func staysInRegistries(c *model.Command) bool {
	if c.Is("skopeo copy") {
		return strings.HasPrefix(c.Args[len(c.Args)-1].Value, "docker://")
	}
	return registryClients.Has(c.Name) && hasSubcommand(c, askingWords)
}

// namesService reports whether an address that a program which is not known is given is that of a service, and of no file.
// In a script that no job runs, a name such as _post is a function of the script that reads it in, and only a sign of a file counts.
func namesService(c *model.Command, address string) bool {
	const files argv.Set = ".git .sh .bash .py .tar .gz .tgz .xz .bz2 .zst .zip .7z .deb .rpm .apk .pkg .dmg .msi .exe .jar .whl .run .AppImage .yaml .yml"
	name := strings.Join(pathParts(address), "/")
	if files.Has(path.Ext(name)) || hasWord(c.Name, "download fetch install clone pull") || strings.HasPrefix(address, "docker://") {
		return false
	}
	return name == "" || hasWord(name, "api oauth login health healthz status issues") || strings.Contains(address, "/#") || hasWord(format.Host(address), "api hooks") ||
		c.Job.Kind == model.Standalone && strings.Contains(c.Name, "_")
}

// isData reports whether a saved download looks like the answer of a service, and lies apart from the repository's sources.
func (t *tracker) isData(c *model.Command, p *payload) bool {
	if extension := path.Ext(p.path); extension != "" && !dataExtensions.Has(extension) {
		return false
	}
	_, presence := c.Mounts.Locate(t.snapshot, path.Dir(p.path))
	return presence != model.Present || path.Dir(p.path) == c.Dir
}

// listsHashes reports whether an address is, by its name, that of checksums. They are judged with the check that they go into.
func listsHashes(url model.Word) bool {
	name := strings.ToLower(fileName(url))
	return argv.Set(".sha256 .sha256sum .sha512 .sha512sum").Has(path.Ext(name)) ||
		argv.Set(".txt .asc").Has(cmp.Or(path.Ext(name), ".txt")) && hasWord(name, "checksums shasums sums")
}
