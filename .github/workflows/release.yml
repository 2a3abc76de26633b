name: Release

on:
  push:
    tags: ["v*.*.*"]

permissions: {}

jobs:
  release:
    runs-on: ubuntu-24.04
    permissions:
      attestations: write # to store the attestation
      contents: write # to publish the release
      id-token: write # to sign the attestation
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version-file: go.mod
          cache: false
      - name: Build the archives
        run: make dist VERSION="$GITHUB_REF_NAME"
      - name: Compare them with the checksums in this commit
        run: diff release.txt dist/release.txt
      - uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-checksums: dist/SHA256SUMS
      - name: Publish them
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          case $GITHUB_REF_NAME in *-*) early=true ;; *) early=false ;; esac
          gh release create "$GITHUB_REF_NAME" dist/lockcheck_* dist/SHA256SUMS --verify-tag --prerelease="$early" \
            --title "$GITHUB_REF_NAME" --notes "CHANGELOG.md, in each archive, says what has changed."
