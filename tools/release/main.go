// Command release writes lockcheck's archives and their checksums. Their bytes depend on the files
// that go into them, the version and the Go toolchain, and on nothing else. scripts/dist.sh runs it.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 5 {
		log.Fatal("usage: release MODULE-DIRECTORY OUTPUT-DIRECTORY VERSION OS/ARCH...")
	}
	if err := release(os.Args[1], os.Args[2], os.Args[3], os.Args[4:]); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(module, out, version string, targets []string) error {
	tools, err := openToolchain(module)
	if err != nil {
		return err
	}
	manual, err := readManual(os.DirFS(module))
	if err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, text := range targets {
		system, arch, ok := strings.Cut(text, "/")
		if !ok {
			return fmt.Errorf("the target %q is not OS/ARCH", text)
		}
		archive, err := pack(tools, target{system, arch}, version, manual)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, archive.name), archive.data, 0o666); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive.data), archive.name)
		fmt.Println(filepath.Join(out, archive.name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o666)
}

// pack builds the archive for one target.
func pack(tools *toolchain, t target, version string, manual []file) (file, error) {
	binary, err := tools.build(t, version)
	if err != nil {
		return file{}, err
	}
	notices, err := tools.notices(t)
	if err != nil {
		return file{}, err
	}
	program, extension, write := "lockcheck", ".tar.gz", writeTarGz
	if t.os == "windows" {
		program, extension, write = "lockcheck.exe", ".zip", writeZip
	}
	files := append([]file{{name: program, data: binary, executable: true}, {name: "THIRD-PARTY-NOTICES.txt", data: notices}}, manual...)
	dir := fmt.Sprintf("lockcheck_%s_%s_%s", version, t.os, t.arch)
	var archive bytes.Buffer
	err = write(&archive, dir, files)
	return file{name: dir + extension, data: archive.Bytes()}, err
}

// readManual returns the documents that every archive carries, with the project's licence if it has one.
func readManual(module fs.FS) (files []file, err error) {
	licences, err := noticesIn(module, ".")
	for _, top := range append(licences, "CHANGELOG.md", "README.md", "SECURITY.md", "docs") {
		err = errors.Join(err, fs.WalkDir(module, top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") { // as editors and file managers leave
				return err
			}
			data, err := fs.ReadFile(module, name)
			files = append(files, file{name: name, data: data})
			return err
		}))
	}
	return files, err
}
