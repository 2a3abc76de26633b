package secret

import (
	"slices"
	"strings"
)

// userAfterScheme searches the user part of a URL that has lost its scheme, and returns its length with the @.
func (s *search) userAfterScheme(start int, url string) int {
	authority := upToOutside(url, "/?#")
	at := strings.LastIndexByte(authority, '@')
	if isDigest(url[at+1:]) {
		return 0
	}
	name := upToOutside(authority, ":")
	// People write a slash or a # into a password without escaping it, so the host may come later.
	if at > len(name) {
		if !isHost(hostOf(url[at+1:])) {
			at = max(at, atBeforeHost(url))
		}
	} else if later, sure := atAfterAuthority(url[at+1:]); later >= 0 {
		if at > 0 && !sure { // the first @ may end the user part after all
			s.user(start, url[:at], url[at+1:], true)
		}
		at += 1 + later
		s.user(start, url[:at], url[at+1:], sure)
		return at + 1
	}
	if at > 0 {
		s.user(start, url[:at], url[at+1:], true)
	} else if server, port := splitPort(authority); at < 0 && authority == url && literal(port) != "" && !isNumber(port) && !isHost(server) {
		s.add(start, strings.TrimRight(url, closing), "", false) // a reader has cut the URL at that #
	}
	return at + 1
}

// splitPort splits an authority at its colon. That of an IPv6 address does not count.
func splitPort(authority string) (server, port string) {
	if strings.HasPrefix(authority, "[") {
		return authority, ""
	}
	server = upToOutside(authority, ":")
	return server, bare(strings.TrimRight(strings.TrimPrefix(authority[len(server):], ":"), closing))
}

// atAfterAuthority returns the offset of an @ that would make HOST:PORT/PATH a user and a password, or -1.
// That reading is sure if the other one has no valid port, or names a less likely host.
func atAfterAuthority(url string) (at int, sure bool) {
	authority := upToOutside(url, "/?#")
	server, port := splitPort(authority)
	if server == authority || port != "" && literal(port) == "" {
		return -1, false
	}
	if at = atBeforeHost(url); at >= 0 {
		if isHost(server) && isNumber(port) && url[at-1] == '/' { // npm's /@scope
			return -1, false
		}
		hasPath := strings.HasPrefix(url[at+1:], hostOf(url[at+1:])+"/")
		return at, !isHost(server) && !isNumber(port) || hasPath && (!isHost(server) || !isNumber(port))
	}
	// A host without a dot looks like the revision in NAME@REVISION.
	at = strings.LastIndexByte(url, '@')
	switch {
	case at < 0, isDigest(url[at+1:]), hostOf(url[at+1:]) == "":
		return -1, false
	case !isHost(server) && !isNumber(port):
		return at, true
	case url[at-1] != '/' && slices.ContainsFunc(strings.Split(url[len(server):at], "/"), mixed) &&
		(!isHost(server) || jumbled(url[len(server):at], shortestKey)):
		return at, false
	}
	return -1, false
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
	if isVariable(password) {
		s.notePassword(password)
	}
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
