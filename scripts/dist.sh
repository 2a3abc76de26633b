#!/bin/sh
# Usage: dist.sh DIRECTORY VERSION OS/ARCH...
# Builds an archive for each target, and their checksums. git writes the archives, so that the same
# commit gives the same bytes and no other archiver is needed.
set -eu
out=$1 version=${2#v}
shift 2

build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
mkdir -p "$out"
archives=
for target; do
  os=${target%/*} arch=${target#*/}
  name=lockcheck_${version}_${os}_$arch
  case $os in
    windows) binary=lockcheck.exe format=zip ;;
    *) binary=lockcheck format=tar.gz ;;
  esac
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -buildvcs=false -o "$build/$binary" \
    -ldflags "-s -w -X github.com/lockcheck/lockcheck/cmd/lockcheck/cli.release=$version" ./cmd/lockcheck
  git -c tar.umask=022 archive --format="$format" --output="$out/$name.$format" --prefix="$name/" \
    --add-file="$build/$binary" HEAD README.md CHANGELOG.md docs
  archives="$archives $name.$format"
  echo "$out/$name.$format"
done

cd "$out"
# shellcheck disable=SC2086 # archives is a list of words
if command -v sha256sum >/dev/null; then sha256sum $archives; else shasum -a 256 $archives; fi >SHA256SUMS
