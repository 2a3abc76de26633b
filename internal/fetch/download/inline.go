package download

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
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
