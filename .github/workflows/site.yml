name: Test and publish

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    env:
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: make setup
      - name: Take the newest Python packages, to see drift upstream
        if: github.event_name == 'schedule'
        run: .venv/bin/uv pip install --upgrade --editable . --group site --group test
      - name: Install PyTorch, if the repository names an index for its CPU build
        if: vars.PYTORCH_CPU_INDEX != ''
        run: make torch
        env:
          PIP_EXTRA_INDEX_URL: ${{ vars.PYTORCH_CPU_INDEX }}
      - run: make lint
        if: github.event_name != 'schedule'
      - run: make test
      - run: make test-install
        if: matrix.python == '3.11'

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'schedule'
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 15
    concurrency: pages
    permissions:
      contents: read
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - id: pages
        uses: actions/configure-pages@v5
      - run: make build
        env:
          SITE_URL: ${{ vars.SITE_URL || steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v4
