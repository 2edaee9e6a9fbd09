# Written by `lessons install github`.
name: {{ name }}

on:
  pull_request:
    types: [opened, synchronize, reopened, closed]
  push:
    branches: [{{ pattern }}]
  schedule:
    - cron: "23 5 * * *"
  workflow_dispatch:

permissions: {}

env:
  BASE: {{ base }}
  WORKSPACE: {{ folder }}
  VERSION: {{ version }}

jobs:
  check:
    if: github.event_name == 'pull_request' && github.event.action != 'closed'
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
          key: lessons-${{ env.VERSION }}-${{ runner.os }}-${{ runner.arch }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install git-lessons --locked --version "$VERSION"
{% endraw %}
{% endset %}
{{ install }}      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: lessons -C "$WORKSPACE" check --base "origin/$GITHUB_BASE_REF" --format github

  pr:
    # A closure or a reopening is an answer only on one of our own branches.
    if: >-
      github.event_name != 'pull_request' ||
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
