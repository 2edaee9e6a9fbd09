review: local
branch: main
queue: memory/pending-rules.md
routes:
  rule: { file: AGENTS.md, heading: Self-Learning }
  pattern: { file: SOUL.md, heading: Lessons Learned }
  playbook: { dir: memory/playbook, heading: Lessons Learned }
size: { file: 20000, total: 60000, agents_md_bytes: 32768 }
check: { size_percent: 90 }
pull_requests: { max_open: 5, bots: [triage] }
notes: { dir: memory, per_run: false, folders: [], sources: [], exclude: [], headings: [], labels: [], filler: [] }
matching: { related: 0.15, ask: 0.3, likely: 0.47, covered: 0.75, stop_words: [], synonyms: [], antonyms: [] }
recurrence: { window: 60, rule: 2, pattern: 2, heuristic: 3, untagged: 2 }
lifecycle:
  { window: 20, threshold: 50, least_failures: 2, decaying_at: 70, inactive_below: 50, birth_window: 100,
    birth_minimum: 10, debt: 3, check_seconds: 60 }
packet: { rows: 8, budget: 2000, fallback: 2, dead_ends: 3, who: { builder: [build] }, stages: { deploy: [ship] }, subjects: [] }
guardrails:
  error-paths: { text: Say what happens on each error path }
