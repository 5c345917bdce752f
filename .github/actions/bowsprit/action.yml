# A workspace made by `bowsprit init` has the same workflows, and its own form of this action.
name: Install bowsprit
description: Builds the bowsprit of this checkout, and puts it on the PATH.

runs:
  using: composite
  steps:
    # This also caches Go's modules and builds, by go.sum.
    - uses: actions/setup-go@4a3601121dd01d1626a1e23e37211e3254c1c06c # v6.4.0
      with:
        go-version-file: go.mod

    - name: Build
      shell: bash
      run: |
        go build -o "$RUNNER_TEMP/bin/bowsprit" ./generators/cmd/bowsprit
        echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
