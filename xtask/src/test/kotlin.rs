//! The JVM: the scenarios, the tests and the example, on a copy of the jar away from the checkout.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{Outcome, specification};
use crate::jar::{self, Jvm};
use crate::process::{self, cargo};

pub fn test(outcome: &mut Outcome) -> Result<()> {
    let jvm = Jvm::find()?;
    let library = jar::build_library(&mut cargo("build --locked --package lidka-kotlin"))?;
    let scratch = tempfile::tempdir()?;
    let [jar, classes, scenarios, swift] =
        ["lidka.jar", "classes", "scenarios", "swift"].map(|name| scratch.path().join(name));
    fs::copy(jvm.pack(&library)?, &jar)?;

    let sources = ["tests", "examples", "benches"].map(|name| jar::folder().join(name));
    let manual = write_manual_examples(scratch.path())?;
    let mut compile = jvm.kotlin("kotlinc", &[&jar, &jvm.coroutines])?;
    compile.args(["-Werror", "-d"]).arg(&classes).args(sources);
    process::run(
        compile.args(manual.iter().map(|name| scratch.path().join(name).with_extension("kt"))),
    )?;
    let program = |class: &str| {
        // The example shows that a program needs the coroutines only if it uses them.
        let coroutines = (class != "ExampleKt").then_some(&*jvm.coroutines);
        let class_path = Vec::from_iter([&*jar, &classes].into_iter().chain(coroutines));
        let mut launch = jvm.kotlin("kotlin", &class_path)?;
        // Cargo puts its target folder here, where JNA would find the library without the jar.
        launch.current_dir(&scratch).env_remove("LD_LIBRARY_PATH").arg(class);
        anyhow::Ok(launch)
    };

    fs::write(&scenarios, as_ascii_records()?)?;
    outcome.run_scenarios(program("StepsKt")?.arg(&scenarios))?;
    outcome.run_tests(&mut program("TestsKt")?)?;
    let example = outcome.run(&mut program("ExampleKt")?)?;
    ensure!(example.contains("633 cells"), "the example did not give the acorn's population");
    for name in manual {
        process::run(&mut program(&format!("{name}Kt"))?)?;
    }

    jar::generate("swift", &library, &swift)?;
    ensure!(swift.join("Lidka.swift").is_file(), "no Swift was generated");
    Ok(())
}

/// Writes each program in the manual as `NAME.kt` in `folder`, and returns the names.
fn write_manual_examples(folder: &Path) -> Result<Vec<String>> {
    let page = fs::read_to_string(process::root().join("docs/kotlin.md"))?;
    let programs = page.split("```").filter_map(|block| block.strip_prefix("kotlin\n"));
    let write = |(number, program)| {
        let name = format!("Manual{number}");
        fs::write(folder.join(&name).with_extension("kt"), program)?;
        Ok(name)
    };
    programs.enumerate().map(write).collect()
}

/// Each scenario's name and steps, joined by ASCII's unit and record separators, so that the JVM
/// needs no Gherkin parser.
fn as_ascii_records() -> Result<String> {
    let records = specification::scenarios()?
        .into_iter()
        .map(|scenario| format!("{}\x1f{}", scenario.name, scenario.steps.join("\x1f")));
    Ok(records.collect::<Vec<_>>().join("\x1e"))
}
