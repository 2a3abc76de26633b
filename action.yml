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
      The commit or branch whose configuration, baseline and inline ignores count. The default is the base of a pull request
      or merge group. If it is empty, those of the checked-out files count.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  base:
    description: >-
      The commit or branch that the history rules compare with. The default is the base of a pull request or merge group,
      or the commit before a push. If it is empty, they do not run.
    default: >-
      ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha ||
      (github.event_name == 'push' && !github.event.created && !github.event.forced && github.event.before) || '' }}
  token:
    description: >-
      Reads the repository, to fetch those commits if the checkout lacks them. It also reads the action's release, if that
      is on the same server and not public.
    default: ${{ github.token }}
  releases-url:
    description: >-
      The address that holds vVERSION/ARCHIVE, for a fork or a mirror. The default is the releases of the action's own
      repository. The archive must have the checksum in the action's commit, wherever it comes from.
    default: ""

outputs:
  sarif-file:
    description: The path of the SARIF report. It is written for findings too, but not if lockcheck could not start.
    value: ${{ inputs.sarif-file }}

runs:
  using: composite
  steps:
    # The commit that pins the action pins the linter too: it holds either the binary's checksum or its source.
    - name: Download lockcheck
      id: download
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        PUBLIC_SERVER_URL: https://github.com
        RELEASES_URL: ${{ inputs.releases-url }}
        TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/download.sh"

    - if: steps.download.outputs.needs-go
      uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    # setup-go sets it to "local", which would hold the job's later steps to lockcheck's Go.
    - name: Restore GOTOOLCHAIN
      if: steps.download.outputs.needs-go
      shell: bash
      env:
        PREVIOUS: ${{ steps.download.outputs.gotoolchain }}
      run: echo "GOTOOLCHAIN=$PREVIOUS" >>"$GITHUB_ENV" # zizmor: ignore[github-env] the job's own value

    - name: Build lockcheck
      if: steps.download.outputs.build
      shell: bash
      env: # the job's own settings are meant for its own code
        CGO_ENABLED: "0"
        GOARCH: ""
        GOFLAGS: -mod=readonly -buildvcs=false -trimpath
        GOOS: ""
        GOTOOLCHAIN: auto
        GOWORK: "off"
      run: go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/lockcheck-bin/" ./cmd/lockcheck

    - name: Run lockcheck
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        BASE: ${{ inputs.base }}
        TRUST_REV: ${{ inputs.trust-rev }}
        TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/run.sh"
