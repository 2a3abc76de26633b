package engine_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

// A row has a text, how it is printed, and the secrets that are reported.
var secretRows = [][3]string{
	{"https://deploy:p%40ss@h.example/x", "https://***@h.example/x", "p%40ss"},
	{"https://deploy:p@ss@h.example", "https://***@h.example", "p@ss"},
	{"https://deploy:p/s#s?s@h.example/x", "https://***@h.example/x", "p/s#s?s"},
	{"https://deploy:p@s/s@h.example/x", "https://***@h.example/x", "p@s/s"},
	{"git+ssh://deploy%3Apass@h.example/x", "git+ssh://***@h.example/x", "pass"},
	{"https://0a1b2c3d4e5f6a7b8c9d0e1f:x-oauth-basic@h/x", "https://***@h/x", "0a1b2c3d4e5f6a7b8c9d0e1f:x-oauth-basic"},
	{"https://moss:@h.example/x", "https://***@h.example/x", "moss:"},
	{"https://ci:a%24b@h.example", "https://***@h.example", "a%24b"},
	{"https://ci:a7$moss@h.example", "https://***@h.example", "a7$moss"},
	{"https://ci:$moss7@h.example", "https://***@h.example", ""},
	{"https://ci:'a b'@h.example c", "https://***@h.example c", "'a b'"},
	{`https://"ci":"moss"@h.example`, "https://***@h.example", `"moss"`},
	{"https://ci:${T:-moss}@h.example", "https://***@h.example", ""},
	{"https://ci:${T:-Moss7Fern}@h.example", "https://***@h.example", "${T:-Moss7Fern}"},
	{"https://ci:${{ secrets.T || 'moss' }}@h.example", "https://***@h.example", ""},
	{"https://Moss7Fern:${T}@h.example", "https://***:${T}@h.example", ""},
	{"https://ci:mo\\\n  ss@h.example", "https://***\\\n***@h.example", "mo\\\n  ss"},
	{`"https:\/\/ci:moss@h.example\/x"`, `"https:\/\/***@h.example\/x"`, "moss"},
	{"u=https%253A%252F%252Fci%253Amoss%2540h.example", "u=https%253A%252F%252F***%2540h.example", "moss"},
	{"from https://ci:moss, not http://db:5432.", "from https://***, not http://db:5432.", ""},
	{"curl ci:moss@h.example/x", "curl ***@h.example/x", "moss"},
	{"--proxy=ci:moss@h.example:3128", "--proxy=***@h.example:3128", ""},
	{"moss@h.example/x", "***@h.example/x", ""},
	{"ci:moss@${HOST}/x", "***@${HOST}/x", ""},
	{"https://h.example/x?a=1&Access_Token=abc&ref=v2#f", "https://h.example/x?a=***&Access_Token=***&ref=v2#f", "abc"},
	{"https://h.example/x?%74oken=abc", "https://h.example/x?%74oken=***", "abc"},
	{`https://h.example/x\?token\=abc`, `https://h.example/x\?token\=***`, "abc"},
	{`https://h.example/x?ref=a\u0026token=abc`, `https://h.example/x?ref=a\u0026token=***`, "abc"},
	{"(https://h.example/x?license_key=a1b2c3d4),", "(https://h.example/x?license_key=***),", "a1b2c3d4"},
	{"https://h.example/x?license_key=YOUR_KEY&key=0xAb12Cd34", "https://h.example/x?license_key=***&key=***", ""},
	{"https://h.example/x?moss", "https://h.example/x?***", ""},
	{"https://h.example/x#token=moss", "https://h.example/x#token=***", ""},
	{"setup.sh?id=moss", "setup.sh?id=***", ""},
	{"https://p.example/?u=https://a:b@h.example&k=moss", "https://p.example/?u=***&k=***", "b"},
	{"https://h.example/t/ab-0a1b2c3d-0a1b2c3d4e5f/lab", "https://h.example/t/***/lab", "ab-0a1b2c3d-0a1b2c3d4e5f"},
	{"https://h.example/Ab1cD2efGh3ijKl4m/simple", "https://h.example/***/simple", ""},
	{"curl -u ci:moss --password fern -o x", "curl -u *** --password *** -o x", ""},
	{`-H "Authorization: Bearer moss" -H 'Private-Token: fern'`, `-H "Authorization: Bearer ***" -H 'Private-Token: ***'`, ""},
	{"https://ci:8472/moss@h.example/x", "https://***@h.example/x", "8472/moss"},
	{"https://ci:/moss@h.example/x", "https://***@h.example/x", "/moss"},
	{"https://ci:42#moss@h.example/x", "https://***@h.example/x", "42#moss"},
	{"https://ci:42?moss@h.example/x", "https://***@h.example/x", "42?moss"},
	{"https://ann.lee:ab/moss@h.example/x", "https://***@h.example/x", "ab/moss"},
	{"https://ann.lee:42/moss@h.example/x", "https://***@h.example/x", ""},
	{"https://ann@lab.example:ab/moss@h.example/x", "https://***@h.example/x", "ab/moss"},
	{"https://ci:ab/moss@depot/x", "https://***@depot/x", "ab/moss"},
	{"https://ci:42/moss7@depot/x", "https://***@depot/x", ""},
	{"https://h.example/x;jsessionid=moss;v=1", "https://h.example/x;jsessionid=***;v=1", ""},
	{"https://h.example/0a1b2c3d-0a1b-2c3d-4e5f-0a1b2c3d4e5f/x", "https://h.example/***/x", ""},
	{"curl -fsSLu ci:moss -uci:fern -suci:a=b", "curl -fsSLu *** -u*** -su***", ""},
	{`-H "X-Art: moss" -sH 'Cookie: a=1; b=2' --header=X-Art:fern x`, `-H "X-Art: ***" -sH 'Cookie: *** ***' --header=X-Art:*** x`, ""},
	{"npm ci --//h.example/:_authToken=moss", "npm ci --//h.example/:_authToken=***", ""},
	{"npm set //h.example/:_authToken moss", "npm set //h.example/:_authToken ***", ""},
	{"V=1 T=moss; curl https://ci:$T@h.example/$V", "V=1 T=***; curl https://ci:$T@h.example/$V", ""},
	{"API_TOKEN=moss; NPM_TOKEN=Moss7Fern", "API_TOKEN=***; NPM_TOKEN=***", ""},
}

