//! Identification against apgsearch's tables, the naive reference, and patterns built to mislead.

use std::collections::BTreeMap;

use super::budget::Budget;
use super::cells::Cells;
use super::stepper::Stepper;
use super::*;
use crate::reference::{self, Rng, RuleKind};
use crate::{BuiltIn, Options, Pattern, ReadOptions, Symmetry, Transform};

pub(super) fn rows<const COLUMNS: usize>(table: &str) -> impl Iterator<Item = [&str; COLUMNS]> {
    table.lines().map(|line| line.split('\t').collect::<Vec<_>>().try_into().unwrap())
}

pub(super) fn counts(census: &str) -> BTreeMap<String, u64> {
    let entries = census.split_whitespace().map(|entry| entry.split_once(':').unwrap());
    entries.map(|(apgcode, count)| (apgcode.into(), count.parse().unwrap())).collect()
}

fn pattern(name: &str, rule: &str) -> Pattern {
    ReadOptions { rule: Some(rule.into()), ..Default::default() }
        .resolve_name(name)
        .unwrap()
        .pattern
}

fn life(name: &str) -> Pattern {
    pattern(name, "B3/S23")
}

fn budget() -> Budget<'static> {
    Budget::new(&Options::default(), &|| None).unwrap()
}

fn identify_by(pattern: &Pattern, generations: u64) -> Identity {
    pattern
        .identify_within(Limits { generations, time: None }, &Options::default(), |_| true)
        .unwrap()
}

fn identify(pattern: &Pattern) -> Identity {
    identify_by(pattern, 100_000)
}

