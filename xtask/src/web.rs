//! Builds the JavaScript package, and the page that runs on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process::{self, cargo, root};
use crate::tools;

pub const TARGET: &str = "wasm32-unknown-unknown";

#[derive(clap::Args)]
pub struct Args {
    /// Then serve the page on this machine alone
    #[arg(long)]
    serve: bool,
}

pub fn run(args: &Args) -> Result<()> {
    build()?;
    println!("Wrote {}", folder().join("dist").display());
    if args.serve {
        process::run(&mut npm("run serve")?)?;
    }
    Ok(())
}

/// The page's source.
pub fn folder() -> PathBuf {
    root().join("web")
}

pub fn build() -> Result<()> {
    build_package()?;
    build_module("--no-default-features", &folder().join("pkg"))?;
    process::run(&mut npm("run build")?)
}

/// A cargo command that builds for WebAssembly.
pub fn wasm_cargo(arguments: &str) -> Command {
    let mut command = cargo(arguments);
    command.args(["--target", TARGET]);
    // These would displace the flags in .cargo/config.toml.
    command.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
    command
}

/// Builds the JavaScript package, and installs what the scripts in the page's folder need.
pub fn build_package() -> Result<()> {
    tools::require_target(TARGET)?;
    install_packages()?;
    let contents = root().join("crates/lidka-wasm/pkg");
    build_module("", &contents)?;
    // npm packs no symbolic link, so these are copies.
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(root().join(licence), contents.join(licence))?;
    }
    Ok(())
}

/// Compiles the binding, and wraps it in JavaScript in `destination`.
fn build_module(features: &str, destination: &Path) -> Result<()> {
    let mut compile = wasm_cargo(&format!("build --package lidka-wasm --profile web {features}"));
    let module = process::build(&mut compile, ".wasm")?;
    process::run(cargo("run --package xtask-bindgen --").arg(module).arg(destination))
}

/// Installs the lock file's packages, unless they are there already.
fn install_packages() -> Result<()> {
    let lock = fs::read(folder().join("package-lock.json"))?;
    let receipt = folder().join("node_modules/.installed-lock.json");
    if fs::read(&receipt).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    process::run(&mut npm("ci --prefer-offline --ignore-scripts --no-audit --no-fund")?)?;
    Ok(fs::write(receipt, lock)?)
}

/// An npm command that runs in the page's folder.
pub fn npm(arguments: &str) -> Result<Command> {
    let mut command = tools::require("npm", "Node.js 20.19 or later, from https://nodejs.org")?;
    command.current_dir(folder()).args(arguments.split_whitespace());
    Ok(command)
}
