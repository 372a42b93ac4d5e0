//! Looking for objects on the board, which may take seconds.
//!
//! The editor says which [`Search`] it wants, and is told the [`Findings`]. A front end runs the
//! search wherever it can be stopped. A program that never runs one links none of the analysis.

use lidka::analysis::{Limits, Object, Query, Scan, ScanError};
use lidka::count::with_commas;
use lidka::picture::Rgb;
use lidka::{BigUint, Pattern, Rect, Rule};

use crate::clip::off_grid;
use crate::point::Point;

/// More outlines than this would hide the cells, and slow every frame.
const MOST_OUTLINES: u32 = 5000;
/// Cells further than this from the part that is searched have no say in what lies there.
const MARGIN: u64 = 2048;
/// A cluster, which is picked where no object repeats, has only cells this near to the picked one.
const CLUSTER_REACH: u64 = 256;
/// The gaps that a cluster may have, tried in turn. The wide one joins a gun's parts, and is used
/// only if the result has a name.
const CLUSTER_GAPS: [u32; 2] = [10, 2];
/// So that a click is not kept waiting, a larger cluster is not run to find its name.
const MOST_CELLS_NAMED: u32 = 2000;

/// Something to look for in a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Search {
    /// The board.
    pub pattern: Pattern,
    /// What is wanted.
    pub target: Target,
    /// The part of the board to look in, if not all of it.
    pub region: Option<Rect>,
}

/// What a [`Search`] looks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// The object that this live cell belongs to.
    ObjectAt(Point),
    /// Every still life, oscillator and spaceship.
    Objects,
    /// Every copy of these cells, in any orientation and phase.
    CopiesOf(Pattern),
}

/// What a [`Search`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Findings {
    /// Such as `3 copies`, or the name of the one object.
    pub summary: String,
    /// Each thing that was found, unless there are too many to draw.
    pub outlines: Option<Vec<Outline>>,
}

/// The box around something that was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    /// Where it is.
    pub bounds: Rect,
    /// Its common name, or nothing.
    pub label: String,
    /// Tells still lifes, oscillators, spaceships and copies apart, on a dark or a light background.
    pub colour: Rgb,
}

const STILL_LIFE: Rgb = [88, 150, 240];
const OSCILLATOR: Rgb = [180, 110, 240];
const SPACESHIP: Rgb = [236, 92, 112];
const COPY: Rgb = [226, 84, 196];

impl Search {
    /// The cells that the answer depends on. A bounded board is kept whole, since its edges may join.
    pub fn cells(&self) -> Pattern {
        match self.region.as_ref().filter(|_| !self.pattern.rule().grid().is_bounded()) {
            Some(region) => self.pattern.cropped(&region.grown(MARGIN)),
            None => self.pattern.clone(),
        }
    }

    /// Looks for the target, with the options and the means of cancelling that `scan` has.
    ///
    /// # Errors
    /// As for [`Pattern::objects`] and [`Pattern::find`].
    pub fn run(&self, scan: &Scan) -> Result<Findings, ScanError> {
        let (cells, within) = (self.cells(), Scan { region: self.region.clone(), ..scan.clone() });
        let are_few = |count: &BigUint| *count <= MOST_OUTLINES.into();
        match &self.target {
            Target::ObjectAt(cell) => object_at(&cells, cell, scan),
            Target::Objects => {
                let objects = cells.objects(&within)?;
                let list = are_few(&objects.total()).then(|| objects.list(&within)).transpose()?;
                let outlines = list.map(|list| list.iter().map(outline_of).collect());
                Ok(Findings { summary: objects.to_string(), outlines })
            }
            Target::CopiesOf(what) => {
                let copies = cells.find(&Query::new(what.clone()), &within)?;
                let list = are_few(copies.count()).then(|| copies.list(&within)).transpose()?;
                let outlines =
                    list.map(|list| list.into_iter().map(|copy| unnamed(copy.bounds)).collect());
                let noun = if *copies.count() == BigUint::ONE { "copy" } else { "copies" };
                Ok(Findings {
                    summary: format!("{} {noun}", with_commas(copies.count())),
                    outlines,
                })
            }
        }
    }
}

fn outline_of(object: &Object) -> Outline {
    let colour = match (object.displacement(), object.period()) {
        ((0, 0), 1) => STILL_LIFE,
        ((0, 0), _) => OSCILLATOR,
        _ => SPACESHIP,
    };
    Outline { bounds: object.bounds(), label: object.name().unwrap_or_default().into(), colour }
}

fn unnamed(bounds: Rect) -> Outline {
    Outline { bounds, label: String::new(), colour: COPY }
}

/// The object that has this cell or, if nothing there repeats by itself, the cells around it.
fn object_at(pattern: &Pattern, cell: &Point, scan: &Scan) -> Result<Findings, ScanError> {
    let (summary, bounds) = match pattern.object_at(&cell.x, &cell.y, scan) {
        Ok(Some(object)) => (description_of(&object), object.bounds()),
        Ok(None) | Err(ScanError::NoApgcodes(_) | ScanError::LiveBackground(_)) => {
            cluster_at(pattern, cell, scan)?
        }
        Err(error) => return Err(error),
    };
    Ok(Findings { summary, outlines: Some(vec![unnamed(bounds)]) })
}

fn description_of(object: &Object) -> String {
    let (name, period) = (object.name().unwrap_or(object.apgcode()), object.period());
    match object.lane().zip(object.timing()) {
        Some((lane, timing)) => {
            format!("{name}: spaceship of period {period}, in lane {lane} with timing {timing}")
        }
        None if period == 1 => format!("{name}: still life"),
        None => format!("{name}: oscillator of period {period}"),
    }
}

fn cluster_at(pattern: &Pattern, cell: &Point, scan: &Scan) -> Result<(String, Rect), ScanError> {
    let near = pattern.cropped(&cell.rect().grown(CLUSTER_REACH)).without_marks();
    let near = off_grid(&near).unwrap_or(near);
    let (mut summary, mut cluster) = (None, Pattern::default());
    for gap in CLUSTER_GAPS {
        let has_cell = |part: &Pattern| part.get(cell.x.clone(), cell.y.clone()) != 0;
        cluster = near.components(gap, scan)?.into_iter().find(has_cell).unwrap_or_default();
        summary = named_headline(&cluster, scan)?;
        if summary.is_some() {
            break;
        }
    }
    let count = cluster.population();
    let cells = if count == BigUint::ONE { "cell" } else { "cells" };
    let summary = summary.unwrap_or_else(|| format!("{} {cells} with no name", with_commas(count)));
    Ok((summary, cluster.bounds().unwrap_or_else(|| cell.rect())))
}

/// What some cells are, if they have a name.
fn named_headline(cells: &Pattern, scan: &Scan) -> Result<Option<String>, ScanError> {
    if cells.population() > MOST_CELLS_NAMED.into() {
        return Ok(None);
    }
    // Enough for the acorn in Life. Other rules have few names, and may explode.
    let generations = if *cells.rule() == Rule::default() { 6000 } else { 200 };
    let limits = Limits { generations, time: None };
    let identity = cells.identify_within(limits, &scan.options, |_| (scan.keep_going)(0.0))?;
    Ok(identity.name().map(|_| identity.headline()))
}
