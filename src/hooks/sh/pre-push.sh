updates=$(cat)

print_updates() {
  [ -z "$updates" ] || printf '%s\n' "$updates"
}

guard_push() {
  case $updates in *' refs/heads/'*) is_on || return 0 ;; *) return 0 ;; esac
  print_updates | (become_tool "$@")
  case $? in 0) return 0 ;; "$refused") return 1 ;; esac
  print_updates | while read -r update; do
    # The first field is as the user typed it, so it may hold spaces.
    update=${update% *}
    case $update in '(delete) '*) ;; *' refs/heads/'*) refuse_if_protected "${update##* }" || exit 1 ;; esac
  done
}

guard_push "$@" || exit 1
[ ! -x "$kept" ] || print_updates | "$kept" "$@"
