#!/usr/bin/env bash
# Runs after the ledger is restored. RESTORED is the key of the cache entry that was found, if one was.
set -euo pipefail

if [ ! -d .git ]; then
  echo "::error::cross-review needs the repository at the top of the workspace. Run actions/checkout first."
  exit 2
fi

if [ "$GITHUB_RUN_ATTEMPT" != 1 ] && [ -z "$RESTORED" ]; then
  echo "::error::The ledger of the earlier attempt is not in the cache, so a re-run could forget its findings. Push a commit to start a new run."
  exit 3
fi

# So that there is always something to save, even when the run ends before its first round.
mkdir -p .git/cross-review
echo "$GITHUB_RUN_ID" >.git/cross-review/last-run
