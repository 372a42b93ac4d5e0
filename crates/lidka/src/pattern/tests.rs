//! Checks every operation on trees against the same one on a plain map of cells.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rustc_hash::FxBuildHasher;

use super::*;

type Cells = BTreeMap<(i64, i64), u8>;

fn cells() -> impl Strategy<Value = Cells> {
    let within = |reach: i64| {
        prop::collection::btree_map(
            (-reach..reach, -reach..reach),
            prop_oneof![Just(1), 1..=255_u8],
            0..60,
        )
    };
    prop_oneof![within(5), within(70), within(300)]
}

fn pattern(cells: &Cells) -> Pattern {
    Pattern::from_tree(
        cells.iter().map(|(&(x, y), &state)| (x, y, state)).collect(),
        Rule::default(),
    )
}

fn listed(pattern: &Pattern) -> Cells {
    pattern.cells().unwrap().map(|(x, y, state)| ((x, y), state)).collect()
}

fn only(cells: &Cells, keep: impl Fn(&(i64, i64)) -> bool) -> Cells {
    cells.iter().filter(|(place, _)| keep(place)).map(|(&place, &state)| (place, state)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_pattern_holds_its_cells(cells in cells()) {
        let pattern = pattern(&cells);
        prop_assert_eq!(&listed(&pattern), &cells);
        prop_assert_eq!(pattern.population(), cells.len().into());
        prop_assert_eq!(pattern.highest_state(), cells.values().copied().max().unwrap_or(0));
        prop_assert_eq!(pattern.bounds(), cells.keys().map(|&(x, y)| Rect::new(x, y, 1_u8, 1_u8)).reduce(|a, b| a.union(&b)));
        for &(x, y) in cells.keys() {
            prop_assert_eq!(pattern.get(x, y), cells[&(x, y)]);
            prop_assert_eq!(pattern.get(x + 64, y), cells.get(&(x + 64, y)).copied().unwrap_or(0));
        }
    }

    #[test]
    fn changes_are_counted_cell_by_cell(before in cells(), after in cells()) {
        let changes = pattern(&before).changes_to(&pattern(&after));
        let mut differing = only(&before, |place| before.get(place) != after.get(place));
        differing.extend(only(&after, |place| before.get(place) != after.get(place)));
        prop_assert_eq!(listed(&changes.cells), differing);
        prop_assert_eq!(changes.added, only(&after, |place| !before.contains_key(place)).len().into());
        prop_assert_eq!(changes.removed, only(&before, |place| !after.contains_key(place)).len().into());
    }

    #[test]
    fn digests_ignore_position_and_then_orientation(cells in cells(), dx in any::<i64>(), turn in 0..8_usize) {
        let first = pattern(&cells);
        let (moved, turned) = (first.translated(dx, 77), first.transformed(Transform::ALL[turn]));
        prop_assert_eq!(moved.digest(), first.digest());
        prop_assert_eq!(turned.digest() == first.digest(), turned == first);
        prop_assert_eq!(turned.translated(dx, 1).octodigest(), first.octodigest());
        prop_assert_ne!(first.with_cell(301, 0, 1).octodigest(), first.octodigest());
    }

    #[test]
    fn translation_moves_every_cell(cells in cells(), dx in -300..300_i64, dy in -4..5_i64, scale in 0..40) {
        let moved: Cells = cells.iter().map(|(&(x, y), &state)| ((x + dx, y + (dy << scale)), state)).collect();
        let translated = pattern(&cells).translated(dx, dy << scale);
        prop_assert_eq!(&translated, &pattern(&moved));
        prop_assert_eq!(FxBuildHasher.hash_one(&translated), FxBuildHasher.hash_one(pattern(&moved)));
        prop_assert_eq!(translated == pattern(&cells), moved == cells);
    }

    #[test]
    fn transforms_move_every_cell(cells in cells()) {
        type Image = fn(i64, i64) -> (i64, i64);
        let images: [Image; 8] = [
            |x, y| (x, y), |x, y| (!y, x), |x, y| (!x, !y), |x, y| (y, !x),
            |x, y| (!x, y), |x, y| (x, !y), |x, y| (y, x), |x, y| (!y, !x),
        ];
        for (transform, image) in Transform::ALL.into_iter().zip(images) {
            let expected = cells.iter().map(|(&(x, y), &state)| (image(x, y), state)).collect();
            prop_assert!(pattern(&cells).tree.transformed(transform) == pattern(&expected).tree, "{transform:?}");
        }
    }

    #[test]
    fn rectangles_select_and_fill(cells in cells(), x in -140..70_i64, y in -140..70_i64, width in 0..200_u8, height in 0..140_u8, state in 0..4_u8) {
        let rect = Rect::new(x, y, width, height);
        let (columns, rows) = (x..x + i64::from(width), y..y + i64::from(height));
        let is_inside = |(x, y): &(i64, i64)| columns.contains(x) && rows.contains(y);
        prop_assert_eq!(listed(&pattern(&cells).cropped(&rect)), only(&cells, is_inside));
        let filled = pattern(&cells).filled(&rect, state);
        let outside = only(&cells, |place| !is_inside(place));
        let area = if state == 0 { 0 } else { usize::from(width) * usize::from(height) };
        prop_assert_eq!(filled.population(), (outside.len() + area).into());
        prop_assert_eq!(listed(&filled.filled(&rect, 0)), outside);
        prop_assert!(filled.cropped(&rect).cells().unwrap().all(|cell| cell.2 == state));
    }

    #[test]
    fn set_operations_act_cell_by_cell(first in cells(), second in cells()) {
        // Every third cell is in both, in the same state.
        let second: Cells = second.into_iter().chain(first.clone().into_iter().step_by(3)).collect();
        let (a, b) = (pattern(&first), pattern(&second));
        let is_shared = |place: &(i64, i64)| first.get(place) == second.get(place);
        let first_alone = only(&first, |place| !is_shared(place));
        let second_alone = only(&second, |place| !is_shared(place));
        prop_assert_eq!(listed(&a.union(&b)), first.clone().into_iter().chain(second.clone()).collect::<Cells>());
        prop_assert_eq!(listed(&a.intersection(&b)), only(&first, is_shared));
        prop_assert_eq!(&listed(&a.difference(&b)), &first_alone);
        prop_assert_eq!(listed(&a.symmetric_difference(&b)), first_alone.into_iter().chain(second_alone).collect::<Cells>());
    }
}

#[test]
fn measures_are_exact_at_any_magnitude() {
    let side = BigUint::from(3_u8).pow(600);
    let rect = Rect::new(-7, BigInt::from(1) << 200, side.clone(), side.clone() + 1_u8);
    let solid = Pattern::default().filled(&rect, 1);
    assert_eq!(solid.population(), &side * (&side + 1_u8));
    assert_eq!(solid.bounds(), Some(rect));
    assert_eq!(solid.translated(33, -5).translated(-33, 5), solid);
    assert_eq!(solid.transformed(Transform::RotateHalf), solid);
    assert!(solid.cells().is_none());
}

#[test]
fn a_signal_that_has_moved_along_its_wire_differs() {
    let wire: Pattern = "x = 5, y = 1, rule = WireWorld\nBA3C!".parse().unwrap();
    let next = wire.advance(1_u8).unwrap();
    assert_eq!(wire.symmetric_difference(&next).population(), 3_u8.into());
    assert_eq!(wire.difference(&next).union(&wire.intersection(&next)), wire);
}

#[test]
fn no_edit_makes_a_tree_too_deep_to_walk() {
    let (dot, far) = (Pattern::from_cells([(0, 0)]), BigInt::from(1) << 1_000_000_u32);
    let everything = Rect::between(-&far, -&far, far.clone(), far.clone());
    assert_eq!(dot.try_translated(&far, &far), Err(PatternError::TooFarOut));
    assert_eq!(dot.try_filled(&everything, 1), Err(PatternError::TooFarOut));
    assert_eq!(dot.cropped(&everything), dot);
    assert!(dot.filled(&everything, 0).is_empty());
    let edge = BigInt::from(1) << Pattern::MAX_COORDINATE_LOG2;
    assert!(dot.try_translated(&-&edge, &(&edge - 1)).is_ok());
    assert_eq!(dot.translated(edge, 0).checked(), Err(PatternError::TooFarOut));
    assert!(
        std::panic::catch_unwind(|| Pattern::default().with_cell(far, 0, 1).is_empty()).is_err()
    );
}

#[test]
fn cells_reach_the_ends_of_64_bits() {
    let corners = Cells::from([((i64::MIN, i64::MAX), 1), ((i64::MAX, i64::MIN), 1)]);
    assert_eq!(listed(&pattern(&corners)), corners);
}

#[test]
fn a_rule_must_have_room_for_the_cells() {
    let row = Pattern::from_cells((0..4).map(|x| (x, 0)));
    assert!(row.with_rule("B3/S23:T8,0".parse().unwrap()).is_ok());
    let refusal = row.with_rule("B3/S23:T6,6".parse().unwrap()).unwrap_err().to_string();
    assert!(refusal.contains("4x1") && refusal.contains("6x6"), "{refusal}");
    assert!(matches!(
        row.with_cell(0, 0, 2).checked(),
        Err(PatternError::StateOutOfRange { state: 2, .. })
    ));
}

#[test]
fn digests_never_change() {
    let glider: Pattern = "bo$2bo$3o!".parse().unwrap();
    assert_eq!(
        [glider.digest(), glider.octodigest()],
        [8_341_776_398_757_719_665, 942_648_527_447_271_038]
    );
}

#[test]
fn states_are_converted_as_gollys_scripts_convert_them() {
    let converted = |from: &str, to: &str| {
        let rule: Rule = from.parse().unwrap();
        let states = (0..rule.states()).map(|state| (state.into(), 0, state as u8));
        let all = Pattern::from_states(states, rule.clone()).unwrap();
        let result =
            all.converted(crate::RuleLibrary::new().parse_conversion(to, &rule).unwrap()).unwrap();
        let states = (0..rule.states()).map(|state| result.get(state, 0).to_string());
        format!("{} {}", result.rule(), String::from_iter(states))
    };
    assert_eq!(converted("LifeSuper", "history"), "LifeHistory 01234563412121010101010101");
    assert_eq!(converted("LifeSuper", "standard"), "B3/S23 01010101010101010101010101");
    assert_eq!(converted("B36/S23History:T60,9", "Super"), "B36/S23Super:T60,9 0123456");
    assert_eq!(converted("LifeHistory:T60,9", "HighLife"), "B36/S23:T60,9 0101010");
    assert_eq!(converted("LifeInvestigator", "standard"), "B3/S23 010000000000000000000");
    assert_eq!(converted("B3/S23", "history"), "LifeHistory 01");
    assert_eq!(converted("345/2/4", "Life"), "B3/S23 0100");
    assert_eq!(converted("345/2/4", "LifeHistory"), "LifeHistory 0100");
    assert_eq!(converted("/2/3", "345/2/4"), "345/2/4 012");
    assert_eq!(converted("WireWorld", "Life"), "B3/S23 0111");
}

#[test]
fn an_edited_pattern_credits_its_source_and_claims_nothing() {
    let source: Pattern = "#N Glider\n#O Richard K. Guy\n#C Small.\nbo$2bo$3o!".parse().unwrap();
    let comments = vec!["Edited from Glider by Richard K. Guy".into(), "Small.".into()];
    assert_eq!(
        *source.as_edited().as_edited().notes(),
        Notes { name: None, author: None, comments }
    );
}

#[test]
fn bare_rle_keeps_a_position_only_where_it_matters() {
    let block: Pattern = "#CXRLE Pos=3,4 Gen=5\n#N Block\n2o$2o!".parse().unwrap();
    assert_eq!(block.bare_rle().unwrap(), "x = 2, y = 2, rule = B3/S23\n2o$2o!\n");
    let on_grid = block.with_rule("B3/S23:P20,20".parse().unwrap()).unwrap();
    assert_eq!(on_grid.bare_rle().unwrap().parse::<Pattern>().unwrap(), on_grid);
}
