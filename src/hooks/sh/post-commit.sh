launch() {
  (become_tool "$branch") || echo "cross-review: the tool ended with code $?. Its output is in $log" >&2
  # In a subshell, $$ is still the hook's own id.
  rm -f "$starting/$(exec sh -c 'echo $PPID')"
}

start_round() {
  # HEAD is detached during a rebase too.
  branch=$(git symbolic-ref -q HEAD) && is_on || return 0
  state=$(git rev-parse --git-common-dir)/cross-review
  starting=$state/post-commit.lock log=$state/post-commit.log
  [ -d "$starting" ] || mkdir -p "$starting" || return 0
  # A new file, since the launch for the commit before may still write to the old one.
  rm -f "$log" && printf '%s\n' "$branch" >"$log"
  launch 2>>"$log" &
  # The commit does not wait for Node, so this tells `status` that a round is on its way.
  true >"$starting/$!"
}

start_round </dev/null >/dev/null 2>&1
[ ! -x "$kept" ] || exec "$kept" "$@"
