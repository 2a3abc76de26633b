package overview_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"

	"github.com/lockcheck/lockcheck/reporters/overview"
	"github.com/lockcheck/lockcheck/reporters/page"
	"github.com/lockcheck/lockcheck/reporters/saved"
)

// mark is in every text, so that a test can count the places that show it.
const mark = "Quux"

var hostilePieces = []string{
	" ", " ", "    ", "\n", "\n\n", "\r", "\t", "\x00", "\x1b[2J", "\u202e", "\u2066", "\u2028", "\u00a0", "\xff", "שלום", "a", "1", "1.", "1)", "1234567",
	"`", "``", "```", "|", `\`, `\|`, "|---|", "*", "**", "_", "~~", "$", "#", "- ", "---", "===", "> ", "(", ")", ".", ":", `"`, "'", "&amp;", "&#64;",
	"[", "]", "[a](https://a.example)", "![a](a.png)", "[a]: b", "[^1]", "- [x] ", "[!NOTE]", "<https://a.example>", "https://a.example", "www", "www.a.example",
	"a@a.example", "@octo", "@acme/team", "#12", "GH-12", ":smile:", "<", ">", "<script>", "</title>", "</style>", "</code>", "</details>", "<!--", `" onload="a`,
	"<img src=a>", "##[error]", "::error::", " https://user:hunter2@a.example/ ",
}

func hostileText(random *rand.Rand) string {
	var parts []string
	for range 1 + random.IntN(5) {
		parts = append(parts, hostilePieces[random.IntN(len(hostilePieces))])
	}
	return strings.Join(slices.Insert(parts, random.IntN(len(parts)+1), mark), "")
}

// pagesWith returns each kind of page, with one text wherever a repository or its report can put any.
func pagesWith(s string) []page.Page {
	finding := saved.Finding{Rule: s, Code: s, Severity: "error", Path: s, Message: s, Help: s, Related: []saved.Note{{Path: s, Message: s}}}
	caused, other := finding, finding
	caused.Cause, other.Message, other.Help = s, "other", "other"
	r := overview.Repository{Name: s, Report: &saved.Report{
		Findings: []saved.Finding{finding, other, caused}, Summary: saved.Summary{Errors: 3, Files: 1, Inputs: 1, Coverage: saved.Coverage{Pinned: 1}},
		Unread: []saved.Unread{{Path: s, Kind: s}}, PassedOver: []saved.PassedOver{{Path: s}},
		Kinds: []saved.Kind{{Kind: s, Coverage: saved.Coverage{Pinned: 1}}}, Rules: []saved.Rule{{Name: s, Summary: s}},
		Ignores: []saved.Ignore{{Rule: s, Reason: s, Path: s, Files: s, Subject: s, Until: s}},
		Run: &saved.Run{
			Lockcheck: s, FailOn: "error", Paths: []string{s}, Excluded: []string{s}, RulesOff: []string{s}, Unfinished: []string{s},
			Overrides: []saved.Override{{Paths: []string{s}, Disable: []string{s}}},
		},
	}}
	lost := overview.Repository{Name: s, Report: &saved.Report{}, Err: errors.New(s)}
	badge := page.Badge{Text: page.Text(s)}
	steps := page.Steps{{Title: page.Text(s), Badge: badge, Note: page.Text(s), Marks: []page.Badge{badge}}}
	return []page.Page{overview.One(r), overview.Many([]overview.Repository{r, lost}), {Title: s, Blocks: []page.Block{steps}}}
}

// A page with hostile text must have the shape of one with a harmless word, and show the text as often.
func TestHostileTextStaysText(t *testing.T) {
	for name, format := range map[string]struct {
		write func(page.Page, io.Writer) error
		shape func(*testing.T, string) []string
	}{"markdown": {page.Page.WriteMarkdown, markdownShape}, "html": {page.Page.WriteHTML, htmlShape}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shapeWith := func(s string) (shape []string) {
				for _, p := range pagesWith(s) {
					out := written(t, p, format.write)
					if strings.Contains(out, "hunter2") || strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
						t.Fatalf("%q leaves a secret or a control character in\n%s", s, out)
					}
					shape = append(shape, format.shape(t, out)...)
				}
				return shape
			}
			want, random := shapeWith(mark), rand.New(rand.NewPCG(21, 1))
			for range 300 {
				s := hostileText(random)
				mayBeHidden := strings.Contains(s, "@") || strings.Contains(s, "://") // the mark, as part of a secret
				same := func(a, b string) bool {
					return a == b || mayBeHidden && strings.HasPrefix(a, "×") && strings.HasPrefix(b, "×")
				}
				if got := shapeWith(s); !slices.EqualFunc(got, want, same) {
					t.Fatalf("%q changes the page from\n%v\nto\n%v", s, want, got)
				}
			}
		})
	}
}

// forgeMarkup is what GitHub acts on outside code, after it has parsed the Markdown.
var forgeMarkup = regexp.MustCompile(`[@#$<&]|GH-\d|:\w+:|\d{7}|www\.|://|\[`)

// markdownShape lists the nodes of a document other than text and code, and each time that it shows the mark.
func markdownShape(t *testing.T, out string) (shape []string) {
	source := []byte(out)
	var visit func(ast.Node)
	visit = func(parent ast.Node) {
		var prose, all string
		for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
			switch n := n.(type) {
			case *ast.Text:
				prose, all = prose+string(n.Value(source)), all+string(n.Value(source))
			case *ast.CodeSpan:
				prose += " "
				for part := n.FirstChild(); part != nil; part = part.NextSibling() {
					all += string(part.(*ast.Text).Value(source))
				}
			case *ast.HTMLBlock:
				shape = append(shape, string(n.Lines().Value(source)))
			default:
				shape = append(shape, n.Kind().String())
				visit(n)
			}
		}
		if forgeMarkup.MatchString(prose) {
			t.Fatalf("%q is outside code in\n%s", prose, out)
		}
		shape = append(shape, fmt.Sprint("×", strings.Count(all, mark)))
	}
	visit(goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote)).Parser().Parse(text.NewReader(source)))
	return shape
}

// htmlShape lists the elements other than code with the names of their attributes, and how often the mark is shown.
func htmlShape(t *testing.T, out string) (shape []string) {
	document, err := html.Parse(strings.NewReader(out))
	if err != nil {
		t.Fatal(err)
	}
	marks := 0
	for n := range document.Descendants() {
		if n.Type == html.TextNode {
			marks += strings.Count(n.Data, mark)
		} else if n.Data != "code" {
			shape = append(shape, n.Data)
		}
		for _, attribute := range n.Attr {
			shape = append(shape, attribute.Key)
			if attribute.Key == "src" || attribute.Key == "href" && !strings.HasPrefix(attribute.Val, "#") {
				t.Fatalf("the page refers to %q", attribute.Val)
			}
		}
	}
	return append(shape, fmt.Sprint("×", marks))
}
