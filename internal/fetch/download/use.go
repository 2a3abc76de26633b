package download

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

const (
	interpreters argv.Set = "python py pypy node nodejs perl ruby php pwsh powershell lua luajit fish csh tcsh nu Rscript julia groovy " +
		"elixir escript tclsh osascript tsx ts-node ${SHELL} ${BASH} ${SH} ${PYTHON} ${PYTHON3} ${PHP} ${NODE} ${PERL} ${RUBY}"
	unpackers  argv.Set = "tar bsdtar gtar unzip funzip 7z 7za 7zz cpio unrar"
	installers argv.Set = "dpkg apt apt-get gdebi rpm dnf yum zypper apk installer pip gem patch"
	// filters pass on what they read, in substance.
	filters  argv.Set = "cat sed tee tr envsubst base64 gunzip gzip zcat xz unxz xzcat bunzip2 bzip2 bzcat zstd unzstd zstdcat dos2unix pv sponge"
	builders argv.Set = "make gmake cmake ninja meson cargo go npm yarn pnpm pip mvn gradle gcc cc g++ autoreconf"
)

// consume notes what a command does with the downloads that it is given.
func (t *tracker) consume(c *model.Command) {
	t.execute(c)
	t.build(c)
	switch name := c.Name; {
	case script.IsShell(name), interpreters.Has(name), name == "eval", name == "source", name == ".", name == "java":
		t.interpret(c)
	case unpackers.Has(name):
		t.noteAll(c, used, "is unpacked")
		t.note(t.code(c), used, "is unpacked")
	case name == "deno", name == "bun":
		line := argv.Syntax{Ordered: true}
		if verb, rest := line.Parse(c.Args).Then(line); verb == "run" && rest.First() == stdout {
			t.note(t.code(c), run, "is run")
		} else {
			t.note(t.file(c, cmp.Or(rest.First(), verb)), run, "is run")
		}
		t.hand(c)
	case installers.Has(name), applies(c):
		t.noteAll(c, used, "is installed")
	case name == "chmod":
		if mode := (argv.Syntax{}).Parse(c.Args).First(); strings.ContainsAny(mode, "x75") {
			t.noteAll(c, prepared, "is made executable")
		}
	case name == "dd":
		for _, p := range t.given(c) {
			for _, arg := range c.Args {
				if target, ok := strings.CutPrefix(arg.Value, "of="); ok {
					t.write(c, p, target)
				}
			}
		}
	case name == "mv", name == "cp", name == "install", name == "ln":
		t.move(c)
	case filters.Has(name):
		t.filter(c)
	case readers.Has(name):
		t.excerpts[c] = t.code(c)
		for _, p := range t.given(c) {
			if p.use == untraced && p.path != "" && !t.isData(c, p) {
				p.searched = true
			}
			t.note(p, read, "")
		}
	case name == "rm":
		for _, p := range t.given(c) {
			p.searched = false
		}
	default:
		t.hand(c)
	}
}

// hand notes the downloads that go to a program of which nothing is known.
func (t *tracker) hand(c *model.Command) {
	if inert.Has(c.Name) || t.followed && (len(c.Pipe) == 0 || t.job.Commands[t.index+1].Pipe != nil) {
		return
	}
	for _, p := range t.given(c) {
		// The first to read a stream has had it all.
		if p.stranger == nil && (p.path != "" || p.use == untraced) && !sends(c) {
			p.stranger = c
		}
	}
}

func (t *tracker) noteAll(c *model.Command, u use, how string) {
	for _, p := range t.given(c) {
		t.note(p, u, how)
	}
}

// execute notes a download that is itself the program.
func (t *tracker) execute(c *model.Command) {
	if program := c.Program.Value; strings.ContainsAny(program, "/$") {
		t.note(t.file(c, program), run, "is run")
	} else {
		t.note(t.programs[program], run, "is run")
	}
}

