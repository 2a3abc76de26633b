name: lockcheck
description: Check that everything the repository builds from is pinned by content, and leave a SARIF file for upload.

inputs:
  args:
    description: Further flags and paths for `lockcheck run`, separated by white space.
    default: ""
  sarif-file:
    description: Where to write the SARIF report.
    default: lockcheck.sarif
  trust-rev:
    description: >-
      The commit whose configuration, baseline and inline ignores count. The default is the base of a pull request
      or merge group. If it is empty, those of the checked-out files count.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}

outputs:
  sarif-file:
    description: The path of the SARIF report. It is written for findings too, but not if lockcheck could not start.
    value: ${{ inputs.sarif-file }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    # Building from the action's own source makes the commit that pins the action pin the linter too.
    - name: Build lockcheck
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/lockcheck-bin/" ./cmd/lockcheck

    - name: Run lockcheck
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        TRUST_REV: ${{ inputs.trust-rev }}
      run: |
        set -f
        flags=(--format github --format "sarif:$SARIF_FILE")
        if [ -n "$TRUST_REV" ]; then
          git cat-file -e "$TRUST_REV^{commit}" 2>/dev/null || git fetch --quiet --no-tags --depth=1 origin -- "$TRUST_REV"
          flags+=(--trust-rev "$TRUST_REV")
        fi
        # shellcheck disable=SC2086 # ARGS is a list of words
        "$RUNNER_TEMP/lockcheck-bin/lockcheck" run "${flags[@]}" $ARGS
