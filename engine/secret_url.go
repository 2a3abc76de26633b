package engine

import (
	"net/netip"
	"slices"
	"strings"
	"unicode"
)

// A search gathers the suspects of a text, word by word.
type search struct {
	word   string
	offset int // of the word in the text
	found  []suspect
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

// userAfterScheme searches the user part of a URL that has lost its scheme, and returns its length with the @.
func (s *search) userAfterScheme(start int, url string) int {
	authority := upToOutside(url, "/?#")
	at := strings.LastIndexByte(authority, '@')
	if isDigest(url[at+1:]) {
		return 0
	}
	name := upToOutside(authority, ":")
	port := strings.TrimRight(strings.TrimPrefix(authority[len(name):], ":"), closing)
	hostless := at < 0 && literal(port) != "" && !isNumber(bare(port)) && !isHost(name) && !strings.HasPrefix(name, "[")
	// People write a slash or a # into a password without escaping it, so the host may come later.
	if hostless || at > len(name) && !isHost(hostOf(url[at+1:])) {
		at = max(at, atBeforeHost(url))
	}
	if at > 0 {
		s.user(start, url[:at], url[at+1:], true)
	} else if hostless && authority == url { // a reader has cut the URL at that #
		s.add(start, strings.TrimRight(url, closing), "", false)
	}
	return at + 1
}

func isDigest(text string) bool {
	return strings.HasPrefix(text, "sha256:") || strings.HasPrefix(text, "sha384:") || strings.HasPrefix(text, "sha512:")
}

// atBeforeHost returns the offset of the first @ that a host follows, or -1.
func atBeforeHost(text string) int {
	at := -1
	for part := range strings.SplitSeq(text, "@") {
		if at >= 0 && isHost(hostOf(part)) {
			return at
		}
		at += len(part) + 1
	}
	return -1
}

// protocols stand before the name of a package, as a user's name does before a password.
var protocols = []string{"npm", "jsr", "patch", "workspace", "github", "gitlab", "bitbucket", "pkg", "file", "link", "mailto"}

// userWithoutScheme is like userAfterScheme, where only the shape tells user:password@host from name:tag@version.
func (s *search) userWithoutScheme(start int, text string) int {
	at := atBeforeHost(text)
	named := at >= 0
	if !named {
		at = strings.LastIndexByte(upTo(text, "/"), '@')
	}
	if at <= 0 {
		return 0
	}
	rest := text[at+1:]
	host, _, hasPath := strings.Cut(bare(rest), "/")
	if _, port, found := strings.Cut(host, ":"); host == "" || found && !isNumber(port) { // as in user@host:path, or name@npm:other
		hasPath = false
	}
	lead := upToOutside(text[:at], ":")
	from := strings.LastIndexAny(strings.TrimRight(lead, "="), "=`") + 1
	from += len(lead[from:]) - len(strings.TrimLeft(lead[from:], "/([<"+quoting))
	name, password := lead[from:], strings.TrimPrefix(text[len(lead):at], ":")
	protocol := lead[strings.LastIndexAny(lead, "@=`([<"+quoting)+1:]
	switch {
	case strings.ContainsAny(name, "/?"), len(lead) < at && slices.Contains(protocols, protocol), !named && !hasPath,
		isHost(name) && strings.Contains(password, "/"),                       // host:port/name@revision
		strings.HasPrefix(name, "git@"), strings.HasSuffix(text[:at], ":git"), // git@host:name@revision, scm:git@host
		len(lead) == at && (!named || !hasPath && !isToken(name)), // name@version, or an e-mail address
		strings.Contains(unescaped(text[:at]), "://"):             // a deeper layer has the scheme
		return 0
	}
	s.user(start+from, text[from:at], rest, named && hasPath)
	return at + 1
}

// publicNames are those that a server prescribes for everyone.
var publicNames = []string{
	"", "git", "hg", "anonymous", "oauth2", "token", "__token__", "x-access-token", "x-token-auth", "gitlab-ci-token", "x-oauth-basic",
}

// isAccount reports whether the name before a variable is plainly that of an account: short, or in small letters.
func isAccount(name string) bool {
	name = bare(unescaped(name))
	return len(name) < shortestKey || len(name) < shortestToken && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz-_.@") == ""
}

// user notes what is hidden of a URL's user part and, if this is surely a URL, what is a secret.
func (s *search) user(start int, userinfo, rest string, isURL bool) {
	name := upToOutside(userinfo, ":")
	password, colon := strings.CutPrefix(userinfo[len(name):], ":")
	public := func(part string) bool { return slices.Contains(publicNames, bare(part)) || isVariable(part) }
	if isVariable(userinfo) || public(name) && public(password) || isVariable(password) && isAccount(name) {
		return
	}
	host, hidden := hostOf(rest), userinfo
	if isVariable(password) && !isToken(name) {
		hidden = name
	}
	s.add(start, hidden, host, false)

	switch alone := colon && (bare(password) == "" || password == "x-oauth-basic"); {
	case !isURL:
	case isToken(name) && !strings.HasPrefix(rest, host+"/"+name+"/"), // Azure DevOps puts the organisation in both places
		alone && literal(name) != "":
		s.add(start, userinfo, host, true)
	case !alone && literal(password) != "" && !isVariable(password) && !strings.HasSuffix(name, "$env"):
		s.add(start+len(name)+len(":"), password, host, true)
		s.found[len(s.found)-1].User = bare(name)
	}
}
