package engine

// Newer notes that the file names a later version of its format than the parser knows. The parser
// reads on, since formats change little. If it then fails, the file is [Unsupported] and not at fault.
func (r *Reading) Newer(version Span) { r.newer = version }

// Newer returns the version of each file that has been read so far in spite of [Reading.Newer],
// sorted by path.
func (s *Snapshot) Newer() []Span {
	var versions []Span
	for _, e := range s.untraced().ledger.sorted() {
		if e.newer.File != nil && e.problem == nil {
			versions = append(versions, e.newer)
		}
	}
	return versions
}

// UnknownVersion returns the problem of a file in a version of its format that cannot be read.
func UnknownVersion(version Span) *Problem {
	return &Problem{
		Span: version, Kind: Unsupported,
		Message: "lockcheck cannot read version " + version.Text() + " of this format, so the file is not checked",
		Help:    "upgrade lockcheck, or exclude the path",
	}
}
