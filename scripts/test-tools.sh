#!/usr/bin/env bash
# Runs the tests that need other programs, then the default tests on a current git and Node 24. Arguments go to the first run.
set -euo pipefail
cd "$(dirname "$0")/.."
tools="${CROSS_REVIEW_TOOLS:-$PWD/.tools}"
conda="$tools/conda"
packages=('git>=2.54' actionlint nodejs=24 pre-commit lefthook)
husky=husky@9.1.7

if [ "$(cat "$conda/installed" 2>/dev/null)" != "${packages[*]}" ]; then
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is needed, to install ${packages[*]} from conda-forge." >&2
    exit 1
  fi
  rm -rf "$conda"
  micromamba create --yes --quiet --prefix "$conda" --override-channels --channel conda-forge "${packages[@]}"
  echo "${packages[*]}" >"$conda/installed"
fi

if [ "$(cat "$tools/husky/installed" 2>/dev/null)" != "$husky" ]; then
  npm install --prefix "$tools/husky" --no-audit --no-fund --loglevel error "$husky"
  echo "$husky" >"$tools/husky/installed"
fi

if [ -z "${CHROMIUM:-}" ] && ! command -v chromium >/dev/null; then
  if ! command -v apt-get >/dev/null; then
    echo "Chromium is needed. Put chromium on PATH, or set CHROMIUM to the program." >&2
    exit 1
  fi
  apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install --yes --no-install-recommends chromium
fi

# Last on PATH, so that the machine's own git and Node stay the ones under test.
export PATH="$PATH:$conda/bin:$tools/husky/node_modules/.bin"
node_modules/.bin/vitest run --project tools "$@"
[ $# -eq 0 ] || exit 0

mkdir -p "$tools/current"
ln -sf "$conda/bin/git" "$conda/bin/node" "$tools/current/"
PATH="$tools/current:$PATH"
git --version
node --version
node_modules/.bin/vitest run --project default
