package general

import (
	"crypto/sha256"
	_ "embed"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
)

//go:embed url-credentials.md
var urlCredentialsDoc string

var urlCredentials = &engine.Rule{
	Code: "GEN002", Name: "url-credentials", Category: category, Severity: engine.Error,
	Summary: "No URL holds a password or token.",
	Doc:     urlCredentialsDoc,
	Run:     checkURLCredentials,
}

func checkURLCredentials(p *engine.Pass) {
	for address := range inputs.Addresses(p.Snapshot) {
		for _, secret := range engine.Secrets(address.Value) {
			p.Report(engine.Finding{
				Span: address.Slice(secret.Start, secret.End).Span, Subject: secret.Host,
				Content: tell(secret.User, address.Value[secret.Start:secret.End]),
				Message: "the URL for " + secret.Host + " holds a password or token",
				Cause:   address.Span.File.Path + " holds credentials for " + secret.Host,
				Help:    "revoke it, since history keeps it; then supply the new one through a variable or the tool's own credential store",
			})
		}
	}
}

// tell returns what tells one credential from another in a fingerprint, which is committed and
// printed. It takes only eight bits from the secret: one wrong guess in 256 fits them too, so they
// cannot confirm a password.
func tell(user, secret string) string {
	account, sum := sha256.Sum256([]byte(user)), sha256.Sum256([]byte(secret))
	return fmt.Sprintf("%x%x", account[:2], sum[:1])
}
