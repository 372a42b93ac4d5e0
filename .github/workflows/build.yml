# Tests on each operating system, and keeps a program and a Python wheel for each as artifacts.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: build-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo xtask lint

  build:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu, since a program needs the C library that it was built on, or a later one.
          - { name: linux-x86_64, runner: ubuntu-22.04, program: lidka }
          - { name: linux-aarch64, runner: ubuntu-22.04-arm, program: lidka }
          - { name: macos-aarch64, runner: macos-latest, program: lidka }
          - { name: windows-x86_64, runner: windows-latest, program: lidka.exe }
    steps:
      - uses: actions/checkout@v4
      - run: cargo test --locked

      - name: Build the program
        env:
          NAME: lidka-${{ matrix.name }}
          PROGRAM: target/release/${{ matrix.program }}
        run: |
          cargo build --locked --release --package lidka-cli
          "$PROGRAM" run acorn -g 5206 | grep 'Population  633'
          mkdir -p "$NAME/completions" dist
          cp "$PROGRAM" README.md LICENSE-* "$NAME"
          "$PROGRAM" man "$NAME/man1"
          for shell in bash elvish fish powershell zsh; do
            "$PROGRAM" completions "$shell" > "$NAME/completions/lidka.$shell"
          done
          # An artifact does not keep the permission to execute, but an archive does.
          tar -czf "dist/$NAME.tar.gz" "$NAME"

      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          # Apart from target/, since on Linux it builds in a container.
          args: --locked --release --manifest-path crates/lidka-py/Cargo.toml --target-dir target-wheel --out dist
          manylinux: auto
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          python -c 'import lidka; assert lidka.Pattern("acorn").advance(5206).population == 633'

      - uses: actions/upload-artifact@v4
        with:
          name: lidka-${{ matrix.name }}
          path: dist
          if-no-files-found: error
