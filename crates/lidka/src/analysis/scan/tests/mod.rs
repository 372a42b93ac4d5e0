//! Listing, finding and rewinding against naive versions on plain maps of cells.

mod find;
mod objects;
mod rewind;

use super::*;
use crate::reference::{Cells, Rng};
use crate::{BigInt, Pattern, ReadOptions, Rule, Transform};

fn read(text: &str, rule: &str) -> Pattern {
    ReadOptions { rule: Some(rule.into()), ..Default::default() }
        .resolve_name(text)
        .unwrap()
        .pattern
}

fn life(text: &str) -> Pattern {
    read(text, "B3/S23")
}

fn cells_of(pattern: &Pattern) -> Cells {
    pattern.cells().unwrap().map(|(x, y, state)| ((x, y), state)).collect()
}

fn pattern_of(cells: &Cells, rule: &Rule) -> Pattern {
    Pattern::from_states(cells.iter().map(|(&(x, y), &state)| (x, y, state)), rule.clone()).unwrap()
}

/// A pattern with the corner of its box at a position.
fn at(pattern: &Pattern, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Pattern {
    let bounds = pattern.bounds().unwrap();
    pattern.translated(x.into() - bounds.x, y.into() - bounds.y)
}

fn any_transform(rng: &mut Rng) -> Transform {
    rng.choice(Transform::ALL).unwrap()
}

/// 4^`doublings` copies of a pattern, `spacing` apart.
fn tiled(pattern: &Pattern, spacing: u32, doublings: u32) -> Pattern {
    (0..doublings).fold(pattern.clone(), |tiles, doubling| {
        let step = BigInt::from(spacing) << doubling;
        let row = tiles.union(&tiles.translated(step.clone(), 0));
        row.union(&row.translated(0, step))
    })
}

#[test]
fn a_scan_stops_when_asked_and_keeps_to_the_cap() {
    let options = ReadOptions { seed: Some(1), ..Default::default() };
    let (soup, dot) = (
        options.random(1500, 1500).unwrap().pattern,
        Query { border: 0, ..Query::new(life("o!")) },
    );
    let cancelled = Scan { keep_going: &|_| false, ..Scan::default() };
    let capped = Scan {
        options: Options { memory: Some(4 << 20), ..Options::default() },
        ..Scan::default()
    };
    for (scan, error) in
        [(cancelled, ScanError::Cancelled), (capped, crate::RunError::OutOfMemory.into())]
    {
        assert_eq!(soup.objects(&scan).unwrap_err(), error);
        assert_eq!(soup.find(&dot, &scan).unwrap_err(), error);
        assert_eq!(soup.rewound(1_u8, &scan).unwrap_err(), error);
        assert_eq!(soup.components(1, &scan).unwrap_err(), error);
    }
}

#[test]
fn components_are_the_cells_that_chains_of_steps_join() {
    let (mut rng, rule) = (Rng::with_seed(1), "/2/5".parse().unwrap());
    for distance in [1, 1, 2, 5] {
        let cell = |rng: &mut Rng| ((rng.i64(-70..70), rng.i64(-9..9)), rng.u8(1..5));
        let mut left: Cells = (0..600 / distance).map(|_| cell(&mut rng)).collect();
        let found = pattern_of(&left, &rule).components(distance as u32, &Scan::default()).unwrap();
        let mut expected = Vec::new();
        while let Some(first) = left.keys().copied().min_by_key(|&(x, y)| (y, x)) {
            let (mut component, mut pending) = (Cells::new(), vec![first]);
            while let Some((x, y)) = pending.pop() {
                let Some(state) = left.remove(&(x, y)) else { continue };
                component.insert((x, y), state);
                pending.extend(
                    left.keys()
                        .filter(|other| (other.0 - x).abs().max((other.1 - y).abs()) <= distance),
                );
            }
            expected.push(component);
        }
        assert_eq!(Vec::from_iter(found.iter().map(cells_of)), expected);
    }
}
