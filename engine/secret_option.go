package engine

import (
	"slices"
	"strings"
)

// option hides a credential that a command gives beside its URL, since an excerpt would show it:
// as an option, a header or a variable. before holds the two words that come earlier.
func (s *search) option(before [2]string) {
	word := strings.TrimRight(s.word, closing)
	if strings.ContainsAny(s.word, "{(") {
		word = strings.TrimRight(s.word, quoting+"`,;")
	}
	name, value := before[1], word
	if strings.HasSuffix(strings.ToLower(before[0]), "authorization:") {
		name = "password"
	} else if own, assigned, found := strings.Cut(word, "="); found && strings.Trim(assigned, "=") != "" && !strings.ContainsAny(own, ":?&#") {
		name, value = own, assigned
	} else if !isOption(name) && !isHeader(name) {
		return
	}
	user, password, _ := strings.Cut(bare(value), ":")
	login := slices.Contains([]string{"-u", "--user", "--proxy-user"}, name) && user != password && !isNumber(password) && literal(password) != ""
	if login || isSecretValue(keyOf(strings.TrimSuffix(name, ":")), literal(value)) && !isOption(value) {
		s.add(len(word)-len(value), value, "", false)
	}
}

func isOption(word string) bool { return strings.HasPrefix(word, "-") }

// isHeader reports whether a word opens a quoted header of HTTP.
func isHeader(word string) bool {
	return strings.HasSuffix(word, ":") && (word[0] == '"' || word[0] == '\'')
}
