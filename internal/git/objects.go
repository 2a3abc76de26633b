package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
)

// An objectReader reads blobs through two long-lived processes, each started when first needed.
type objectReader struct {
	mu              sync.Mutex
	sizes, contents batch
}

// A batch is one `git cat-file` that answers a line for each id.
type batch struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func newObjectReader(ctx context.Context, r *Repo) *objectReader {
	return &objectReader{
		sizes:    batch{cmd: r.command(ctx, "cat-file", "--batch-check")},
		contents: batch{cmd: r.command(ctx, "cat-file", "--batch")},
	}
}

func (o *objectReader) size(id string) (int64, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	_ = o.contents.start() // it is needed next, and starts while the other answers; an error comes again then
	return o.sizes.ask(id)
}

func (o *objectReader) read(id string) (string, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	size, err := o.contents.ask(id)
	if err != nil {
		return "", err
	}
	var content strings.Builder
	if _, err := io.CopyN(&content, o.contents.out, size+1); err != nil { // a line end follows
		return "", err
	}
	return content.String()[:size], nil
}

func (o *objectReader) close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return errors.Join(o.sizes.stop(), o.contents.stop())
}

// ask requests a blob and returns its size.
func (b *batch) ask(id string) (size int64, err error) {
	if err := b.start(); err != nil {
		return 0, err
	}
	_, writeErr := fmt.Fprintln(b.in, id)
	header, readErr := b.out.ReadString('\n')
	if _, err := fmt.Sscanf(header, id+" blob %d", &size); errors.Join(writeErr, readErr, err) != nil {
		return 0, fmt.Errorf("this clone lacks the object %s; if it is a partial clone, run `git fetch --refetch --no-filter`", id)
	}
	return size, nil
}

func (b *batch) start() (err error) {
	if b.out != nil {
		return nil
	}
	if b.in, err = b.cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := b.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := b.cmd.Start(); err != nil {
		return err
	}
	b.out = bufio.NewReader(out)
	return nil
}

func (b *batch) stop() error {
	if b.out == nil {
		return nil
	}
	return errors.Join(b.in.Close(), b.cmd.Wait())
}
