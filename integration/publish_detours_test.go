//go:build integration

package integration_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/lockcheck/lockcheck/internal/results/zenodo/zenodotest"
)

// testDetours rehearses in the sandbox, and does there what people do between two commands.
func testDetours(o orchard) {
	const project = ".vaibify/projects/Orchard.json"
	t := o.t
	o.zenodo.Sandbox = true
	o.write(environmentFile, strings.Replace(o.read(environmentFile), "{", `{"sNote": "<kept>", "iLarge": 12345678901234567890,`, 1))
	o.write("old/trees.csv", "1\n")
	o.write(project, strings.Replace(o.read(project), `"trees.csv"`, `"trees.csv", "old/trees.csv"`, 1))
	o.commit()
	o.envelope(0, "deposit", "image", "--sandbox", "--publish")
	o.run(0, "git", "checkout", environmentFile)
	o.envelope(0, "deposit", "image", "--sandbox", "--publish")
	o.run(0, "git", "checkout", environmentFile)
	must(t, os.RemoveAll(o.path(".git/lockcheck")))
	wantText(t, o.envelope(0, "deposit", "image", "--sandbox", "--publish"), "holds this image already")
	wantText(t, o.envelope(0, "deposit", "image", "--sandbox", "--publish"), "deposited already, as 10.5072/")
	wantText(t, o.read(environmentFile), `"sNote": "<kept>"`, "12345678901234567890", `"sZenodoService": "sandbox"`)
	o.attest()
	wantText(t, o.run(0, lockcheck, "run", "--only", "envelope").stdout, "keeps nothing for good")
	wantText(t, o.envelope(2, "deposit", "project", "--publish"), "not kept for good")
	wantText(t, o.envelope(2, "deposit", "project", "--sandbox", "--publish"), "`lockcheck envelope deposit project --sandbox` first")
	o.wantDepositions(1, 0)

	o.envelope(0, "deposit", "project", "--sandbox")
	wantText(t, o.envelope(0, "deposit", "project", "--sandbox"), "is reserved", "not clean")
	o.commit()
	deleted := o.wantDepositions(1, 1).ID
	request := orFatal(http.NewRequest(http.MethodDelete, fmt.Sprint(o.zenodo.URL, "/api/deposit/depositions/", deleted), nil))(t)
	request.Header.Set("Authorization", "Bearer "+zenodotest.Token)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	must(t, response.Body.Close())
	wantText(t, o.envelope(0, "deposit", "project", "--sandbox"), "has been deleted")
	if strings.Contains(o.read(project), fmt.Sprint(deleted)) {
		t.Errorf("the project still names the deleted draft:\n%s", o.read(project))
	}
	o.run(0, "git", "add", "--force", ".env")
	o.commit()
	wantText(t, o.envelope(2, "deposit", "project", "--sandbox", "--publish"), "holds your Zenodo token")
	o.run(0, "git", "rm", "--cached", ".env")
	o.commit()
	wantText(t, o.envelope(0, "deposit", "project", "--sandbox"), "have the same base name", "nothing is published")
	o.wantDepositions(1, 1)

	// A fresh clone has no journal.
	for range 2 {
		must(t, os.RemoveAll(o.path(".git/lockcheck")))
		wantText(t, o.envelope(0, "deposit", "project", "--sandbox", "--publish"), "is published as 10.5072/")
	}
	published := o.wantDepositions(2, 0)
	if len(published.Files) != 1 {
		t.Errorf("the deposit holds %d files", len(published.Files))
	}
	o.envelope(0, "reproduce", fmt.Sprint("https://doi.org/10.5072/zenodo.", published.ID))
	o.write("README", "Trees.\n")
	o.commit()
	wantText(t, o.envelope(2, "deposit", "project", "--sandbox", "--publish"), "published already, from another commit")
	o.wantDepositions(2, 0)
}
