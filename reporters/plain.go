package reporters

import "github.com/lockcheck/lockcheck/internal/words"

// Plain makes text from a repository safe to print as part of one line. It hides secrets, and
// spells out whatever could move a terminal's cursor, reorder the line or form a CI command.
func Plain(text string) string { return words.Plain(text) }
