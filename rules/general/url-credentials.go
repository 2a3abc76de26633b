package general

import (
	_ "embed"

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
				Message: "the URL for " + secret.Host + " holds a password or token",
				Help:    "revoke it, since history keeps it; then supply the new one through a variable or the tool's own credential store",
			})
		}
	}
}
