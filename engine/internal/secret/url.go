package secret

import (
	"net/netip"
	"strings"
	"unicode"
)

// A search gathers the suspects of a text, word by word.
type search struct {
	word   string
	offset int // of the word in the text
	found  []suspect
	// headerQuote is the quote that will end the header of HTTP which the word is in, if it is in one.
	headerQuote string
	// passwords are the variables that stand for a password, and assigned the values given to any variable.
	passwords map[string]bool
	assigned  []assignment
}

// add notes the part of the word that starts at an offset.
func (s *search) add(start int, part, host string, sure bool) {
	s.found = append(s.found, suspect{Secret{Start: s.offset + start, End: s.offset + start + len(part), Host: host}, sure})
}

// urls searches each URL of the word. The text before the first scheme may be a URL without one.
func (s *search) urls() {
	start, inQuery, scheme := 0, false, false
	for url := range strings.SplitSeq(s.word, "://") {
		if inQuery { // this URL is the rest of a value
			s.add(start-len("://"), "://"+strings.TrimRight(upTo(url, "&#"), closing), "", false)
		}
		var skipped int
		if scheme {
			skipped = s.userAfterScheme(start, url)
		} else {
			skipped = s.userWithoutScheme(start, url)
		}
		at, rest := start+skipped, url[skipped:]
		host := hostOf(rest)
		if start == 0 && skipped == 0 {
			host = upTo(rest, "/?")
			if host = host[strings.LastIndexAny(host, "=\"'`(")+1:]; !isHost(host) {
				host = ""
			}
		}
		if host != "" {
			s.path(at, upToOutside(rest, "?#"), host)
		}
		inQuery = s.query(at, rest, host, inQuery)
		// What follows these is the name of an image, in which a tag and a digest look like a password and a host.
		scheme = !strings.HasSuffix(url, "docker") && !strings.HasSuffix(url, "docker-image")
		start += len(url) + len("://")
	}
}

// hostOf returns the host and port at the start of a text.
func hostOf(text string) string { return upTo(strings.TrimLeft(text, quoting), "/?#`"+quoting) }

// isHost reports whether a text is the name or number of a server, rather than a version or a digest.
func isHost(text string) bool {
	name := strings.TrimRight(upTo(text, ":,;|)"), ".")
	first, last := upTo(name, "."), name[strings.LastIndexByte(name, '.')+1:]
	if isNumber(strings.TrimPrefix(first, "v")) {
		_, err := netip.ParseAddr(name)
		return err == nil
	}
	return name == "localhost" || first != "" && first != name && len(last) > 1 && strings.TrimFunc(last, unicode.IsLetter) == "" &&
		!strings.ContainsAny(name, "@+=")
}
