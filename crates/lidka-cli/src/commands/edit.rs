//! `lidka edit`: crops, turns, moves, converts or rewinds a pattern.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::error::ErrorKind;
use lidka::count::{parse_coordinate, parse_count};
use lidka::file::write_atomically;
use lidka::{BigInt, BigUint, Format, Pattern, Rect, Transform};

use crate::args::{PatternArgs, ScanArgs, parse_region};
use crate::commands::run::Summary;
use crate::console;
use crate::destination::Destination;
use crate::failure::cannot_write;
use crate::signals::Signals;

const EXAMPLES: &str = "\
The edits are made in the order of this list, whatever their order on the command line.

Examples:
  lidka edit post.rle --convert Life -o plain.rle
  lidka edit circuit.mc --crop 100,0,80,60 --transform rotate_clockwise -o part.rle
  lidka edit synthesis.rle --rewind 100 --bare";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Edit {
    /// Keep only these cells: left, top, width and height
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_region, allow_hyphen_values = true)]
    crop: Option<Rect>,
    /// Turn or mirror, keeping the top-left corner: rotate_clockwise, rotate_half, rotate_anticlockwise,
    /// flip_horizontal, flip_vertical, transpose or anti_transpose
    #[arg(long, value_name = "NAME", value_parser = parse_transform)]
    transform: Option<Transform>,
    /// Move right and down
    #[arg(long = "move", value_name = "X,Y", value_parser = parse_move, allow_hyphen_values = true)]
    shift: Option<(BigInt, BigInt)>,
    /// Change the states to suit another rule; history, super and standard are forms of its own
    #[arg(long, value_name = "RULE")]
    convert: Option<String>,
    /// Go back this many generations, after proving that the result runs forward to the pattern
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    rewind: Option<BigUint>,
    /// Write RLE with only its header and cells, for a forum post
    #[arg(long)]
    bare: bool,
    /// Save the result as .rle, .mc, .cells or .lif, with or without .gz; - prints it as RLE
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    pattern: PatternArgs,
    #[command(flatten)]
    scan: ScanArgs,
}

impl Edit {
    pub fn execute(&self) -> Result<()> {
        let destination = Destination::of(&self.output);
        let is_rle = self
            .output
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case(Format::Rle.extension()));
        if self.bare && !is_rle && destination != Destination::StandardOutput {
            return Err(
                clap::Error::raw(ErrorKind::ArgumentConflict, "--bare needs a .rle file").into()
            );
        }
        let (signals, memory) = (Signals::catch()?, self.scan.engine.options().memory);
        let source = self.pattern.load(memory)?;
        let mut pattern = self.rearranged(&source)?;
        destination.check(pattern.rule())?;
        if let Some(generations) = &self.rewind {
            pattern = self.scan.run("rewinding", None, &signals, |scan| {
                pattern.rewound(generations.clone(), scan)
            })?;
        }
        if pattern != source {
            pattern = pattern.as_edited();
        }
        if self.bare {
            write_text(&pattern.bare_rle()?, destination, &signals)?;
        } else {
            destination.write_whole(&pattern, memory, &signals)?;
        }
        match destination {
            Destination::StandardOutput => Ok(()),
            Destination::File(_) => console::print(Summary::of_pattern(&pattern, None)),
        }
    }

    /// Every edit but the rewind.
    fn rearranged(&self, source: &Pattern) -> Result<Pattern> {
        let mut pattern = source.clone();
        if let Some(region) = &self.crop {
            pattern = pattern.cropped(region);
            // Saved over its source, an empty pattern would lose everything.
            if let (true, Some(Rect { x, y, width, height })) =
                (pattern.is_empty(), source.bounds())
            {
                bail!("--crop leaves no cells: the pattern lies in {x},{y},{width},{height}");
            }
        }
        if let Some(transform) = self.transform {
            pattern = pattern.transformed(transform);
        }
        if let Some((dx, dy)) = &self.shift {
            pattern = pattern.translated(dx.clone(), dy.clone());
        }
        let Some(rule) = &self.convert else { return Ok(pattern.checked()?) };
        let library = self.pattern.reading.options(None)?.library;
        Ok(pattern
            .converted(library.parse_conversion(rule, pattern.rule()).context("--convert")?)?)
    }
}

fn write_text(text: &str, destination: Destination, signals: &Signals) -> Result<()> {
    let write = |output: &mut dyn Write| output.write_all(text.as_bytes());
    let Destination::File(file) = destination else { return console::output(write) };
    destination
        .guarded(signals, || write_atomically(file, write).with_context(|| cannot_write(file)))
}

fn parse_transform(text: &str) -> Result<Transform> {
    let names = || Transform::ALL.map(Transform::name).join(", ");
    Transform::named(text).with_context(|| format!("expected one of {}", names()))
}

fn parse_move(text: &str) -> Result<(BigInt, BigInt)> {
    let [dx, dy] = text.split(',').collect::<Vec<_>>()[..] else {
        bail!("expected the cells to move right and down, such as 10,-4");
    };
    Ok((parse_coordinate(dx)?, parse_coordinate(dy)?))
}
