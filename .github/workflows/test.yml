name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    # As root in Debian, the scripts install the browser and the system's libraries themselves.
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install --yes bzip2 ca-certificates git python3 python3-venv python3-dev
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
