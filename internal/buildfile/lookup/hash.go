package lookup

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
)

// sizeLimit admits toolchains. A file is hashed as it arrives, so it costs no memory.
const sizeLimit = 4 << 30

// SHA256 downloads a file and returns its hash.
func SHA256(ctx context.Context, remote engine.Remote, address string) ([]byte, error) {
	hash, first := sha256.New(), start{}
	err := remote.Download(ctx, engine.Request{URL: address, Limit: sizeLimit}, io.MultiWriter(hash, &first))
	refusal, refused := errors.AsType[*engine.Refusal](err)
	switch {
	case errors.Is(err, engine.ErrTooLarge):
		err = engine.Unpinnable("the file is larger than 4 GiB")
	case refused && !refusal.Absent():
		err = engine.Unpinnable(refusal.Error())
	case err != nil:
	case len(first) == 0:
		err = engine.Unpinnable("the server answers with an empty file")
	case first.isPage() && !strings.Contains(path.Ext(format.WithoutQuery(address)), "htm"):
		err = engine.Unpinnable("the server answers with a web page, such as an error or a login, and not with the file")
	}
	return hash.Sum(nil), err
}

// A start keeps the first bytes that are written to it.
type start []byte

func (s *start) Write(p []byte) (int, error) {
	const kept = 512
	*s = append(*s, p[:min(len(p), kept-len(*s))]...)
	return len(p), nil
}

func (s start) isPage() bool {
	text := strings.ToLower(strings.TrimLeft(string(s), "\ufeff \t\r\n"))
	return strings.HasPrefix(text, "<") && (strings.Contains(text, "<!doctype html") || strings.Contains(text, "<html") || strings.Contains(text, "<head>"))
}
