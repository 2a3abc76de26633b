package depot

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/rewrite"
	"github.com/lockcheck/lockcheck/internal/results/zenodo"
)

// A Journal is what a clone remembers of one deposit. Each change is written before the request
// that relies on it. It outlives publication, so that a reverted file cannot lead to a second DOI.
type Journal struct {
	// Mark is in the title of a draft that was asked for. It finds that draft if the answer was lost.
	Mark string `json:"mark,omitempty"`
	// ID is the number of the deposition, once it is known.
	ID string `json:"id,omitempty"`
	// Files are what the deposition is to hold.
	Files []File `json:"files,omitempty"`
	// Ours names the files that lockcheck put into the draft or that it inherited. Only these are ever removed.
	Ours []string `json:"ours,omitempty"`
	// Image describes the file of an image's deposit.
	Image zenodo.Fingerprint `json:"image,omitzero"`
}

// A Deposit is one that is being made. Close it when done.
type Deposit struct {
	*Account
	Journal Journal
	// Scratch is a path beside the journal, for a file that a later run may need.
	Scratch string

	path string
	done func()
}

// Open reads the journal of a deposit from a directory, once no other run has it open.
// The key tells the deposits of one repository apart.
func (a *Account) Open(dir, key string) (*Deposit, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	// A number means something on one server only.
	stem := fmt.Sprintf("%s-%.6x", a.Service, sha256.Sum256([]byte(a.address+"\n"+key)))
	done, err := rewrite.TakeTurn(root, stem)
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	d := &Deposit{Account: a, path: filepath.Join(dir, stem+".json"), Scratch: filepath.Join(dir, stem+".upload")}
	d.done = func() {
		done()
		_ = root.Close() // nothing was written through it
	}
	data, err := os.ReadFile(d.path)
	if err == nil {
		err = json.Unmarshal(data, &d.Journal)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		d.Close()
		return nil, fmt.Errorf("the journal %s cannot be read: %w\nlook on %s whether the deposit is published before you remove that file", d.path, err, a.address)
	}
	return d, nil
}

// Close lets the next run have the deposit.
func (d *Deposit) Close() { d.done() }

// Save writes the journal.
func (d *Deposit) Save() error {
	data, err := json.MarshalIndent(d.Journal, "", "  ")
	if err != nil {
		return err
	}
	return rewrite.WriteNamed(d.path, append(data, '\n'))
}
