//! Every engine, on every instruction set, against the naive reference.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use web_time::Instant;

use crate::reference::{self, Cells, GridKind, Rng, RuleKind};
use crate::{
    CpuLevel, EngineKind, Grid, Options, Pattern, Rect, Rule, RunError, Transform, Universe,
};

fn pattern_of(cells: &Cells, rule: &Rule) -> Pattern {
    Pattern::from_states(cells.iter().map(|(&(x, y), &state)| (x, y, state)), rule.clone()).unwrap()
}

/// Every deadline on such a clock has passed for a real engine, which then does the least that it can.
fn long_ago() -> Instant {
    Instant::now().checked_sub(Duration::from_secs(1 << 20)).unwrap_or_else(Instant::now)
}

thread_local! {
    static NOW: Cell<Instant> = Cell::new(long_ago());
}

/// A clock that moves only by [`pass_time`], and by a microsecond each time that it is read.
pub(super) fn test_clock() -> Instant {
    pass_time(1e-6);
    NOW.get()
}

pub(super) fn pass_time(seconds: f64) {
    NOW.set(NOW.get() + Duration::from_secs_f64(seconds));
}

/// The same with a long tick, for real engines, which do not move it.
pub(super) fn slow_clock() -> Instant {
    pass_time(200e-6);
    NOW.get()
}

pub(super) fn on(engine: EngineKind) -> Options {
    Options { engine: Some(engine), ..Options::default() }
}

pub(super) fn advanced(
    pattern: &Pattern,
    generations: impl Into<BigUint>,
    options: &Options,
) -> Pattern {
    let mut universe = Universe::with_options(pattern, options).unwrap();
    universe.advance(generations).unwrap();
    let (measures, result) = ((universe.population(), universe.bounds()), universe.pattern());
    assert_eq!(measures, (result.population(), result.bounds()));
    result
}

/// Half alive, and centred on the origin as a grid of the same size is.
pub(super) fn soup(seed: u64, width: i64, height: i64) -> Pattern {
    let mut rng = Rng::with_seed(seed);
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (x - width / 2, y - height / 2)));
    Pattern::from_cells(places.filter(|_| rng.bool()))
}

pub(super) fn glider() -> Pattern {
    pattern_of(&reference::picture(".o. ..o ooo"), &Rule::default())
}

/// Runs in random steps, and compares cells, population and bounds after each.
fn check_against_reference(
    rng: &mut Rng,
    rule: &Rule,
    longest_side: u32,
    longest_step: u64,
    engines: &[EngineKind],
) {
    let mut cells = reference::random_cells(rng, rule, longest_side);
    let mut generation = rng.u64(..4);
    let start = pattern_of(&cells, rule).with_generation(generation);
    let choices = engines.iter().flat_map(|&engine| {
        CpuLevel::available().map(move |cpu| Options { cpu: Some(cpu), ..on(engine) })
    });
    let mut universes: Vec<_> = choices
        .map(|options| (Universe::with_options(&start, &options).unwrap(), options))
        .collect();
    for _ in 0..3 {
        let step = rng.u64(1..=longest_step);
        cells = reference::advance(rule, &cells, generation, step);
        generation += step;
        let expected = pattern_of(&cells, rule);
        for (universe, options) in &mut universes {
            universe.advance(step).unwrap();
            let measures = (universe.population(), universe.bounds());
            assert_eq!(universe.pattern(), expected, "{options:?}");
            assert_eq!(
                measures,
                (expected.population(), expected.bounds()),
                "{rule} with {options:?}"
            );
        }
    }
}

fn nearest_neighbour_kinds() -> impl Iterator<Item = RuleKind> {
    RuleKind::TWO_STATE.into_iter().chain(RuleKind::MULTI_STATE)
}

#[test]
fn life_on_the_open_plane_matches_the_reference() {
    for seed in 0..6 {
        check_against_reference(
            &mut Rng::with_seed(seed),
            &Rule::default(),
            70,
            50,
            &[EngineKind::Tiles, EngineKind::Hash, EngineKind::Stream],
        );
    }
}

