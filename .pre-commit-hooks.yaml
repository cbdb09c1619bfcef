# For pre-commit.com. Both call the cross-review on PATH, which has your logins and config. See docs/gate.md.
- id: cross-review
  name: cross-review of the staged changes
  entry: cross-review --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

# pre-commit reads git's input itself, and tells of the first ref only.
- id: cross-review-push
  name: cross-review gate for protected branches
  entry: >-
    sh -c 'echo "$PRE_COMMIT_LOCAL_BRANCH $(git rev-parse "${PRE_COMMIT_TO_REF:-$PRE_COMMIT_LOCAL_BRANCH}") $PRE_COMMIT_REMOTE_BRANCH 0"
    | cross-review hook run pre-push "$PRE_COMMIT_REMOTE_NAME"'
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-push]
  minimum_pre_commit_version: 3.2.0
