use std::collections::BTreeSet;

use super::*;
use crate::reference;
use crate::{BigUint, Rect};

type Place = (i64, i64);

fn turned((x, y): Place, transform: Transform) -> Place {
    let (swap, mirror_x, mirror_y) = transform.steps();
    let (x, y) = if swap { (y, x) } else { (x, y) };
    (if mirror_x { -x } else { x }, if mirror_y { -y } else { y })
}

/// The live cells of each match, found by trying every phase and orientation at every live cell.
fn naive_find(searched: &Pattern, query: &Query, period: u64) -> BTreeSet<Cells> {
    let (cells, open) = (cells_of(searched), searched.rule().without_grid().unwrap());
    let wrapped = |(x, y)| searched.rule().grid().source_of(x, y).unwrap();
    let [dead, ignored] =
        [&query.dead, &query.ignore].map(|mask| mask.as_ref().map(cells_of).unwrap_or_default());
    let (mut matches, border) = (BTreeSet::new(), -i64::from(query.border)..=query.border.into());
    for phase in 0..if query.any_phase { period } else { 1 } {
        let live = reference::advance(&open, &cells_of(&query.pattern), 0, phase);
        let mut wanted: Cells = dead.keys().map(|&place| (place, 0)).collect();
        for (&(x, y), dx) in live.keys().flat_map(|place| border.clone().map(move |dx| (place, dx)))
        {
            wanted.extend(border.clone().map(|dy| ((x + dx, y + dy), 0)));
        }
        wanted.extend(live);
        wanted.retain(|place, _| !ignored.contains_key(place));
        for &transform in &Transform::ALL[..if query.any_orientation { 8 } else { 1 }] {
            let wanted = Vec::from_iter(
                wanted.iter().map(|(&place, &state)| (turned(place, transform), state)),
            );
            let Some(&((first_x, first_y), _)) = wanted.iter().find(|(_, state)| *state != 0)
            else {
                continue;
            };
            for &(x, y) in cells.keys() {
                let placed = wanted.iter().map(|&((dx, dy), state)| {
                    (wrapped((x + dx - first_x, y + dy - first_y)), state)
                });
                if placed
                    .clone()
                    .all(|(place, state)| cells.get(&place).copied().unwrap_or(0) == state)
                {
                    matches.insert(placed.filter(|&(_, state)| state != 0).collect());
                }
            }
        }
    }
    matches
}

#[test]
fn find_agrees_with_a_naive_search() {
    let (mut rng, scan, mut total) = (Rng::with_seed(1), Scan::default(), 0);
    let targets = [
        ("glider", "B3/S23", 4),
        ("block", "B3/S23", 1),
        ("eater", "B3/S23", 1),
        ("beacon", "B3/S23", 2),
        ("lwss", "B3/S23", 4),
        ("2o$o!", "B3/S23", 1),
        ("2o70bo$70$bo!", "B3/S23", 1),
        ("2A$2B!", "/2/3", 1),
        ("A2C$B!", "WireWorld", 1),
    ];
    for (text, rule, period) in targets.into_iter().cycle().take(54) {
        let what = read(text, rule);
        let is_on_torus = rng.u8(..3) == 0;
        let rule: Rule =
            format!("{rule}{}", if is_on_torus { ":T190,170" } else { "" }).parse().unwrap();
        let mut mask = || {
            let cells = Vec::from_iter((0..4).map(|_| (rng.i64(-2..5), rng.i64(1..5))));
            Some(Pattern::from_cells(cells)).filter(|_| rng.bool())
        };
        let query = Query {
            dead: mask(),
            ignore: mask(),
            border: rng.u32(..3),
            any_orientation: rng.u8(..4) > 0,
            any_phase: rng.u8(..4) > 0 && rule.states() == 2,
            pattern: what.clone(),
        };
        let mut cells = Cells::new();
        let mut add = |(x, y), state| cells.insert(rule.grid().source_of(x, y).unwrap(), state);
        for _ in 0..40 {
            let copy =
                what.advance(rng.u64(..period)).unwrap().transformed(any_transform(&mut rng));
            let copy = copy.translated(rng.i64(-100..100), rng.i64(-100..100));
            cells_of(&copy).into_iter().for_each(|(place, state)| _ = add(place, state));
            (0..8).for_each(|_| _ = add((rng.i64(-100..100), rng.i64(-100..100)), 1));
        }
        let searched = pattern_of(&cells, &rule);
        let (expected, found) =
            (naive_find(&searched, &query, period), searched.find(&query, &scan).unwrap());
        assert_eq!(*found.count(), expected.len().into(), "{text} in {rule}: {query:?}");
        total += expected.len();
        let matched: Cells = expected.into_iter().flatten().collect();
        assert_eq!(cells_of(&found.cells(&scan).unwrap()), matched);
        cells.retain(|place, _| !matched.contains_key(place));
        assert_eq!(cells_of(&found.replaced(&Pattern::default(), &scan).unwrap()), cells);
        if query.ignore.is_none() && !is_on_torus {
            let copy = |found: Match| {
                at(
                    &what.advance(found.phase).unwrap().transformed(found.transform),
                    found.bounds.x,
                    found.bounds.y,
                )
            };
            let copies =
                found.list(&scan).unwrap().into_iter().flat_map(|found| cells_of(&copy(found)));
            assert_eq!(Cells::from_iter(copies), matched);
            assert_eq!(found.replaced(&what, &scan).unwrap(), searched);
        }
    }
    assert!(total > 500, "{total}");
}

