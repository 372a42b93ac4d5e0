//! Keeps the work of a run that could not end as asked.
//!
//! The pattern goes to a new file: beside the output, or else in the system's temporary folder, or
//! else in the working one; in the output's format if possible, and else as macrocell, which holds
//! any pattern.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use anyhow::Result;
use lidka::{Format, Pattern};

/// Saves a pattern that was meant for `output`, under a name that includes `label`.
pub fn save(
    pattern: &Pattern,
    output: Option<&Path>,
    label: &str,
    memory: Option<u64>,
) -> Result<PathBuf> {
    let preferred = output.map_or(Ok(Format::Macrocell), Format::of_path)?;
    let save_in = |stem: &Path, format| {
        let file = claim_name(stem, label, format)?;
        pattern.save_within(&file, memory).inspect_err(|_| _ = fs::remove_file(&file))?;
        anyhow::Ok(file)
    };
    let save_as = |stem: &Path| {
        save_in(stem, preferred).or_else(|error| match preferred {
            Format::Macrocell => Err(error),
            _ => save_in(stem, Format::Macrocell),
        })
    };
    let beside_output = output.and_then(|output| save_as(&without_extensions(output)).ok());
    beside_output
        .map_or_else(|| save_as(&env::temp_dir().join("lidka")), Ok)
        .or_else(|_| save_as(Path::new("lidka")))
}

fn without_extensions(output: &Path) -> PathBuf {
    let stem = output.with_extension("");
    if Format::of_path(&stem).is_ok() { stem.with_extension("") } else { stem }
}

/// Creates `STEM.LABEL.EXTENSION`, with a number added if that name is taken. Creating the file
/// claims the name, even against another run that is stopping too.
fn claim_name(stem: &Path, label: &str, format: Format) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let mut name = stem.as_os_str().to_owned();
        name.push(format!(".{label}{suffix}.{}", format.extension()));
        match File::create_new(&name) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            outcome => return outcome.map(|_| name.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use lidka::{ReadOptions, Rect};

    use super::*;

    fn assert_holds(file: &Path, pattern: &Pattern) {
        assert_eq!(&ReadOptions::default().read_file(file).unwrap().pattern, pattern);
    }

    #[test]
    fn a_pattern_too_large_for_the_format_is_saved_as_macrocell() {
        let folder = tempfile::tempdir().unwrap();
        let huge = Pattern::default().filled(&Rect::new(0, 0, 1_u64 << 40, 1_u64 << 40), 1);
        let file = save(&huge, Some(&folder.path().join("v1.2.rle.gz")), "result", None).unwrap();
        assert_eq!(file, folder.path().join("v1.2.result.mc"));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        assert_holds(&file, &huge);
    }

    #[test]
    fn without_a_folder_to_write_in_the_temporary_one_is_used() {
        let blinker = Pattern::from_cells([(0, 0), (1, 0), (2, 0)]);
        for output in [None, Some(Path::new("no/such/folder/out.rle"))] {
            let file = save(&blinker, output, "test", None).unwrap();
            assert!(file.starts_with(env::temp_dir()));
            assert_holds(&file, &blinker);
            fs::remove_file(file).unwrap();
        }
    }
}
