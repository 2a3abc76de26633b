package installer

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
)

func TestFindTakesAManifestWithAStar(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{"api/Shop.csproj": {}, "api/src/Main.cs": {}, "web/index.html": {}}); err != nil {
		t.Fatal(err)
	}
	dir, err := engine.OpenDir(root)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = dir.Close() })
	snapshot, err := engine.NewSnapshot(dir, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	checkout := &model.Mount{At: model.Checkout, Source: "."}
	for _, test := range []struct {
		dir, want string
		mounts    *model.Mount
	}{
		{model.Checkout + "/api", "api/Shop.csproj", checkout},
		{model.Checkout + "/api/src", "api/Shop.csproj", checkout},
		{model.Checkout + "/web", "", checkout},
		{"/app", "api/Shop.csproj", &model.Mount{At: "/app/Shop.csproj", Source: "api/Shop.csproj"}},
	} {
		c := &call{reader: &reader{snapshot: snapshot}, Command: &model.Command{Job: &model.Job{}, Dir: test.dir, Mounts: test.mounts}}
		if got := c.find(locks.Tool{}.For("*.csproj", "packages.lock.json"), "").manifest; got != test.want {
			t.Errorf("from %s: got %q, want %q", test.dir, got, test.want)
		}
	}
}
