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
  base:
    description: >-
      The commit that the history rules compare with. The default is the base of a pull request or merge group, or the
      commit before a push. If it is empty, they do not run.
    default: >-
      ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha ||
      (github.event_name == 'push' && !github.event.created && !github.event.forced && github.event.before) || '' }}
  token:
    description: Reads the repository, to fetch those commits if the checkout lacks them.
    default: ${{ github.token }}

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

    - name: Fetch the history that is compared
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        TRUST_REV: ${{ inputs.trust-rev }}
        TOKEN: ${{ inputs.token }}
      run: |
        # The checkout may have kept no credentials. The empty value drops any that it has, since two are refused.
        fetch() {
          local key="http.$GITHUB_SERVER_URL/.extraheader" login
          login=$(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')
          GIT_CONFIG_COUNT=${TOKEN:+2} GIT_CONFIG_KEY_0=$key GIT_CONFIG_VALUE_0='' \
            GIT_CONFIG_KEY_1=$key GIT_CONFIG_VALUE_1="AUTHORIZATION: basic $login" git fetch --quiet --no-tags "$@"
        }
        shallow() { [ "$(git rev-parse --is-shallow-repository)" = true ]; }
        for commit in "$TRUST_REV" "$BASE"; do
          if [ -z "$commit" ] || git cat-file -e "$commit^{commit}" 2>/dev/null; then continue; fi
          if shallow; then fetch --depth=1 origin -- "$commit"; else fetch origin -- "$commit"; fi
        done
        for more in --deepen=1 --deepen=50 --deepen=1000 --unshallow; do
          if [ -z "$BASE" ] || ! shallow || git merge-base "$BASE" HEAD >/dev/null; then break; fi
          fetch "$more" origin -- "$(git rev-parse "$BASE")" "$(git rev-parse HEAD)"
        done

    - name: Run lockcheck
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        BASE: ${{ inputs.base }}
        TRUST_REV: ${{ inputs.trust-rev }}
      run: |
        set -f
        # shellcheck disable=SC2086 # ARGS is a list of words
        "$RUNNER_TEMP/lockcheck-bin/lockcheck" run --format github --format "sarif:$SARIF_FILE" \
          ${BASE:+--base "$BASE"} ${TRUST_REV:+--trust-rev "$TRUST_REV"} $ARGS
