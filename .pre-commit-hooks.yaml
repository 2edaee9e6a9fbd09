# Both judge the staged files as a whole: pre-commit never passes the name of a deleted file.
- id: lessons-check
  name: lessons check
  description: Refuse a commit that puts an unapproved rule into a rule file, or damages a lesson's record. Builds lessons.
  entry: lessons check --staged
  language: rust
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

- id: lessons-check-system
  name: lessons check
  description: The same, with the lessons that is on the PATH.
  entry: lessons check --staged
  language: system
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
