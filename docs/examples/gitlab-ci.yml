# Add to .gitlab-ci.yml, set the providers' keys as masked variables, and turn on "Pipelines must succeed".
cross-review:
  image: node:24
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  # One job at a time, so that each starts from the ledger of the last.
  resource_group: cross-review-$CI_MERGE_REQUEST_IID
  variables:
    GIT_DEPTH: "0"
    TOOL_URL: https://github.com/OWNER/cross-review.git
    TOOL_COMMIT: COMMIT
  cache:
    key: cross-review-$CI_MERGE_REQUEST_IID
    when: always
    paths:
      - .git/cross-review/reviews/*/review*.json
      - .git/cross-review/reviews/*/answers/
  before_script:
    - git clone --quiet "$TOOL_URL" /opt/cross-review
    - (cd /opt/cross-review && git checkout --quiet "$TOOL_COMMIT" && npm ci --omit=dev --ignore-scripts && node scripts/bundle.js)
    - ln -s /opt/cross-review/bin/cross-review.cjs /usr/local/bin/cross-review
  script:
    - base="refs/remotes/origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - git fetch --quiet origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:$base"
    - name="merge request $CI_MERGE_REQUEST_IID"
    - |
      if git cat-file -e HEAD:.cross-review/decisions.json 2>/dev/null; then
        git cat-file blob HEAD:.cross-review/decisions.json | cross-review status HEAD --base "$base" --name "$name" --import -
      fi
    # The merge request could have committed a link by this name.
    - rm -f gl-code-quality-report.json
    - cross-review gate HEAD --base "$base" --name "$name" --output gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
