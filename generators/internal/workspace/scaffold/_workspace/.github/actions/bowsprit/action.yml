name: Install bowsprit
description: Builds one commit of Bowsprit, or takes it from the cache, and puts it on the PATH.

inputs:
  source:
    description: A git URL of Bowsprit's source that needs no credentials, then @ and all 40 digits of the commit to build.
    # Use the commit that you run `bowsprit generate` with. `bowsprit version` prints it, as does `git rev-parse HEAD` in your clone.
    default: "URL@COMMIT"

runs:
  using: composite
  steps:
    - name: Check the source
      id: source
      shell: bash
      env:
        SOURCE: ${{ inputs.source }}
      run: |
        if [[ ! $SOURCE =~ ^.+:.+@[0-9a-f]{40}$ ]]; then
          echo "::error file=.github/actions/bowsprit/action.yml,line=8::Say where Bowsprit's source is: set the default of source to URL@COMMIT, with all 40 digits"
          exit 1
        fi
        echo "commit=${SOURCE##*@}" >>"$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"

    # What a pull request saves here, only that pull request can restore.
    - id: cache
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/bin
        key: bowsprit-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.commit }}

    - name: Fetch
      if: ${{ steps.cache.outputs.cache-hit != 'true' }}
      shell: bash
      env:
        SOURCE: ${{ inputs.source }}
      run: |
        url=${SOURCE%@*} commit=${SOURCE##*@}
        git init --quiet "$RUNNER_TEMP/source"
        git -C "$RUNNER_TEMP/source" fetch --quiet --depth 1 -- "$url" "$commit" || {
          echo "::error file=.github/actions/bowsprit/action.yml,line=8::Could not fetch Bowsprit's source. The commit must be pushed, and the URL must need no credentials"
          exit 1
        }
        git -C "$RUNNER_TEMP/source" checkout --quiet "$commit"

    - uses: actions/setup-go@4a3601121dd01d1626a1e23e37211e3254c1c06c # v6.4.0
      if: ${{ steps.cache.outputs.cache-hit != 'true' }}
      with:
        go-version-file: ${{ runner.temp }}/source/go.mod
        cache: false

    - name: Build
      if: ${{ steps.cache.outputs.cache-hit != 'true' }}
      shell: bash
      run: go -C "$RUNNER_TEMP/source" build -o "$RUNNER_TEMP/bin/bowsprit" ./generators/cmd/bowsprit

    # Now, and not at the end of the job, so that a check that fails does not lose the build.
    - uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      if: ${{ steps.cache.outputs.cache-hit != 'true' }}
      with:
        path: ${{ runner.temp }}/bin
        key: ${{ steps.cache.outputs.cache-primary-key }}
