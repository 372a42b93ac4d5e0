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
      - uses: actions/checkout@v7
      - run: cargo xtask lint

  oldest-rust:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - name: Test on the oldest Rust that is promised
        run: |
          rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$rust" --profile minimal
          cargo "+$rust" test --locked

  build:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest supported Ubuntu, since a program needs the C library that it was built on, or a later one.
          - { name: linux-x86_64, runner: ubuntu-24.04, program: lidka }
          - { name: linux-aarch64, runner: ubuntu-24.04-arm, program: lidka }
          - { name: macos-aarch64, runner: macos-latest, program: lidka }
          - { name: windows-x86_64, runner: windows-latest, program: lidka.exe }
    steps:
      - uses: actions/checkout@v7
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

      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: cargo xtask test python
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

      - uses: actions/upload-artifact@v7
        with:
          name: lidka-${{ matrix.name }}
          path: dist
          if-no-files-found: error
