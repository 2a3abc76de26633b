package installer

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// A byName is an installer of which only the packages on its command line are judged.
// The files of its projects are for a reader, or else are named as unread.
type byName struct {
	programs  argv.Set
	ecosystem model.Ecosystem
	// verbs are the phrases after which the packages stand. With none, they follow the program.
	verbs  []string
	syntax argv.Syntax
	// naming has the options whose value is a package, and idle those with which none is fetched by name.
	naming, idle argv.Set
	// listing has the options that name a file of packages, which may have any name.
	listing argv.Set
	// first says that only the first operand is a package.
	first bool
	// fixed, if there is one, reports whether a word is not a package to fetch by name, or fixes its content.
	fixed func(spec string) bool
	help  string
}

func (b *byName) read(c *call) {
	line := b.syntax.Parse(c.Args)
	verb, specs, ok := afterVerb(line.Operands, b.verbs)
	if !ok || line.Has(b.idle) || line.Has("--dry-run") || line.Value("-s --source").Value == "path" {
		return
	}
	if specs = slices.Concat(line.Values(b.naming), specs); b.first {
		specs = specs[:min(1, len(specs))]
	}
	typed := strings.TrimSpace(c.Name + " " + verb)
	for _, file := range line.Values(b.listing) {
		if strings.HasPrefix(path.Base(file.Value), "requirements.y") && c.fileAt(c.Dir, file.Value) != nil {
			continue // the file itself is named as unread
		}
		c.unknown(b.ecosystem, file.Value, "lockcheck does not read "+file.Value+", which lists what `"+typed+"` fetches").Isolated = true
	}
	specs = slices.DeleteFunc(specs, func(spec model.Word) bool { return isPath(spec.Value) || b.fixed != nil && b.fixed(spec.Value) })
	c.loose(b.ecosystem, typed, specs, withoutVersion, advice(b.help)).Isolated = true
}

func (b *byName) judges(c *model.Command) bool {
	_, _, ok := afterVerb(b.syntax.Parse(c.Args).Operands, b.verbs)
	return ok
}

// afterVerb returns the first of some phrases that the operands start with, and the operands after it.
func afterVerb(operands []model.Word, verbs []string) (verb string, rest []model.Word, ok bool) {
	for _, verb := range verbs {
		if words := strings.Fields(verb); len(operands) >= len(words) && slices.Equal(argv.Strings(operands[:len(words)]), words) {
			return verb, operands[len(words):], true
		}
	}
	return "", operands, len(verbs) == 0
}

// isPath reports whether a word names a directory or an archive on this machine.
func isPath(spec string) bool {
	return strings.IndexAny(spec, "./~") == 0 || !strings.Contains(spec, "://") && isArchive(spec)
}

// withoutVersion returns the package of NAME@VERSION and its like, so that a subject outlasts an update.
func withoutVersion(spec string) string {
	for i := 1; i+1 < len(spec) && !strings.Contains(spec, "://"); i++ {
		if strings.ContainsAny(spec[i:i+1], "@-.:/,=~") && strings.ContainsAny(spec[i+1:i+2], "0123456789$=<>^[") {
			return spec[:i]
		}
	}
	return spec
}

// nixEnvCommand judges `nix-env -i`, which takes packages from whatever its channel holds.
func nixEnvCommand(c *call) {
	line := argv.Syntax{Valued: "-f --file -p --profile -I"}.Parse(c.Args)
	from := line.Value("-f --file").Value
	if line.Has("-i --install") && !isPath(from) && !strings.HasSuffix(from, ".nix") && !format.NamesCommit(from+"/"+line.Value("-I").Value) {
		specs := slices.DeleteFunc(line.Operands, func(spec model.Word) bool { return isPath(spec.Value) })
		c.loose(model.Nix, "nix-env --install", specs, withoutVersion, advice("use `nix profile add`, and "+flakeHelp)).Isolated = true
	}
}
