package pytool

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

// Secrets fills in the credentials of URLs, and remembers them so as to hide them again.
type Secrets struct{ values []string }

// shortestHidden keeps a user name such as "ci" from being starred out of every word. A shorter
// password is still hidden where it stands in a URL.
const shortestHidden = 4

// Expand replaces each ${NAME} in the user part or query of a URL from the environment, as pip does
// in a requirements file. A variable anywhere else could change where packages come from.
func (s *Secrets) Expand(address string) (string, error) {
	if at := pip.LooseVariable(address); at != nil {
		return "", fmt.Errorf("%s has %s outside its credentials; write that part out", address, address[at[0]:at[1]])
	}
	var err error
	expanded := pip.ExpandVariables(address, func(name string) string {
		value := os.Getenv(name)
		if value == "" {
			err = fmt.Errorf("%s needs the variable %s, which is not set", address, name)
			return ""
		}
		// A value may be written for pip, and so be escaped already, or hold both user and password.
		escaped := strings.NewReplacer("+", "%20", "%25", "%", "%3A", ":").Replace(url.QueryEscape(value))
		if len(value) >= shortestHidden {
			s.values = append(s.values, value, escaped)
		}
		return escaped
	})
	return expanded, err
}

// Hide replaces secrets by three stars: those that were filled in, and any other that a URL holds.
func (s *Secrets) Hide(text string) string {
	if s != nil {
		longestFirst := slices.SortedFunc(slices.Values(s.values), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
		for _, value := range longestFirst {
			text = strings.ReplaceAll(text, value, "***")
		}
	}
	return engine.Redact(text)
}
