package zenodo_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/remote"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/internal/results/zenodo"
	"github.com/lockcheck/lockcheck/internal/results/zenodo/zenodotest"
)

func TestOnlyTheAPISaysThatARecordIsClosed(t *testing.T) {
	server := zenodotest.New(t)
	t.Setenv(zenodo.URLVariable, server.URL)
	for body, closed := range map[string]bool{
		`{"status": 403, "message": "Permission denied."}`: true, "<html>Blocked.</html>": false, "": false, `{"error": "blocked"}`: false,
	} {
		server.Misbehave(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasPrefix(r.UserAgent(), "lockcheck/1.2.3 (+https://") {
				t.Errorf("the client calls itself %s", r.UserAgent())
			}
			http.Error(w, body, http.StatusForbidden)
		})
		client := remote.New(remote.Options{AllowPrivateHosts: true, Version: "1.2.3"})
		_, err := zenodo.Fetch(t.Context(), client, vaibify.Deposit{DOI: "10.5281/zenodo.7"})
		if _, refused := errors.AsType[*engine.Refusal](err); err == nil || refused != closed {
			t.Errorf("%q gives %v", body, err)
		}
	}
}
