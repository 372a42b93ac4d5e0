//! Runs the `lidka` commands that the manual shows, and compares any output that it gives for them.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{Outcome, Sandbox};

const PAGES: &[&str] = &[
    "README.md",
    "docs/catalogue.md",
    "docs/cli.md",
    "docs/coming-from.md",
    "docs/game.md",
    "docs/guide.md",
    "docs/identify.md",
    "docs/objects.md",
    "docs/pictures.md",
];

/// Parts of the commands that take too long, or that change the user's own files.
const LEFT_OUT: [&str; 5] = ["-g 1e9", "-g 1e6", "--soups 100,000", "4096x4096", "~/"];

/// Each command in a page's blocks of shell, with the lines shown as its output.
fn examples(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut examples: Vec<(_, Vec<_>)> = Vec::new();
    for block in page.split("```").skip(1).step_by(2) {
        let (language, lines) = block.split_once('\n').unwrap();
        for line in lines.lines() {
            match (language, line.strip_prefix("$ ")) {
                ("sh", _) => examples.push((line, Vec::new())),
                ("console", Some(command)) => examples.push((command, Vec::new())),
                ("console", None) => examples.last_mut().unwrap().1.push(line),
                _ => {}
            }
        }
    }
    examples.retain(|(command, _)| {
        command.starts_with("lidka") && !LEFT_OUT.iter().any(|part| command.contains(part))
    });
    examples
}

#[test]
fn the_manuals_commands_work_as_shown() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("docs/images")).unwrap();
    sandbox.write("my-pattern.rle", "bo$2bo$3o!");
    sandbox.write("old.lif", "#Life 1.06\n0 0\n");
    for page in PAGES {
        let text =
            fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(page));
        let text = text.unwrap();
        let examples = examples(&text);
        assert!(!examples.is_empty(), "{page} shows no command");
        for (command, shown) in examples {
            let mut shell = Command::new("sh");
            let script = format!("lidka() {{ \"$0\" \"$@\"; }}; {command}");
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_lidka")]).stdin(Stdio::null());
            let outcome = Outcome::from(shell.current_dir(sandbox.path("")).output().unwrap());
            assert_eq!(outcome.status, Some(0), "{page}: {command}: {outcome:?}");
            // The engine and its time vary from run to run, and `...` stands for lines left out.
            let mut printed = outcome.stdout.lines();
            for line in
                shown.into_iter().filter(|line| !line.starts_with("Engine") && *line != "...")
            {
                assert!(
                    printed.any(|printed| printed == line),
                    "{page}: {command}: no {line:?} in {outcome:?}"
                );
            }
        }
    }
}
