// Package download follows what curl, wget, git and a Dockerfile's ADD fetch, to the check of its
// hash or to its use, whichever comes first.
package download

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// maxOpen is how many of a job's latest downloads a check or a build is compared with.
const maxOpen = 64

// A tracker follows the downloads of one job.
type tracker struct {
	snapshot *engine.Snapshot
	job      *model.Job
	// current is the command that is being looked at, and passed has those that came before it and from the first check on.
	current  *model.Command
	passed   map[*model.Command]bool
	payloads []*payload
	// files has what lies at each path, and streams what each command writes to its output.
	files   map[string]*payload
	streams map[*model.Command]*payload
	// programs has what can be run by its bare name.
	programs map[string]*payload
	// texts has the commands that wrote to each file, which may be a list of hashes.
	texts map[string][]*model.Command
	// digests has the download whose hash a command prints.
	digests map[*model.Command]*payload
	// fetchedKey says that a signing key was downloaded, and fingerprint that the job names one.
	fetchedKey, fingerprint bool
	remote                  model.Word // of `git remote add`
}

// Fetches reports whether a program is one that downloads.
func Fetches(name string) bool {
	return name == "curl" || name == "wget" || name == "git" || name == "ADD"
}

// Read returns the downloads of a job that are, or may be, inputs of its build.
func Read(s *engine.Snapshot, job *model.Job) []*model.Download {
	if !slices.ContainsFunc(job.Commands, func(c *model.Command) bool { return Fetches(c.Name) }) {
		return nil
	}
	t := &tracker{
		snapshot: s, job: job, files: map[string]*payload{}, streams: map[*model.Command]*payload{}, programs: map[string]*payload{},
		texts: map[string][]*model.Command{}, digests: map[*model.Command]*payload{},
	}
	for _, c := range job.Commands {
		t.current = c
		if t.command(c); t.passed != nil {
			t.passed[c] = true
		}
	}
	var downloads []*model.Download
	gap := mayCheck(slices.Concat(job.Unread, job.Unparsed))
	for _, p := range t.payloads {
		if gap && p.path != "" && !p.verified() {
			p.unknown = "a part of the job that cannot be read may check it"
		}
		if d := p.judge(); d != nil {
			downloads = append(downloads, d)
		}
	}
	return downloads
}

func (t *tracker) command(c *model.Command) {
	if c.OutputFile.Value != "" {
		name := c.Abs(c.OutputFile.Value)
		t.texts[name] = append(t.texts[name], c)
	}
	switch c.Name {
	case "curl":
		t.fetch(c, curl(c))
	case "wget":
		t.fetch(c, wget(c))
	case "ADD":
		t.add(c)
	case "git":
		t.git(c)
	case "echo", "printf": // most commands are these, and they matter only if they pass on a download or a key's fingerprint
		t.fingerprint = t.fingerprint || t.fetchedKey && slices.ContainsFunc(c.Args, holdsFingerprint)
		if n := len(c.Args); n > 0 && c.Args[n-1].Opaque() && c.OutputFile.Value == "" && t.stream(c.Args[n-1].From) != nil {
			t.streams[c] = t.stream(c.Args[n-1].From)
		}
	case "[", "test":
		t.fingerprint = t.fingerprint || t.fetchedKey && slices.ContainsFunc(c.Args, holdsFingerprint)
		t.compare(c)
	case "return", "exit", ":", "true", "set", "shift", "cd":
	default:
		t.fingerprint = t.fingerprint || slices.ContainsFunc(c.Args, holdsFingerprint)
		if len(t.payloads) > 0 && !t.check(c) {
			t.consume(c)
		}
	}
}

func (t *tracker) start(c *model.Command, url model.Word) *payload {
	p := &payload{command: c, url: url}
	t.payloads = append(t.payloads, p)
	if host := format.Host(url.Value); strings.HasPrefix(host, "$") && !strings.Contains(host, ".") {
		p.unknown = "the repository does not give its address"
	} else {
		p.pin(revision(url.Value))
	}
	return p
}

