package ion

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
)

//go:embed fetch-matches.md
var fetchMatchesDoc string

var fetchMatches = &engine.Rule{
	Code: "ION010", Name: "fetch-matches", Category: category, Severity: engine.Error, Needs: engine.NeedsRemote,
	Summary: "The URL of each fetch entry serves a payload with the entry's digest.",
	Doc:     fetchMatchesDoc,
	Run:     checkFetchMatches,
}

// maxPayload bounds a download, since the lock records no size.
const maxPayload = 4 << 30

// A payload is what one download tells.
type payload struct{ url, algorithm string }

func checkFetchMatches(p *engine.Pass) {
	fetches := map[payload][]ion.Fetch{}
	for _, lock := range ion.Locks.Get(p.Snapshot) {
		for _, fetch := range lock.Fetches {
			if hash := fetch.Hash(); hash.Fault == "" && fetch.URL.Value != "" && p.Snapshot.Covers(lock.File.Path) {
				key := payload{fetch.URL.Value, hash.Algorithm}
				fetches[key] = append(fetches[key], fetch)
			}
		}
	}
	var questions []func() []engine.Finding
	for key, entries := range fetches {
		questions = append(questions, func() []engine.Finding { return judgePayload(p, key, entries) })
	}
	p.Ask(questions)
}

func judgePayload(p *engine.Pass, key payload, fetches []ion.Fetch) []engine.Finding {
	sum, err := download(p, key)
	var findings []engine.Finding
	for _, fetch := range fetches {
		f := engine.Finding{Span: fetch.URL.Span, Subject: fetch.Edge()}
		switch _, refused := errors.AsType[*engine.Refusal](err); {
		case refused: // the URL is only a hint, so the pin may well be right
			f.Severity, f.Message = engine.Unknown, fmt.Sprintf("the payload of %s cannot be checked: %v", fetch.Edge(), err)
		case err != nil:
			f = engine.Unanswered(f.Span, f.Subject, err)
		case sum == fetch.Digest.Value:
			continue
		default:
			f.Span, f.Content = fetch.Digest.Span, sum
			f.Message = fmt.Sprintf("the payload of %s hashes to %s, not to this digest (lock-fetch-digest)", fetch.Edge(), sum)
			f.Help = "the digest is the identity: give the entry a URL that serves it, or review the new payload and pin that under a new name"
		}
		findings = append(findings, f)
	}
	return findings
}

func download(p *engine.Pass, key payload) (string, error) {
	if address := strings.ToLower(key.url); !strings.HasPrefix(address, "https://") && !strings.HasPrefix(address, "http://") {
		return "", errors.New("only an http or https URL can be fetched")
	}
	r, w := io.Pipe()
	defer r.Close()
	go func() {
		w.CloseWithError(p.Remote.Download(p.Context, engine.Request{URL: key.url, Limit: maxPayload}, w))
	}()
	return ion.Sum(key.algorithm, r)
}
