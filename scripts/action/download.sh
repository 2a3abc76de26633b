#!/usr/bin/env bash
# Puts the released binary in $RUNNER_TEMP/lockcheck-bin. If the action's source is no release, it sets the step's
# output "build" instead. A release whose archive is missing or wrong is an error, and is never built.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"
# shellcheck source=scripts/action/digest.sh
. scripts/action/digest.sh

fail() {
  echo "::error title=lockcheck::$*"
  exit 2
}

# build REASON leaves the binary to the steps that follow. Any Go since 1.21 can get the toolchain that go.mod names.
build() {
  echo "$1, so lockcheck is built from source."
  echo "build=true" >>"$GITHUB_OUTPUT"
  if [ -z "$(GOTOOLCHAIN=local go env GOTOOLCHAIN 2>/dev/null)" ]; then
    printf 'needs-go=true\ngotoolchain=%s\n' "${GOTOOLCHAIN-}" >>"$GITHUB_OUTPUT"
  fi
  exit 0
}

recorded() { awk -v key="$1" '$1 == key { print $2 }' release.txt; }

# lockcheck:ignore verified-download the archive is compared with the checksum in release.txt, below
get() { curl --fail --silent --show-error --location --retry 3 --connect-timeout 10 --max-time 120 "$@"; }

# from_url RELEASES
from_url() { get --output "$archive" --url "${1%/}/v$version/$archive"; }

# api TYPE PATH OPTION... asks the job's own server. No other gets the token: curl drops it on a redirect to another host.
api() {
  printf '%s\n' "Accept: application/$1" ${TOKEN:+"Authorization: Bearer $TOKEN"} |
    get --header @- "${@:3}" --url "$GITHUB_API_URL/repos/$REPOSITORY/releases/$2"
}

# from_api also reaches a repository that is not public. An asset's address comes just before its name.
from_api() {
  local asset
  asset=$(api vnd.github+json "tags/v$version" | grep -Eo 'assets/[0-9]+"|"name": *"[^"]*"' |
    grep -F -B 1 "\"$archive\"" | grep -Eo '^assets/[0-9]+') && api octet-stream "$asset" --output "$archive"
}

# An Enterprise server has either its own copy of the action, or takes it from the public one.
download() {
  local public=$PUBLIC_SERVER_URL/$REPOSITORY/releases/download
  if [ -n "$RELEASES_URL" ]; then
    from_url "$RELEASES_URL"
  elif [ "$GITHUB_SERVER_URL" = "$PUBLIC_SERVER_URL" ]; then
    from_url "$public" || from_api
  else
    from_api || from_url "$public"
  fi
}

# Later commits still hold the last release's file, and the runner gives an action no history. The source tells them apart.
[ -f release.txt ] || build "This commit is no release"
version=$(recorded version) source=$(source_digest)
[ "$source" = "$(recorded source)" ] || build "The source has changed since release $version"
[ -n "$REPOSITORY$RELEASES_URL" ] || build "The action is a local directory, which has no releases"

case $RUNNER_OS in
  Windows) system=windows format=zip program=lockcheck.exe ;;
  macOS) system=darwin format=tar.gz program=lockcheck ;;
  *) system=linux format=tar.gz program=lockcheck ;;
esac
case $RUNNER_ARCH in
  X64) arch=amd64 ;;
  ARM64) arch=arm64 ;;
  *) arch=$RUNNER_ARCH ;;
esac
name=lockcheck_${version}_${system}_$arch
archive=$name.$format
wanted=$(recorded "$archive")
[ -n "$wanted" ] || build "Release $version has no archive for $RUNNER_OS on $RUNNER_ARCH"

command -v curl >/dev/null || fail "The action needs curl, to download lockcheck."
mkdir -p "$RUNNER_TEMP/lockcheck-bin"
cd "$RUNNER_TEMP/lockcheck-bin"
download || fail "Could not download $archive. A fork or a mirror has no releases of its own:" \
  "set the input releases-url to the address that holds v$version/$archive."
found=$(digest <"$archive")
[ "$found" = "$wanted" ] || fail "$archive has the SHA-256 $found, but the action's commit records $wanted. It was not unpacked."

if [ "$format" = zip ]; then unzip -p "$archive" "$name/$program"; else tar -xzOf "$archive" "$name/$program"; fi >"$program"
chmod +x "$program"
echo "$archive has the checksum that the action's commit records."
