# Settings of `lessons`, for a code repository. Every key is optional.

# `local`: decide in the terminal. `pull-request`: agents never commit, and `lessons pr` carries everything.
# review: local

notes:
  dir: .lessons/notes  # Git ignores it, so that notes stay out of your feature commits

routes:
  rule: { file: {{ file }}, heading: Self-Learning }
  pattern: { file: {{ file }}, heading: Self-Learning }

ledger:
  daily: false         # which lessons were sent is committed only along with a change of a lesson
