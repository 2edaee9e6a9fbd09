# Settings of `lessons`. Every key is optional; these are the ones most often changed.

# `local`: decide in the terminal. `pull-request`: agents never commit, and `lessons pr` carries everything.
# review: local

# notes:
#   dir: memory        # where daily notes are written
#   per_run: false     # true: one note per run, so that branches do not conflict

# routes:
#   rule: { file: AGENTS.md, heading: Self-Learning }
#   pattern: { file: SOUL.md, heading: Lessons Learned }
