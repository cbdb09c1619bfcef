# One job a lane, then one that joins them. Require the check "cross-review" on main.
name: Review

on:
  pull_request:
    branches: [main]
    types: [opened, synchronize, reopened, edited]

permissions:
  contents: read
  pull-requests: read

concurrency:
  group: cross-review-${{ github.event.pull_request.number }}
  cancel-in-progress: false

env:
  # Every job gets the whole panel, since the quorum comes from it.
  PANEL: |
    {
      "lanes": [
        { "id": "sol", "backend": "api", "provider": "openai", "model": "gpt-6-sol" },
        { "id": "astra", "backend": "api", "provider": "openai", "model": "gpt-6-astra" },
        { "id": "opus", "backend": "api", "provider": "anthropic", "model": "claude-opus-5-6" },
        { "id": "fable", "backend": "api", "provider": "anthropic", "model": "claude-fable-5-2" }
      ]
    }

jobs:
  lane:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        lane: [sol, astra, opus, fable]
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - id: review
        uses: OWNER/cross-review@COMMIT
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        with:
          config: ${{ env.PANEL }}
          lane: ${{ matrix.lane }}
      # A lane that failed on one shard may have found something in another.
      - if: ${{ !cancelled() && steps.review.outputs.folder }}
        uses: actions/upload-artifact@v5
        with:
          name: lane-${{ matrix.lane }}
          path: ${{ steps.review.outputs.folder }}
          overwrite: true

  cross-review:
    needs: lane
    # A required check that is skipped counts as passed.
    if: always()
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - name: Do not let a cancelled lane drop out
        if: needs.lane.result == 'cancelled'
        run: exit 3
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - uses: actions/download-artifact@v6
        with:
          pattern: lane-*
          path: ${{ runner.temp }}/lanes
      - uses: OWNER/cross-review@COMMIT
        with:
          reports: ${{ runner.temp }}/lanes
          comment: true
