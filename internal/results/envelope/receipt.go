package envelope

import (
	"crypto"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/checksum"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// ReceiptConsistent checks that a completion shows Level 2, and warns of files that changed after the deposit.
func (s Subject) ReceiptConsistent() []engine.Finding {
	r := s.Receipt
	if r == nil {
		return nil
	}
	const help = "restore the file as vaibify wrote it, or publish the project again"
	var f findings
	switch {
	case r.Newer.Value != "":
		f.doubt(r.Newer.Span, "schema", "the receipt has schema %s, and lockcheck reads only 1", r.Newer.Value).help(upgrade)
	case r.Kind.Value != "completion":
	case !r.Completes:
		f.fail(r.Kind.Span, "receipt", "the receipt is a completion, and names no checkpoint that it completes").help(help)
	case !r.Coherent:
		f.fail(r.Kind.Span, "receipt", "the receipt is a completion, and its observation was not coherent").help(help)
	case !r.Level2:
		f.fail(r.Kind.Span, "receipt", "the receipt is a completion, and its verdict is below Level 2").help(help)
	}
	for _, file := range r.Contents {
		name := file.Path.Value
		if name == "" || name == vaibify.ReceiptPath || file.SHA256 == "" {
			continue
		}
		if entry := s.Pinned(name); entry != nil && entry.Hash.Digest == file.SHA256 && s.Reported("checksum-match") {
			continue // if it has changed, that is reported at the manifest
		}
		switch checksum.Observe(s.Snapshot, name, crypto.SHA256, file.SHA256).State {
		case checksum.Differs, checksum.LineEnds, checksum.Absent:
			f.warn(file.Path.Span, name, "%s is no longer the file that was deposited", name).help("publish the project again from vaibify")
		default:
		}
	}
	return f
}
