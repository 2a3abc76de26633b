// Package download follows what commands fetch by its address, to the check of its hash or to its
// use, whichever comes first. What it does not know is unknown: only harmless.go gives silence.
package download

import (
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
	current *model.Command
	// followed says that the commands which the current one starts come next, and are judged in its place.
	followed bool
	// index is that of the current command in the job.
	index    int
	passed   map[*model.Command]bool
	payloads []*payload
	// files has what lies at each path, and streams what each command writes to its output.
	files   map[string]*payload
	streams map[*model.Command]*payload
	// excerpts has the download of which a command such as grep prints a part.
	excerpts map[*model.Command]*payload
	// programs has what can be run by its bare name.
	programs map[string]*payload
	// texts has the commands that wrote to each file, which may be a list of hashes.
	texts map[string][]*model.Command
	// digests has the download whose hash a command prints.
	digests map[*model.Command]*payload
	// fetchedKey says that a signing key was downloaded, and fingerprint that the job names one.
	fetchedKey, fingerprint bool
	remote                  model.Word // of `git remote add`
	// remotes has every address of `git remote add` by its name, and that of the latest fetch as FETCH_HEAD.
	remotes map[string]model.Word
	// indexes has the index of each command, once a repair has asked for one.
	indexes map[*model.Command]int
}

// Fetches reports whether a program is one that downloads.
func Fetches(name string) bool {
	return name == "git" || name == "ADD" || fetcherNamed(name) != nil
}

// Read returns the downloads of a job that are, or may be, inputs of its build.
func Read(s *engine.Snapshot, job *model.Job) []*model.Download {
	t := &tracker{
		snapshot: s, job: job, files: map[string]*payload{}, streams: map[*model.Command]*payload{}, programs: map[string]*payload{},
		texts: map[string][]*model.Command{}, digests: map[*model.Command]*payload{}, excerpts: map[*model.Command]*payload{},
		remotes: map[string]model.Word{},
	}
	for i, c := range job.Commands {
		t.current, t.index, t.followed = c, i, i+1 < len(job.Commands) && starts(c, job.Commands[i+1])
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
		d := p.judge()
		if d == nil {
			continue
		}
		if d.Verdict != model.Fixed && d.Help == "" {
			var why obstacle
			d.Lookup, why = t.repair(p, d)
			d.Help = p.help(d.Lookup != nil, why)
		}
		downloads = append(downloads, d)
	}
	return downloads
}

// starts reports whether a command runs the next, as a script or a launcher does.
func starts(c, next *model.Command) bool {
	return next.Caller == c || next.Span.File == c.Span.File && next.Span.End <= c.Span.End && !slices.Contains(next.Pipe, c) &&
		(next.Span.Start > c.Span.Start || next.Span.Start == c.Span.Start && next.Name == "sh" && c.Name != "sh")
}

func (t *tracker) command(c *model.Command) {
	if c.OutputFile.Value != "" {
		name := c.Abs(c.OutputFile.Value)
		t.texts[name] = append(t.texts[name], c)
	}
	switch c.Name {
	case "ADD":
		t.add(c)
	case "git":
		t.git(c)
	case "echo", "printf": // most commands are these, and they matter only if they pass on a download or a key's fingerprint
		t.noteFingerprint(c, t.fetchedKey)
		t.print(c)
	case "[", "test":
		t.noteFingerprint(c, t.fetchedKey)
		t.compare(c)
	case "return", "exit", ":", "true", "set", "shift", "cd":
	default:
		if fetcher := fetcherNamed(c.Name); fetcher != nil && t.fetch(c, fetcher(c)) {
			return
		}
		t.noteFingerprint(c, true)
		if len(t.payloads) > 0 && !t.key(c) && !t.check(c) {
			t.consume(c)
		}
		if !t.cloneByOther(c) && !t.take(c) {
			t.doubt(c)
		}
	}
}

// print follows a download that has been kept in a variable. Written to a file, it is a mere value until that is used.
func (t *tracker) print(c *model.Command) {
	n := len(c.Args)
	if n == 0 || !c.Args[n-1].Opaque() {
		return
	}
	if p := t.stream(c.Args[n-1].From); p != nil {
		if t.write(c, p, stdout); c.OutputFile.Value != "" {
			t.note(p, read, "")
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

// fetch starts the downloads of a command, and reports whether it has any.
func (t *tracker) fetch(c *model.Command, fetches []fetch) bool {
	for _, f := range fetches {
		if strings.Contains(f.url.Value, " ") || !t.nearby(f.url.Value) {
			p := t.start(c, f.url)
			p.target, p.several, p.answer, p.pinned = f.target, f.several, f.answer, p.pinned || f.hashed
			t.write(c, p, f.target)
		}
	}
	return len(fetches) > 0
}

// write notes that a command puts a download at a path, or on its output.
func (t *tracker) write(c *model.Command, p *payload, target string) {
	if isStdout(target) {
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
	} else if holdsKeys(path.Dir(name)) {
		p.key = true
		t.note(p, prepared, trustedAsKey)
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
		for option := range strings.SplitSeq(query, "&") {
			if key, value, _ := strings.Cut(option, "="); argv.Set("ref tag branch").Has(key) {
				revision = value
			}
		}
		p.pin(revision)
		p.choose(c, revision)
	} else if strings.HasSuffix(target, "/") {
		target += fileName(url)
	}
	p.pinned = p.pinned || line.Has("--checksum") || p.repository && (strings.Contains(query, "checksum=") ||
		strings.Contains(query, "commit="))
	t.write(c, p, target)
	t.note(p, prepared, "goes into the image")
}
