#!/usr/bin/env bash
# Usage: dist.sh DIRECTORY VERSION OS/ARCH...
# Writes an archive for each target, their SHA256SUMS, and the release.txt that a release commit holds.
set -euo pipefail
mkdir -p "$1"
out=$(cd "$1" && pwd) version=${2#v}
shift 2
cd "$(dirname "$0")/.."
# shellcheck source=scripts/action/digest.sh
. scripts/action/digest.sh

# go downloads exactly this toolchain if it is another itself.
GOTOOLCHAIN=go$(sed -n 's/^go //p' go.mod) GOWORK=off go run -C tools ./release "$PWD" "$out" "$version" "$@"

{
  echo "# Written by 'make release'. The action downloads these archives as long as its source has this digest."
  echo "version $version"
  echo "source $(source_digest)"
  awk '{ print $2, $1 }' "$out/SHA256SUMS"
} >"$out/release.txt"
