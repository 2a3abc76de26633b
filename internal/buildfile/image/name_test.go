package image

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/distribution/reference"
)

func TestNamesAreReadAsDockerReadsThem(t *testing.T) {
	pieces := []string{
		"alder", "birch", "7", "/", "/", ":", ".", "-", "_", "Up", "localhost", "docker.io", "index.docker.io", "registry.example",
		":5000", "[::1]", "library", "$", " ", strings.Repeat("a", 64),
	}
	random, valid := rand.New(rand.NewPCG(1, 1)), 0
	for range 20_000 {
		var text strings.Builder
		for range 1 + random.IntN(6) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		want := ""
		if named, err := reference.ParseNormalizedNamed(text.String()); err == nil {
			want, valid = named.Name(), valid+1
		}
		if got := fullName(text.String()); got != want {
			t.Fatalf("%q gives %q, want %q", &text, got, want)
		}
	}
	if valid < 1000 {
		t.Errorf("only %d names were valid, so this proves little", valid)
	}
}