#[test]
fn a_replacement_turns_and_moves_with_its_match() {
    let (eater, scan) = (life("eater"), Scan::default());
    let with_dot = eater.union(&life("o!").translated(900, -3));
    for transform in Transform::ALL {
        let placed =
            |pattern: &Pattern| pattern.transformed_about_origin(transform).translated(61, -7);
        let found = placed(&eater).find(&Query::new(eater.clone()), &scan).unwrap();
        assert_eq!(found.replaced(&with_dot, &scan).unwrap(), placed(&with_dot));
    }
}

#[test]
fn a_replacement_that_repeats_takes_the_phase_of_its_match() {
    let (glider, scan) = (life("glider"), Scan::default());
    let pair = glider.union(&glider.translated(10, 0));
    let found = glider.advance(1_u8).unwrap().find(&Query::new(glider), &scan).unwrap();
    assert_eq!(found.replaced(&pair, &scan).unwrap(), pair.advance(1_u8).unwrap());
    assert_eq!(found.replaced(&life("o!"), &scan).unwrap(), life("o!"));
}

#[test]
fn repeated_parts_are_searched_and_replaced_once() {
    let (blocks, scan) = (tiled(&life("block"), 16, 100), Scan::default());
    let found = blocks.find(&Query::new(life("block")), &scan).unwrap();
    assert_eq!(*found.count(), BigUint::ONE << 200_u8);
    assert_eq!(found.replaced(&life("xs4_252"), &scan).unwrap(), tiled(&life("xs4_252"), 16, 100));
    assert_eq!(found.list(&scan), Err(ScanError::TooManyToList(found.count().clone())));
    let part = Scan { region: Some(Rect::new(1, 16, 32_u8, 1_u8)), ..Scan::default() };
    let list = blocks.find(&Query::new(life("block")), &part).unwrap().list(&scan).unwrap();
    let boxes = Vec::from_iter(list.into_iter().map(|found| found.bounds));
    assert_eq!(boxes, [16, 32].map(|x| Rect::new(x, 16, 2_u8, 2_u8)));
}

#[test]
fn marks_hide_no_match_and_outlast_a_replacement() {
    let (marked, scan) = (read("2CB$AED!", "LifeHistory"), Scan::default());
    let found = marked.find(&Query::new(life("block")), &scan).unwrap();
    assert_eq!(
        found.replaced(&read("E!", "LifeHistory"), &scan).unwrap(),
        read("E.B$2.D!", "LifeHistory")
    );
}

#[test]
fn a_blinking_background_leaves_every_other_phase() {
    let rule = "B02/S";
    let what = read("2o$o!", rule);
    for generations in 0..4_u8 {
        let later = what.advance(generations).unwrap();
        let found = later.find(&Query::new(later.translated(5, 5)), &Scan::default()).unwrap();
        assert_eq!(*found.count(), BigUint::from(!later.is_empty()));
    }
}

#[test]
fn a_query_that_cannot_be_searched_for_is_refused() {
    let find = |searched: &Pattern, query| searched.find(&query, &Scan::default()).unwrap_err();
    let block = life("block");
    assert_eq!(find(&block, Query::new(Pattern::default())), ScanError::NothingToFind);
    assert_eq!(
        find(&block, Query { ignore: Some(block.clone()), ..Query::new(block.clone()) }),
        ScanError::NothingToFind
    );
    assert_eq!(
        find(&block, Query::new(block.with_cell(1_i64 << 40, 0, 1))),
        ScanError::QueryTooLarge
    );
    let at_edge = read("block", "B3/S23:K2*,9");
    assert!(matches!(find(&at_edge, Query::new(block)), ScanError::AtTwistedEdge(_)));
}
