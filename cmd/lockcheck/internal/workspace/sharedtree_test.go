package workspace

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/viper"
)

func TestACommitSharesOnlyUnchangedFiles(t *testing.T) {
	root := t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-C", root, "-c", "user.name=test", "-c", "user.email=test@example.org"}, args...)...)
		cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		check(cmd.Run())
	}
	// Each size is compared in its own way.
	sizes := map[string]int{"small": 10, "large": smallFile + 1, "huge": hashBudget + 1}
	write := func(name, state, fill string, age time.Duration) {
		file := filepath.Join(root, name+"-"+state)
		check(os.WriteFile(file, []byte(strings.Repeat(fill, sizes[name])), 0o600))
		check(os.Chtimes(file, time.Time{}, time.Now().Add(-age)))
	}
	states := []string{"same", "staged", "edited"}
	for name := range sizes {
		for _, state := range states {
			write(name, state, "a", 2*time.Hour)
		}
	}
	git("init", "--quiet")
	git("add", ".")
	git("commit", "--quiet", "--message", "first")
	for name := range sizes {
		write(name, "staged", "b", time.Hour)
		git("add", name+"-staged")
		write(name, "edited", "b", time.Hour)
	}

	w, err := Attach(t.Context(), Options{Root: root, Scalars: viper.New()})
	check(err)
	defer w.Close()
	commit, err := w.At(t.Context(), Revision{Name: "HEAD"})
	check(err)
	for _, name := range []string{"small", "large", "huge"} {
		for _, state := range states {
			old := commit.File(name + "-" + state)
			if shared := old == w.Snapshot.File(old.Path); shared != (state == "same") || old.Head()[0] != 'a' {
				t.Errorf("%s: shared is %t, and the commit has %.5s", old.Path, shared, old.Head())
			}
		}
	}
	for _, name := range []string{"huge-same", "huge-edited"} {
		info, err := w.Dir.Stat(name)
		check(err)
		if id := w.Git.Index(t.Context()).ID(name, info); (id != "") != (name == "huge-same") {
			t.Errorf("the index has %q for %s", id, name)
		}
	}
}
