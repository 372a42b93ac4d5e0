//! Keeps the work of a run that is stopped or killed.
//!
//! The pattern goes to a new file: beside the output, or else in the user's state folder, or else in
//! the working one. It has the output's format if possible, and otherwise macrocell, which holds any
//! pattern. Invariant: only the run that made a file, or that carries on from it, replaces or removes it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use num_bigint::BigUint;
use web_time::Instant;

use super::population_file::{PopulationFile, samples_beside};
use super::{SaveSchedule, Universe};
use crate::format::WriteError;
use crate::{Format, Pattern};

const LABEL: &str = "unfinished";
/// Late enough to cost a short run nothing. The gaps double, so there are two more measurements by
/// the first save, at a minute.
const FIRST_MEASUREMENT: Duration = Duration::from_secs(15);
/// The cost of the first save is judged by writing a square whose side is 2 to this power.
const SAMPLE_LEVEL: u32 = 10;
/// Multiplies the estimate of a save's time, since the sample stays in the cache and is not written
/// to disk.
const ESTIMATE_MARGIN: f64 = 2.0;

/// The latest saved generation of a run, which is `out.unfinished.mc` for the output `out.mc`.
///
/// ```
/// use lidka::universe::Checkpoint;
/// # let folder = tempfile::tempdir()?;
/// # let output = folder.path().join("out.mc");
///
/// let acorn: lidka::Pattern = "bo$3bo$2o2b3o!".parse()?;
/// let mut universe = lidka::Universe::new(&acorn)?;
/// let mut checkpoint = Checkpoint::new(Some(&output), acorn.generation());
/// while !universe.run_toward(&5206_u32.into(), std::time::Duration::from_secs(1))? {
///     checkpoint.save_if_due(&mut universe, None)?;
/// }
/// universe.into_pattern().save(&output)?;
/// checkpoint.remove();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Checkpoint {
    output: Option<PathBuf>,
    file: Option<PathBuf>,
    /// The generation in the file, or else the one that the run started from.
    generation: BigUint,
    has_been_due: bool,
    saves: SaveSchedule,
    /// When to note the size of a growing pattern, which decides when and how it can be saved.
    measurements: SaveSchedule,
}

impl Checkpoint {
    /// For a run that starts now from this generation, and whose result is meant for `output`.
    pub fn new(output: Option<&Path>, generation: &BigUint) -> Self {
        Self {
            output: output.map(Path::to_owned),
            file: None,
            generation: generation.clone(),
            has_been_due: false,
            saves: SaveSchedule::for_run(),
            measurements: SaveSchedule::new(FIRST_MEASUREMENT, Duration::MAX, Instant::now),
        }
    }

    /// Takes over the file that the run starts from, if it is an earlier checkpoint for the same
    /// output. One with samples of the population is left alone, unless this run continues them.
    pub fn adopt(&mut self, source: &Path, continues_samples: bool) {
        let is_checkpoint = |output: &Path| {
            let folder = |file| std::path::absolute(file).ok()?.parent()?.canonicalize().ok();
            let (name, stem) = (stem(source), stem(output));
            let rest = name.file_name()?.to_str()?.strip_prefix(stem.file_name()?.to_str()?)?;
            let number = rest.strip_prefix('.')?.strip_prefix(LABEL)?;
            let is_ours = number.is_empty() || number.strip_prefix('-')?.parse::<u32>().is_ok();
            Some(is_ours && source.is_file() && folder(source)? == folder(output)?)
        };
        if self.output.as_deref().and_then(is_checkpoint) == Some(true)
            && (continues_samples || !samples_beside(source).exists())
        {
            self.file = Some(source.into());
        }
    }

    /// The file and its generation, once there is one.
    pub fn saved(&self) -> Option<(&Path, &BigUint)> {
        Some((self.file.as_deref()?, &self.generation))
    }

    /// Saves the run within its memory cap, if [`SaveSchedule::for_run`] says that it is time to.
    ///
    /// # Errors
    /// If the pattern or the samples cannot be written. The run may go on, and try again later.
    pub fn save_if_due(
        &mut self,
        universe: &mut Universe,
        samples: Option<&PopulationFile>,
    ) -> Result<(), WriteError> {
        self.measurements.save_if_due(|| {
            let pattern = universe.measure();
            let format = self.output.as_deref().and_then(|output| Format::of_path(output).ok());
            let sample = pattern.with_tree(pattern.tree().fullest_part(SAMPLE_LEVEL));
            let factor = pattern.memory() as f64 / sample.memory().max(1) as f64;
            let trial = || _ = format.unwrap_or(Format::Macrocell).write(&sample, io::sink());
            self.saves.estimate(ESTIMATE_MARGIN * factor, trial);
            Ok::<_, WriteError>(())
        })?;
        let mut saves = self.saves.clone();
        let outcome = saves.save_if_due(|| {
            self.has_been_due = true;
            universe.lend_pattern(|pattern, memory| self.save(pattern, memory, samples))
        });
        self.saves = saves;
        outcome
    }