// interpret notes a download that is the script of a shell or another interpreter.
func (t *tracker) interpret(c *model.Command) {
	syntax, inline := shell.Syntax, argv.Set("")
	if !script.IsShell(c.Name) {
		syntax, inline = argv.Syntax{Valued: "-c -e -E -r -p -m -W -X -jar", Ordered: true}, "-c -e -E -r -p -m -jar"
	}
	var p *payload
	switch line := syntax.Parse(c.Args); {
	case line.Has(inline):
		p = t.content(c, line.Value(inline))
		if hasWord(line.Value(inline).Value, "exec eval") {
			t.note(t.input(c), run, "is run")
		} else if !t.followed {
			t.note(t.input(c), read, "")
		}
	case line.Has("-n"):
	case len(line.Operands) == 0 || line.First() == "-" || line.First() == "/dev/stdin" || line.Has("-s") ||
		len(c.Args) > 0 && c.Args[0].Value == "--" && c.Name == "php":
		p = t.code(c)
	default:
		if p = t.content(c, line.Operands[0]); p == nil {
			t.hand(c)
		}
	}
	t.note(p, run, "is run")
}

// move follows a download to another path.
func (t *tracker) move(c *model.Command) {
	line := argv.Syntax{Valued: "-m --mode -o -g -t --target-directory"}.Parse(c.Args)
	sources, target := line.Operands, line.Value("-t --target-directory").Value
	if target == "" && len(sources) > 1 {
		sources, target = sources[:len(sources)-1], sources[len(sources)-1].Value
	}
	if target == "" {
		return
	}
	put := func(p *payload, from string) {
		// Whether the target is a directory is not known, so it is noted as both.
		t.write(c, p, path.Join(target, path.Base(from)))
		if !strings.HasSuffix(target, "/") && target != "." {
			t.write(c, p, target)
		}
		if c.Name == "install" && !strings.ContainsAny(line.Value("-m --mode").Value, "46") {
			t.note(p, prepared, "is installed")
		}
	}
	for _, source := range sources {
		if p := t.input(c); p != nil && source.Value == "/dev/stdin" {
			put(p, source.Value)
		}
		for p, from := range t.matches(c, source.Value) {
			put(p, from)
		}
	}
}

func (t *tracker) filter(c *model.Command) {
	given := t.given(c)
	if len(given) == 0 {
		t.excerpts[c] = t.code(c)
		return
	}
	p := given[0]
	t.write(c, p, stdout)
	for _, operand := range (argv.Syntax{}).Parse(c.Args).Operands {
		if c.Name == "tee" || c.Name == "sponge" {
			t.write(c, p, operand.Value)
		} else if extension := path.Ext(operand.Value); argv.Set(".gz .xz .bz2 .zst").Has(extension) {
			t.write(c, p, strings.TrimSuffix(operand.Value, extension))
		}
	}
}

// build notes a clone in which something is built or run.
func (t *tracker) build(c *model.Command) {
	interprets := script.IsShell(c.Name) || interpreters.Has(c.Name) || c.Name == "source" || c.Name == "."
	for _, p := range t.latest() {
		if !p.repository || p.path == "" {
			continue
		}
		inside := func(word model.Word) bool {
			_, ok := model.Within(c.Abs(word.Value), p.path)
			return ok && !strings.HasPrefix(word.Value, "-")
		}
		_, entered := model.Within(c.Dir, p.path)
		switch operands := (argv.Syntax{}).Parse(c.Args).Operands; {
		case strings.Contains(c.Program.Value, "/") && inside(c.Program),
			interprets && len(operands) > 0 && inside(operands[0]) && strings.ContainsAny(operands[0].Value, "./") &&
				!strings.Contains(operands[0].Value, " "):
			t.note(p, run, "is run")
		case builders.Has(c.Name) && (entered && c.Name != "pip" || slices.ContainsFunc(operands, func(w model.Word) bool {
			return inside(w) && (!entered || strings.HasPrefix(w.Value, "."))
		})):
			t.note(p, used, "is built")
		}
	}
}
