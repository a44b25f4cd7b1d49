name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          # The last release is built from the history.
          fetch-depth: 0
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "25"
      - uses: mamba-org/setup-micromamba@v2
      # The drills make network namespaces, which takes root.
      - run: sudo env "PATH=$PATH" "JAVA_HOME=$JAVA_HOME" .ci/run
