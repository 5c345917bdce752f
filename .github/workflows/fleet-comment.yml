# Posts the report of fleet.yml. This can write to pull requests, so it must never check out or run
# anything from one. GitHub runs the copy on the default branch.
name: Fleet comment

on:
  workflow_run:
    workflows: [Fleet]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: write

jobs:
  comment:
    if: ${{ github.event.workflow_run.event == 'pull_request' && contains(fromJSON('["success", "failure"]'), github.event.workflow_run.conclusion) }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    # One writer at a time for each pull request.
    concurrency: fleet-comment-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}
    steps:
      # The default branch.
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false

      - uses: ./.github/actions/bowsprit

      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: bowsprit-report
          path: ${{ runner.temp }}/untrusted
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}

      - name: Comment
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: bowsprit comment "$RUNNER_TEMP/untrusted/report.md"