#[track_caller]
fn periodic(pattern: &Pattern) -> Periodic {
    match identify(pattern) {
        Identity::Periodic(periodic) => periodic,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn settling(pattern: &Pattern) -> Settling {
    match identify(pattern) {
        Identity::Settles(settling) => settling,
        other => panic!("{other:?}"),
    }
}

#[test]
fn objects_have_their_apgcodes_periods_and_names() {
    for [name, rule, cells, apgcode, period, dx, dy] in rows(include_str!("tables/objects.tsv")) {
        let object = pattern(cells, rule);
        let found = periodic(&object);
        assert_eq!(found.apgcode.as_deref(), Some(apgcode), "{name}");
        assert_eq!(
            [found.period as i64, found.dx, found.dy].map(|number| number.to_string()),
            [period, dx, dy],
            "{name}"
        );
        assert!(rule != "B3/S23" || found.name == Some(name), "{name}");
        let turned = object.advance(1_u8).unwrap().transformed(Transform::RotateClockwise);
        assert_eq!(periodic(&turned).apgcode, found.apgcode, "{name}");
    }
}

#[test]
fn groups_are_separated_as_apgsearch_does() {
    for [name, cells, apgcode, parts] in rows(include_str!("tables/separations.tsv")) {
        for transform in Transform::ALL {
            let found = periodic(&life(cells).transformed(transform));
            assert_eq!(
                (found.apgcode.as_deref(), found.census),
                (Some(apgcode), Some(counts(parts))),
                "{name}"
            );
        }
    }
}

#[test]
fn a_loose_spark_belongs_to_its_object_in_every_phase() {
    for apgcode in ["xq12_fh1i0i1hfzw8sms8zxfjf", "xq16_gcbgzvgg826frc", "xp15_4r4z4r4"] {
        for time in 0..16_u8 {
            let phase = life(apgcode).advance(time).unwrap();
            assert_eq!(periodic(&phase).census, Some([(apgcode.into(), 1)].into()), "{time}");
        }
    }
}

#[test]
#[cfg_attr(coverage, ignore = "too slow with a counter in every vector operation")]
fn methuselahs_have_their_lifespans() {
    for [name, cells, lifespan, population] in rows(include_str!("tables/methuselahs.tsv")) {
        let found = settling(&life(cells));
        assert_eq!(
            [found.lifespan.to_string(), found.final_population.to_string()],
            [lifespan, population],
            "{name}"
        );
    }
    let census = "xp2_7:4 xq4_153:6 xs4_33:8 xs5_253:1 xs6_356:1 xs6_696:4 xs7_2596:1";
    assert_eq!(settling(&life("r-pentomino")).census, Some(counts(census)));
}

#[test]
fn soups_have_apgsearchs_cells_in_every_symmetry() {
    for [symmetry, id, cells] in rows(include_str!("tables/symmetries.tsv")) {
        let soup = symmetry.parse::<Symmetry>().unwrap().soup(id);
        let bounds = soup.bounds().unwrap();
        assert_eq!(soup.translated(-bounds.x, -bounds.y), life(cells), "{symmetry} {id}");
    }
}

#[test]
fn headlines_say_what_the_classics_are() {
    for (name, headline) in [
        ("block", "block: still life"),
        ("pulsar", "pulsar: oscillator of period 3"),
        ("weekender", "weekender: spaceship of period 7, 2c/7 orthogonal"),
        ("diehard", "diehard: dies out after 130 generations"),
        ("2o$o!", "settles after 1 generation with 4 cells"),
        ("xs0_0", "no live cells"),
        ("gosper-gun", "Gosper glider gun: gun of period 30, gaining 5 cells a period"),
        ("simkin-gun", "Simkin glider gun: gun of period 120, gaining 5 cells a period"),
        (
            "switch-engine",
            "10-cell infinite growth: puffer of period 288, c/12 diagonal, gaining 32 cells a period",
        ),
    ] {
        assert_eq!(identify(&life(name)).headline(), headline);
    }
}

#[test]
fn heat_and_population_cover_every_phase() {
    let pulsar = periodic(&life("pulsar"));
    assert_eq!((pulsar.heat, pulsar.population), (Some(128.0 / 3.0), Some(48..=72)));
}

#[test]
fn nothing_settles_while_a_glider_can_still_hit_something() {
    let glider = BuiltIn::named("glider").unwrap().pattern();
    let with_block_at = |x: i64, y: i64| glider.union(&life("block").translated(x, y));
    assert!(settling(&with_block_at(5000, 5000)).lifespan > 19_000);
    assert_eq!(
        identify(&with_block_at(1 << 35, 1 << 35)),
        Identity::Unsettled { generations: 100_000, limit: Limit::Generations }
    );
    assert_eq!(settling(&with_block_at(1 << 35, (1 << 35) + 20)).lifespan, 0);
}

#[test]
fn a_gun_is_no_gun_if_its_stream_will_be_eaten() {
    let gun = life("gosper-gun");
    let eater_at =
        |distance: i64| gun.union(&life("eater").translated(23 + distance, 9 + distance));
    let is_eaten =
        |pattern: &Pattern| pattern.advance(3000_u32).unwrap().population() < 200_u8.into();
    assert!(is_eaten(&eater_at(20)));
    assert_eq!(settling(&eater_at(200)).period, Some(30));
    assert_eq!(identify_by(&eater_at(1 << 20), 3000).kind(), "unsettled");
}

#[test]
fn other_families_and_grids_have_periods() {
    let motion = |name, rule| {
        let found = periodic(&pattern(name, rule));
        (found.period, found.dx, found.dy, found.apgcode)
    };
    assert_eq!(motion("x = 2, y = 2\n2A$2B!", "/2/3"), (1, 0, -1, Some("xq1_03_3".into())));
    assert_eq!(motion("glider", "R1,C0,M0,S2..3,B3..3,NM"), (4, 1, 1, Some("xq4_153".into())));
    assert_eq!(motion("glider", "B3/S23:T20,20"), (4, 1, 1, Some("xq4_153".into())));
    assert_eq!(settling(&pattern("glider", "B3/S23:P20,20")).census, Some(counts("xs4_33:1")));
    let glider = pattern("glider", "B3/S23:T20,20");
    assert!((0..80_u8).step_by(3).all(|time| periodic(&glider.advance(time).unwrap()).period == 4));
    let across_the_seam = Pattern::from_cells([(-10, 0), (-10, 1), (9, 0), (9, 1)]);
    let across_the_seam = across_the_seam.with_rule("B3/S23:T20,20".parse().unwrap()).unwrap();
    assert_eq!(periodic(&across_the_seam).census, Some(counts("xs4_33:1")));
}

#[test]
fn periods_are_even_wherever_the_background_blinks() {
    // In these rules the stored cells step alike from even and odd generations.
    let ship = periodic(&pattern("4bo$o2bo$4bo!", "B01368/S1346"));
    assert_eq!((ship.period, ship.dx, ship.apgcode.as_deref()), (22, 2, Some("xq22_1i1")));
    for rule in ["B01245/S0125", "B01245/S0125:T9,9", "R1,C2,S0-2,5,B0-2,4-5"] {
        assert_eq!(periodic(&pattern("block", rule)).period, 2, "{rule}");
    }
}

#[test]
fn the_caller_can_give_up() {
    let identity =
        life("acorn").identify_within(Limits::default(), &Options::default(), |seen| seen < 500);
    assert!(
        matches!(
            identity,
            Ok(Identity::Unsettled { generations: 500..5206, limit: Limit::Cancelled })
        ),
        "{identity:?}"
    );
}

#[test]
fn rows_of_bits_step_as_the_reference_does() {
    let mut rng = Rng::with_seed(6);
    for kind in RuleKind::all() {
        let rule = reference::random_rule(&mut rng, kind);
        let stepper = Stepper::new(&rule, budget());
        let pattern = |cells: &reference::Cells| {
            let states = cells.iter().map(|(&(x, y), &state)| (x, y, state));
            Pattern::from_states(states, rule.clone()).unwrap()
        };
        // Clumps on both sides of several strips' edges, with more rows in all than one window holds.
        let mut before = reference::Cells::new();
        for (dx, dy) in [(-16, 0), (32, 3), (-80, -70), (5, 1000), (0, 14), (90, 14)] {
            let clump = reference::random_cells(&mut rng, &rule, 12);
            before.extend(clump.into_iter().map(|((x, y), state)| ((x + dx, y + dy), state)));
        }
        for time in 0..2 {
            let mut evolution =
                stepper.start(Cells::of(&pattern(&before), &budget()).unwrap(), time);
            evolution.step().unwrap();
            let expected = pattern(&reference::step(&rule, &before, time as u64));
            assert_eq!(evolution.cells, Cells::of(&expected, &budget()).unwrap(), "{rule}");
        }
    }
}

#[test]
fn no_phase_with_the_best_apgcode_is_passed_over() {
    let (mut rng, stepper) = (Rng::with_seed(8), Stepper::new(&Default::default(), budget()));
    for round in 0..300 {
        let (width, height) = [(8, 8), (3, 11), (70, 6), (64, 64), (67, 80)][round % 5];
        let count = rng.usize(1..60);
        let mut phase =
            || Vec::from_iter((0..count).map(|_| (rng.i64(0..width), rng.i64(0..height), 1)));
        let phases = [(); 20].map(|()| phase());
        let mut code = objects::apgcode::ShortestCode::default();
        for phase in &phases {
            let cells = Cells::from_words(phase.iter().map(|&(x, y, _)| ([x, y], 0, 1)));
            code.consider(&cells, cells.population(), &stepper);
        }
        let best =
            crate::format::apgcode::canonical(phases.iter().map(Vec::as_slice), &Transform::ALL);
        assert_eq!(
            code.finish(stepper::Cycle { period: 20, shift: [0, 0] }, 0),
            format!("xp20_{best}")
        );
    }
}

#[test]
fn a_long_period_is_found_in_one_pass() {
    let rule = "B2-a3aeiq4einr5cjnq6ci8/S02cin3aekr4aceijk5ceijk6en8";
    let Identity::Periodic(found) = identify_by(&pattern("obobo!", rule), 12_048) else { panic!() };
    assert_eq!((found.period, found.apgcode.as_deref()), (12_048, Some("xp12048_l")));
    let rule = "B013y4ajkqtwz5ajn6en/S12ik3ay4e5c";
    let odd_phase = pattern("3bo$4o$b2o!", rule).advance(1_u8).unwrap();
    assert_eq!(identify_by(&odd_phase, 3 * 6136).speed().unwrap(), "127c/6136 diagonal");
}

#[test]
fn each_way_of_stopping_names_its_cause() {
    let within = |pattern: &Pattern, time, memory| {
        let (limits, options) =
            (Limits { time, generations: 1000 }, Options { memory, ..Options::default() });
        pattern.identify_within(limits, &options, |_| true).unwrap()
    };
    let acorn = life("acorn");
    assert_eq!(within(&acorn, None, None).headline(), "not settled after 1,000 generations");
    let late = within(&acorn, Some(std::time::Duration::ZERO), None);
    assert_eq!(late.headline(), "not identified: the time ran out");
    let soup = life("random:4096x4096");
    assert_eq!(
        within(&soup, None, Some(1 << 20)).headline(),
        "not identified: the memory cap was reached"
    );

    // What is certain is still said.
    let doubled = |blocks: Pattern, shift: u32| {
        let row = blocks.union(&blocks.translated(4 << shift, 0));
        row.union(&row.translated(0, 4 << shift))
    };
    let blocks = (0..9).fold(life("block"), doubled);
    let capped = within(&blocks, None, Some(32 << 20));
    assert_eq!(
        (capped.kind(), capped.limit(), capped.census()),
        ("still life", Some(Limit::Memory), None)
    );
    let whole = within(&blocks, None, Some(1 << 30));
    assert_eq!((whole.limit(), whole.census()), (None, Some(&counts("xs4_33:262144"))));
}

#[test]
fn answers_in_random_rules_hold_when_run_on() {
    let (mut rng, mut answers) = (Rng::with_seed(7), 0);
    for kind in RuleKind::all().flat_map(|kind| [kind; 4]) {
        let rule = reference::random_rule(&mut rng, kind);
        let cells = reference::random_cells(&mut rng, &rule, 4)
            .into_iter()
            .map(|((x, y), state)| (x, y, state));
        let start = Pattern::from_states(cells, rule).unwrap();
        let at =
            |time: u64| identify::without_history(start.advance(time).unwrap(), &budget()).unwrap();
        if at(24).population() > 100_u8.into() {
            continue;
        }
        match identify_by(&start, 500) {
            Identity::Periodic(found) => {
                assert_eq!(at(found.period), at(0).translated(found.dx, found.dy))
            }
            Identity::Settles(Settling {
                lifespan,
                final_population,
                period: Some(period),
                ..
            }) => {
                assert_eq!(at(lifespan + 7 * period).population(), final_population, "{start:?}");
            }
            Identity::Settles(found) => {
                assert_eq!(at(found.lifespan).population(), found.final_population)
            }
            _ => continue,
        }
        answers += 1;
    }
    assert!(answers >= 10, "{answers}");
}

#[test]
fn trails_and_marks_are_no_part_of_an_object() {
    for rule in ["LifeHistory", "LifeSuper"] {
        let marked = pattern("x = 3, y = 3\n.A$2.C$3A5.D!", rule).advance(40_u8).unwrap();
        let plain = life("glider").advance(40_u8).unwrap();
        assert_eq!(identify(&marked), identify(&plain), "{rule}");
    }
    let bomber = pattern("xq48_07z8ca7zy1e531", "B36/S23History");
    assert_eq!(periodic(&bomber).name, Some("bomber"));
    let beside_a_boundary = pattern("x = 3, y = 2\n2AF$2AF!", "LifeHistory");
    assert!(settling(&beside_a_boundary).lifespan > 0);
}

#[test]
fn an_apgcode_on_a_bounded_grid_stands_for_the_same_object_on_the_plane() {
    let on_torus = |cells: &[(i64, i64)]| {
        let torus = "B3/S23:T20,20".parse().unwrap();
        periodic(&Pattern::from_cells(cells.iter().copied()).with_rule(torus).unwrap())
    };
    let across_the_seam = on_torus(&[(-10, 0), (-10, 1), (9, 0), (9, 1)]);
    assert_eq!(across_the_seam.apgcode.as_deref(), Some("xs4_33"));
    let stripes: Vec<_> = (-10..10).flat_map(|x| (-5..5).map(move |y| (x, 2 * y))).collect();
    assert_eq!((on_torus(&stripes).period, on_torus(&stripes).apgcode), (1, None));
    let passing = periodic(&pattern("bo$2bo$3o9$3o!", "B3/S23:T40,40"));
    assert_eq!((passing.period, passing.apgcode), (160, None));
    assert_eq!(passing.census, Some(counts("xp2_7:1 xq4_153:1")));
}

#[test]
fn a_gun_and_its_eater_are_one_object_on_any_grid() {
    let both = life("gosper-gun").union(&life("eater").translated(63, 49));
    let both = both.advance(600_u32).unwrap().translated(-30, -25);
    let on_the_plane = periodic(&both);
    assert_eq!(on_the_plane.census, Some([(on_the_plane.apgcode.clone().unwrap(), 1)].into()));
    let walled_in = both.with_rule("B3/S23:P200,200".parse().unwrap()).unwrap();
    assert_eq!(periodic(&walled_in), on_the_plane);
}

#[test]
fn growth_that_hashlife_cannot_confirm_is_unsettled_and_no_error() {
    let round_a_tube = pattern("gosper-gun", "B3/S23:T0,60");
    assert_eq!(identify_by(&round_a_tube, 3000).kind(), "unsettled");
}

#[test]
#[cfg_attr(coverage, ignore = "too slow with a counter in every vector operation")]
fn a_puffer_has_one_period_whatever_phase_it_is_given_in() {
    for time in (1000..1144_u32).step_by(12) {
        let phase = life("switch-engine").advance(time).unwrap();
        assert!(matches!(identify(&phase), Identity::Grows(Growth { period: 288, .. })), "{time}");
    }
}

#[test]
fn puffers_that_part_ways_have_no_one_speed() {
    let one = life("switch-engine").advance(3000_u32).unwrap();
    let other = one.transformed(Transform::FlipHorizontal).transformed(Transform::FlipVertical);
    let (dx, dy) = identify(&one).displacement().unwrap();
    let both = one.union(&other.translated(dy.signum() * 5000, -dx.signum() * 5000));
    assert_eq!(identify(&both).kind(), "linear growth");
}

#[test]
fn ships_that_part_ways_are_already_settled() {
    let ships = life("glider").union(&life("lwss").translated(0, -20));
    assert_eq!(identify(&ships).headline(), "already settled, with 14 cells");
}

#[test]
fn objects_with_dying_cells_or_a_wide_range_have_catagolues_apgcodes() {
    for [rule, apgcode] in rows(include_str!("tables/other-rules.tsv")) {
        let object = pattern(apgcode, rule).advance(1_u8).unwrap();
        let found = periodic(&object.transformed(Transform::RotateClockwise));
        assert_eq!(found.apgcode.as_deref(), Some(apgcode), "{rule}");
        assert_eq!(found.census, Some([(apgcode.into(), 1)].into()), "{rule}");
    }
}

#[test]
fn neighbours_that_do_not_need_each_other_are_separate_at_any_range() {
    let block = pattern("block", "R2,C0,M1,S4..6,B7..7,NM");
    assert_eq!(periodic(&block.union(&block.translated(4, 2))).census, Some(counts("xs4_33:2")));
}
