package checksum

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
)

// A Claim is a list that speaks of the repository's own files, rather than of downloads.
type Claim struct {
	*List
	// Complete says that every file must be there. In other lists, an absent one may be a download.
	Complete bool
	// Update says how to bring the list up to date, as in "run `make sums`".
	Update string
}

// Mismatches returns a finding for each file that differs, is absent or cannot be judged. Of many that
// the checkout lacks for one reason, the first stands for all.
func (c Claim) Mismatches(s *engine.Snapshot) []engine.Finding {
	var findings []engine.Finding
	lacking := map[engine.Absence][]engine.Finding{}
	for i, seen := range c.Observe(s) {
		switch seen.State {
		case Matches, Outside:
		case NotCheckedOut:
			lacking[*seen.Absence] = append(lacking[*seen.Absence], c.mismatch(s, c.Entries[i], seen))
		default:
			findings = append(findings, c.mismatch(s, c.Entries[i], seen))
		}
	}
	for _, alike := range lacking {
		if len(alike) > format.MaxAbsent {
			alike[0].Message += fmt.Sprintf(", nor can those of %d more such files", len(alike)-1)
			alike = alike[:1]
		}
		findings = append(findings, alike...)
	}
	slices.SortStableFunc(findings, func(a, b engine.Finding) int { return a.Span.Start - b.Span.Start })
	return findings
}

func (c Claim) mismatch(s *engine.Snapshot, e *Entry, seen Observation) engine.Finding {
	f := engine.Finding{Span: e.Name.Span, Severity: engine.Error, Subject: e.Path, Content: seen.Digest}
	if file := s.File(e.Path); file != nil {
		f.Related = []engine.Note{{Span: file.Whole(), Message: "the file"}}
	}
	stale := c.File.Path + " does not match its files"
	switch {
	case e.Path == c.File.Path:
		f.Message, f.Help, f.Related = "the list holds a hash of itself, which can never match", "remove the line", nil
	case seen.State == Differs:
		f.Span = e.Hash.Span
		f.Message = fmt.Sprintf("%s has changed: its %s is %s", e.Name.Value, e.Hash.Algorithm, seen.Digest)
		f.Help = "restore the file or, if the change is meant, " + c.Update
		f.Cause = stale
	case seen.State == LineEnds:
		f.Span = e.Hash.Span
		f.Message = e.Name.Value + " has other line ends than it had when it was hashed"
		f.Help = "mark it `-text` in .gitattributes, so that git leaves its line ends alone, and check it out again"
		f.Cause = "files that " + c.File.Path + " lists have other line ends"
	case seen.State == Absent && c.Complete:
		f.Message, f.Help = e.Name.Value+" is listed, and there is no such file", "restore the file or, if it is gone for good, "+c.Update
		f.Cause = stale
	case seen.State == Absent:
		f.Severity, f.Message = engine.Unknown, e.Name.Value+" is not in the tree, so its hash cannot be checked"
		f.Help = "if every file of this list must be there, name the list in settings.checksum.files"
	default:
		cause, help := seen.Obstacle()
		f.Severity, f.Message, f.Help = engine.Unknown, e.Name.Value+" "+cause+", so its hash cannot be checked", help
	}
	return f
}

// Obstacle says why this checkout does not show a file's content, and what to do. Both are empty if it does.
func (o Observation) Obstacle() (cause, help string) {
	switch o.State {
	case NotCheckedOut:
		return o.Absence.Predicate(), o.Absence.Help()
	case LinkAsText:
		return "is a link that was checked out as text", "clone again with `-c core.symlinks=true`"
	case Unreadable:
		return fmt.Sprintf("cannot be read (%v)", o.Err), "make it a regular file that lockcheck may read"
	default:
		return "", ""
	}
}

// BadPaths returns a finding for each name that leaves the root or is listed again.
func (c Claim) BadPaths(s *engine.Snapshot) []engine.Finding {
	type key struct{ path, algorithm string }
	first := make(map[key]*Entry, len(c.Entries))
	var findings []engine.Finding
	for _, e := range c.Entries {
		f := engine.Finding{
			Span: e.Name.Span, Severity: engine.Error, Subject: e.Name.Value,
			Help: "move the file into the repository, and name it from the list's directory",
		}
		switch earlier := first[key{e.Path, e.Hash.Algorithm}]; {
		case isAbsolute(e.Name.Value):
			f.Message, f.Help = e.Name.Value+" is an absolute path", "name the file from the list's directory"
		case e.Path == "":
			f.Message = e.Name.Value + " leaves the root"
		case earlier != nil:
			f.Message, f.Help = e.Name.Value+" is listed twice", "keep one of the two lines"
			f.Related = []engine.Note{{Span: earlier.Name.Span, Message: "first listed here"}}
		case linksOutside(s, e.Path):
			f.Message = e.Name.Value + " leaves the root through a link"
		default:
			first[key{e.Path, e.Hash.Algorithm}] = e
			continue
		}
		findings = append(findings, f)
	}
	return findings
}

func linksOutside(s *engine.Snapshot, name string) bool {
	f := s.File(name)
	if f == nil || f.Size() > 0 || f.Absence() != nil { // a file that cannot be reached has no size
		return false
	}
	stream, err := f.Open()
	if err == nil {
		_ = stream.Close() // nothing was read
	}
	return errors.Is(err, engine.ErrOutside)
}
