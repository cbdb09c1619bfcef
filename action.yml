name: cross-review
description: Review a pull request on several models, and pass only when the verdict is clear.

inputs:
  config:
    description: Settings as JSON text, such as the lanes. They are read after the base branch's .cross-review.json.
    default: ""
  comment:
    description: Post inline comments and one summary. It needs the pull-requests write permission.
    default: "false"
  decisions:
    description: Import .cross-review/decisions.json from the pull request's head.
    default: "true"
  lane:
    description: In a matrix, the one lane that this job runs.
    default: ""
  reports:
    description: After a matrix, the folder of the lanes' reports. They are joined, and no model is called.
    default: ""
  token:
    description: Reads the pull request and posts to it.
    default: ${{ github.token }}

outputs:
  verdict:
    description: clear, empty, blocked or inconclusive.
    value: ${{ steps.review.outputs.verdict }}
  folder:
    description: The folder of the report files.
    value: ${{ steps.review.outputs.folder }}
  sarif:
    description: The SARIF file, for code scanning.
    value: ${{ steps.review.outputs.sarif }}

runs:
  using: composite
  steps:
    # A cache entry cannot be changed, so each attempt saves its own and the next one takes the newest.
    # One lane cannot confirm a fix, so its ledger lasts for one commit.
    - id: ledger
      name: Restore the ledger
      if: inputs.reports == ''
      uses: actions/cache/restore@v5
      with:
        path: |
          .git/cross-review/last-run
          .git/cross-review/reviews/*/review*.json
          .git/cross-review/reviews/*/answers
        key: cross-review-${{ github.event.pull_request.number }}-${{ inputs.lane && format('{0}-{1}', github.event.pull_request.head.sha, inputs.lane) || 'panel' }}/${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: cross-review-${{ github.event.pull_request.number }}-${{ inputs.lane && format('{0}-{1}', github.event.pull_request.head.sha, inputs.lane) || 'panel' }}/

    - id: begin
      name: Check the ledger
      if: inputs.reports == ''
      shell: bash
      env:
        RESTORED: ${{ steps.ledger.outputs.cache-matched-key }}
      run: bash "$GITHUB_ACTION_PATH/action/begin.sh"

    - id: install
      name: Install cross-review
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && npm ci --omit=dev --ignore-scripts --no-audit --no-fund && node scripts/bundle.js

    - id: review
      name: Review
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_DECISIONS: ${{ inputs.decisions }}
        INPUT_LANE: ${{ inputs.lane }}
        INPUT_REPORTS: ${{ inputs.reports }}
      run: node "$GITHUB_ACTION_PATH/bin/cross-review.cjs" github-action

    # Above all after a blocked or cancelled run: that is when it holds findings.
    - id: save
      name: Save the ledger
      if: always() && steps.begin.outcome == 'success'
      uses: actions/cache/save@v5
      with:
        path: |
          .git/cross-review/last-run
          .git/cross-review/reviews/*/review*.json
          .git/cross-review/reviews/*/answers
        key: ${{ steps.ledger.outputs.cache-primary-key }}

    # A failed save is only a warning, and a check that cannot remember must not pass.
    - id: saved
      name: Check that the ledger was saved
      if: ${{ !cancelled() && steps.begin.outcome == 'success' }}
      uses: actions/cache/restore@v5
      with:
        path: |
          .git/cross-review/last-run
          .git/cross-review/reviews/*/review*.json
          .git/cross-review/reviews/*/answers
        key: ${{ steps.ledger.outputs.cache-primary-key }}
        lookup-only: true
        fail-on-cache-miss: true
