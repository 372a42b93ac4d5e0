//! The choice of engine changes how long a run takes, and nothing else.

use std::num::NonZeroUsize;

use super::*;
use crate::engine::tests::{advanced, glider, on, pass_time, slow_clock, soup, test_clock};
use crate::engine::{Engine, Setup};
use crate::pattern::quadtree::Quadtree;
use crate::reference::{self, Rng, RuleKind};
use crate::{Grid, Options, Rect, Rule, Universe};

#[test]
fn switching_at_every_slice_changes_nothing() {
    let rng = &mut Rng::with_seed(1);
    let rules = [RuleKind::BlinkingB0, RuleKind::Generations, RuleKind::Table]
        .map(|kind| reference::random_rule(rng, kind));
    for rule in [Rule::default(), "B3/S23:T4000,3000".parse().unwrap()].into_iter().chain(rules) {
        let start = soup(rng.u64(..), 60, 60).with_rule(rule).unwrap();
        let options =
            Options { threads: NonZeroUsize::new(3), memory: Some(32 << 20), ..Options::default() };
        let mut runner = Runner::new(start.clone(), options.resources().unwrap());
        let (target, mut hosts) = (BigUint::from(300_u32), std::collections::HashSet::new());
        while *runner.generation() < target {
            let candidate = ENGINES[rng.usize(..ENGINES.len())];
            if runner.switch_to(candidate).is_ok() {
                let (before, stop) =
                    (runner.generation().clone(), runner.generation() + rng.u32(1..20));
                // Each call does the least that it can, so some engines are left in mid-step.
                for _ in 0..rng.u32(1..100) {
                    runner.run((&stop).min(&target), Instant::now()).unwrap();
                    if runner.generation() == (&stop).min(&target) {
                        break;
                    }
                }
                hosts.extend((*runner.generation() > before).then_some(candidate.kind));
            }
        }
        assert!(hosts.len() >= 3, "only {hosts:?} ran {}", start.rule());
        assert_eq!(*runner.pattern(), advanced(&start, target, &on(EngineKind::Tiles)));
    }
}

/// An engine that only takes time. Generation g costs `NANOSECONDS`, and `LATER` from `CHANGE` on.
struct Timed<const NANOSECONDS: u64, const CHANGE: u64 = { u64::MAX }, const LATER: u64 = 0>(
    BigUint,
);

impl<const FIRST: u64, const CHANGE: u64, const LATER: u64> Engine for Timed<FIRST, CHANGE, LATER> {
    fn fit(_: &Setup, _: Outlook) -> Result<Fit, &'static str> {
        Ok(Fit::Possible)
    }

    fn start(setup: &Setup) -> Result<Self, RunError> {
        pass_time(50e-6);
        Ok(Self(setup.pattern.generation().clone()))
    }

    fn reload(&mut self, _: EngineKind, pattern: &Pattern) -> Result<(), RunError> {
        self.0.clone_from(pattern.generation());
        Ok(())
    }

    fn run(&mut self, target: &BigUint, deadline: Instant) -> Result<(), RunError> {
        let seconds_each = if self.0 < CHANGE.into() { FIRST } else { LATER } as f64 * 1e-9;
        let affordable = (deadline - test_clock()).as_secs_f64() / seconds_each + 1.0;
        let generations = affordable.min(generations_between(&self.0, target)).floor();
        pass_time(generations * seconds_each);
        self.0 += generations as u64;
        Ok(())
    }

    fn generation(&self) -> &BigUint {
        &self.0
    }

    /// It never repeats.
    fn cells(&mut self) -> Quadtree {
        pass_time(20e-6);
        [(0, 0, 1), (self.0.to_i64().unwrap(), 1, 1)].into_iter().collect()
    }

    fn memory(&self) -> usize {
        0
    }
}

/// The seconds that a run takes, and the engine that finishes it.
fn race(candidates: &'static [Candidate], generations: u64) -> (f64, EngineKind) {
    let resources = Options::default().resources().unwrap();
    let (mut chooser, started) =
        (Chooser::among(candidates, test_clock, glider(), resources), test_clock());
    while *chooser.runner.generation() < generations.into() {
        chooser.run(&generations.into(), Duration::from_millis(10)).unwrap();
    }
    assert_eq!(*chooser.runner.generation(), generations.into());
    (chooser.seconds_since(started), chooser.engine())
}

