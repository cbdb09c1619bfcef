# Copy to .github/workflows/, and require the check "cross-review" on main.
name: Review

on:
  pull_request:
    branches: [main]
    # "edited" covers a change of base. On the same code it calls no model.
    types: [opened, synchronize, reopened, edited]

permissions:
  contents: read
  pull-requests: write

# One run at a time, so that each starts from the ledger of the last.
concurrency:
  group: cross-review-${{ github.event.pull_request.number }}
  cancel-in-progress: false

jobs:
  cross-review:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # The base only. The pull request is fetched as data.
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
          comment: true
      - if: ${{ !cancelled() && steps.review.outputs.folder }}
        uses: actions/upload-artifact@v5
        with:
          name: cross-review
          path: ${{ steps.review.outputs.folder }}
          overwrite: true
