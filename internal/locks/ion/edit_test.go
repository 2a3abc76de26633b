package ion_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lockcheck/lockcheck/internal/locks/ion"
)

func TestSum(t *testing.T) {
	for algorithm, want := range map[string]string{
		"blake3": "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262",
		"sha1":   "da39a3ee5e6b4b0d3255bfef95601890afd80709",
		"sha256": "47DEQpj8HBSa-_TImW-5JCeuQeRkm5NMpJWZG3hSuFU",
		"sha384": "OLBgp1GsljhM2TJ-sbHjaiH9txEUvgdDTAzHv2P24donTt6_529l-9Ua0vFImLlb",
		"sha512": "z4PhNX7vuL3xVChQ1m2AB9Yg5AULVxXcg_SpIdNs6c5H0NE8XYXysP-DGNKHfuwvY7kxvUdBeoGlODJ6-SfaPg",
	} {
		got, err := ion.Sum(algorithm, strings.NewReader(""))
		if err != nil || got != algorithm+":"+want || ion.Bytes(got) == nil {
			t.Errorf("the %s digest of nothing is %s (%v), want %s", algorithm, got, err, want)
		}
		// Go's decoders accept all of these.
		for _, other := range []string{want + "\n", want[:8] + "\n" + want[8:], strings.ToUpper(want[:8]) + want[8:] + "\r"} {
			if ion.Bytes(algorithm+":"+other) != nil {
				t.Errorf("%s:%q is a second spelling of one digest", algorithm, other)
			}
		}
	}
}

func TestFetchName(t *testing.T) {
	for url, want := range map[string]string{
		"https://data.example.org/v2/blades-4.2.tar.zst": "blades-4.2.tar.zst",
		"https://data.example.org/blades/?from=a/b#c/d":  "blades",
		"https://data.example.org/saw%20blades.zip":      "saw blades.zip",
		"https://data.example.org/%ff":                   "%ff",
		"https://data.example.org":                       "data.example.org",
	} {
		if got := ion.FetchName(url); got != want {
			t.Errorf("FetchName(%q) = %q, want %q", url, got, want)
		}
	}
}

func TestPromotionsCommuteAndSurvivePurge(t *testing.T) {
	const text = `schema = 2
deps.tools.awl = {publish = "", requires = ["tools.lathe"], version = "1"}
deps.tools.lathe = {publish = "", requires = [], version = "1"}
fetch.dead = {digest = "", url = ""}`
	start, err := read(text)
	if err != nil {
		t.Fatal(err)
	}
	before := start.Encode()
	promotion := rapid.Custom(func(t *rapid.T) ion.Promotion {
		name := rapid.SampledFrom([]string{"a", "a.b", "é"}).Draw(t, "name")
		digest, _ := ion.Sum("sha256", strings.NewReader(name))
		return ion.Promotion{
			For: rapid.SampledFrom([]string{"tools.awl", "tools.lathe"}).Draw(t, "for"), Name: name, Digest: digest,
			URL: rapid.SampledFrom([]string{"https://a.example.org/x", "https://b.example.org/x"}).Draw(t, "url"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		apply := func(promotions []ion.Promotion) *ion.Lock {
			lock := start
			for _, p := range promotions {
				if lock, err = lock.Promote(p); err != nil {
					t.Fatal(err)
				}
			}
			return lock
		}
		promotions := rapid.SliceOfN(promotion, 1, 5).Draw(t, "promotions")
		one, other := apply(promotions), apply(rapid.Permutation(promotions).Draw(t, "order"))
		if one.Encode() != other.Encode() || start.Encode() != before {
			t.Fatalf("one order gives:\n%s\nanother:\n%s\nand the first lock is now:\n%s", one.Encode(), other.Encode(), start.Encode())
		}
		purged, dead := one.Purge()
		if len(dead) != 1 || dead[0].Name.Value != "dead" || len(purged.Fetches) != len(one.Fetches)-1 {
			t.Fatalf("purged %v of:\n%s", dead, one.Encode())
		}
	})
}
