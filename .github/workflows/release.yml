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
          # A program needs the C library that it was built with, or a later one. So it is built in the oldest
          # Ubuntu that has WebKitGTK 4.1, whose glibc is 2.35.
          - { name: Linux-X64, runner: ubuntu-latest, bundles: appimage, image: "ubuntu:22.04" }
          - { name: macOS-ARM64, runner: macos-latest, bundles: dmg, target: aarch64-apple-darwin }
          - { name: macOS-X64, runner: macos-latest, bundles: dmg, target: x86_64-apple-darwin }
          - { name: Windows-X64, runner: windows-latest, bundles: nsis }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    container:
      # With no image, the job runs on the runner itself.
      image: ${{ matrix.image }}
      # The keyring that the package is tried with locks its memory.
      options: --init --cap-add IPC_LOCK
    env:
      TARGET: ${{ matrix.target }}
      # A container cannot mount the AppImages that the bundler runs.
      APPIMAGE_EXTRACT_AND_RUN: 1
    timeout-minutes: 90
    permissions:
      contents: read
    steps:
      - name: Give the container what a runner has
        if: matrix.image
        run: |
          apt-get update
          DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
            build-essential ca-certificates curl file git xdg-utils xz-utils
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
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
          rustup toolchain install stable --profile minimal --no-self-update ${TARGET:+--target "$TARGET"}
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
          cargo build --locked --release --workspace ${TARGET:+--target "$TARGET"}
      - name: Bundle the window
        env:
          BUNDLES: ${{ matrix.bundles }}
        run: npx --no-install tauri bundle --bundles "$BUNDLES" ${TARGET:+--target "$TARGET"}
      - name: Gather the files
        env:
          NAME: ${{ matrix.name }}
        run: |
          shopt -s nullglob
          built=target/${TARGET:+$TARGET/}release
          mkdir release
          cp "$built"/bundle/{deb/*.deb,appimage/*.AppImage,dmg/*.dmg,nsis/*.exe} release/
          cli=redress
          if [ "$RUNNER_OS" = Windows ]; then cli=redress.exe; fi
          cp LICENSE "$built"
          tar -czf "release/redress-cli-$NAME.tar.gz" -C "$built" "$cli" LICENSE
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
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