#[test]
fn the_fastest_engine_wins_whichever_starts_and_the_others_cost_a_quarter_at_most() {
    use EngineKind::{Bytes, Hash, Tiles};
    const FAST: Candidate = Candidate::steady::<Timed<100>>(Tiles);
    const SLOW: Candidate = Candidate::steady::<Timed<3000>>(Bytes);
    const BAD_LEARNER: Candidate = Candidate::learner::<Timed<2000>>(Hash);
    const GOOD_LEARNER: Candidate = Candidate::learner::<Timed<100>>(Hash);
    let fields: [(&[Candidate], _); 6] = [
        (&[FAST, SLOW, BAD_LEARNER], Tiles),
        (&[SLOW, FAST, BAD_LEARNER], Tiles),
        (&[BAD_LEARNER, SLOW, FAST], Tiles),
        (&[SLOW, GOOD_LEARNER], Hash),
        (&[GOOD_LEARNER, SLOW], Hash),
        (&[FAST], Tiles),
    ];
    for ((candidates, expected), generations) in
        fields.into_iter().flat_map(|it| [(it, 1_000_000), (it, 100_000_000)])
    {
        let (seconds, winner) = race(candidates, generations);
        assert_eq!(winner, expected);
        assert!(seconds < 1.25 * 100e-9 * generations as f64, "{seconds} s for {generations}");
    }
}

#[test]
fn the_lead_changes_when_the_pattern_does() {
    const TILES: Candidate = Candidate::steady::<Timed<1000>>(EngineKind::Tiles);
    const SETTLES: Candidate = Candidate::learner::<Timed<20_000, 100_000, 1>>(EngineKind::Hash);
    const ERUPTS: Candidate = Candidate::learner::<Timed<10, 1_000_000, 50_000>>(EngineKind::Hash);
    let (seconds, winner) = race(&[TILES, SETTLES], 100_000_000);
    assert!(winner == EngineKind::Hash && seconds < 1.0, "{winner} in {seconds} s");
    let (seconds, winner) = race(&[ERUPTS, TILES], 5_000_000);
    assert!(winner == EngineKind::Tiles && seconds < 5.0, "{winner} in {seconds} s");
}

#[test]
fn a_turn_in_which_the_process_loses_its_core_costs_only_that_time() {
    const STALLS: Candidate = Candidate::steady::<Timed<50_000_000, 1, 100>>(EngineKind::Tiles);
    let (seconds, _) = race(&[STALLS], 10_000_000);
    assert!(seconds < 1.1 * (0.05 + 1.0), "{seconds} s");
}

#[test]
fn a_soup_starts_in_tiles_and_ends_in_hashlife() {
    let start = soup(2, 200, 200);
    let mut universe = Universe::new(&start).unwrap();
    assert_eq!(universe.engine(), EngineKind::Tiles);
    universe.advance(1_000_000_000_u32).unwrap();
    assert_ne!(universe.engine(), EngineKind::Tiles);
    assert_eq!(universe.pattern(), advanced(&start, 1_000_000_000_u32, &on(EngineKind::Hash)));
}

/// Only steady engines take part, so nothing but skipping could get there.
#[test]
fn whatever_repeats_skips_to_any_generation_and_no_further() {
    const STEADY: &[Candidate] = &[ENGINES[0], ENGINES[1], ENGINES[3]];
    let laps = BigUint::from(10_u8).pow(30);
    let wide = "x = 3, y = 3, rule = R1,C0,M0,S2..3,B3..3,NM\nbo$2bo$3o!";
    let blinking = "x = 5, y = 3, rule = B01368/S1346\n4bo$o2bo$4bo!";
    for (start, period, shift) in [
        (glider(), 4_u32, [1_u8, 1]),
        (wide.parse().unwrap(), 4, [1, 1]),
        (blinking.parse().unwrap(), 22, [2, 0]),
        (glider().with_rule("B3/S23:T0,40".parse().unwrap()).unwrap(), 160, [40, 0]),
    ] {
        let resources = Options::default().resources().unwrap();
        let mut chooser = Chooser::among(STEADY, slow_clock, start.clone(), resources);
        let far = &laps * period + 3_u8;
        for target in [BigUint::from(1001_u32), far] {
            while *chooser.runner.generation() < target {
                chooser.run(&target, Duration::ZERO).unwrap();
            }
            assert_eq!(*chooser.runner.generation(), target);
        }
        let [dx, dy] = shift.map(|shift| &laps * shift);
        let expected = advanced(&start, 3_u8, &on(EngineKind::Bytes)).translated(dx, dy);
        assert_eq!(*chooser.runner.pattern(), expected, "{}", start.rule());
    }
}

