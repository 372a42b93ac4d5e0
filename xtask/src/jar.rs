//! Builds the jar: the generated Kotlin, and this machine's native library where JNA looks for it.

use std::env::{self, consts};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process::{self, cargo, root};
use crate::tools;

const GET_KOTLIN: &str = "conda install -c conda-forge kotlin";
/// These runs are too short for the JVM's optimising compiler to earn its time.
const QUICK_START: &str = "-J-XX:TieredStopAtLevel=1";

#[derive(clap::Args)]
pub struct Args {
    /// The cargo profile of the native library
    #[arg(long, default_value = "release")]
    profile: String,
}

pub fn run(args: &Args) -> Result<()> {
    let jvm = Jvm::find()?;
    let library = build_library(&mut cargo(&format!(
        "build --locked --package lidka-kotlin --profile {}",
        args.profile
    )))?;
    println!("Wrote {}", jvm.pack(&library)?.display());
    Ok(())
}

/// The crate, with its Kotlin sources.
pub fn folder() -> PathBuf {
    root().join("crates/lidka-kotlin")
}

/// Runs a `cargo build` that includes the crate, and returns its native library.
pub fn build_library(build: &mut Command) -> Result<PathBuf> {
    process::build(build, &format!("lidka_kotlin{}", consts::DLL_SUFFIX))
}

/// Writes the source of a language's side of the library.
pub fn generate(language: &str, library: &Path, folder: &Path) -> Result<()> {
    let mut generate = cargo("run --locked --package xtask-uniffi -- generate --no-format");
    generate.args(["--metadata-no-deps", "--language", language, "--out-dir"]);
    process::run(generate.args([folder, library]))
}

/// The installed Kotlin, JDK and JNA.
pub struct Jvm {
    jna: PathBuf,
    /// kotlinx.coroutines, which only the jar's `cancellable` needs.
    pub coroutines: PathBuf,
}

impl Jvm {
    pub fn find() -> Result<Self> {
        tools::require("kotlinc", GET_KOTLIN)?;
        tools::require("jar", GET_KOTLIN)?;
        let jna = env::var_os("JNA_JAR").unwrap_or("/usr/share/java/jna.jar".into());
        let jna = std::path::absolute(jna)?;
        let get_jna =
            "apt install libjna-java, or set JNA_JAR to the path of jna.jar 5.12 or later";
        ensure!(jna.is_file(), tools::missing("JNA", get_jna));
        // The compiler comes with a copy.
        let mut ask = tools::require("kotlin", GET_KOTLIN)?;
        ask.args([QUICK_START, "-e", r#"System.getProperty("kotlin.home")"#]);
        let home = process::output(&mut ask)?;
        let coroutines = Path::new(home.trim()).join("lib/kotlinx-coroutines-core-jvm.jar");
        Ok(Self { jna, coroutines })
    }

    /// Writes `lidka.jar` beside the native library that it carries.
    pub fn pack(&self, library: &Path) -> Result<PathBuf> {
        let scratch = tempfile::tempdir()?;
        let (generated, contents) = (scratch.path().join("source"), scratch.path().join("jar"));
        generate("kotlin", library, &generated)?;
        let mut compile = self.kotlin("kotlinc", &[&self.coroutines])?;
        compile.args(["-nowarn", "-module-name", "lidka", "-d"]);
        process::run(compile.args([&contents, &generated, &folder().join("kotlin")]))?;

        let native = contents.join(jna_platform());
        fs::create_dir(&native)?;
        fs::copy(library, native.join(library.file_name().context("the library has no name")?))?;
        for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
            fs::copy(root().join(licence), contents.join("META-INF").join(licence))?;
        }
        let jar = library.with_file_name("lidka.jar");
        let mut archive = tools::require("jar", GET_KOTLIN)?;
        process::run(archive.arg("-cf").arg(&jar).arg("-C").arg(&contents).arg("."))?;
        Ok(jar)
    }

    /// The compiler or the launcher, with JNA and these on its class path.
    pub fn kotlin(&self, program: &str, class_path: &[&Path]) -> Result<Command> {
        let mut command = tools::require(program, GET_KOTLIN)?;
        command.arg(QUICK_START);
        command.arg("-cp").arg(env::join_paths(class_path.iter().chain([&&*self.jna]))?);
        Ok(command)
    }
}

/// JNA's name for this machine, such as `linux-x86-64`.
fn jna_platform() -> String {
    let system = match consts::OS {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    };
    format!("{system}-{}", consts::ARCH.replace('_', "-"))
}
