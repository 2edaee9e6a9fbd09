# Written by `lessons install github`.
name: {{ name }}

on:
  pull_request:
    types: [opened, synchronize, reopened, closed]
  merge_group:
  push:
    branches: [{{ pattern }}]
  # GitHub runs a schedule only from the default branch, and in a public repository stops it after 60 idle days.
  schedule:
    - cron: "23 5 * * *"
  workflow_dispatch:

permissions: {}

env:
  BASE: {{ base }}
  WORKSPACE: {{ folder }}
  # The Git address and the commit that lessons is built from. It runs with the right to push.
  LESSONS_SOURCE: {{ address }}
  LESSONS_REVISION: {{ revision }}

jobs:
  check:
    if: github.event_name == 'merge_group' || (github.event_name == 'pull_request' && github.event.action != 'closed')
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
{% set install %}
{% raw %}
      # Before the checkout, so that no Cargo or rustup setting of the repository applies.
      - id: cache
        uses: actions/cache@v5
        with:
          path: ~/.cargo/bin/lessons
          key: lessons-${{ env.LESSONS_SOURCE }}-${{ env.LESSONS_REVISION }}-${{ runner.os }}-${{ runner.arch }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: |
          if [ -z "$LESSONS_SOURCE" ] || [ -z "$LESSONS_REVISION" ]; then
            echo "::error::Set LESSONS_SOURCE and LESSONS_REVISION in this workflow, with: lessons install github --source URL --rev COMMIT"
            exit 1
          fi
          cargo install --locked --git "$LESSONS_SOURCE" --rev "$LESSONS_REVISION" git-lessons
{% endraw %}
{% endset %}
{{ install }}      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: lessons -C "$WORKSPACE" check --run-checks --base "origin/${GITHUB_BASE_REF:-$BASE}" --format github
        env:
          # The lessons' check scripts may run: this job has no secret, and can write nothing.
          LESSONS_TRUST_CHECKS: "1"

  pr:
    # A closure or a reopening is an answer only on one of our own branches.
    if: >-
      (github.event_name != 'pull_request' && github.event_name != 'merge_group') ||
      (contains(fromJSON('["closed", "reopened"]'), github.event.action) &&
      github.event.pull_request.head.repo.full_name == github.repository &&
      startsWith(github.head_ref, 'lessons/'))
    runs-on: ubuntu-latest
    timeout-minutes: 20
    concurrency: {{ name }}
    permissions:
      contents: write
      pull-requests: write
    steps:
{{ install }}{% raw %}
      # With the built-in token, checks on these pull requests wait for a maintainer's approval.
      - uses: actions/checkout@v6
        with:
          ref: ${{ env.BASE }}
          fetch-depth: 0
          token: ${{ secrets.LESSONS_TOKEN || github.token }}
      - run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git config lessons.forge github
          lessons -C "$WORKSPACE" pr
        env:
          GH_TOKEN: ${{ secrets.LESSONS_TOKEN || github.token }}
          GH_ENTERPRISE_TOKEN: ${{ secrets.LESSONS_TOKEN || github.token }}
{% endraw %}
