//! Checks each instruction set that the target has: every form of a two-state rule against its
//! table, and every kernel against the naive reference.
//!
//! These tests also run on ARM and as WebAssembly, so they use no files and no threads of their own.

#[cfg(target_family = "wasm")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::vector::{Job, Vector};
use super::window::{row, row_mut};
use super::*;
use crate::reference::{self, Cells, Rng, RuleKind};
use crate::{BuiltIn, EngineKind, Grid, Options, Pattern, Universe};

#[test]
fn each_level_runs_on_its_own_vectors() {
    struct VectorName;
    impl Job for VectorName {
        type Output = String;

        fn run<V: Vector>(self) -> String {
            std::any::type_name::<V>().to_lowercase()
        }
    }
    for level in CpuLevel::available() {
        let vector = Cpu::with_level(level).unwrap().run(VectorName);
        let expected = if level == CpuLevel::Scalar { "u64" } else { level.into() };
        assert!(vector.contains(expected), "{level} runs on {vector}");
    }
}

#[test]
fn arm_uses_neon_and_webassembly_uses_simd128() {
    let best = CpuLevel::available().next().unwrap();
    assert_eq!(best == CpuLevel::Neon, cfg!(target_arch = "aarch64"));
    assert_eq!(best == CpuLevel::Simd128, cfg!(target_family = "wasm"));
}

fn agrees_with_its_table(rule: &str) {
    let rule: Rule = rule.parse().unwrap();
    let Family::TwoState(tables) = rule.family() else { panic!("{rule} has more than two states") };
    for level in CpuLevel::available() {
        let kernel = Kernel::new(&rule, Cpu::with_level(level).unwrap()).unwrap();
        for (index, starts_odd) in
            (0..Table::SIZE).flat_map(|index| [(index, false), (index, true)])
        {
            let (left, top) = (index % 61, index % 62);
            let mut planes = [Window::default()];
            for place in 0..9 {
                *row_mut(&mut planes[0], top + place / 3) |=
                    (index as u64 >> (8 - place) & 1) << (left + place % 3);
            }
            kernel.advance_window(&mut planes, Span { generations: 1, starts_odd });
            let lives = row(&planes[0], top + 1) >> (left + 1) & 1 == 1;
            assert_eq!(
                lives,
                tables[usize::from(starts_odd)].get(index),
                "{rule} on {level}: {index:09b}"
            );
        }
    }
}

#[test]
fn life_has_a_circuit_of_its_own() {
    let form = |rule: &str| Kernel::new(&rule.parse().unwrap(), Cpu::best()).unwrap().form;
    assert!(matches!(form("B3/S23"), Some(Form::Life)));
    assert!(matches!(form("B38/S23"), Some(Form::Totalistic(_))));
    agrees_with_its_table("B3/S23");
}

#[test]
fn every_count_has_its_own_fate() {
    for count in 0..=8 {
        agrees_with_its_table(&format!("B{count}/S"));
        agrees_with_its_table(&format!("B/S{count}"));
    }
}

#[test]
fn other_tables_run_as_selectors() {
    for rule in ["B3/S2-i34q", "B2/S34H", "B13/S012V", "W110", "B02ek3-r/S1c4wz"] {
        agrees_with_its_table(rule);
    }
}

/// Each engine drives a kernel of its own: windows, leaves or whole fields.
fn on_every_level(start: &Pattern, generations: u64, engine: EngineKind) -> Vec<Pattern> {
    let advanced = |level| {
        let options = Options { engine: Some(engine), cpu: Some(level), ..Options::default() };
        let mut universe = Universe::with_options(start, &options).unwrap();
        universe.advance(generations).unwrap();
        universe.pattern()
    };
    CpuLevel::available().map(advanced).collect()
}

#[test]
fn every_kind_of_rule_matches_the_reference() {
    const GENERATIONS: u64 = 9;
    let rng = &mut Rng::with_seed(1);
    let kinds = RuleKind::all().map(|kind| (reference::random_rule(rng, kind), Some(kind)));
    for (rule, kind) in kinds.chain([(Rule::default(), None)]).collect::<Vec<_>>() {
        let is_wide = kind.is_some_and(|kind| RuleKind::WIDE.contains(&kind));
        let on_the_plane: &[_] =
            if is_wide { &[EngineKind::Dense] } else { &[EngineKind::Tiles, EngineKind::Hash] };
        for (grid, engines) in [
            (Grid::default(), on_the_plane),
            (Grid::torus(131, 45), &[EngineKind::Dense]),
            (Grid::plane(70, 67), &[EngineKind::Dense]),
        ] {
            let rule = rule.with_grid(grid).unwrap();
            let pattern_of = |cells: &Cells| {
                let states = cells.iter().map(|(&(x, y), &state)| (x, y, state));
                Pattern::from_states(states, rule.clone()).unwrap()
            };
            let cells = reference::random_cells(rng, &rule, 12);
            let generations = if is_wide { 2 } else { GENERATIONS };
            let expected = pattern_of(&reference::advance(&rule, &cells, 0, generations));
            for &engine in engines {
                for result in on_every_level(&pattern_of(&cells), generations, engine) {
                    assert_eq!(result, expected, "{engine}");
                }
            }
        }
    }
}

#[test]
fn famous_patterns_reach_their_known_populations() {
    for (name, generations, engine, population) in [
        ("acorn", 5206, EngineKind::Tiles, 633_u64),
        ("gosper-gun", 1_000_000_000_000, EngineKind::Hash, 166_666_666_713),
    ] {
        let start = BuiltIn::named(name).unwrap().pattern();
        for result in on_every_level(&start, generations, engine) {
            assert_eq!(result.population(), population.into(), "{name}");
        }
    }
}
