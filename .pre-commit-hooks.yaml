# Files are compared with each other, and a commit that only deletes a lock names no file. So both hooks always check
# the whole repository, and must not run at stages such as commit-msg or post-checkout.
- id: lockcheck
  name: lockcheck
  description: Check that everything the repository builds from is pinned by content.
  entry: lockcheck run --tracked
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: lockcheck-system
  name: lockcheck
  description: The same check with the lockcheck that is on the path, so that nothing is built.
  entry: lockcheck run --tracked
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
