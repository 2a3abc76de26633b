package record

import (
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
)

var sensitive = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)password|token|bearer|authorization|(api_?key|secret)\s*[=:]|(gh[opusr]|github_pat)_\w{20}`)
})

// mask withholds a line of a command's output that may hold a secret, because a record is published.
func mask(line string) string {
	if sensitive().MatchString(line) {
		return "[withheld: this line may hold a secret]"
	}
	return engine.Redact(line)
}

// scrub takes secrets and the user's home directory out of an error.
func scrub(message string) string {
	if home, err := os.UserHomeDir(); err == nil && len(home) > 1 {
		message = strings.ReplaceAll(message, home+string(os.PathSeparator), "~"+string(os.PathSeparator))
	}
	return engine.Redact(message)
}