    /// Saves the pattern at which the run has stopped, unless it was short and was to write no file.
    ///
    /// # Errors
    /// If the pattern or the samples cannot be written.
    pub fn save_on_stop(
        &mut self,
        pattern: impl FnOnce() -> Pattern,
        memory: Option<u64>,
        samples: Option<&PopulationFile>,
    ) -> Result<(), WriteError> {
        let is_worth_it = self.output.is_some() || samples.is_some() || self.has_been_due;
        if is_worth_it { self.save(&pattern(), memory, samples) } else { Ok(()) }
    }

    /// Removes the file and its samples, once the result is safe.
    pub fn remove(self) {
        if let Some(file) = &self.file {
            remove(file);
        }
    }

    fn save(
        &mut self,
        pattern: &Pattern,
        memory: Option<u64>,
        samples: Option<&PopulationFile>,
    ) -> Result<(), WriteError> {
        if *pattern.generation() == self.generation {
            return Ok(());
        }
        // The samples go first, since carrying on can drop later ones but not make up earlier ones.
        let mut sampled = Ok(());
        let mut write = |file: &Path| {
            sampled = samples.map_or(Ok(()), |samples| samples.save_beside(file));
            pattern.save_within(file, memory)
        };
        if self.file.as_deref().is_none_or(|file| write(file).is_err()) {
            let file = write_new(self.output.as_deref(), LABEL, write)?;
            // If the samples could not be saved, the old checkpoint has the only copy of them.
            if let Some(old) = self.file.replace(file)
                && sampled.is_ok()
            {
                remove(&old);
            }
        }
        self.generation = pattern.generation().clone();
        Ok(sampled?)
    }
}

/// Saves a pattern that was meant for `output` in a new file, such as `out.LABEL.mc`, within a
/// memory cap. Without an output, or if its folder fails, the file goes to the user's state folder.
///
/// # Errors
/// If no folder takes the file.
pub fn rescue(
    pattern: &Pattern,
    output: Option<&Path>,
    label: &str,
    memory: Option<u64>,
) -> Result<PathBuf, WriteError> {
    write_new(output, label, |file| pattern.save_within(file, memory))
}

fn write_new(
    output: Option<&Path>,
    label: &str,
    mut write: impl FnMut(&Path) -> Result<(), WriteError>,
) -> Result<PathBuf, WriteError> {
    let preferred = output.map_or(Ok(Format::Macrocell), Format::of_path)?;
    let mut write_at = |stem: &Path| {
        let mut write_as = |format| {
            let file = claim_name(stem, label, format)?;
            write(&file).inspect_err(|_| remove(&file)).map(|()| file)
        };
        match write_as(preferred) {
            Err(_) if preferred != Format::Macrocell => write_as(Format::Macrocell),
            outcome => outcome,
        }
    };
    (output.and_then(|output| write_at(&stem(output)).ok()))
        .or_else(|| write_at(&state_folder()?.join("lidka")).ok())
        .map_or_else(|| write_at(Path::new("lidka")), Ok)
}

/// Only Linux has a folder for state apart from the one for data.
fn state_folder() -> Option<PathBuf> {
    let folder = dirs::state_dir().or_else(dirs::data_local_dir)?.join("lidka");
    fs::create_dir_all(&folder).ok().map(|()| folder)
}

/// A pattern file's path without its format's extension or `.gz`.
fn stem(file: &Path) -> PathBuf {
    let stem = file.with_extension("");
    if Format::of_path(&stem).is_ok() { stem.with_extension("") } else { stem }
}

/// Creates `STEM.LABEL.EXTENSION`, with a number added if that name is taken. Creating the file
/// claims the name, even against another run that is stopping too.
fn claim_name(stem: &Path, label: &str, format: Format) -> io::Result<PathBuf> {
    let names = (1..).map(|number| {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let mut name = stem.as_os_str().to_owned();
        name.push(format!(".{label}{suffix}.{}", format.extension()));
        PathBuf::from(name)
    });
    (names.filter(|name| !samples_beside(name).exists()))
        .map(|name| File::create_new(&name).map(|_| name))
        .find(|claim| !matches!(claim, Err(error) if error.kind() == io::ErrorKind::AlreadyExists))
        .expect("the numbers never run out")
}

/// A file that cannot be removed is only untidy, so that is no failure.
fn remove(file: &Path) {
    _ = fs::remove_file(file);
    _ = fs::remove_file(samples_beside(file));
}

#[cfg(all(test, not(target_family = "wasm")))]
mod tests {
    use super::super::schedule::tests::{schedule, wait};
    use super::*;
    use crate::{BuiltIn, EngineKind, Options, Rect};