#[test]
fn every_family_on_the_open_plane_matches_the_reference() {
    let rng = &mut Rng::with_seed(1);
    for kind in nearest_neighbour_kinds().flat_map(|kind| [kind; 3]) {
        let rule = reference::random_rule(rng, kind);
        check_against_reference(rng, &rule, 16, 18, &[EngineKind::Tiles, EngineKind::Hash]);
    }
}

#[test]
fn every_family_on_every_bounded_grid_matches_the_reference() {
    let rng = &mut Rng::with_seed(2);
    for (rule_kind, grid_kind) in
        nearest_neighbour_kinds().flat_map(|rule| GridKind::all().map(move |grid| (rule, grid)))
    {
        let longest_side = [3, 20, 140][rng.usize(..3)];
        let grid = reference::random_grid(rng, grid_kind, longest_side);
        let rule = reference::random_rule(rng, rule_kind).with_grid(grid).unwrap();
        let engines = [EngineKind::Tiles, EngineKind::Dense];
        check_against_reference(
            rng,
            &rule,
            16,
            7,
            &engines[..if grid.is_finite() { 2 } else { 1 }],
        );
    }
}

#[test]
fn rule_files_match_the_reference_change_by_change_on_every_grid() {
    let rng = &mut Rng::with_seed(10);
    for grid_kind in GridKind::all().flat_map(|kind| [kind; 6]) {
        let (kind, longest_side) =
            ([RuleKind::Table, RuleKind::Tree][rng.usize(..2)], [2, 20, 140][rng.usize(..3)]);
        let grid = reference::random_grid(rng, grid_kind, longest_side);
        let rule = reference::random_rule(rng, kind).with_grid(grid).unwrap();
        check_against_reference(rng, &rule, 16, 7, &[EngineKind::Changes]);
    }
}

/// A random turmite of two colours: states 0 and 1 are colours, and each other is an ant with a colour
/// beneath it, a heading and one of two moods.
fn random_turmite(rng: &mut Rng) -> Rule {
    let ant = |colour: usize, heading: usize, mood: usize| 2 + colour + 2 * heading + 8 * mood;
    let mut table =
        "@RULE Ant\n@TABLE\nn_states:18\nneighborhood:vonNeumann\nsymmetries:none\n".to_owned();
    let any = (0..18).map(|state| state.to_string()).collect::<Vec<_>>().join(",");
    table.extend(["a", "b", "c", "d"].map(|name| format!("var {name}={{{any}}}\n")));
    for (colour, mood) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let (paint, turn, next_mood) = (rng.usize(..2), rng.usize(..4), rng.usize(..2));
        for heading in 0..4 {
            let (state, leaving) = (ant(colour, heading, mood), (heading + turn) % 4);
            let mut around = ["a", "b", "c", "d"].map(String::from);
            table += &format!("{state},{},{paint}\n", around.join(","));
            around[(leaving + 2) % 4] = state.to_string();
            for ground in 0..2 {
                let arrived = ant(ground, leaving, next_mood);
                table += &format!("{ground},{},{arrived}\n", around.join(","));
            }
        }
    }
    crate::RuleLibrary::new().with_text(&table).parse("Ant").unwrap()
}

#[test]
fn ants_that_take_shortcuts_end_where_single_steps_do() {
    let rng = &mut Rng::with_seed(13);
    let grids = [Grid::default(), Grid::torus(200, 150), Grid::plane(190, 0)];
    for grid in grids.into_iter().cycle().take(18) {
        let rule = random_turmite(rng).with_grid(grid).unwrap();
        let ground = soup(rng.u64(..), 30, 30).with_rule(rule).unwrap();
        let start = (0..rng.i64(1..3)).fold(ground, |it, x| it.with_cell(3 * x, 0, rng.u8(2..18)));
        let mut stepped = Universe::with_options(&start, &on(EngineKind::Changes)).unwrap();
        // Steps this short take no shortcuts.
        (0..100).for_each(|_| stepped.advance(200_u8).unwrap());
        let found = advanced(&start, 20_000_u32, &on(EngineKind::Changes));
        assert_eq!(found, stepped.pattern());
        assert_eq!(found, advanced(&start, 20_000_u32, &on(EngineKind::Bytes)));
    }
}

