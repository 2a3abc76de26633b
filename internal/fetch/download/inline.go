package download

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/fetch/installer"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// requestingWords are in the names of the functions with which scripting languages fetch an address.
const requestingWords argv.Set = "urlopen urlretrieve fetch get getstore copy readfile open download"

// inline doubts an address that a line of code requests, as in php -r "copy('URL', 'setup.php');", and reports whether there is one.
func (t *tracker) inline(c *model.Command) bool {
	if t.followed || !interpreters.Has(c.Name) {
		return false
	}
	code := argv.Syntax{Valued: "-c -e -E -r -p --eval -W -X", Ordered: true}.Parse(c.Args).Value("-c -e -E -r -p --eval")
	parts := strings.FieldsFunc(code.Value, func(r rune) bool { return strings.ContainsRune("'\"`", r) })
	for i := 1; i < len(parts); i++ {
		if t.isAddress(parts[i]) && hasWord(parts[i-1], requestingWords) && !namesService(c, parts[i]) {
			code.Value = parts[i]
			p := t.start(c, code)
			p.suspected, p.advice = true, "fetch it with `curl -o FILE`, and use that only after "+checkIt+orIgnore
			return true
		}
	}
	return false
}

const otherShells argv.Set = "pwsh pwsh.exe powershell powershell.exe nu"

// otherShell follows a line for PowerShell or Nushell that may fetch something, as in pwsh -c 'iwr URL | iex'.
func (t *tracker) otherShell(c *model.Command) bool {
	code := strings.Join(append(argv.Strings(c.Args), c.Input.Value), " ")
	lower := strings.ToLower(code)
	if t.followed || len(c.Args) == 0 || c.Is(c.Name+" -File") || installer.Mention(code) == "" && !strings.Contains(lower, "http get") {
		return t.inline(c)
	}
	words := strings.FieldsFunc(code, func(r rune) bool { return strings.ContainsRune(" \t\r\n'\"();|", r) })
	i := slices.IndexFunc(words, t.isAddress)
	if i < 0 && installer.Judges(c) {
		return true
	}
	fetched := model.Word{Text: model.Text{Value: "`" + installer.Mention(code) + "`", Span: c.Span}}
	if i >= 0 {
		fetched.Value = words[i]
	}
	p := t.start(c, fetched)
	p.advice = "save it with `curl -o FILE`, and use that only after " + checkIt
	evaluates := slices.ContainsFunc(words, func(word string) bool { return argv.Set("iex invoke-expression").Has(strings.ToLower(word)) })
	switch {
	case i < 0:
		p.suspected, p.advice = true, runDirectly+orIgnore
	case evaluates && !strings.Contains(lower, "get-filehash"):
		t.note(p, run, "is run")
	default:
		p.suspected, p.advice = true, p.advice+orIgnore
	}
	return true
}
