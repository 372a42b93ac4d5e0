//! `lidka find`: every copy of a pattern within another, and another in its place.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use lidka::analysis::{Match, Query};
use lidka::count::with_commas;
use lidka::{BigUint, Pattern, Rect};
use serde_json::json;

use crate::args::{PatternArgs, ScanArgs, ViewArgs};
use crate::destination::{Destination, refuse_inputs};
use crate::signals::Signals;
use crate::{console, listing};

const EXAMPLES: &str = "\
Examples:
  lidka find gosper-gun glider -g 300
  lidka find circuit.mc xs7_178c --list
  lidka find circuit.mc piece.rle --ignore mask.rle
  lidka find circuit.mc old.rle --replace new.rle -o changed.mc";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Find {
    #[command(flatten)]
    pattern: PatternArgs,
    /// What to find, given in any way that PATTERN may be
    #[arg(help_heading = None)]
    what: OsString,
    #[command(flatten)]
    query: QueryArgs,
    #[command(flatten)]
    result: ResultArgs,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    scan: ScanArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Matching")]
struct QueryArgs {
    /// How far around each live cell the others must be dead; 0 lets other cells touch a match
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(..=i64::from(Query::MAX_BORDER)))]
    border: u32,
    /// Cells that do not matter, in the same coordinates as WHAT
    #[arg(long, value_name = "MASK")]
    ignore: Option<OsString>,
    /// Further cells that must be dead, in the same coordinates as WHAT
    #[arg(long, value_name = "MASK")]
    dead: Option<OsString>,
    /// Match only WHAT's own orientation
    #[arg(long)]
    same_orientation: bool,
    /// Match only WHAT's own phase
    #[arg(long)]
    same_phase: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = None)]
struct ResultArgs {
    /// List each match, with its position, orientation and phase
    #[arg(long)]
    list: bool,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    /// Put this in the place of each match, turned to suit
    #[arg(long, value_name = "WITH", requires = "output")]
    replace: Option<OsString>,
    /// Take each match out
    #[arg(long, requires = "output", conflicts_with = "replace")]
    delete: bool,
    /// Save the pattern after --replace or --delete, or else the matches alone; - prints it as RLE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Find {
    pub fn execute(&self) -> Result<()> {
        let ResultArgs { list, json, replace, delete, output } = &self.result;
        let destination = output.as_deref().map(Destination::of);
        Destination::refuse_to_share(destination, *json || *list, "--json or --list")?;
        if let Some(file) = output {
            // An edit of the pattern may take its place, but the matches alone may not.
            let searched = (replace.is_none() && !delete).then_some(&self.pattern.pattern);
            let pieces = [replace, &self.query.ignore, &self.query.dead].into_iter().flatten();
            refuse_inputs(file, pieces.chain([&self.what]).chain(searched))?;
            Destination::of(file).check(&lidka::Rule::default())?;
        }
        let signals = Signals::catch()?;
        let pattern = self.view.load(&self.pattern, &self.scan, &signals)?;
        let load = |piece: &Option<OsString>| {
            piece.as_ref().map(|piece| self.piece(piece, &pattern)).transpose()
        };
        let query = Query {
            pattern: self.piece(&self.what, &pattern)?,
            border: self.query.border,
            dead: load(&self.query.dead)?,
            ignore: load(&self.query.ignore)?,
            any_orientation: !self.query.same_orientation,
            any_phase: !self.query.same_phase,
        };
        let replacement = load(replace)?.or(delete.then(Pattern::default));
        let (count, list, result) =
            self.scan.run("searching", self.view.region.as_ref(), &signals, |scan| {
                let matches = pattern.find(&query, scan)?;
                let result = destination.map(|_| match &replacement {
                    Some(replacement) => matches.replaced(replacement, scan),
                    None => matches.cells(scan),
                });
                Ok((
                    matches.count().clone(),
                    list.then(|| matches.list(scan)).transpose()?,
                    result.transpose()?,
                ))
            })?;
        if let Some((destination, result)) = destination.zip(result) {
            destination.write_whole(&result, self.scan.engine.options().memory, &signals)?;
        }
        self.report(&count, list.as_deref(), destination)
    }

    /// Loads a pattern or a mask to match. If it fails in its own rule, it is read in that of `searched`.
    fn piece(&self, argument: &OsStr, searched: &Pattern) -> Result<Pattern> {
        let options = self.pattern.reading.options(self.scan.engine.options().memory)?;
        let loaded = options.or_in_rule(searched.rule(), |options| options.resolve(argument))?;
        Ok(self.pattern.reading.announce(loaded))
    }

    fn report(
        &self,
        count: &BigUint,
        list: Option<&[Match]>,
        destination: Option<Destination>,
    ) -> Result<()> {
        if self.result.json {
            let summary = json!({ "count": count.to_string() });
            return listing::print_json(
                &summary,
                list.map(|list| ("matches", list)),
                |output, found| {
                    let (Rect { x, y, width, height }, transform) =
                        (&found.bounds, found.transform.name());
                    write!(
                        output,
                        r#"{{"x":"{x}","y":"{y}","width":{width},"height":{height},"transform":"{transform}","phase":{}}}"#,
                        found.phase
                    )
                },
            );
        }
        let plural = if count.bits() == 1 { "" } else { "es" };
        let outcome = match self.result {
            ResultArgs { replace: Some(_), .. } => " replaced",
            ResultArgs { delete: true, .. } => " deleted",
            _ => "",
        };
        Destination::report(
            destination,
            format_args!("{} match{plural}{outcome}", with_commas(count)),
        )?;
        let Some(list @ [_, ..]) = list else { return Ok(()) };
        console::print("")?;
        listing::print_table(
            [("x", true), ("y", true), ("Transform", false), ("Phase", true)],
            list,
            |found| {
                let Match { bounds, transform, phase, .. } = found;
                [
                    bounds.x.to_string(),
                    bounds.y.to_string(),
                    transform.name().into(),
                    phase.to_string(),
                ]
            },
        )
    }
}
