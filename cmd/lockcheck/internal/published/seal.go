package published

import (
	"bufio"
	"fmt"
	"io"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
	"github.com/lockcheck/lockcheck/reporters"
)

// Sealed is the report of `envelope seal`. Its JSON is a promise: fields may be added, never changed.
type Sealed struct {
	Version int        `json:"version"`
	Path    string     `json:"path"`
	Digest  string     `json:"digest"`
	Entries int        `json:"entries"`
	Changed bool       `json:"changed"`
	Written bool       `json:"written"`
	Retires bool       `json:"retiresAttestation"`
	Changes []change   `json:"changes"`
	Omitted []omission `json:"omitted"`

	renew   string
	ignored []string
}

type change struct {
	Path string `json:"path"`
	Kind string `json:"change"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
}

type omission struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// NewSealed describes a seal, and whether it was written.
func NewSealed(seal *envelope.Seal, written bool) *Sealed {
	s := &Sealed{
		Version: 1, Path: seal.Rewrite.Path, Digest: seal.Digest, Entries: seal.Entries,
		Changed: !seal.Same, Written: written, Retires: seal.Retires, Changes: []change{}, Omitted: []omission{},
		renew: seal.Renew, ignored: seal.Ignored,
	}
	for _, c := range seal.Changes {
		kind := "changed"
		if c.Old == "" {
			kind = "added"
		} else if c.New == "" {
			kind = "removed"
		}
		s.Changes = append(s.Changes, change{Path: engine.Redact(c.Path), Kind: kind, Old: c.Old, New: c.New})
	}
	for _, o := range seal.Omitted {
		s.Omitted = append(s.Omitted, omission{Path: engine.Redact(o.Path), Reason: o.Reason})
	}
	return s
}

// WriteText writes the report for people.
func (s *Sealed) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, c := range s.Changes {
		fmt.Fprintf(out, "%-8s %s\n", c.Kind, reporters.Plain(c.Path))
	}
	for _, o := range s.Omitted {
		fmt.Fprintf(out, "left out %s: %s\n", reporters.Plain(o.Path), o.Reason)
	}
	entries := fmt.Sprint(s.Entries, " entries")
	if s.Entries == 1 {
		entries = "1 entry"
	}
	wrote, retires := "wrote", "retires"
	if !s.Written {
		wrote, retires = "would write", "would retire"
	}
	if s.Changed {
		fmt.Fprintf(out, "%s %s: %s\n", wrote, s.Path, entries)
	} else {
		fmt.Fprintf(out, "%s is up to date: %s\n", s.Path, entries)
	}
	if s.Retires {
		fmt.Fprintf(out, "this %s the attestation, which names the earlier manifest; %s\n", retires, s.renew)
	}
	for _, name := range s.ignored {
		fmt.Fprintf(out, "git ignores %s, which a rerun needs in the commit; add it with `git add --force`\n", reporters.Plain(engine.Redact(name)))
	}
	return out.Flush()
}
