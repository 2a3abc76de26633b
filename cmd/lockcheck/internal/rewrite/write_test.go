package rewrite_test

import (
	"io/fs"
	"maps"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/rewrite"
	"github.com/lockcheck/lockcheck/engine"
)

func rootWith(t *testing.T, files map[string]string) *os.Root {
	t.Helper()
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = root.Close() })
	for name, text := range files {
		if err := root.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// checkHolds also fails for a temporary file that was left behind.
func checkHolds(t *testing.T, root *os.Root, want map[string]string) {
	t.Helper()
	entries, err := fs.ReadDir(root.FS(), ".")
	got := map[string]string{}
	for _, entry := range entries {
		data, _ := root.ReadFile(entry.Name())
		got[entry.Name()] = string(data)
	}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("the directory holds %q (%v), want %q", got, err, want)
	}
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	for name, failing := range map[string]engine.Rewrite{
		"changed since it was read": change("b", "other", "new"),
		"removed since it was read": change("c", "old", "new"),
		"made since it was missed":  {Path: "b", Data: []byte("new")},
		"below a file":              {Path: "b/c", Data: []byte("new")},
		"outside the root":          {Path: "../c", Data: []byte("new")},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"a": "old", "b": "old"}
			root := rootWith(t, files)
			if err := rewrite.Write(root, change("a", "old", "new"), failing); err == nil {
				t.Error("the write succeeded")
			}
			checkHolds(t, root, files)
		})
	}
}

// What a reader can see at some moment is what a crash at that moment would leave.
func TestAFileIsWholeAtEveryMoment(t *testing.T) {
	versions := []string{strings.Repeat("a", 1<<18), strings.Repeat("b", 1<<19)}
	root := rootWith(t, map[string]string{"lock": versions[0]})
	done := make(chan struct{})
	go func() {
		defer close(done)
		for i := range 10 {
			if err := rewrite.Write(root, change("lock", versions[i%2], versions[1-i%2])); err != nil {
				t.Error(err)
			}
		}
	}()
	for {
		if data, err := root.ReadFile("lock"); string(data) != versions[0] && string(data) != versions[1] {
			t.Errorf("a reader saw %d bytes (%v)", len(data), err)
		}
		select {
		case <-done:
			return
		default:
		}
	}
}

func TestNoUpdateIsLostWhenTakingTurns(t *testing.T) {
	const writers = 24
	root := rootWith(t, map[string]string{"count": "0"})
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			done, err := rewrite.TakeTurn(root, "count")
			if err != nil {
				t.Error(err)
				return
			}
			defer done()
			before, _ := root.ReadFile("count")
			count, _ := strconv.Atoi(string(before))
			if err := rewrite.Write(root, change("count", string(before), strconv.Itoa(count+1))); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	checkHolds(t, root, map[string]string{"count": strconv.Itoa(writers)})
}
