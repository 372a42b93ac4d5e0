//! `lidka objects`: a pattern as named objects, and whatever is left over.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use lidka::analysis::{Object, Objects as Found};
use lidka::count::with_commas;
use lidka::file::{check_writable, write_atomically};
use lidka::picture::{PictureOptions, Theme};
use lidka::{BigInt, Rule};
use serde_json::{Map, json};

use crate::args::{PatternArgs, ScanArgs, ViewArgs, theme_parser};
use crate::console;
use crate::destination::{Destination, refuse_inputs};
use crate::failure::cannot_write;
use crate::listing::{self, decimal};
use crate::signals::Signals;
use crate::table::Table;

const EXAMPLES: &str = "\
Examples:
  lidka objects acorn -g 5206
  lidka objects synthesis.rle --list
  lidka objects circuit.mc --region 0,0,300,200 -o circuit.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Objects {
    /// List each object, with its position, orientation, phase and velocity
    #[arg(long)]
    list: bool,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    /// Draw the objects, outlined and named, as .png or .svg
    #[arg(short, long, value_name = "PICTURE")]
    output: Option<PathBuf>,
    /// The picture's colours
    #[arg(long, default_value_t, value_parser = theme_parser(), requires = "output")]
    theme: Theme,
    /// Save the cells that are in no object, as a pattern
    #[arg(long, value_name = "FILE")]
    other: Option<PathBuf>,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    pattern: PatternArgs,
    #[command(flatten)]
    scan: ScanArgs,
}

impl Objects {
    pub fn execute(&self) -> Result<()> {
        // Whatever can be refused is refused before a long run.
        if let Some(file) = &self.output {
            is_svg(file)
                .and_then(|_| Ok(check_writable(file)?))
                .with_context(|| cannot_write(file))?;
        }
        if let Some(file) = &self.other {
            refuse_inputs(file, [&self.pattern.pattern])?;
            Destination::File(file).check(&Rule::default())?;
        }
        let signals = Signals::catch()?;
        let pattern = self.view.load(&self.pattern, &self.scan, &signals)?;
        let (found, list, other) =
            self.scan.run("listing objects", self.view.region.as_ref(), &signals, |scan| {
                let found = pattern.objects(scan)?;
                let list = self.list.then(|| found.list(scan)).transpose()?;
                let other = self.other.as_ref().map(|_| found.other(scan)).transpose()?;
                Ok((found, list, other))
            })?;
        if let Some((file, other)) = self.other.as_ref().zip(other) {
            Destination::File(file).write_whole(
                &other,
                self.scan.engine.options().memory,
                &signals,
            )?;
        }
        if let Some(file) = &self.output {
            self.draw(&found, file, &signals).with_context(|| cannot_write(file))?;
        }
        if self.json { print_json(&found, list.as_deref()) } else { print(&found, list.as_deref()) }
    }

    fn draw(&self, found: &Found, file: &Path, signals: &Signals) -> Result<()> {
        let options = PictureOptions {
            region: self.view.region.clone(),
            theme: self.theme,
            ..Default::default()
        };
        let (picture, is_svg) = (found.picture(&options)?, is_svg(file)?);
        // A signal must now wait for the unfinished file to be removed.
        signals.defer();
        write_atomically(file, |output| {
            if is_svg { picture.write_svg(output) } else { picture.write_png(output) }
        })?;
        signals.stop_deferring();
        Ok(())
    }
}

fn is_svg(file: &Path) -> Result<bool> {
    match file.extension().map(|end| end.to_ascii_lowercase()) {
        Some(end) if end == "svg" || end == "png" => Ok(end == "svg"),
        _ => bail!("the extension names no format for this picture: use .png or .svg"),
    }
}

fn print(found: &Found, list: Option<&[Object]>) -> Result<()> {
    console::print(found)?;
    if found.kinds().is_empty() {
        return Ok(());
    }
    let mut kinds = Table::new([true, false, false]);
    kinds.extend(found.kinds().iter().map(|kind| {
        [with_commas(&kind.count), kind.name.unwrap_or_default().into(), kind.apgcode.clone()]
    }));
    console::print(format_args!("\n{kinds}{}", if list.is_some() { "\n" } else { "" }))?;
    #[rustfmt::skip]
    let headings = [
        ("x", true), ("y", true), ("Object", false), ("Transform", false), ("Phase", true),
        ("Velocity", false), ("Lane", true), ("Timing", true),
    ];
    list.map_or(Ok(()), |list| listing::print_table(headings, list, row))
}

fn row(object: &Object) -> [String; 8] {
    let optional =
        |number: Option<BigInt>| number.map(|number| number.to_string()).unwrap_or_default();
    let velocity = match object.displacement() {
        (0, 0) => String::new(),
        (dx, dy) => format!("({dx},{dy})c/{}", object.period()),
    };
    [
        object.x().to_string(),
        object.y().to_string(),
        object.name().unwrap_or(object.apgcode()).into(),
        object.transform().name().into(),
        object.phase().to_string(),
        velocity,
        optional(object.lane()),
        optional(object.timing()),
    ]
}

fn print_json(found: &Found, list: Option<&[Object]>) -> Result<()> {
    let census =
        found.kinds().iter().map(|kind| (kind.apgcode.clone(), kind.count.to_string().into()));
    let summary =
        json!({ "census": Map::from_iter(census), "other_cells": found.other_cells().to_string() });
    listing::print_json(&summary, list.map(|list| ("objects", list)), write_json)
}

fn write_json(output: &mut dyn Write, object: &Object) -> io::Result<()> {
    let (bounds, (dx, dy)) = (object.bounds(), object.displacement());
    write!(
        output,
        r#"{{"apgcode":"{}","name":{},"x":"{}","y":"{}","width":{},"height":{},"transform":"{}","phase":{},"period":{},"dx":{dx},"dy":{dy},"lane":{},"timing":{}}}"#,
        object.apgcode(),
        json!(object.name()),
        bounds.x,
        bounds.y,
        bounds.width,
        bounds.height,
        object.transform().name(),
        object.phase(),
        object.period(),
        decimal(object.lane()),
        decimal(object.timing()),
    )
}
