name: Book

on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  REPOSITORY_URL: ${{ github.server_url }}/${{ github.repository }}
  REPOSITORY_BRANCH: ${{ github.event.repository.default_branch }}

jobs:
  check:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v7
        with:
          node-version-file: package.json
      - run: bash .ci/run
      - name: Build the edition to publish
        run: make book
        env:
          SOLUTIONS: ${{ vars.SOLUTIONS || 'yes' }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  publish:
    needs: check
    if: github.event_name != 'pull_request' && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5

  # Nothing is cached, so Pyodide and the data come from their real addresses.
  newest:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v7
        with:
          node-version-file: package.json
      - name: Take the newest release of every dependency
        run: |
          make .venv/bin/uv
          .venv/bin/uv lock --upgrade
      - run: bash .ci/run
        env:
          EXHAUSTIVE: "yes"
