setting() {
  git config --local --get-all "crossreview.$1"
}

# A hooks folder may serve many repositories, so each one opts in through its own config.
is_on() {
  git config --local --get crossreview.hook "^$hook_name\$" >/dev/null 2>&1 || return
  [ -n "$standby" ] || return 0
  hooks=$(git rev-parse --git-path hooks)
  [ "$hooks" != /dev/null ] && ! grep -qs '^# cross-review hook, version' "$hooks/$hook_name" "$hooks/$hook_name.legacy"
}

# A GUI client's PATH lacks Node, and an upgrade moves it. Call this in a subshell.
locate() {
  PATH=$PATH:/opt/homebrew/bin:/usr/local/bin:$HOME/.volta/bin:$HOME/.local/share/mise/shims:$HOME/.asdf/shims
  PATH=$PATH:$HOME/.local/share/fnm/aliases/default/bin:"$HOME/Library/Application Support/fnm/aliases/default/bin"
  for folder in "$HOME"/.nvm/versions/node/v[2-9][0-9]*/bin; do PATH=$PATH:$folder; done
  command -v "$1"
}

# Replaces the shell with the tool. Call this in a subshell.
become_tool() {
  node=$(setting node) script=$(setting script)
  [ -x "$node" ] || node=$(locate node) || { echo 'cross-review: Node was not found.' >&2; exit 2; }
  export PATH="$PATH:${node%/*}"
  [ ! -f "$script" ] || exec "$node" "$script" hook run "$hook_name" "$@"
  script=$(locate cross-review) || { echo 'cross-review: the program was not found.' >&2; exit 2; }
  exec "$script" hook run "$hook_name" "$@"
}

# For when the tool gave no answer: refuses only a branch that it last knew to be protected.
refuse_if_protected() {
  setting protected | while IFS= read -r pattern; do
    case ${1#refs/heads/} in $pattern)
      printf '%s\n' "cross-review: the gate could not run, so ${1#refs/heads/} was left as it is." \
        '  Mend the above, or reinstall the tool and run: cross-review hook install' \
        '  To turn the gate off: git config --remove-section crossreview' >&2
      exit 1 ;;
    esac
  done
}