#[test]
fn a_travelling_signal_leaves_no_tiles_behind() {
    let text =
        "@RULE East\n@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:none\n0101\n1000";
    let rule = crate::RuleLibrary::new().with_text(text).parse("East").unwrap();
    let start = Pattern::from_states([(0, 0, 1)], rule).unwrap();
    let options = Options { memory: Some(1 << 20), ..on(EngineKind::Changes) };
    assert_eq!(advanced(&start, 100_000_u32, &options), start.translated(100_000, 0));
}

#[test]
fn streamlife_matches_the_reference_in_any_two_state_rule() {
    let rng = &mut Rng::with_seed(11);
    let kinds = RuleKind::TWO_STATE.into_iter().flat_map(|kind| [kind; 2]);
    let rules: Vec<_> = kinds.map(|kind| reference::random_rule(rng, kind)).collect();
    for rule in rules.iter().filter(|rule| !rule.alternates()) {
        check_against_reference(rng, rule, 16, 18, &[EngineKind::Stream]);
    }
}

/// Rules near Life keep its ships, and so have streams to separate, but the ships meet differently.
#[test]
fn streamlife_agrees_with_tiles_on_soups_in_rules_near_life() {
    let rng = &mut Rng::with_seed(12);
    for _ in 0..12 {
        let mut some = |parts: &[&'static str]| parts[rng.usize(..parts.len())];
        let (birth, survival) =
            (some(&["", "6", "8", "7c", "5k", "4t"]), some(&["", "8", "4c", "7e", "6i"]));
        let rule = format!("B3{birth}/S23{survival}").parse().unwrap();
        let fleet = (0..9).fold(Pattern::default(), |fleet, index| {
            let ship = glider().transformed(Transform::ALL[rng.usize(..8)]);
            fleet.union(&ship.translated(25 * index - 100, rng.i64(-100..100)))
        });
        let start = fleet.union(&soup(rng.u64(..), 16, 16)).with_rule(rule).unwrap();
        let [found, expected] =
            [EngineKind::Stream, EngineKind::Tiles].map(|it| advanced(&start, 777_u32, &on(it)));
        assert_eq!(found, expected, "{}", start.rule());
    }
}

#[test]
fn boards_of_awkward_sizes_match_the_reference() {
    let rng = &mut Rng::with_seed(3);
    let sizes = [
        (1, 1),
        (2, 2),
        (1, 9),
        (9, 1),
        (63, 15),
        (128, 16),
        (129, 17),
        (1025, 3),
        (2048, 2),
        (8192, 1),
        (9001, 2),
    ];
    for grid in sizes
        .into_iter()
        .flat_map(|(width, height)| [Grid::torus(width, height), Grid::plane(width, height)])
    {
        for rule in [Rule::default(), reference::random_rule(rng, RuleKind::LifeLike)] {
            check_against_reference(
                rng,
                &rule.with_grid(grid).unwrap(),
                200,
                9,
                &[EngineKind::Dense, EngineKind::Tiles],
            );
        }
    }
}

#[test]
fn large_boards_agree_on_any_number_of_threads() {
    for (grid, width, height) in [
        ("T", 1500, 1111),
        ("P", 1111, 1500),
        ("K", 1200, 1000),
        ("T", 8300, 200),
        ("P", 8192, 256),
    ] {
        let start = soup(4, width, height)
            .with_rule(format!("B3/S23:{grid}{width},{height}").parse().unwrap())
            .unwrap();
        let expected = advanced(
            &start,
            45_u8,
            &Options { threads: NonZeroUsize::new(1), ..on(EngineKind::Tiles) },
        );
        for threads in [1, 2, 3].map(NonZeroUsize::new) {
            assert_eq!(
                advanced(&start, 45_u8, &Options { threads, ..on(EngineKind::Dense) }),
                expected,
                "{threads:?}"
            );
        }
    }
}

#[test]
#[cfg_attr(coverage, ignore = "too slow with a counter in every vector operation")]
fn a_soup_agrees_on_any_number_of_threads() {
    let start = soup(5, 1000, 1000);
    let expected = advanced(
        &start,
        777_u32,
        &Options { threads: NonZeroUsize::new(1), ..on(EngineKind::Tiles) },
    );
    for (engine, threads) in [EngineKind::Tiles, EngineKind::Hash]
        .into_iter()
        .flat_map(|engine| [(engine, 2), (engine, 5)])
    {
        assert_eq!(
            advanced(
                &start,
                777_u32,
                &Options {
                    threads: NonZeroUsize::new(threads),
                    memory: Some(16 << 20),
                    ..on(engine)
                }
            ),
            expected
        );
    }
}

#[test]
fn collections_and_interruptions_change_nothing() {
    let (start, target) = (soup(6, 300, 300), BigUint::from(20_001_u32));
    let expected = advanced(&start, target.clone(), &on(EngineKind::Tiles));
    let (hash, stream) = (EngineKind::Hash, EngineKind::Stream);
    for (engine, threads, kibibytes, slice) in [
        (hash, 1, 400, 0),
        (hash, 4, 600, 5),
        (hash, 3, 2000, 3),
        (hash, 2, 400, 1000),
        (stream, 3, 2000, 5),
    ] {
        let options = Options {
            threads: NonZeroUsize::new(threads),
            memory: Some(kibibytes << 10),
            ..on(engine)
        };
        let mut universe = Universe::with_options(&start, &options).unwrap();
        while !universe.run_toward(&target, Duration::from_millis(slice)).unwrap() {}
        assert_eq!(universe.pattern(), expected, "{options:?}");
    }
}

#[test]
fn a_pattern_that_outgrows_the_cap_stops_at_a_whole_generation() {
    let start = soup(7, 20, 20).with_rule("B2/S".parse().unwrap()).unwrap();
    for engine in [EngineKind::Tiles, EngineKind::Hash] {
        let mut universe =
            Universe::with_options(&start, &Options { memory: Some(200 << 10), ..on(engine) })
                .unwrap();
        assert_eq!(universe.advance(1_000_000_u32), Err(RunError::OutOfMemory));
        let reached = universe.pattern();
        assert!(*reached.generation() > BigUint::from(100_u8), "{engine}: {reached:?}");
        assert_eq!(reached, advanced(&start, reached.generation().clone(), &on(EngineKind::Tiles)));
    }
}

#[test]
fn hashlife_runs_wires_up_to_a_dead_edge_but_not_a_joined_one() {
    let rng = &mut Rng::with_seed(9);
    let plane = "WireWorld:P21,17".parse().unwrap();
    (0..5).for_each(|_| check_against_reference(rng, &plane, 40, 30, &[EngineKind::Hash]));

    let wire: Pattern = "x = 4, y = 1, rule = WireWorld:T4,3\nBA2C!".parse().unwrap();
    let mut universe = Universe::with_options(&wire, &on(EngineKind::Hash)).unwrap();
    assert!(matches!(universe.advance(9_u8), Err(RunError::Unsupported { .. })));
}

#[test]
fn a_glider_flies_past_two_to_the_64() {
    let edge: BigInt = (BigInt::from(1) << 64) - 20;
    for engine in [EngineKind::Tiles, EngineKind::Hash] {
        for start in [
            glider().translated(edge.clone(), edge.clone()),
            glider().translated(-&edge - 40, -&edge - 40),
        ] {
            assert_eq!(advanced(&start, 400_u32, &on(engine)), start.translated(100, 100));
        }
    }
}

#[test]
fn hashlife_takes_any_step_up_to_the_limit() {
    let distance = BigUint::from(3_u8).pow(640);
    let mut universe = Universe::with_options(&glider(), &on(EngineKind::Hash)).unwrap();
    universe.advance(&distance * 4_u8).unwrap();
    assert_eq!(universe.pattern(), glider().translated(distance.clone(), distance));
    assert_eq!(universe.advance(BigUint::from(1_u8) << 1024), Err(RunError::TooManyGenerations));
}

#[test]
fn hashlife_outlasts_its_tags_for_partial_steps() {
    let mut universe = Universe::with_options(&glider(), &on(EngineKind::Hash)).unwrap();
    (1..=1600_u32).for_each(|step| universe.advance(step).unwrap());
    assert_eq!(universe.pattern(), glider().translated(200 * 1601, 200 * 1601));
}

#[test]
fn sleeping_tiles_skip_to_any_generation() {
    let blinker = Pattern::from_cells([(55, 0), (56, 0), (57, 0)]);
    let far = (BigUint::from(1_u8) << 200) + 1_u8;
    assert_eq!(
        advanced(&blinker, far, &on(EngineKind::Tiles)),
        Pattern::from_cells([(56, -1), (56, 0), (56, 1)])
    );
}

#[test]
fn a_glider_flies_on_beside_thousands_of_sleeping_tiles() {
    let corners = (0..4000).map(|index| (-100 - 100 * (index % 64), 100 * (index / 64)));
    let blocks = Pattern::from_cells(
        corners.flat_map(|(x, y)| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]),
    );
    assert_eq!(
        advanced(&blocks.union(&glider()), 1000_u32, &on(EngineKind::Tiles)),
        blocks.union(&glider().translated(250, 250))
    );
}

