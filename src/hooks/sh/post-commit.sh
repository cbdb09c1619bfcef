start_round() {
  # HEAD is detached during a rebase too.
  branch=$(git symbolic-ref -q HEAD) && is_on || return 0
  starting=$(git rev-parse --git-common-dir)/cross-review/post-commit.lock
  [ -d "$starting" ] || mkdir -p "$starting" || return 0
  (become_tool "$branch") &
  # The commit does not wait for Node, so this tells `status` that a round is on its way.
  true >"$starting/$!"
}

start_round </dev/null >/dev/null 2>&1
[ ! -x "$kept" ] || exec "$kept" "$@"
