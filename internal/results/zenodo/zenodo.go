// Package zenodo reads records from Zenodo, as an anonymous reader. Every URL is built from a fixed
// table and a record's number: none that a repository or a record holds is ever fetched.
package zenodo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/url"
	"os"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// The variables with which the person who runs lockcheck can put another server in a service's place.
const (
	URLVariable        = "LOCKCHECK_ZENODO_URL"
	SandboxURLVariable = "LOCKCHECK_ZENODO_SANDBOX_URL"
)

// SourceName is the file of a project's deposit that holds its whole tree, since a deposit has no directories.
const SourceName = "source.tar.gz"

// ErrUnaddressable says that a deposit names no record that could be asked for.
var ErrUnaddressable = errors.New("it names no record number on Zenodo or its sandbox")

// Address returns the URL of a service, without a slash at its end.
func Address(service vaibify.Service) string {
	address := cmp.Or(os.Getenv(URLVariable), "https://zenodo.org")
	if service == vaibify.Sandbox {
		address = cmp.Or(os.Getenv(SandboxURLVariable), "https://sandbox.zenodo.org")
	}
	return strings.TrimSuffix(address, "/")
}

func request(d vaibify.Deposit, below string, limit int64) (engine.Request, error) {
	if d.Service() == "" || d.ID() == "" {
		return engine.Request{}, ErrUnaddressable
	}
	return engine.Request{
		URL: Address(d.Service()) + "/api/records/" + d.ID() + below, Limit: limit,
		Origins: []string{Address(vaibify.Zenodo), Address(vaibify.Sandbox), "https://doi.org"},
	}, nil
}

// FileRequest returns the request for a file of a deposit, which may have at most size bytes.
func FileRequest(d vaibify.Deposit, name string, size int64) (engine.Request, error) {
	return request(d, "/files/"+url.PathEscape(name)+"/content", max(size, 1))
}

// A Record is one version of a deposit.
type Record struct {
	ID, DOI string
	// Access is "open", "restricted", "closed" or "embargoed".
	Access string
	// Files are by name. A record that is not open shows none.
	Files map[string]File
	// Fingerprint is what the description says of a deposited image, or nil.
	Fingerprint *Fingerprint
}

// A File is what a record says of one of its files. Both can refute, and neither proves.
type File struct {
	Size int64
	// MD5 is in hex digits, or empty.
	MD5 string
}

// A Fingerprint says which image a record holds. Any field may be empty.
type Fingerprint struct {
	Image         string `json:"sImageDigest"`
	Architecture  string `json:"sArchitecture"`
	TarballName   string `json:"sTarballName"`
	TarballSHA256 string `json:"sTarballSha256"`
	StreamSHA256  string `json:"sImageStreamSha256"`
	TarballBytes  int64  `json:"iTarballBytes"`
}

// A blockage is a 403 that is not the API's own. Zenodo's front end sends one to a client that it
// blocks, whether or not the record is public.
type blockage interface {
	error
	Unexplained()
}

// A Getter is the part of an [engine.Remote] that fetches a document.
type Getter interface {
	Get(ctx context.Context, r engine.Request) ([]byte, error)
}

// Fetch asks for a deposit's record. The answer for a concept id is its newest version, under another id.
func Fetch(ctx context.Context, remote Getter, d vaibify.Deposit) (*Record, error) {
	r, err := request(d, "", 0)
	if err != nil {
		return nil, err
	}
	body, err := remote.Get(ctx, r)
	if _, blocked := errors.AsType[blockage](err); blocked {
		return nil, errors.New("the server turned the request away (403) with no word on the record, and may be blocking this network")
	} else if err != nil {
		return nil, err
	}
	return parse(body)
}

func parse(body []byte) (*Record, error) {
	var document struct {
		ID       json.Number `json:"id"`
		DOI      string      `json:"doi"`
		Metadata struct {
			DOI         string `json:"doi"`
			Access      string `json:"access_right"`
			Description string `json:"description"`
		} `json:"metadata"`
		Files []struct {
			Key      string `json:"key"`
			Size     int64  `json:"size"`
			Checksum string `json:"checksum"`
		} `json:"files"`
	}
	if err := json.Unmarshal(body, &document); err != nil || document.ID == "" {
		return nil, errors.New("the answer is not a Zenodo record")
	}
	record := &Record{
		ID: document.ID.String(), DOI: cmp.Or(document.DOI, document.Metadata.DOI), Access: document.Metadata.Access,
		Files: map[string]File{}, Fingerprint: ReadFingerprint(document.Metadata.Description),
	}
	switch record.Access {
	case "open", "restricted", "closed", "embargoed":
	default:
		return nil, fmt.Errorf("the record's access right is %q, which lockcheck does not know", record.Access)
	}
	for _, f := range document.Files {
		file := File{Size: f.Size}
		if digits, ok := strings.CutPrefix(f.Checksum, "md5:"); ok {
			file.MD5 = strings.ToLower(digits)
		}
		record.Files[f.Key] = file
	}
	return record, nil
}

const fingerprintLabel = "vaibify-environment-archive: "

// Line returns the fingerprint as the last line of a description.
func (f Fingerprint) Line() string {
	data, _ := json.Marshal(f) // strings and a number always encode
	return fingerprintLabel + string(data)
}

// ReadFingerprint reads that line from a description, which Zenodo serves as HTML. It is nil if there is none.
func ReadFingerprint(description string) *Fingerprint {
	_, rest, found := strings.Cut(description, fingerprintLabel)
	var f Fingerprint
	if !found || json.NewDecoder(strings.NewReader(html.UnescapeString(rest))).Decode(&f) != nil {
		return nil
	}
	return &f
}
