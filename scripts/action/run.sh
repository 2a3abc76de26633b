#!/usr/bin/env bash
# Fetches the history that is compared, runs lockcheck, and writes the job's summary.
set -euo pipefail
set -f # ARGS is a list of words, not of patterns

# clone_of PATH prints the nearest directory that has a .git, going no higher than the workspace.
clone_of() {
  local dir=$1
  while [ ! -e "$dir/.git" ]; do
    if [ "$dir" -ef . ] || [ "$dir" = "$(dirname -- "$dir")" ]; then return 1; fi
    dir=$(dirname -- "$dir")
  done
  echo "$dir"
}

# find_clone prints the clone that lockcheck will read: that of --root, or else of the first path, or else the workspace.
find_clone() {
  local word previous='' root='' first=''
  for word in $ARGS; do
    case $previous:$word in
      --root:*) root=$word ;;
      *:--root=*) root=${word#*=} ;;
      --config:* | --extends:*) ;; # they may lie in another clone
      *) if [ -z "$first" ] && [ -e "$word" ]; then first=$(clone_of "$word") || true; fi ;;
    esac
    previous=$word
  done
  clone_of "${root:-${first:-.}}"
}

# In a container the clone and its submodules belong to the runner's user, so git refuses them. Older versions take the
# exception only from a global file. This one includes the user's own, and lasts for this step.
trust_clone() {
  local config=$RUNNER_TEMP/lockcheck-gitconfig own
  : >"$config"
  for own in "${GIT_CONFIG_GLOBAL:-${XDG_CONFIG_HOME:-$HOME/.config}/git/config}" "${GIT_CONFIG_GLOBAL:-$HOME/.gitconfig}"; do
    git -C / config --file "$config" --add include.path "$own"
  done
  git -C / config --file "$config" safe.directory '*'
  export GIT_CONFIG_GLOBAL=$config
}

# The checkout may have kept no credentials. The empty value drops any that it has, since two are refused.
fetch() {
  local key="http.$GITHUB_SERVER_URL/.extraheader" login
  login=$(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')
  GIT_CONFIG_COUNT=${TOKEN:+2} GIT_CONFIG_KEY_0=$key GIT_CONFIG_VALUE_0='' \
    GIT_CONFIG_KEY_1=$key GIT_CONFIG_VALUE_1="AUTHORIZATION: basic $login" git fetch --quiet --no-tags "$@"
}

shallow() { [ "$(git rev-parse --is-shallow-repository)" = true ]; }

# commit_of CLONE REVISION prints a commit's id, and fetches it if the clone lacks it. A checkout seldom has other branches,
# so main and origin/main are both asked for by name.
commit_of() (
  cd "$1" || exit
  if [ -z "$2" ] || git rev-parse --quiet --verify --end-of-options "$2^{commit}"; then exit; fi
  if shallow; then depth=--depth=1; else depth=''; fi
  fetch $depth origin -- "${2#origin/}" && git rev-parse --verify 'FETCH_HEAD^{commit}'
)

# fetch_history CLONE goes back as far as where HEAD and the base parted.
fetch_history() (
  cd "$1"
  for more in --deepen=1 --deepen=50 --deepen=1000 --unshallow; do
    if [ -z "$BASE" ] || ! shallow || git merge-base "$BASE" HEAD >/dev/null; then break; fi
    fetch "$more" origin -- "$BASE" "$(git rev-parse HEAD)"
  done
)

export -n TOKEN # lockcheck has no use for it

if clone=$(find_clone); then
  [ -O "$clone" ] && [ -O "$clone/.git" ] || trust_clone
  TRUST_REV=$(commit_of "$clone" "$TRUST_REV")
  BASE=$(commit_of "$clone" "$BASE")
  fetch_history "$clone"
elif [ -n "$BASE$TRUST_REV" ]; then
  echo "::error title=lockcheck::There is no clone to compare with its base. If actions/checkout has a path," \
    "add --root with that path to the input args. In a container, install git before the checkout."
  exit 2
fi

summary=$RUNNER_TEMP/lockcheck-summary.md status=0
: >"$summary"
# shellcheck disable=SC2086 # ARGS is a list of words
"$RUNNER_TEMP/lockcheck-bin/lockcheck" run --format github --format "sarif:$SARIF_FILE" --format "markdown:$summary" \
  ${BASE:+--base "$BASE"} ${TRUST_REV:+--trust-rev "$TRUST_REV"} $ARGS || status=$?
cat "$summary" >>"${GITHUB_STEP_SUMMARY:-/dev/null}" # older Enterprise servers have none
exit $status