    fn acorn() -> Pattern {
        BuiltIn::named("acorn").unwrap().pattern()
    }

    fn files(folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[test]
    fn a_run_keeps_one_file_up_to_date_from_its_first_minute_to_its_end() {
        let engines = [None, Some(EngineKind::Tiles), Some(EngineKind::Hash)];
        for (engine, is_full) in engines.into_iter().flat_map(|it| [(it, false), (it, true)]) {
            let folder = tempfile::tempdir().unwrap();
            let options = Options { engine, ..Options::default() };
            let mut universe = Universe::with_options(&acorn(), &options).unwrap();
            if is_full {
                universe.cap = 0;
            }
            let mut checkpoint = Checkpoint {
                saves: schedule(60, 60),
                ..Checkpoint::new(Some(&folder.path().join("out.mc")), &BigUint::ZERO)
            };
            for saved in [None, Some(200_u32), Some(200), Some(400), Some(400)] {
                universe.advance(100_u8).unwrap();
                wait(30);
                checkpoint.save_if_due(&mut universe, None).unwrap();
                let found = Pattern::load(folder.path().join("out.unfinished.mc")).ok();
                assert_eq!(found, saved.map(|generation| acorn().advance(generation).unwrap()));
            }
            assert_eq!(universe.pattern(), acorn().advance(500_u32).unwrap());
            checkpoint.remove();
            assert_eq!(files(folder.path()), [""; 0]);
        }
    }

    #[test]
    fn a_pattern_that_outgrows_its_format_moves_to_macrocell() {
        let folder = tempfile::tempdir().unwrap();
        let output = folder.path().join("v1.2.rle.gz");
        let mut checkpoint = Checkpoint::new(Some(&output), &BigUint::ZERO);
        checkpoint.save(&acorn().with_generation(1_u8), None, None).unwrap();
        assert_eq!(files(folder.path()), ["v1.2.unfinished.rle"]);

        let huge = Pattern::default().filled(&Rect::new(0, 0, 1_u64 << 40, 1_u64 << 40), 1);
        checkpoint.save(&huge.with_generation(2_u8), None, None).unwrap();
        assert_eq!(files(folder.path()), ["v1.2.unfinished.mc"]);
        assert_eq!(Pattern::load(checkpoint.saved().unwrap().0).unwrap(), huge);
    }

    #[test]
    fn only_a_checkpoint_for_the_same_output_is_taken_over() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("old")).unwrap();
        fs::write(folder.path().join("out.unfinished-3.mc.csv"), "").unwrap();
        for (source, is_adopted) in [
            ("out.unfinished.mc", true),
            ("old/../out.unfinished-2.rle", true),
            ("out.unfinished-3.mc", false),
            ("out.unfinished-mine.mc", false),
            ("old/out.unfinished.mc", false),
            ("other.unfinished.mc", false),
            ("out.mc", false),
        ] {
            let source = folder.path().join(source);
            acorn().save(&source).unwrap();
            let mut checkpoint =
                Checkpoint::new(Some(&folder.path().join("out.mc")), &BigUint::ZERO);
            checkpoint.adopt(&source, false);
            checkpoint.remove();
            assert_eq!(source.exists(), !is_adopted, "{}", source.display());
        }
    }

    #[test]
    fn samples_carry_on_from_a_checkpoint_as_if_the_run_had_never_stopped() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let sampler = |file: &str, from: &Pattern, every: Option<u8>, source: Option<&Path>| {
            let universe = Universe::new(from).unwrap();
            let every = every.map(BigUint::from);
            PopulationFile::new(&path(file), &universe, 1000_u32.into(), every, source)
                .map(|samples| (samples, universe))
        };
        let finish = |(mut samples, mut universe): (PopulationFile, Universe)| {
            while !samples.run_for(&mut universe, Duration::MAX).unwrap() {}
            samples.write("Acorn", crate::picture::Theme::Light).unwrap();
            samples
        };
        for (whole, carried) in [("whole.csv", "carried.csv"), ("whole.svg", "carried.svg")] {
            // These samples run past each checkpoint, as after a kill between saving the two.
            let samples = finish(sampler(whole, &acorn(), Some(7), None).unwrap());
            for stop in [1_u32, 69, 70, 999] {
                let reached = acorn().advance(stop).unwrap();
                let mut checkpoint = Checkpoint::new(Some(&path("out.mc")), &BigUint::ZERO);
                checkpoint.save(&reached, None, Some(&samples)).unwrap();
                let source = Some(checkpoint.saved().unwrap().0);
                finish(sampler(carried, &reached, None, source).unwrap());
                assert_eq!(fs::read(path(carried)).unwrap(), fs::read(path(whole)).unwrap());

                let refusal = sampler(carried, &reached, Some(8), source).unwrap_err();
                assert!(refusal.to_string().contains("7 generations apart"), "{refusal}");
            }
        }
    }
}
