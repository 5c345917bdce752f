# Hands a merged commit to Argo CD, if it passes. Two pull requests that each pass can fail together,
# so Argo CD follows checked/main, and only this moves that branch.
name: Fleet delivery

on:
  push:
    branches: [main, master]

permissions:
  contents: write

concurrency: fleet-deliver-${{ github.ref }}

jobs:
  fleet-deliver:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment: fleet-delivery
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          fetch-depth: 0
          # Without this secret the workflow's own token pushes.
          ssh-key: ${{ secrets.FLEET_DELIVERY_KEY }}

      - uses: ./.github/actions/bowsprit

      - name: Check
        run: bowsprit check --format github

      - name: Deliver
        run: |
          checked=checked/$GITHUB_REF_NAME
          if git merge-base --is-ancestor HEAD "origin/$checked" 2>/dev/null; then
            echo "$checked has this commit already."
          else
            git push origin "HEAD:refs/heads/$checked"
          fi
