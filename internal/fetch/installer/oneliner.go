package installer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// A language is one whose packages are installed by a line of code, as in Rscript -e 'install.packages("alder")'.
type language struct {
	programs  argv.Set
	ecosystem model.Ecosystem
	// functions install the packages that their first argument names.
	functions argv.Set
	help      string
}

var languages = []language{
	{
		programs: "R Rscript", ecosystem: "cran", help: renvHelp,
		functions: "install.packages install_github install_gitlab install_git install_cran install_version install_bioc " +
			"BiocManager::install renv::install pkg_install pak::pak",
	},
	{programs: "julia", ecosystem: "julia", functions: "Pkg.add", help: "add it to Project.toml, commit Manifest.toml, and use `Pkg.instantiate()`"},
	{programs: "pwsh powershell", ecosystem: "powershell", functions: "Install-Module Install-PSResource Install-Script Save-Module", help: checkedArchive},
}

func (l *language) read(c *call) {
	code := codeOf(c.Command)
	for function := range strings.FieldsSeq(string(l.functions)) {
		var specs []model.Word
		for _, rest := range strings.Split(code, function)[1:] {
			specs = append(specs, packagesOfCall(rest)...)
		}
		c.loose(l.ecosystem, function, specs, withoutVersion, advice(l.help)).Isolated = true
	}
}

func codeOf(c *model.Command) string {
	return strings.Join(append(argv.Strings(c.Args), c.Input.Value), " ")
}

func (l *language) judges(c *model.Command) bool {
	code := codeOf(c)
	return slices.ContainsFunc(strings.Fields(string(l.functions)), func(function string) bool { return strings.Contains(code, function) })
}

// packagesOfCall returns the packages in the text after a function's name. If they are computed, one unknown word stands for them.
func packagesOfCall(text string) (specs []model.Word) {
	word := func(value string) model.Word { return model.Word{Text: model.Text{Value: value}} }
	if strings.HasPrefix(text, " ") { // PowerShell
		statement, _, _ := strings.Cut(text, ";")
		if _, named, found := strings.Cut(statement, "-Name "); found {
			statement = named
		}
		if name, _, _ := strings.Cut(strings.TrimSpace(statement), " "); name != "" && name[0] != '-' {
			return []model.Word{word(strings.Trim(name, `"',`))}
		}
		return []model.Word{word("${argument}")}
	}
	if !strings.HasPrefix(text, "(") {
		return nil
	}
	arguments, _, _ := strings.Cut(text, ")")
	for i, part := range strings.Split(strings.ReplaceAll(arguments, "'", `"`), `"`) {
		if i%2 == 0 && len(specs) > 0 && strings.ContainsFunc(part, unicode.IsLetter) { // a named argument, such as repos
			break
		} else if i%2 == 1 {
			specs = append(specs, word(part))
		}
	}
	if len(specs) == 0 {
		return []model.Word{word("${argument}")}
	}
	return specs
}
