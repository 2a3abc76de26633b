# shellcheck shell=bash
# The digests in release.txt, which must come out the same on Linux, macOS and Windows.

if command -v sha256sum >/dev/null; then sha256=(sha256sum); else sha256=(shasum -a 256); fi

# digest prints that of standard input.
digest() { "${sha256[@]}" | cut -c 1-64; }

# source_digest prints one digest for all the files in the working directory that can go into the binary.
# It names what to leave out, so that a new directory counts until someone says otherwise.
source_digest() {
  local dir sources=(go.mod go.sum)
  for dir in */; do
    case ${dir%/} in
      bench | dist | docs | editors | fixtures | integration | scripts | tools) ;;
      *) sources+=("${dir%/}") ;;
    esac
  done
  # On Windows a star marks each name as read in binary mode.
  find "${sources[@]}" \( -name testdata -o -name '*_test.go' -o -name '.*' \) -prune -o ! -type d -exec "${sha256[@]}" {} + |
    sed 's/ [ *]/ /' | LC_ALL=C sort | digest
}
