#!/usr/bin/env bash
# Runs the real agent CLIs against a mock model. Arguments go to vitest.
set -euo pipefail
cd "$(dirname "$0")/.."
bash scripts/install-agents.sh

# Each test gives the CLIs a HOME, a PATH and dummy keys of their own.
run=(env CROSS_REVIEW_AGENT_TESTS=1 node_modules/.bin/vitest run --project agents "$@")

if unshare -rn ip link set lo up 2>/dev/null; then
  exec unshare -rn sh -c 'ip link set lo up && exec "$@"' sh "${run[@]}"
fi
echo "No network namespace can be made here, so the CLIs are pointed at the mock but not cut off." >&2
exec "${run[@]}"
