name: Test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false

      - uses: actions/setup-go@4a3601121dd01d1626a1e23e37211e3254c1c06c # v6.4.0
        with:
          go-version-file: go.mod
          # With the tools' files in its key, this cache is apart from the smaller one of fleet.yml.
          cache-dependency-path: |
            go.sum
            packaging/go.sum
            test/tools/go.sum
            test/tools/*/go.sum

      - name: Install micromamba with the runner's conda
        run: |
          "$CONDA/bin/conda" create --yes --quiet --prefix "$RUNNER_TEMP/micromamba" --override-channels --channel conda-forge micromamba
          echo "$RUNNER_TEMP/micromamba/bin" >> "$GITHUB_PATH"

      - name: Tests and linter
        run: bash .ci/run
