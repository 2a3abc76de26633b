package pip

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// A Command is the one that a header says made its file.
type Command struct {
	// Program is "pip-compile", "uv pip compile" or "uv export".
	Program  string
	operands []string
	options  map[string][]string
	// Dir is where it ran, as far as the names in it show.
	Dir string
	// typedIn is where it was typed, which is not Dir if it has --directory.
	typedIn string
}

// valued are the options of those programs that take their value as the next word.
var valued = strings.Fields(`-o --output-file -c --constraint --constraints --override --overrides --exclude --excludes -b --build-constraint
	--build-constraints --extra --no-extra --group --no-group --only-group --package --prune --no-emit-package --only-emit-package
	--unsafe-package --project --directory --script --format -p --python --python-version --python-platform --config --config-file
	-i --index --index-url --default-index --extra-index-url -f --find-links --resolution --prerelease --exclude-newer --no-binary
	--only-binary --annotation-style --index-strategy --cache-dir --build-deps-for --pip-args --torch-backend -P --upgrade-package`)

// Command reads the command in the file's header. It returns false if there is none that is known.
func (f *File) Command(s *engine.Snapshot) (Command, bool) {
	for _, program := range []string{"pip-compile", "uv pip compile", "uv export"} {
		if rest, found := strings.CutPrefix(f.Header.Command+" ", program+" "); found {
			c := Command{Program: program, options: map[string][]string{}}
			c.read(strings.Fields(strings.NewReplacer("'", "", `"`, "", `\`, "/").Replace(rest)))
			return c, c.locate(s, f.File)
		}
	}
	return Command{}, false
}

func (c *Command) read(words []string) {
	for ; len(words) > 0; words = words[1:] {
		name, value, joined := strings.Cut(words[0], "=")
		switch {
		case !strings.HasPrefix(name, "-") || name == "-":
			c.operands = append(c.operands, words[0])
			continue
		case !joined && slices.Contains(valued, name) && len(words) > 1:
			value, words = words[1], words[1:]
		}
		c.options[name] = append(c.options[name], value)
	}
}

// Values returns the values of some options.
func (c Command) Values(names ...string) []string {
	var values []string
	for _, name := range names {
		values = append(values, c.options[name]...)
	}
	return values
}

// Has reports whether one of some options is given.
func (c Command) Has(names ...string) bool { return len(c.Values(names...)) > 0 }

// locate finds the directory from which the output's name leads to the file. If the output is not
// named, it is the nearest that has the sources. A file that has since been moved has none.
func (c *Command) locate(s *engine.Snapshot, f *engine.File) bool {
	outputs := c.Values("-o", "--output-file")
	for start := range format.Upward(f.Dir()) {
		dir := path.Join(append([]string{start}, c.Values("--directory")...)...)
		c.Dir, c.typedIn = dir, start
		switch {
		case len(outputs) > 0:
			if path.Join(dir, outputs[0]) == f.Path {
				return true
			}
		case c.Program == "uv export":
			if s.File(path.Join(dir, "pyproject.toml")) != nil {
				return true
			}
		case len(c.operands) > 0 && c.Sources(s) != nil:
			return true
		}
	}
	return false
}

// relock returns the header's command as it is typed at the root, with the output that uv needs, as
// it otherwise only prints. It is empty if there is no command that is fit to recommend.
func (f *File) relock(s *engine.Snapshot) string {
	h, dir := f.Header, "."
	switch c, located := f.Command(s); {
	case located:
		dir = c.typedIn
		name, below := strings.CutPrefix(f.File.Path, strings.TrimPrefix(c.Dir+"/", "./"))
		if below && c.Program != "pip-compile" && !c.Has("-o", "--output-file") {
			h.Command += " -o " + name
		}
	case c.Program == "pip-compile" && len(c.operands) == 0: // it takes the requirements.in that is there
		dir = f.File.Dir()
	}
	if h.safeCommand() == "" {
		return ""
	}
	return locks.In(dir, h.Command)
}

// Recompile returns the help that says to compile a lock again with more options, or "" if its command takes none.
func Recompile(lock *model.Lock, options string) string {
	if !strings.Contains(lock.Relock, "pip-compile") && !strings.Contains(lock.Relock, "uv pip compile") {
		return ""
	}
	if strings.Contains(lock.Relock, options) {
		return lock.RelockHelp()
	}
	return "run `" + lock.Relock + " " + options + "`"
}

// addHashes returns the help that gives hashes to a lock whose Relock is set.
func addHashes(lock *model.Lock) string {
	if strings.Contains(lock.Relock, " --no-hashes") {
		return "run `" + strings.Replace(lock.Relock, " --no-hashes", "", 1) + "`"
	}
	return cmp.Or(Recompile(lock, "--generate-hashes"), lock.AddHashes)
}

// Sources returns the files that were compiled, or nil if the repository lacks one.
func (c Command) Sources(s *engine.Snapshot) []*engine.File {
	var files []*engine.File
	for _, operand := range c.operands {
		file := s.File(path.Join(c.Dir, operand))
		if file == nil || path.IsAbs(operand) {
			return nil
		}
		files = append(files, file)
	}
	return files
}