var readable = []string{
	"git+ssh://git@h.example:lab/x.git@main", "https://h.example:8443/lab/x.git@release/v1", "http://depot:4873/@lab/alder",
	`-H "Accept: text/plain" -H "X-Art: ${{ secrets.T }}" x`, "docker -H tcp://h.example:2375 ps",
	"ssh://git@h.example:22/x@main", "git@h.example:lab/x.git@feature/y", "deploy@h.example:lab/x", "Ann <ann@h.example>",
	"https://build-robot:${{ secrets.T }}@h.example", "https://ci:%24%7BTOKEN%7D@h.example",
	"https://${USER}:${TOKEN}@h.example", `https://oauth2:"$TOKEN"@h.example`, "https://x-access-token:$(cat a/b)@h.example",
	"https://h.example/x?token=$TOKEN&ref=main", "https://h.example/x?a=${A}&b=${{ inputs.b }}&c=$(C)", "https://${HOST:?unset}/x",
	"https://h.example:8443/@scope/name", "https://h.example:${PORT}/x@a.example", "https://h.example/x.zip#egg=x&sha256=ab",
	"https://h.example/packages/source/t/typeguard/x.tgz", "https://h.example/Miniconda3-py39_4.9.2-Linux-x86_64.sh",
	"alder@1.0.0-rc.next", "npm:alder@1.0.0", "alder@npm:birch@latest", "@lab/alder@patch:@lab/alder@npm%3A1.0.0#./a.patch",
	"alder@npm:@lab/alder@1.0.0", "alder@patch:alder@~1.0#~builtin<compat/alder>", "docker run -u 1000:1000 -e TOKEN=$TOKEN", `-u "ci:$TOKEN"`,
	"alpine:3@sha256:abab", "docker://alpine:3@sha256:abab", "docker://alpine:3@${DIGEST}", "h.example:5000/a:1@sha256:abab",
	"lab/setup@release/v1", "h.example/x@v0.1.0/go.mod", "alder@git+https://h.example/x", "VERSION?=1", "why? a=b",
	`{"url":"https://h.example","by":"ann@h.example","git":"git@h.example:x"}`,
}

func TestRedactAndSecrets(t *testing.T) {
	rows := secretRows
	for _, text := range readable {
		rows = append(rows, [3]string{text, text, ""})
	}
	for _, row := range rows {
		text := row[0]
		if got := engine.Redact(text); got != row[1] || engine.Redact(got) != got {
			t.Errorf("Redact(%q) = %q and then %q, want %q", text, got, engine.Redact(got), row[1])
		}
		var reported []string
		for _, secret := range engine.Secrets(text) {
			reported = append(reported, text[secret.Start:secret.End])
		}
		if got := strings.Join(reported, " "); got != row[2] {
			t.Errorf("Secrets(%q) = %q, want %q", text, got, row[2])
		}
	}
}

func TestRedactHidesWhatIsCutFromItsURL(t *testing.T) {
	file := engine.NewFile("Dockerfile", []byte("FROM builder:Moss7Fern@h.example/builder\n"))
	if got, want := file.Span(5, 12).Redact("builder has the tag moss7fern"), "builder has the tag ***"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRedactKeepsLinesAndCoversSecrets(t *testing.T) {
	pieces := strings.Split("https://|h.example|ci|:|@|/|/t/|?|&|#|=|token=|Moss7Fern|${|$(|}|)|'|\"|`|\\|\\\n|\r\n| |%40|%25|%|\\u003a|\xff", "|")
	random := rand.New(rand.NewPCG(2, 7))
	for range 30_000 {
		var built strings.Builder
		for range 1 + random.IntN(12) {
			built.WriteString(pieces[random.IntN(len(pieces))])
		}
		text := built.String()
		if got := engine.Redact(text); strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Fatalf("Redact(%q) = %q", text, got)
		}
		shown := []byte(text)
		for _, part := range engine.Hidden(text) {
			clear(shown[part.Start:part.End])
		}
		for _, secret := range engine.Secrets(text) {
			if strings.Trim(string(shown[secret.Start:secret.End]), "\x00\\\r\n") != "" {
				t.Fatalf("%q: %v is reported and not hidden", text, secret)
			}
		}
	}
}
