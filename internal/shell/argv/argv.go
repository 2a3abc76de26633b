// Package argv splits a command's arguments into options and operands.
package argv

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// A Set is a list of words with spaces between them. It costs nothing to declare.
type Set string

// Has reports whether a word is in the set.
func (s Set) Has(word string) bool {
	for from := 0; word != "" && !strings.Contains(word, " "); {
		i := strings.Index(string(s[from:]), word)
		if i < 0 {
			break
		}
		start := from + i
		from = start + len(word)
		if (start == 0 || s[start-1] == ' ') && (from == len(s) || s[from] == ' ') {
			return true
		}
	}
	return false
}

// WordsOf returns the words, in lower case, of a name such as log_info or --base-url.
func WordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
}

// A Syntax is how a program reads its arguments.
type Syntax struct {
	// Valued has the options that take a value. Any other takes one only after an equals sign.
	Valued Set
	// Ordered says that the first operand ends the options, as for a program that runs another.
	Ordered bool
	// Words says that an option with one dash is a word, not a row of letters.
	Words bool
	// Booleans says that true or false after any option is its value.
	Booleans bool
}

// A Line is a command's arguments, sorted out.
type Line struct {
	Options  []Option
	Operands []model.Word
}

// An Option is an option with its dashes, and its value if it has one.
type Option struct {
	Name  string
	Value model.Word
}

// Parse sorts out arguments.
func (s Syntax) Parse(args []model.Word) Line {
	var line Line
	for len(args) > 0 {
		arg := args[0]
		if isOption(arg) && line.Options == nil {
			line.Options = make([]Option, 0, s.countOptions(args))
		}
		switch args = args[1:]; {
		case arg.Value == "--":
			line.Operands = append(line.Operands, args...)
			return line
		case !isOption(arg):
			line.Operands = append(slices.Grow(line.Operands, 1+len(args)), arg)
			if s.Ordered {
				line.Operands = append(line.Operands, args...)
				return line
			}
		case s.option(&line, arg) && len(args) > 0, s.Booleans && len(args) > 0 && Set("true false").Has(args[0].Value):
			line.Options[len(line.Options)-1].Value, args = args[0], args[1:]
		}
	}
	return line
}

func isOption(arg model.Word) bool { return len(arg.Value) > 1 && arg.Value[0] == '-' }

// countOptions estimates how many options arguments hold. Words are large, so a list of them is costly to grow.
func (s Syntax) countOptions(args []model.Word) (n int) {
	for _, arg := range args {
		switch {
		case !isOption(arg):
		case arg.Value[1] == '-' || s.Words:
			n++
		default:
			n += min(len(arg.Value)-1, 8)
		}
	}
	return n
}

// option adds the options of one argument, and reports whether the last takes the next argument.
func (s Syntax) option(line *Line, arg model.Word) (hungry bool) {
	text := arg.Value
	if text[1] == '-' || s.Words || s.Valued.Has(text) {
		name, _, attached := strings.Cut(text, "=")
		line.Options = append(line.Options, Option{name, From(arg, len(name)+1)})
		return !attached && s.Valued.Has(name)
	}
	for i := 1; i < len(text); i++ {
		name := "-" + text[i:i+1]
		if s.Valued.Has(name) || strings.HasPrefix(text[i+1:], "=") {
			line.Options = append(line.Options, Option{name, From(arg, len(text)-len(strings.TrimPrefix(text[i+1:], "=")))})
			return i+1 == len(text)
		}
		line.Options = append(line.Options, Option{Name: name})
	}
	return false
}

// From returns the part of a word from an offset on.
func From(word model.Word, offset int) model.Word {
	word.Text = word.Slice(min(offset, len(word.Value)), len(word.Value))
	return word
}

// Has reports whether one of the options is given, and not switched off by its value.
func (l Line) Has(names Set) bool {
	return slices.ContainsFunc(l.Options, func(o Option) bool { return names.Has(o.Name) && o.Value.Value != "false" })
}

// Values returns the value of each use of the options.
func (l Line) Values(names Set) []model.Word {
	var values []model.Word
	for _, option := range l.Options {
		if names.Has(option.Name) {
			values = append(values, option.Value)
		}
	}
	return values
}

// Value returns the value that the last use of the options gives.
func (l Line) Value(names Set) model.Word {
	for _, option := range slices.Backward(l.Options) {
		if names.Has(option.Name) {
			return option.Value
		}
	}
	return model.Word{}
}

// First returns the first operand, or "".
func (l Line) First() string {
	if len(l.Operands) == 0 {
		return ""
	}
	return l.Operands[0].Value
}

// Shift takes off the first operand, which for many programs is a subcommand.
func (l *Line) Shift() string {
	first := l.First()
	l.Operands = l.Operands[min(1, len(l.Operands)):]
	return first
}

// Then takes off the first operand of an ordered line, and reads what follows it in another syntax.
func (l Line) Then(s Syntax) (string, Line) {
	first := l.Shift()
	rest := s.Parse(l.Operands)
	rest.Options = append(slices.Clip(l.Options), rest.Options...)
	return first, rest
}

// Open reports whether an operand is wholly unknown, so that it could be any option.
func (l Line) Open() bool { return slices.ContainsFunc(l.Operands, model.Word.Opaque) }

// Strings returns the values of words.
func Strings(words []model.Word) []string {
	values := make([]string, len(words))
	for i, word := range words {
		values[i] = word.Value
	}
	return values
}

// UVValued has the options of uv that take a value, in any of its commands but `uv pip`.
const UVValued Set = "--extra --no-extra --group --no-group --only-group --with -w --with-editable --with-requirements --package " +
	"--python -p --directory --project --env-file --index --default-index --index-url -i --extra-index-url --find-links -f " +
	"--index-strategy --keyring-provider --upgrade-package -P --resolution --prerelease --fork-strategy --exclude-newer " +
	"--exclude-newer-package --reinstall-package --link-mode --config-setting -C --no-build-isolation-package --no-build-package " +
	"--no-binary-package --cache-dir --refresh-package --color --config-file --allow-insecure-host --python-preference --from " +
	"--constraints --constraint -c --overrides --build-constraints -b --python-platform --no-install-package --torch-backend " +
	"--with-executables-from --output-format --config-settings-package --upgrade-group --prerelease-package " +
	"--no-sources-package --no-editable-package --excludes --trusted-host"

// ContainerValued has the options that take a value when a container engine runs a container, or a command in one.
const ContainerValued Set = "-a --attach --add-host --annotation --cap-add --cap-drop --cgroup-parent --cgroupns --cidfile -c --cpu-shares " +
	"--cpus --cpuset-cpus --device --dns --dns-search --domainname --entrypoint -e --env --env-file --expose --gpus --group-add " +
	"--health-cmd --health-interval --health-retries --health-start-period --health-timeout -h --hostname --ip --ip6 --ipc -l --label " +
	"--label-file --link --log-driver --log-opt --mac-address -m --memory --memory-swap --mount --name --net --network --network-alias " +
	"--net-alias --pid --pids-limit --platform -p --publish --pull --restart --runtime --security-opt --shm-size --stop-signal " +
	"--stop-timeout --storage-opt --sysctl --tmpfs --ulimit -u --user --userns --uts -v --volume --volumes-from -w --workdir --pod --secret --arch --replicas"