func (t *tracker) fetch(c *model.Command, fetches []fetch) {
	for _, f := range fetches {
		if !t.nearby(f.url.Value) {
			t.write(c, t.start(c, f.url), f.target)
		}
	}
}

// write notes that a command puts a download at a path, or on its output.
func (t *tracker) write(c *model.Command, p *payload, target string) {
	if target == stdout || target == "/dev/stdout" {
		if t.streams[c], target = p, c.OutputFile.Value; target == "" {
			return
		}
	}
	if target == "/dev/null" {
		return
	}
	name := c.Abs(target)
	if p.path == "" {
		if earlier := t.files[name]; earlier != nil && c.Conditional && earlier.use == untraced && earlier.alternative == nil {
			p.alternative = earlier
		}
		p.path = name
	}
	if t.files[name] = p; len(p.paths) < maxOpen {
		p.paths = append(p.paths, name)
	}
	if dir := path.Base(path.Dir(name)); dir == "bin" || dir == "sbin" || dir == "cli-plugins" {
		t.programs[path.Base(name)] = p
		t.note(p, prepared, "is put on the path")
	}
}

// add follows a Dockerfile's ADD, which puts what it fetches into the image.
func (t *tracker) add(c *model.Command) {
	line := argv.Syntax{}.Parse(c.Args)
	if len(line.Operands) < 2 { // a script's own command of that name
		return
	}
	url, target := line.Operands[0], line.Operands[1].Value
	p := t.start(c, url)
	address, fragment, _ := strings.Cut(url.Value, "#")
	address, query, _ := strings.Cut(address, "?")
	if p.repository = strings.HasSuffix(address, ".git") || strings.HasPrefix(address, "git"); p.repository {
		revision, _, _ := strings.Cut(fragment, ":")
		p.pin(revision)
		for option := range strings.SplitSeq(query, "&") {
			p.pin(strings.TrimPrefix(option, "ref="))
		}
	} else if strings.HasSuffix(target, "/") {
		target += fileName(url)
	}
	p.pinned = p.pinned || line.Has("--checksum") || p.repository && (strings.Contains(query, "checksum=") ||
		strings.Contains(query, "commit="))
	t.write(c, p, target)
	t.note(p, prepared, "goes into the image")
}

// matches yields the downloads that an argument names, by their path or by a pattern, each with that path.
func (t *tracker) matches(c *model.Command, name string) iter.Seq2[*payload, string] {
	return func(yield func(*payload, string) bool) {
		if name == "" || name[0] == '-' {
			return
		}
		abs := c.Abs(name)
		if p := t.files[abs]; p != nil {
			yield(p, abs)
			return
		}
		if !strings.ContainsAny(name, "*?[") {
			return
		}
		pattern := strings.ReplaceAll(abs, "[!", "[^")
		for _, p := range t.latest() {
			i := slices.IndexFunc(p.paths, func(at string) bool {
				matched, _ := path.Match(pattern, at) // a bad pattern matches nothing
				return matched && t.files[at] == p
			})
			if i >= 0 && !yield(p, p.paths[i]) {
				return
			}
		}
	}
}

// file returns the first download that an argument names, or nil.
func (t *tracker) file(c *model.Command, name string) *payload {
	for p := range t.matches(c, name) {
		return p
	}
	return nil
}

func (t *tracker) latest() []*payload { return t.payloads[max(len(t.payloads)-maxOpen, 0):] }

// stream returns the download that one of some commands writes to its output.
func (t *tracker) stream(commands []*model.Command) *payload {
	for _, c := range commands {
		if p := t.streams[c]; p != nil {
			return p
		}
	}
	return nil
}

// input returns the download that a command reads on its standard input.
func (t *tracker) input(c *model.Command) *payload {
	if p := t.stream(c.Pipe); p != nil {
		return p
	}
	if c.Input.Opaque() {
		return t.stream(c.Input.From)
	}
	return t.file(c, c.InputFile.Value)
}

// content returns the download that a word is, as "$(curl …)" is, or that it names.
func (t *tracker) content(c *model.Command, word model.Word) *payload {
	if p := t.stream(word.From); p != nil && word.Opaque() {
		return p
	}
	return t.file(c, word.Value)
}
