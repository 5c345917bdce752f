name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write
  packages: write
  # To sign the attestation, and to store it.
  id-token: write
  attestations: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false

      # What is published is built from the source alone, and not from a cache that other workflows write.
      - uses: actions/setup-go@4a3601121dd01d1626a1e23e37211e3254c1c06c # v6.4.0
        with:
          go-version-file: go.mod
          cache: false

      - name: Check the tag
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          if ! grep --quiet --fixed-strings --line-regexp "const Release = \"$GITHUB_REF_NAME\"" internal/version/version.go; then
            echo "::error file=internal/version/version.go::The tag is not this source's Release"
            exit 1
          elif gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1; then
            echo "::error::This is released already. A new image under its tag would not match its archives"
            exit 1
          fi

      - name: Build and test
        run: make check test-unit dist image test-release

      # First, so that no archive is published without one.
      - name: Attest the archives
        uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-checksums: dist/archives/SHA256SUMS

      - name: Publish
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          make push-image REPOSITORY="ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/bowsprit-controller"
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/archives/*
