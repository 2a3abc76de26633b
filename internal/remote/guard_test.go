package remote

import (
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/lockcheck/lockcheck/engine"
)

func TestOneHostMayBeAllowed(t *testing.T) {
	address, _ := serve(t, func(http.ResponseWriter, *http.Request) {})
	port := address[strings.LastIndex(address, ":"):]
	for _, c := range []struct {
		allowed, asked string
		want           bool
	}{
		{"127.0.0.1", "127.0.0.1", true}, {"127.0.0.1" + port, "127.0.0.1", true}, {"LocalHost.", "localhost", true},
		{"127.0.0.1:1", "127.0.0.1", false}, {"127.0.0.2", "127.0.0.1", false}, {"localhost", "127.0.0.1", false}, {"host", "localhost", false},
	} {
		client := allowing(t, c.allowed)
		_, getErr := client.Get(t.Context(), engine.Request{URL: "http://" + c.asked + port})
		_, gitErr := client.Refs(t.Context(), engine.Repository{Address: "http://" + c.asked + port + "/a", Anonymous: true})
		for _, err := range []error{getErr, gitErr, client.Admit(t.Context(), c.asked+port)} {
			if !c.want {
				wantError(t, err, "--allow-host "+c.asked+port)
			} else if err != nil {
				t.Errorf("%+v: %v", c, err)
			}
		}
	}
	_, err := allowing(t, "localhost").Refs(t.Context(), engine.Repository{Address: t.TempDir()})
	wantError(t, err, "--allow-private-hosts")
}

func TestHostsAreWrittenPlainly(t *testing.T) {
	for text, want := range map[string]bool{
		"a.example": true, "a.example:5000": true, "::1": true, "[::1]": true, "[::1]:80": true,
		"": false, "*": false, "*.example": false, "https://a.example": false, "a.example/b": false, "a.example:": false, ":80": false, "10.0.0.0/8": false,
	} {
		if _, err := ParseHost(text); (err == nil) != want {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestAProxyNeedsNoNameServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, lookups := newGuard(Options{AllowHosts: []Host{{name: "allowed.internal"}}}), 0
		g.lookup = func(ctx context.Context, _, name string) ([]netip.Addr, error) {
			if lookups++; name == "inside.example" {
				return []netip.Addr{netip.MustParseAddr("10.0.0.1")}, nil
			}
			<-ctx.Done() // the packets are dropped
			return nil, ctx.Err()
		}
		for name, want := range map[string]bool{"git.example": true, "allowed.internal": true, "other.internal": false, "inside.example": false} {
			for range 2 {
				if _, err := g.admit(t.Context(), &url.URL{Scheme: "https", Host: name}, true); (err == nil) != want {
					t.Errorf("%s: %v", name, err)
				}
			}
		}
		if lookups != 3 {
			t.Errorf("%d look-ups", lookups)
		}
	})
}
