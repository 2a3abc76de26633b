package format

import (
	"slices"
	"strings"
)

var testWords = []string{"test", "tests", "testing", "testdata", "testcases", "testsuite", "spec", "specs", "e2e", "fixture", "fixtures"}

// TestsDir returns the topmost directory above a file whose name says that it holds tests, or "".
func TestsDir(name string) string {
	if strings.HasPrefix(name, ".github/") { // an action named run-tests is no test input
		return ""
	}
	for start := 0; ; {
		dir, _, more := strings.Cut(name[start:], "/")
		if !more {
			return ""
		}
		words := strings.FieldsFunc(strings.ToLower(dir), func(r rune) bool { return strings.ContainsRune("-_.", r) })
		if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(testWords, word) }) {
			return name[:start+len(dir)]
		}
		start += len(dir) + 1
	}
}
