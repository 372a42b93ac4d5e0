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
use crate::rule::TruthTable;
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
        let kernel = Kernel::new(&rule, Cpu::with_level(level).unwrap());
        for (index, starts_odd) in
            (0..TruthTable::SIZE).flat_map(|index| [(index, false), (index, true)])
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
    let kernel = |rule: &str| Kernel::new(&rule.parse().unwrap(), Cpu::best());
    assert!(matches!(kernel("B3/S23").two_state_form(), Some(Form::Life)));
    assert!(matches!(kernel("B38/S23").two_state_form(), Some(Form::Totalistic(_))));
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
fn other_rules_agree_with_their_tables() {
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

/// Few states at a time, since with many nearly every birth would be a plain one.
#[test]
fn a_block_of_any_rule_matches_the_reference() {
    let rng = &mut Rng::with_seed(2);
    let supers = ["B3/S23Super", "B2-a/S12Super", "B2/S34HSuper", "B13/S012VSuper", "LifeHistory"];
    let mut rules: Vec<Rule> = supers.repeat(12).iter().map(|it| it.parse().unwrap()).collect();
    rules.extend(RuleKind::all().map(|kind| reference::random_rule(rng, kind)));
    for rule in rules {
        let (across, down) = Kernel::new(&rule, Cpu::best()).lattice().reach;
        let (generations, odd) = ((10 / across.max(down) as u32).min(5), rng.bool());
        let states: Vec<_> = (0..rng.u8(1..6)).map(|_| rng.u16(1..rule.states()) as u8).collect();
        let places = (0..144).map(|place| (26 + place % 12, 26 + place / 12));
        let mut state = |place| Some((place, *states.get(rng.usize(..2 * states.len()))?));
        let cells: Cells = places.filter_map(&mut state).collect();
        let planes_of = |cells: &Cells, count| {
            let mut planes = vec![[0; 64]; count];
            for (bit, (&(x, y), state)) in
                (0..count).flat_map(|bit| cells.iter().map(move |it| (bit, it)))
            {
                planes[bit][y as usize] |= u64::from(state >> bit & 1) << x;
            }
            planes
        };
        let expected = reference::advance(&rule, &cells, odd.into(), generations.into());
        for level in CpuLevel::available() {
            let kernel = Kernel::new(&rule, Cpu::with_level(level).unwrap());
            let mut planes = planes_of(&cells, kernel.planes());
            kernel.advance_block(&mut planes, generations, odd);
            assert!(
                planes == planes_of(&expected, kernel.planes()),
                "{rule} {states:?} on {level}"
            );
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
