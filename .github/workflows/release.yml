# Builds the installers. A version's tag also puts them in a draft release, for a maintainer to try and publish.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest runner, since a program needs the C library that it was built with, or a later one.
          - { runner: ubuntu-22.04, bundles: appimage }
          - { runner: macos-latest, bundles: dmg }
          - { runner: windows-latest, bundles: nsis }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: grep --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Install the tools
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          rustup default stable
          npm ci --no-audit --no-fund
      - name: Build, install and try the .deb
        if: runner.os == 'Linux'
        run: make test-package
      - name: Build the programs
        if: runner.os != 'Linux'
        run: |
          npm ci --no-audit --no-fund --prefix ui
          npm run build --prefix ui
          cargo build --locked --release --workspace
      - name: Bundle the window
        env:
          BUNDLES: ${{ matrix.bundles }}
        run: npx --no-install tauri bundle --bundles "$BUNDLES"
      - name: Gather the files
        run: |
          shopt -s nullglob
          mkdir release
          cd target/release
          cp bundle/{deb/*.deb,appimage/*.AppImage,dmg/*.dmg,nsis/*.exe} ../../release/
          cli=redress
          if [ "$RUNNER_OS" = Windows ]; then cli=redress.exe; fi
          tar -czf "../../release/redress-cli-$RUNNER_OS-$RUNNER_ARCH.tar.gz" "$cli" -C ../.. LICENSE
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: release/
          if-no-files-found: error

  # The one job that may write runs none of the project's code.
  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sums=$(sha256sum -- *)
          echo "$sums" > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *
