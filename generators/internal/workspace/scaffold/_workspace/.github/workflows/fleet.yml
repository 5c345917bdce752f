# Checks the fleet, and reports what a pull request does to it. This may run a fork's code, so it gets
# no secret and can write nothing; fleet-comment.yml posts the report.
name: Fleet

on:
  pull_request:
  merge_group:

permissions:
  contents: read

concurrency:
  group: fleet-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # This name alone is the status to require.
  fleet-check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          # diff reads the base, and the messages of the commits since.
          fetch-depth: 0
          persist-credentials: false

      - uses: ./.github/actions/bowsprit

      - name: Check
        run: bowsprit check --format github

      - name: Diff
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: |
          report=$RUNNER_TEMP/report.md status=0
          # Errors quote the pull request's text, which must not be read as workflow commands.
          token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
          echo "::stop-commands::$token"
          # HEAD is GitHub's trial merge, so its first parent is the base branch.
          bowsprit diff --base HEAD^1 --format markdown 2>&1 >"$report" || status=$?
          echo "::$token::"
          [[ -s $report ]] || echo 'This change could not be compared with its base. The log of the run says why.' >"$report"
          cat "$report" >>"$GITHUB_STEP_SUMMARY"
          exit "$status"

      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        with:
          name: bowsprit-report
          path: ${{ runner.temp }}/report.md
          overwrite: true
          retention-days: 7
