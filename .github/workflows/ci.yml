name: CI

on:
  push:
  pull_request:
  schedule:
    - cron: "17 4 1 * *"  # monthly, to notice dead addresses and new releases

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: bash .ci/run
      - run: make test-slow
