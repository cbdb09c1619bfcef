#!/usr/bin/env bash
# Installs the agent CLIs that test/agents runs, each in a folder of its own. What is already there is kept.
set -euo pipefail
cd "$(dirname "$0")/.."
tools="${CROSS_REVIEW_TOOLS:-$PWD/.tools}/agents"

install() {
  local dir="$tools/$1" package=$2
  [ "$(cat "$dir/installed" 2>/dev/null)" = "$package" ] && return
  echo "Installing $package" >&2
  rm -rf "$dir"
  mkdir -p "$dir"
  npm install --prefix "$dir" --no-audit --no-fund --loglevel error "$package" >&2
  echo "$package" >"$dir/installed"
}

# pi needs a newer Node than this project does.
install node node@24.16.0
PATH="$tools/node/node_modules/.bin:$PATH"

install claude @anthropic-ai/claude-code@2.1.358
install codex @openai/codex@0.177.4
install pi @earendil-works/pi-coding-agent@1.11.0
install pi-old @mariozechner/pi-coding-agent@0.73.1
install gemini @google/gemini-cli@0.72.0
install opencode opencode-ai@1.19.5
