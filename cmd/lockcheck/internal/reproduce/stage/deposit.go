package stage

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"crypto/md5"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/archive"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/internal/results/zenodo"
)

// parseDOI reads the DOI of a Zenodo record as people cite it, or the address of the record's page.
func parseDOI(argument string) (doi string, ok bool) {
	argument = strings.ToLower(argument)
	cited := regexp.MustCompile(`^(?:doi: ?|(?:https?://)?(?:dx\.)?doi\.org/)?(10\.(?:5281|5072)/zenodo\.\d+)/?$`)
	if match := cited.FindStringSubmatch(argument); match != nil {
		return match[1], true
	}
	switch page := regexp.MustCompile(`^https://(sandbox\.)?zenodo\.org/records?/(\d+)/?$`).FindStringSubmatch(argument); {
	case page == nil:
		return "", false
	case page[1] != "":
		return vaibify.Sandbox.DOI(page[2]), true
	default:
		return vaibify.Zenodo.DOI(page[2]), true
	}
}

// Download stages the tree that a deposit holds below dir, a private directory. Nothing is unpacked.
func Download(ctx context.Context, remote engine.Remote, source Source, dir string) (*Commit, error) {
	deposit := vaibify.Deposit{DOI: source.DOI}
	listed, err := findSource(ctx, remote, deposit)
	if err != nil {
		return nil, err
	}
	packed, err := os.Create(filepath.Join(dir, zenodo.SourceName))
	if err != nil {
		return nil, err
	}
	defer packed.Close()
	request, _ := zenodo.FileRequest(deposit, zenodo.SourceName, listed.Size) // the record was fetched, so it has an address
	sum := md5.New()
	if err := remote.Download(ctx, request, io.MultiWriter(packed, sum)); err != nil {
		return nil, fmt.Errorf("%s cannot be downloaded from %s: %w", zenodo.SourceName, deposit.DOI, err)
	}
	if listed.MD5 != "" && listed.MD5 != hex.EncodeToString(sum.Sum(nil)) {
		return nil, fmt.Errorf("the download of %s is not the file that %s lists; try again", zenodo.SourceName, deposit.DOI)
	}
	c := &Commit{}
	if c.file, err = os.Create(filepath.Join(dir, "commit.tar")); err != nil {
		return nil, err
	}
	if err := c.inflate(io.NewSectionReader(packed, 0, listed.Size)); err != nil {
		c.Close()
		return nil, fmt.Errorf("%s of %s cannot be used: %w", zenodo.SourceName, deposit.DOI, err)
	}
	return c, nil
}

// findSource returns what a deposit's record says of the file with the tree.
func findSource(ctx context.Context, remote engine.Remote, d vaibify.Deposit) (zenodo.File, error) {
	record, err := zenodo.Fetch(ctx, remote, d)
	if engine.IsAbsent(err) {
		return zenodo.File{}, fmt.Errorf("%s is not published: %w; check the DOI, which may only be reserved", d.DOI, err)
	} else if err != nil {
		return zenodo.File{}, fmt.Errorf("%s cannot be looked up: %w", d.DOI, err)
	}
	listed, found := record.Files[zenodo.SourceName]
	switch {
	case record.ID != strings.TrimLeft(d.ID(), "0"):
		err = fmt.Errorf("%s is a concept DOI, which leads to whatever is newest; name one version, such as %s", d.DOI, record.DOI)
	case record.Access != "open":
		err = fmt.Errorf("%s is %s, so a reader cannot get its files", d.DOI, record.Access)
	case !found && record.Fingerprint != nil:
		err = fmt.Errorf("%s is the deposit of an image; name the DOI of the project that uses it", d.DOI)
	case !found:
		err = fmt.Errorf("%s has no %s, and flat files cannot be rerun; name the project's git repository", d.DOI, zenodo.SourceName)
	case listed.Size > maxBytes:
		err = errTooLarge
	}
	return listed, err
}

// inflate copies a stranger's tarball member by member, so that the copy has only what a commit can.
func (c *Commit) inflate(packed io.Reader) error {
	inflated, err := gzip.NewReader(packed)
	if err != nil {
		return err
	}
	in := tar.NewReader(inflated)
	out := treeWriter{tar.NewWriter(&bounded{Writer: c.file, room: maxBytes}), map[string]byte{".": tar.TypeDir}}
	for {
		switch header, err := in.Next(); {
		case errors.Is(err, io.EOF):
			if err := out.Close(); err != nil {
				return err
			}
			c.Files, err = archive.Index(c.file, "")
			return err
		case err != nil:
			return err
		case header.Size > maxBytes:
			return errTooLarge
		case header.Typeflag == tar.TypeXGlobalHeader: // where git leaves the commit's id
			c.ID = regexp.MustCompile(`^[0-9a-f]{40,64}$`).FindString(header.PAXRecords["comment"])
		default:
			if err := out.add(header, in); err != nil {
				return err
			}
		}
	}
}

// A treeWriter writes a tar stream in which every member lies in a directory that precedes it.
type treeWriter struct {
	*tar.Writer
	// types has the type of each member so far.
	types map[string]byte
}

func (w treeWriter) add(h *tar.Header, content io.Reader) error {
	const maxPath = 4096
	name := path.Clean(h.Name)
	switch earlier, again := w.types[name]; {
	case again && earlier == tar.TypeDir && h.Typeflag == tar.TypeDir:
		return nil
	case again:
		return fmt.Errorf("the path %s is there twice, or is taken for a directory", name)
	case len(name) > maxPath:
		return fmt.Errorf("a path is longer than %d bytes", maxPath)
	case path.IsAbs(name) || strings.Contains("/"+h.Name+"/", "/../"):
		return fmt.Errorf("the path %s leaves the repository", h.Name)
	case h.Typeflag != tar.TypeReg && h.Typeflag != tar.TypeDir && h.Typeflag != tar.TypeSymlink:
		return fmt.Errorf("%s is neither a file, a directory nor a symbolic link", name)
	}
	if err := w.add(&tar.Header{Typeflag: tar.TypeDir, Name: path.Dir(name), Mode: 0o755}, nil); err != nil {
		return err
	}
	w.types[name] = h.Typeflag
	member := &tar.Header{Typeflag: h.Typeflag, Name: name, Linkname: h.Linkname, Mode: h.Mode & 0o755}
	if h.Typeflag != tar.TypeReg {
		return w.WriteHeader(member)
	}
	member.Size = h.Size
	if err := w.WriteHeader(member); err != nil {
		return err
	}
	_, err := io.Copy(w, content)
	return err
}
