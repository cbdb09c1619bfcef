# The merged commits that are in neither the branch nor its upstream. An inherited id of another repository is left out.
new_heads() {
  upstream=$(git for-each-ref --format='%(upstream)' "$branch")
  upstream=${upstream:-refs/remotes/origin/${branch#refs/heads/}}
  export -p | while IFS= read -r line; do
    case ${line%%=*} in *' GITHEAD_'[0-9a-f]*) head=${line#* GITHEAD_} ;; *) continue ;; esac
    git rev-list --ignore-missing -1 "${head%%=*}" --not HEAD "$upstream" -- || echo unknown
  done
}

guard_merge() {
  case $(export -p) in *GITHEAD_*) ;; *) return 0 ;; esac
  is_on && branch=$(git symbolic-ref -q HEAD) && [ -n "$(new_heads)" ] || return 0
  printf '%s\n' "$first" | (become_tool "$@")
  case $? in 0) ;; "$refused") return 1 ;; *) refuse_if_protected "$branch" ;; esac
}

# A merge first writes ORIG_HEAD, in a transaction of its own, with GITHEAD_<id> set for each commit that it merges.
# Nothing else has been touched by then.
if [ "$1" = prepared ] && IFS= read -r first; then
  case $first in *' ORIG_HEAD') guard_merge "$@" || exit 1 ;; esac
  [ -x "$kept" ] || exit 0
  { printf '%s\n' "$first"; cat; } | "$kept" "$@"
  exit
fi
[ ! -x "$kept" ] || exec "$kept" "$@"
