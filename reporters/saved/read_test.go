package saved_test

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/lockcheck/lockcheck/reporters/saved"
)

// first is a report as the first release writes it.
const first = `{"version": 1,
"findings": [{"rule": "action-pin", "severity": "error", "path": "é.yml", "line": 3, "related": []}],
"summary": {"errors": 1, "warnings": 0, "unknown": 0, "files": 2, "inputs": 5, "pinned": 4}}`

func TestEveryEncodingGivesTheSameReport(t *testing.T) {
	want, err := saved.Read(strings.NewReader(first))
	if err != nil || want.Findings[0].Path != "é.yml" || want.Summary.Coverage != (saved.Coverage{Pinned: 4, Unknown: 1}) {
		t.Fatalf("got %+v, %v", want, err)
	}
	for _, e := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
		text, _ := e.NewEncoder().String(strings.ReplaceAll(first, "\n", "\r\n"))
		if got, err := saved.Read(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v: got %+v, %v", e, got, err)
		}
	}
}

func TestBadInputIsNamed(t *testing.T) {
	with := func(old, changed string) string { return strings.Replace(first, old, changed, 1) }
	for text, want := range map[string]string{
		" \n":                                  "it is empty",
		first[:len(first)-9]:                   "line 3: it is not valid JSON",
		first + "\n" + first:                   "line 4: it is not valid JSON",
		"null":                                 "not a report",
		"[]":                                   "not a report",
		`{"version": 1, "pins": []}`:           "not a report",
		`{"version": "2.1.0", "runs": []}`:     "not a report",
		`{"version": 1, "findings": []}`:       "not a report",
		with(`"version": 1`, `"version": 2`):   "it has version 2",
		with(`"line": 3`, `"line": "3"`):       "line 2: it is not a report",
		with(`"error"`, `"fatal"`):             `unknown severity "fatal"`,
		with(`"errors": 1`, `"errors": 0`):     "does not count the findings",
		with(`"pinned": 4`, `"pinned": 6`):     "do not add up",
		with(`}}`, `}, "run": {"paths": []}}`): "fails on the unknown severity",
	} {
		if _, err := saved.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v, not %q", text, err, want)
		}
	}
}