#[test]
#[cfg_attr(coverage, ignore = "too slow with a counter in every inner loop")]
fn periods_are_skipped_between_the_steps_of_a_caller_who_takes_many() {
    let start = glider().with_rule("B3/S23:T64,64".parse().unwrap()).unwrap();
    let resources = Options::default().resources().unwrap();
    let mut chooser = Chooser::among(&ENGINES[..1], slow_clock, start.clone(), resources);
    let mut slices = 0;
    for target in (1..=1000_u32).map(|step| BigUint::from(256_000 * step)) {
        while *chooser.runner.generation() < target {
            chooser.run(&target, Duration::ZERO).unwrap();
            slices += 1;
        }
    }
    assert_eq!(*chooser.runner.pattern(), start);
    assert!(slices < 10_000, "{slices}");
}

#[test]
fn a_wide_rule_of_range_one_runs_in_every_engine_that_takes_it() {
    let start = soup(6, 20, 20);
    let expected = advanced(&start, 300_u32, &on(EngineKind::Tiles));
    let rule: Rule = "R1,C2,S2-3,B3".parse().unwrap();
    for engine in [EngineKind::Bytes, EngineKind::Tiles, EngineKind::Hash] {
        let found = advanced(&start.with_rule(rule.clone()).unwrap(), 300_u32, &on(engine));
        assert_eq!(found, expected.with_rule(rule.clone()).unwrap(), "{engine}");
    }
}

#[test]
#[cfg_attr(coverage, ignore = "too slow with a counter in every vector operation")]
fn a_board_that_settles_skips_to_any_generation() {
    let far = BigUint::from(10_u8).pow(30) * 12_u8;
    for rule in ["B3/S23:P100,77", "B3/S23:K64*,64", "B3/S23History:T50,50"] {
        let start = soup(3, 50, 50).with_rule(rule.parse().unwrap()).unwrap();
        let expected = advanced(&start, 24_001_u32, &on(EngineKind::Dense));
        assert_eq!(start.advance(&far + 1_u8).unwrap(), expected, "{rule}");
    }
}

#[test]
fn a_glider_goes_round_a_torus_of_any_size() {
    for side in [37, 1_000_000_000] {
        let start = glider()
            .with_rule(Rule::default().with_grid(Grid::torus(side, side)).unwrap())
            .unwrap();
        let laps = if side < 100 { 1 << 40 } else { 3 };
        assert_eq!(start.advance(4 * u64::from(side) * laps + 8).unwrap(), start.translated(2, 2));
    }
}

#[test]
fn a_pattern_too_large_for_one_engine_goes_to_another() {
    let far_apart = glider().union(&glider().translated(1_u128 << 100, 0));
    assert_eq!(far_apart.advance(4_u8).unwrap(), far_apart.translated(1, 1));
    let line = Pattern::default().filled(&Rect::new(0, 0, 1_u64 << 40, 1_u8), 1);
    assert_eq!(line.advance(1_u8).unwrap().population(), (3 * ((1_u64 << 40) - 2)).into());
}

#[test]
fn a_pattern_too_large_for_every_engine_is_left_whole() {
    let start = soup(4, 20, 20).with_rule("B2/S".parse().unwrap()).unwrap();
    let mut universe =
        Universe::with_options(&start, &Options { memory: Some(200 << 10), ..Options::default() })
            .unwrap();
    assert_eq!(universe.advance(1_000_000_u32), Err(RunError::OutOfMemory));
    let reached = universe.pattern();
    assert_eq!(reached, advanced(&start, reached.generation().clone(), &on(EngineKind::Tiles)));
}

#[test]
fn an_edit_takes_effect_in_every_engine() {
    for engine in [None, Some(EngineKind::Tiles), Some(EngineKind::Hash), Some(EngineKind::Stream)]
    {
        let mut universe =
            Universe::with_options(&soup(5, 30, 30), &Options { engine, ..Options::default() })
                .unwrap();
        universe.advance(500_u32).unwrap();
        universe.replace(&glider().with_generation(500_u32)).unwrap();
        assert_eq!(universe.population(), 5_u8.into());
        universe.advance(400_u32).unwrap();
        assert_eq!(universe.pattern(), glider().translated(100, 100));
    }
}
