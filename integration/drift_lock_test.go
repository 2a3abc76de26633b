//go:build integration

package integration_test

import (
	"slices"
	"strings"
)

const asWritten = "as-written"

// After these kinds of edit the lock lacks something, even if the tool does not notice.
const (
	lostEntry    = "lock-loses-entry"
	conflicting  = "lock-has-conflict"
	otherPackage = "alias-for-other-package"
)

// edits adds to a project's edits those that befall the lock itself, as in a merge or a checkout.
func (tool driftTool) edits(project driftProject, files tree, d dice) map[string]func() {
	lock := files[tool.lockFile]
	replaceEntry := func(with func(entry string) string) {
		if entries := tool.entry.FindAllStringIndex(lock, -1); entries != nil {
			at := pick(d, entries...)
			files[tool.lockFile] = lock[:at[0]] + with(lock[at[0]:at[1]]) + lock[at[1]:]
		}
	}
	edits := project.edits(files)
	edits[lostEntry] = func() { replaceEntry(func(string) string { return "" }) }
	edits[conflicting] = func() {
		replaceEntry(func(entry string) string { return "<<<<<<< ours\n" + entry + "=======\n>>>>>>> theirs\n" })
	}
	edits["checkout-with-crlf"] = func() {
		for name, text := range files {
			files[name] = strings.ReplaceAll(text, "\n", "\r\n")
		}
	}
	return edits
}

// releases lists what a lock holds.
func (tool driftTool) releases(lock string) (releases []string) {
	for _, match := range tool.entry.FindAllStringSubmatch(strings.ReplaceAll(lock, "\r", ""), -1) {
		releases = append(releases, strings.Join(match[1:], " "))
	}
	return releases
}

// lacksSomething reports whether a lock is incomplete although the frozen check lets it through.
// The tool decides that too: asked to update the lock, it adds a release or gives up.
func (b driftBench) lacksSomething(tr driftTrial) bool {
	if tr.kind == lostEntry || tr.kind == conflicting || tr.kind == otherPackage {
		return true
	}
	b.lay(tr.edited)
	if _, err := b.shell(b.s, b.relock); err != nil {
		return true
	}
	had := b.releases(tr.edited[b.lockFile])
	return slices.ContainsFunc(b.releases(b.s.read(b.lockFile)), func(release string) bool { return !slices.Contains(had, release) })
}
