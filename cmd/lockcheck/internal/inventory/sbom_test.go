package inventory

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	cdx "github.com/CycloneDX/cyclonedx-go"
	"github.com/package-url/packageurl-go"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/lockcheck/lockcheck/engine/ruletest"
)

// officialSchema compiles the schema that CycloneDX's module ships.
func officialSchema(t *testing.T) *jsonschema.Schema {
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/CycloneDX/cyclonedx-go").Output()
	if err != nil {
		t.Fatal(err)
	}
	const base = "http://cyclonedx.org/schema/"
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	for _, name := range []string{"bom-1.6.schema.json", "spdx.schema.json", "jsf-0.82.schemax.json"} {
		data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema", name))
		if err != nil {
			t.Fatal(err)
		}
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		if err == nil {
			err = compiler.AddResource(base+strings.Replace(name, "schemax", "schema", 1), document)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return compiler.MustCompile(base + "bom-1.6.schema.json")
}

// validSBOM returns the SBOM of some files, having checked all that must hold for any.
func validSBOM(t *testing.T, schema *jsonschema.Schema, files ruletest.Files) (bom cdx.BOM) {
	t.Helper()
	write := func() string {
		var out strings.Builder
		if err := WriteSBOM(&out, List(files.Snapshot()), "shop", "1.2.3"); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	out := write()
	if out != write() || strings.Contains(out, "hunter2") || strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
		t.Fatalf("it varies, or has a secret or a control character:\n%s", out)
	}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(out))
	if err == nil {
		err = schema.Validate(document)
	}
	if err != nil || json.Unmarshal([]byte(out), &bom) != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	refs := map[string]bool{}
	for _, c := range *bom.Components {
		if parsed, err := packageurl.FromString(c.PackageURL); refs[c.BOMRef] || c.PackageURL != "" && (err != nil || parsed.ToString() != c.PackageURL) {
			t.Fatalf("%s is there twice, or is not canonical (%v)", c.BOMRef, err)
		}
		refs[c.BOMRef] = true
	}
	return bom
}

func TestSBOM(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/sbom.txtar")
	if err != nil {
		t.Fatal(err)
	}
	fill := strings.NewReplacer(
		"HEX64", strings.Repeat("a1", 32), "HEX128", strings.Repeat("b2", 64), "HEX40", strings.Repeat("c3", 20), "OTHER64", strings.Repeat("d4", 32),
		"BASE44", strings.Repeat("/", 42)+"8=", "BASE88", strings.Repeat("/", 85)+"w==")
	files := ruletest.Files{}
	for _, file := range archive.Files {
		files[file.Name] = fill.Replace(string(file.Data))
	}
	schema := officialSchema(t)
	bom := validSBOM(t, schema, files)
	var got strings.Builder
	for _, c := range *bom.Components {
		fmt.Fprintf(&got, "%s\n    %s %s %q, pin %s, in %d\n", c.BOMRef, c.Type, c.Name, c.Version, (*c.Properties)[1].Value, len(*c.Evidence.Occurrences))
		if c.Hashes != nil {
			fmt.Fprintf(&got, "    %v\n", *c.Hashes)
		}
	}
	for _, d := range *bom.Dependencies {
		fmt.Fprintf(&got, "%s needs %v\n", d.Ref, *d.Dependencies)
	}
	ruletest.Golden(t, "testdata/sbom.golden", got.String())
	if empty := validSBOM(t, schema, ruletest.Files{}); empty.SerialNumber == bom.SerialNumber {
		t.Error("two SBOMs have one serial number")
	}
}

func TestHostileNamesStayTextInTheSBOM(t *testing.T) {
	pieces := []string{
		"a", "A", " ", "/", "..", "@", "#", "?", "&", "=", ":", "%", "%2F", `"`, `\`, "\n", "\x1b[2J", "\u202e", "é", "<b>", "##[error]",
		"pkg:npm/a", " https://user:hunter2@a.example/ ", strings.Repeat("9", 1100),
	}
	random, schema := rand.New(rand.NewPCG(21, 2)), officialSchema(t)
	text := func() (s string) {
		for range 1 + random.IntN(4) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 200 {
		name, version := "x"+text(), "1.0.0-"+text()
		quote := func(s string) []byte { quoted, _ := json.Marshal(s); return quoted } // a string always can be
		bom := validSBOM(t, schema, ruletest.Files{
			"package-lock.json": fmt.Sprintf(`{"lockfileVersion": 3, "packages": {"node_modules/a": {"name": %s, "version": %s, "resolved": %s}}}`,
				quote(name), quote(version), quote("https://user:hunter2@npm.example/"+text()+"?token=hunter2")),
			".pre-commit-config.yaml":  fmt.Sprintf("repos:\n  - repo: %s\n    rev: %s\n", quote("https://user:hunter2@git.example/"+name), quote(version)),
			".github/workflows/ci.yml": fmt.Sprintf("on: push\njobs:\n  a:\n    container: %s\n    steps:\n      - uses: %s\n", quote(name), quote("a/b/"+name+"@"+version)),
		})
		named := false
		for _, c := range *bom.Components {
			named = named || (*c.Properties)[0].Value == "npm" && (c.Name == name || strings.Contains(c.Name, "***"))
		}
		if !named {
			t.Fatalf("%q is not among %+v", name, *bom.Components)
		}
	}
}
