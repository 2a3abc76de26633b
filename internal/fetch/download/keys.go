package download

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// This file follows signing keys. Whoever can change one can sign whatever is installed later.

const (
	trustedAsKey  = "is trusted as a key"
	importedAsKey = "is imported as a signing key"
)

// holdsKeys reports whether a system trusts the keys or certificates in a directory.
func holdsKeys(dir string) bool {
	return argv.Set("keyrings trusted.gpg.d rpm-gpg ca-certificates anchors").Has(path.Base(dir)) || dir == "/etc/apk/keys"
}

// key reports whether a command converts or imports a key, and notes which.
func (t *tracker) key(c *model.Command) bool {
	how := trustedAsKey
	switch {
	case c.Is("gpg --dearmor"), c.Is("gpg --dearmour"):
		target := cmp.Or(argv.Syntax{Valued: "-o --output"}.Parse(c.Args).Value("-o --output").Value, stdout)
		for _, p := range t.given(c) {
			p.key = true
			t.write(c, p, target)
		}
		return true
	case c.Is("gpg --import"):
		t.fetchedKey = t.fetchedKey || slices.ContainsFunc(t.given(c), func(p *payload) bool { return !t.trusted(p) })
		how = importedAsKey
	case c.Is("gpg --show-keys"), c.Is("gpg --with-fingerprint"):
		t.noteAll(c, read, "")
		return true
	case !c.Is("apt-key add") && !c.Is("rpm --import") && !c.Is("rpmkeys --import") && !c.Is("pacman-key --add"):
		return false
	}
	for _, p := range t.given(c) {
		p.key = true
		t.note(p, prepared, how)
	}
	return true
}

// receive reports a key that is taken from a key server by an ID so short that another key can be made to have it.
func (t *tracker) receive(c *model.Command) {
	for _, arg := range c.Args {
		if id := strings.TrimPrefix(arg.Value, "0x"); (len(id) == 8 || len(id) == 16) && model.IsHex(strings.ToLower(id)) {
			p := t.start(c, arg)
			p.advice = "name the key by its whole fingerprint, which `gpg --fingerprint` prints"
			t.note(p, prepared, "is only the end of a fingerprint, so the key is trusted")
		}
	}
}

// noteFingerprint notes a fingerprint among a command's arguments. It may be compared with a key that has been fetched.
func (t *tracker) noteFingerprint(c *model.Command, forSignatures bool) {
	if !slices.ContainsFunc(c.Args, holdsFingerprint) {
		return
	}
	t.fingerprint = t.fingerprint || forSignatures
	for _, p := range t.latest() {
		p.fingerprinted = p.fingerprinted || !receives(c)
	}
}

func receives(c *model.Command) bool {
	return slices.ContainsFunc(c.Args, func(w model.Word) bool { return strings.HasPrefix(w.Value, "--recv") || w.Value == "--receive-keys" })
}

func holdsFingerprint(word model.Word) bool {
	return len(word.Value) >= 40 && slices.ContainsFunc(strings.FieldsFunc(strings.ReplaceAll(word.Value, " ", ""), func(r rune) bool {
		return (r < '0' || r > '9') && (r < 'A' || r > 'F')
	}), func(digits string) bool { return len(digits) >= 40 })
}
