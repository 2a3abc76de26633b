package secret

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
	own, assigned, assigns := strings.Cut(word, "=")
	switch flags, attached, _ := strings.Cut(word, "u"); {
	case strings.HasSuffix(strings.ToLower(before[0]), "authorization:"), isNpmCredential(name) && !strings.Contains(name, "="):
		name = "password"
	case assigns && isNpmCredential(own):
		name, value = "password", assigned
	case areCurlFlags(flags) && strings.Contains(attached, ":"):
		name, value = "-u", attached
	case assigns && strings.Trim(assigned, "=") != "" && !strings.ContainsAny(own, ":?&#"):
		name, value = own, assigned
		if literal(value) != "" {
			end := s.offset + len(word)
			s.assigned = append(s.assigned, assignment{name, Secret{Start: end - len(value), End: end}})
		}
	case !isOption(name) && !isHeader(name):
		return
	}
	user, password, _ := strings.Cut(bare(value), ":")
	login := takesLogin(name) && user != password && !isNumber(password) && literal(password) != ""
	if login || isSecretValue(keyOf(strings.TrimSuffix(name, ":")), literal(value)) && !isOption(value) {
		s.add(len(word)-len(value), value, "", false)
	}
}

// An assignment gives a variable a value that is written out.
type assignment struct {
	name  string
	value Secret
}

// notePassword has the value of a variable hidden, whatever its name, since it is used as a password.
func (s *search) notePassword(variable string) {
	if s.passwords == nil {
		s.passwords = map[string]bool{}
	}
	s.passwords[strings.Trim(variable, "${}()"+quoting)] = true
}

// takesLogin reports whether an option's value is USER:PASSWORD.
func takesLogin(option string) bool {
	return option == "--user" || option == "--proxy-user" || endsCurlFlags(option, "u") || endsCurlFlags(option, "U")
}

// areCurlFlags reports whether a text is a dash and any of curl's short options that take no value.
func areCurlFlags(text string) bool {
	return isOption(text) && strings.Trim(text[1:], "fgGiIjJkLnNOqRsSvZ046#") == ""
}

// endsCurlFlags reports whether a word is one short option, alone or after others as in -fsSLu.
func endsCurlFlags(word, letter string) bool {
	flags, found := strings.CutSuffix(word, letter)
	return found && areCurlFlags(flags)
}

// isNpmCredential reports whether a name is like //HOST/:_authToken.
func isNpmCredential(name string) bool {
	return strings.Contains(name, ":_auth") || strings.Contains(name, ":_password")
}

// harmlessHeaders choose a form of the answer. They are spelled as [keyOf] does.
var harmlessHeaders = []string{"accept", "acceptencoding", "cachecontrol", "contenttype", "useragent", "xgithubapiversion"}

// header hides the value of a header that a command sends, since any server may name its own for a token.
func (s *search) header(before string) {
	value := s.word
	if s.headerQuote == "" {
		text := strings.TrimPrefix(strings.TrimPrefix(s.word, "--header="), "-H")
		if text == s.word && before != "--header" && !endsCurlFlags(before, "H") {
			return
		}
		name, rest, found := strings.Cut(text, ":")
		if !found || strings.HasPrefix(rest, "//") || slices.Contains(harmlessHeaders, keyOf(name)) { // docker -H takes a URL
			return
		}
		if value = rest; text[0] == '"' || text[0] == '\'' {
			s.headerQuote = text[:1]
		}
	}
	start := len(s.word) - len(value)
	if inside := upTo(value, s.headerQuote); inside != value {
		value, s.headerQuote = inside, ""
	}
	switch {
	case value == "", slices.Contains([]string{"bearer", "basic", "token"}, strings.ToLower(value)):
	case literal(value) == "":
		s.headerQuote = "" // an expression may go on for several words
	default:
		s.add(start, value, "", false)
	}
}

func isOption(word string) bool { return strings.HasPrefix(word, "-") }

// isHeader reports whether a word opens a quoted header of HTTP.
func isHeader(word string) bool {
	return strings.HasSuffix(word, ":") && (word[0] == '"' || word[0] == '\'')
}
