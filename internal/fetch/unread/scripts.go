package unread

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/wrapper"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// A language is one whose scripts are not followed.
type language struct {
	name                     string
	extensions, interpreters argv.Set
	// requests are the words with which it asks a server for something, separated by |.
	requests string
}

var languages = []language{
	{"Python", ".py", "python python3 py uv pipenv poetry pdm", "urlretrieve(|urlopen(|requests.get(|httpx.get(|httpx.stream(|session.get(|urllib3.request("},
	{"JavaScript", ".js .mjs .cjs .ts .mts", "node bun deno tsx ts-node zx npx", "fetch(|https.get(|http.get(|axios.get(|axios(|got(|got.stream(|downloadTool("},
	{"Ruby", ".rb", "ruby bundle", "URI.open(|Net::HTTP.get|open-uri"},
	{"Perl", ".pl", "perl", "LWP::|HTTP::Tiny"},
	{"PHP", ".php", "php", "file_get_contents(|curl_exec(|copy("},
	{"Go", ".go", "go", "http.Get("},
	{"PowerShell", ".ps1", "pwsh powershell", "Invoke-WebRequest|Invoke-RestMethod|DownloadFile(|DownloadString(|Start-BitsTransfer|iwr |irm "},
	{"batch", ".bat .cmd", "cmd call", "Invoke-WebRequest|DownloadFile(|bitsadmin"},
}

// downloaders ask a server too, and installers need no address. Either may be a list of words or one line for a shell.
const (
	downloaders = `curl |wget |"curl"|'curl'|"wget"|'wget'|git clone |"clone"|'clone'`
	installers  = `"pip", "install"|'pip', 'install'|"pip install |'pip install |` + "`npm install |`npm i |\"npm install |'npm install |Install-Module |Install-Package "
)

// Scripts returns the scripts in other languages that jobs run and that fetch something, and those that set a project up.
func Scripts(s *engine.Snapshot, jobs []*model.Job) []*Project {
	var scripts []*Project
	seen := map[*engine.File]bool{}
	note := func(f *engine.File, in *language, run *model.Command) {
		if f != nil && !seen[f] && !wrapper.Generated(s, f.Path) {
			seen[f] = true
			if at, fetches := in.fetch(f); fetches {
				scripts = append(scripts, &Project{Kind: in.name + " script", Span: at, Run: run})
			}
		}
	}
	for _, job := range jobs {
		if job.Kind == model.Standalone {
			continue
		}
		for _, c := range job.Commands {
			f, in := scriptOf(s, c)
			note(f, in, c)
		}
		for _, step := range job.Unread {
			for word := range strings.FieldsSeq(step.Value) {
				f, in := scriptNamed(s, word, step.Span.File)
				note(f, in, &model.Command{Job: job, Span: step.Span})
			}
		}
	}
	return append(scripts, setupScripts(s, seen)...)
}

// scriptNamed returns the script that a word of a step in another shell names, from the root or from the step's own file.
func scriptNamed(s *engine.Snapshot, word string, from *engine.File) (*engine.File, *language) {
	word = strings.ReplaceAll(strings.Trim(word, `"'();&`), `\`, "/")
	if first, rest, _ := strings.Cut(word, "/"); strings.ContainsAny(first, "$%}") { // a variable that holds one of the two
		word = rest
	}
	for i, in := range languages {
		if extension := path.Ext(word); extension == "" || !in.extensions.Has(extension) {
			continue
		}
		for _, name := range []string{path.Clean(word), path.Join(from.Dir(), word)} {
			if s.Listed(name) {
				return s.File(name), &languages[i]
			}
		}
	}
	return nil, nil
}

// scriptOf returns the file of the repository that a command executes, or has an interpreter run.
func scriptOf(s *engine.Snapshot, c *model.Command) (*engine.File, *language) {
	program := strings.TrimRight(strings.TrimSuffix(c.Name, ".exe"), "0123456789.")
	for i, in := range languages {
		words := []model.Word{c.Program}
		if in.interpreters.Has(program) {
			words = c.Args
		}
		for _, word := range words {
			if extension := path.Ext(word.Value); extension != "" && in.extensions.Has(extension) {
				name, presence := c.Locate(s, strings.ReplaceAll(word.Value, `\`, "/"))
				if presence != model.Present {
					return nil, nil
				}
				return s.File(name), &languages[i]
			}
		}
	}
	return nil, nil
}

// fetch returns where a script installs something, or makes a request and spells out a remote address.
func (in *language) fetch(f *engine.File) (engine.Span, bool) {
	if at, installs := mention(f, installers); installs {
		return at, true
	}
	at, asks := mention(f, in.requests+"|"+downloaders)
	return at, asks && namesRemoteContent(f)
}

// namesRemoteContent looks for an address outside comments. That of an API gives data, and no input of a build.
func namesRemoteContent(f *engine.File) bool {
	for line := range strings.Lines(f.Text()) {
		before, rest, found := strings.Cut(strings.TrimSpace(line), "://")
		if !found || !strings.HasSuffix(before, "http") && !strings.HasSuffix(before, "https") || strings.ContainsAny(before[:1], "#/*:h") {
			continue
		}
		if host := format.Host("https://" + rest); !format.IsThisMachine(host) && !strings.HasPrefix(host, "api.") {
			return true
		}
	}
	return false
}
