//go:build unix

package bench

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/reporters"
)

// BenchmarkDoors times every command that people wait for, as a multiple of a plain run.
func BenchmarkDoors(b *testing.B) {
	binary := build(b)
	eachRepository(b, func(b *testing.B, original string) ratios {
		dir, workflow, listed := changedCopy(b, binary, original)
		command := func(args ...string) *contender {
			return &contender{dir: dir, args: append([]string{binary}, args...), finished: []int{0, 1}}
		}
		gate := func(base string) *contender {
			return command("--base", base, "--trust-rev", base, "--new-from-rev", base)
		}
		first, later := editorAnswers(b, binary, dir, workflow)
		doors := map[string]*contender{
			"gate": gate("HEAD~1"), "gate-with-lock": gate("HEAD~2"), "tracked": command("--tracked"),
			"list": command("list"), "cyclonedx": command("list", "--format", "cyclonedx"), "diff": command("diff", "HEAD~2"),
			"baseline": command("baseline"), "pin-offline": command("pin", "--offline", "--diff"),
			"editor-first": first, "editor-later": later,
		}
		for _, name := range []string{"list", "cyclonedx", "diff"} {
			doors[name].finished = listed
		}
		doors["baseline"].after = func() { os.Remove(filepath.Join(dir, ".lockcheck-baseline.json")) }
		for _, format := range reporters.Formats()[1:] {
			doors[format.Name] = command("--format", format.Name)
		}
		return against(b, command(), doors)
	})
}

// changedCopy copies a repository and makes two commits in it. The first changes its largest lock, and the
// second adds a file and changes a workflow, whose path is returned with the exit code of `list`.
func changedCopy(b *testing.B, binary, original string) (dir, workflow string, listed []int) {
	dir = filepath.Join(b.TempDir(), "copy")
	run := func(args ...string) []byte {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = original
		out, err := cmd.Output()
		if len(out) == 0 && err != nil {
			b.Fatalf("%s: %v", cmd, err)
		}
		if args[0] == binary { // a list comes with 2 if some file cannot be read
			listed = []int{cmd.ProcessState.ExitCode()}
		}
		return out
	}
	run("cp", "-R", original, dir)
	var list struct{ Pins []struct{ Kind, Path string } }
	if err := json.Unmarshal(run(binary, "list", "--format", "json"), &list); err != nil {
		b.Fatal(err)
	}
	lock, pins := "", map[string]int{}
	for _, pin := range list.Pins {
		if pins[pin.Path]++; pins[pin.Path] > pins[lock] {
			lock = pin.Path
		}
		if workflow == "" && pin.Kind == "action" && strings.HasPrefix(pin.Path, ".github/workflows/") {
			workflow = pin.Path
		}
	}
	if workflow == "" {
		b.Skip("it has no workflow to change")
	}
	const script = `cd "$0" && commit() { git add -- "$@" && git -c user.name=bench -c user.email=bench@example.org commit -qnm change; } &&
		{ git update-index -q --refresh; echo >> "$1"; } && commit "$1" && echo >> "$2" && echo new > new.txt && commit "$2" new.txt`
	run("sh", "-c", script, dir, lock, workflow)
	return dir, workflow, listed
}