#[test]
fn a_glider_crosses_the_corner_of_a_huge_torus() {
    let on_torus = glider().with_rule("B3/S23:T2000000000,2000000000".parse().unwrap()).unwrap();
    let start = on_torus.translated(999_999_800, 999_999_800);
    let expected = on_torus.translated(-999_999_900, -999_999_900);
    assert_eq!(advanced(&start, 1200_u32, &on(EngineKind::Tiles)), expected);
    assert_eq!(
        Universe::with_options(&start, &on(EngineKind::Dense)).err(),
        Some(RunError::OutOfMemory)
    );
}

#[test]
fn tiles_refuse_a_huge_regular_pattern_at_once() {
    let side = 1_u64 << 50;
    let solid = Pattern::default().filled(&Rect::new(0, 0, side, side), 1);
    assert_eq!(
        Universe::with_options(&solid, &on(EngineKind::Tiles)).err(),
        Some(RunError::OutOfMemory)
    );
    // The corners survive, and a line is born along each edge.
    assert_eq!(
        advanced(&solid, 1_u8, &on(EngineKind::Hash)).population(),
        (4 + 4 * (side - 2)).into()
    );
}

#[test]
fn streams_pass_or_collide_as_they_should() {
    let rng = &mut Rng::with_seed(8);
    let spaceship = pattern_of(&reference::picture("o..o. ....o o...o .oooo"), &Rule::default());
    for (ship, (dx, dy)) in [(glider(), (1, 1)), (spaceship, (1, 0))] {
        for (gap, transform) in (0..16).chain([60, 64, 70]).zip(Transform::ALL.into_iter().cycle())
        {
            let mut stream = |ship: &Pattern, sign: i64| {
                let places = (1..12).map(|index| -sign * (30 * index + rng.i64(0..10)));
                places.fold(Pattern::default(), |stream, place| {
                    stream.union(&ship.translated(dx * place, dy * place))
                })
            };
            let (out, back) =
                (stream(&ship, 1), stream(&ship.transformed(Transform::RotateHalf), -1));
            let start = out.union(&back.translated(0, gap)).transformed(transform);
            assert_eq!(
                advanced(&start, 1999_u32, &on(EngineKind::Stream)),
                advanced(&start, 1999_u32, &on(EngineKind::Tiles)),
                "{gap}"
            );
        }
    }
}
