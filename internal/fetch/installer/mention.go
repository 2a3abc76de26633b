package installer

import (
	"iter"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// This file looks through text that is not parsed. Its words are all that it can show.

const (
	// requesters fetch an address, and fetchers something by its name.
	requesters argv.Set = "curl wget iwr irm invoke-webrequest invoke-restmethod downloadstring downloadfile downloaddata " +
		"start-bitstransfer bitsadmin -urlcache aria2c azcopy"
	fetchers argv.Set = "install-module install-script install-package install-psresource save-module npx uvx bunx pnpx"
	// locking options make an install take what a lock says, or fail.
	locking argv.Set = "--frozen-lockfile --immutable --require-hashes --locked --frozen --no-install --version --help"
)

// Mention returns the first word of a text that may make it fetch something other than a system's packages, or "".
func Mention(text string) string {
	for word := range mentions(text) {
		if !ofSystem(word) {
			return word
		}
	}
	return ""
}

// ofSystem reports whether a program installs a system's packages, which only an opt-in rule reports.
func ofSystem(program string) bool {
	return installerOf[program] != nil && installerOf[program].ecosystem == model.System
}

func mentions(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		text = strings.NewReplacer("`\n", " ", "`\r\n", " ", "^\n", " ", "^\r\n", " ", "\\\n", " ", "&&", "\n", ";", "\n").Replace(strings.ToLower(text))
		for line := range strings.Lines(text) {
			if word := mentionIn(strings.TrimSpace(line)); word != "" && !yield(word) {
				return
			}
		}
	}
}

func mentionIn(line string) string {
	words := strings.FieldsFunc(strings.ReplaceAll(line, ".exe", ""), func(r rune) bool {
		return r != '-' && (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	if len(words) == 0 || line[0] == '#' || strings.HasPrefix(line, "::") && !strings.Contains(line, "(") ||
		argv.Set("rem echo write-host write-output").Has(words[0]) && !strings.ContainsAny(line, "(|") {
		return ""
	}
	for i, word := range words {
		rest := words[i+1:]
		next := strings.Join(rest[:min(1, len(rest))], "")
		if family := strings.TrimRight(word, "0123456789"); family == "pip" {
			word = family
		}
		switch {
		case requesters.Has(word):
			if !onlyAsks(line, rest) {
				return word
			}
		case word == "pwsh", word == "powershell", word == "nuget" && next == "add": // a path such as install/run.ps1, or a setting
		case fetchers.Has(word), word == "pipx" && next == "run", Installs(word) && argv.Set("install i add sync dlx").Has(next) && standsAlone(line, next):
			// With a version, --locked is no lock of the repository's.
			if !slices.ContainsFunc(rest, locking.Has) || word == "cargo" || slices.Contains(rest, "--version") && next != "--version" {
				return word
			}
		case fetchesWith(word, rest):
			return word + " " + next
		case word == "msiexec" && strings.Contains(line, "://"):
			return word
		}
	}
	return ""
}

// standsAlone reports whether a word is somewhere in a line as more than a part of a path.
func standsAlone(line, word string) bool {
	return strings.Count(line, word) > strings.Count(line, "/"+word)+strings.Count(line, `\`+word)
}

// onlyAsks reports whether a request is one that sends something, or that stays on the machine.
func onlyAsks(line string, rest []string) bool {
	if _, address, found := strings.Cut(line, "://"); found && strings.Count(line, "://") == 1 {
		if format.IsThisMachine(format.Host(address[:strings.IndexAny(address+" ", ` "')`)])) {
			return true
		}
	}
	i := slices.IndexFunc(rest, argv.Set("-method -x --request").Has)
	return len(rest) > 0 && rest[0] == "--version" || i >= 0 && i+1 < len(rest) && argv.Set("post put patch delete head").Has(rest[i+1])
}

// fetchesWith reports whether a program that mostly does other things fetches with some arguments.
func fetchesWith(program string, args []string) bool {
	has := func(words argv.Set) bool { return slices.ContainsFunc(args, words.Has) }
	switch program {
	case "git", "hg":
		return has("clone --remote")
	case "gh":
		return has("clone") || has("release") && has("download") || has("extension") && has("install")
	case "svn":
		return has("checkout co export")
	case "docker", "podman":
		return len(args) > 0 && argv.Set("run pull").Has(args[0]) && !has("sha256")
	case "aws", "gsutil":
		i := slices.IndexFunc(args, argv.Set("cp sync").Has)
		return i >= 0 && i+1 < len(args) && argv.Set("s3 gs").Has(args[i+1])
	case "az":
		return has("download download-batch")
	case "kubectl":
		return has("apply create") && has("https http")
	}
	return false
}
