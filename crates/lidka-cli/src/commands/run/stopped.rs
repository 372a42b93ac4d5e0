//! What the user is told when a run cannot end as asked: how far it got, where that was saved, and
//! the command that carries on.

use std::path::Path;
use std::time::Duration;

use anyhow::Error;
use lidka::count::with_commas;
use lidka::universe::{Checkpoint, PopulationFile, PopulationFileError, rescue};
use lidka::{BigUint, Pattern, RunError, Universe};

use super::Run;
use crate::console::OutputClosed;
use crate::failure::Advice;

/// A result that could not be written is saved elsewhere once it has taken this long.
const WORTH_SAVING_ELSEWHERE: Duration = Duration::from_secs(1);

impl Run {
    /// For a run that `cause` stopped before `target`.
    pub(super) fn stopped_short(
        &self,
        cause: Error,
        universe: Universe,
        mut checkpoint: Checkpoint,
        samples: Option<&PopulationFile>,
        target: &BigUint,
    ) -> Error {
        let run_error = match cause.downcast_ref() {
            Some(PopulationFileError::Run(error)) => Some(error),
            _ => cause.downcast_ref(),
        };
        let needs_memory = run_error == Some(&RunError::OutOfMemory);
        let mut advice = format!("Stopped at generation {}", with_commas(universe.generation()));
        let memory = self.engine.options().memory;
        let outcome = checkpoint.save_on_stop(|| universe.into_pattern(), memory, samples);
        if let Err(error) = &outcome {
            advice += &format!(", which could not be saved in full: {error}");
        }
        match checkpoint.saved() {
            Some((file, generation)) => {
                if outcome.is_ok() {
                    advice += ", which is";
                } else {
                    advice += &format!(". Generation {} is", with_commas(generation));
                }
                advice += &format!(
                    " saved as {}. To carry on{}:\n  {}",
                    file.display(),
                    if needs_memory {
                        ", with a larger --memory or on a larger machine"
                    } else {
                        ""
                    },
                    self.command_to_carry_on(file, target, samples, run_error)
                );
            }
            None if needs_memory => advice += ". It needs a larger --memory, or a larger machine.",
            None => advice += ".",
        }
        cause.context(Advice(advice))
    }

    /// For a run that finished in `time`, but whose result `cause` kept from being written.
    pub(super) fn not_written(&self, cause: Error, result: &Pattern, time: Duration) -> Error {
        if time < WORTH_SAVING_ELSEWHERE || cause.is::<OutputClosed>() {
            return cause;
        }
        let advice =
            match rescue(result, self.output_file(), "result", self.engine.options().memory) {
                Ok(file) => format!("The result is saved as {} instead.", file.display()),
                Err(error) => format!("Nor could the result be saved elsewhere: {error:#}"),
            };
        cause.context(Advice(advice))
    }

    /// This command again, from `file` and without an option that caused the stop. It needs no
    /// `--rule` or `--rules`, since the file holds the rule.
    fn command_to_carry_on(
        &self,
        file: &Path,
        target: &BigUint,
        samples: Option<&PopulationFile>,
        cause: Option<&RunError>,
    ) -> String {
        let mut options = self.engine.options();
        options.memory.take_if(|_| cause == Some(&RunError::OutOfMemory));
        options.engine.take_if(|_| matches!(cause, Some(RunError::Gpu(_))));
        let mut command = format!("lidka run {} --until {target}", shell_word(file));
        let mut add = |option: &str, value: Option<String>| {
            command.extend(value.map(|value| format!(" {option} {value}")));
        };
        add("-o", self.output.as_deref().map(shell_word));
        add("--population", self.population.file.as_deref().map(shell_word));
        add("--every", samples.map(|samples| samples.interval().to_string()));
        add("--theme", self.population.theme.map(|theme| theme.to_string()));
        add("--threads", options.threads.map(|threads| threads.to_string()));
        add("--cpu", options.cpu.map(|cpu| cpu.to_string()));
        add("--engine", options.engine.map(|engine| engine.to_string()));
        add("--memory", options.memory.map(exact_size));
        command + if self.json { " --json" } else { "" }
    }
}

/// A path as one word of a POSIX shell, which cannot be taken for an option.
fn shell_word(path: &Path) -> String {
    let path = path.to_string_lossy();
    let path = if path.starts_with('-') && path != "-" { format!("./{path}") } else { path.into() };
    shlex::try_quote(&path).expect("an argument holds no NUL").into()
}

fn exact_size(bytes: u64) -> String {
    let unit = (bytes.trailing_zeros() / 10).min(3);
    format!("{}{}", bytes >> (10 * unit), ["B", "KiB", "MiB", "GiB"][unit as usize])
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use clap::Parser;
    use lidka::gpu::{Block, DeviceBoard, Driver, Task};
    use lidka::{ReadOptions, Rect};

    use super::*;

    /// A card that holds a still life. It is lost in the first run after its cells have come back.
    struct FailingCard {
        blocks: Vec<([i64; 2], Block)>,
        has_been_read: bool,
    }

    struct FailingDriver;

    impl Driver for FailingDriver {
        fn has_hardware(&self) -> bool {
            false
        }

        fn load(&self, task: &Task<'_>) -> Result<Box<dyn DeviceBoard>, RunError> {
            let blocks = task.blocks.iter().map(|&(position, block)| (position, *block)).collect();
            Ok(Box::new(FailingCard { blocks, has_been_read: false }))
        }
    }

    impl DeviceBoard for FailingCard {
        fn device_name(&self) -> &str {
            "the card"
        }

        fn advance(&mut self, _: u64, _: bool, _: Duration) -> Result<u64, RunError> {
            if self.has_been_read {
                return Err(RunError::Gpu("the card was lost".into()));
            }
            // Long enough for a checkpoint to fall due.
            std::thread::sleep(Duration::from_millis(1001));
            Ok(40)
        }

        fn survey(&mut self) -> Result<(u64, Option<Rect>), RunError> {
            unreachable!("a run that stops short has no summary")
        }

        fn read(&mut self, receive: &mut dyn FnMut([i64; 2], &Block)) -> Result<(), RunError> {
            self.blocks.iter().for_each(|(position, block)| receive(*position, block));
            self.has_been_read = true;
            Ok(())
        }
    }

    #[test]
    fn a_lost_gpu_leaves_its_checkpoint_and_a_command_that_does_without_it() {
        lidka::gpu::install(Arc::new(FailingDriver));
        let folder = tempfile::tempdir().unwrap();
        let output = folder.path().join("out.rle");
        let words = "lidka run block --rule B3/S23:T9,9 -g 100 --engine gpu -o".split(' ');
        let cli = crate::Cli::parse_from(words.chain(output.to_str()));
        let message = format!("{:#}", cli.command.execute().unwrap_err());
        assert!(message.starts_with("Stopped at generation 40,"), "{message}");
        assert!(
            message.ends_with("the card was lost") && !message.contains("--engine"),
            "{message}"
        );
        let saved = ReadOptions::default().read_file(folder.path().join("out.unfinished.rle"));
        let saved = saved.unwrap().pattern;
        assert_eq!((saved.generation(), saved.population()), (&40_u8.into(), 4_u8.into()));
    }

    #[test]
    fn paths_and_sizes_survive_being_typed_again() {
        let words = ["a b.rle", "-x.mc", "-", "$HOME"].map(|path| shell_word(Path::new(path)));
        assert_eq!(words, ["'a b.rle'", "./-x.mc", "-", "'$HOME'"]);
        assert_eq!([96 << 20, 8 << 40, 1000].map(exact_size), ["96MiB", "8192GiB", "1000B"]);
    }
}
