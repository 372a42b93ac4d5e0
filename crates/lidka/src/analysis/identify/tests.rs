//! The figures of periodic patterns against naive sets of cells, and the other ways to ask.

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::reference::{self, Cells, Rng};
use crate::{Catalogue, ReadOptions, Rect, Rule, Symmetry, Transform};

fn open(name: &str) -> Pattern {
    let entry = Catalogue::standard().named(name).map(|entry| entry.pattern().unwrap());
    entry.unwrap_or_else(|| ReadOptions::default().resolve_name(name).unwrap().pattern)
}

fn ask(pattern: &Pattern, generations: u64, period: u64) -> Identity {
    let identifier =
        Identifier::new(Some(generations), None, NonZeroU64::new(period), Options::default());
    identifier.identify(pattern, |_| true).unwrap()
}

fn cells(pattern: &Pattern) -> Cells {
    pattern.cells().unwrap().map(|(x, y, state)| ((x, y), state)).collect()
}

/// Generations 0 to `period`.
fn evolution(rule: &Rule, first: &Cells, period: u64) -> Vec<Cells> {
    let mut phases = vec![first.clone()];
    for time in 0..period {
        phases.push(reference::step(rule, &phases[time as usize], time));
    }
    phases
}

/// The cells turned, with the corner of their box at the origin.
fn turned(cells: &Cells, transform: Transform) -> Cells {
    let (swap, mirror_x, mirror_y) = transform.steps();
    let image = |&(x, y): &(i64, i64)| {
        let (x, y) = if swap { (y, x) } else { (x, y) };
        (if mirror_x { -x } else { x }, if mirror_y { -y } else { y })
    };
    let left = cells.keys().map(|at| image(at).0).min().unwrap();
    let top = cells.keys().map(|at| image(at).1).min().unwrap();
    cells.iter().map(|(at, &state)| ((image(at).0 - left, image(at).1 - top), state)).collect()
}

/// Periodic patterns of many shapes and rules, at places on both sides of the strips' seams.
fn specimens() -> Vec<(Pattern, Periodic)> {
    let mut rng = Rng::with_seed(17);
    let table = Catalogue::with_folders([]);
    let is_quick = |entry: &crate::format::Entry| {
        entry.apgcode().is_some_and(|code| code.len() < 60)
            && (2..=36).contains(&entry.period().unwrap())
    };
    let named = table.entries().filter(is_quick).step_by(16).map(|entry| entry.pattern().unwrap());
    let others = [
        "pinwheel",
        "bomber",
        "eater",
        "3, B02-ci3aejnr4jrt5ijnq6an7c8/S012n3cej4j5ky6cn7e, 7, 6, 10, o$b2o!",
        "3, B01368/S1346, 2, 0, 22, 4bo$o2bo$4bo!",
        "5, B0123478/S01234678, 1, 1, 4, bo$2bo$3o!",
        "5, 12i3-jkqy4ajqy5ajr/2ac3knqy4i5ci/3, 4, 3, 11, 2.A$.B$3A!",
        "4, /2/3, 0, 1, 1, 2A$2B!",
    ];
    let mut patterns = Vec::from_iter(named.chain(others.map(open)));
    // What small soups leave has cells of several periods, and those of Generations have dying ones.
    for rule in ["B3/S23", "B36/S125", "B2i3/S2-i34q", "345/3/5", "23/3/4", "B2/S13V"].repeat(8) {
        let soup =
            Pattern::random(6, 6, 0.5, rng.u64(..)).unwrap().with_rule(rule.parse().unwrap());
        patterns.push(soup.unwrap().advance(100_u8).unwrap().with_generation(0_u8));
    }
    // A pattern that is wider than a strip is not moved to the middle of one.
    let pairs = patterns.iter().step_by(3).map(|one| one.union(&one.translated(60, 0)));
    patterns.extend(Vec::from_iter(pairs));
    patterns.retain(|pattern| pattern.population() < 100_u8.into());
    let identified = |pattern: Pattern| {
        let pattern = pattern.translated(rng.i64(-60..60), rng.i64(-9..9));
        match ask(&pattern, 100, 0) {
            Identity::Periodic(found) => Some((pattern, found)),
            _ => None,
        }
    };
    let specimens = Vec::from_iter(patterns.into_iter().filter_map(identified));
    assert!(specimens.len() >= 60, "{}", specimens.len());
    specimens
}

#[test]
fn mod_rotor_stator_and_bounds_are_those_of_the_sets_of_cells() {
    for (pattern, found) in specimens() {
        let period = found.period as usize;
        let phases = &evolution(pattern.rule(), &cells(&pattern), found.period);
        let images = Transform::ALL.map(|transform| turned(&phases[0], transform));
        let mut times = (0..=period).step_by(1 + usize::from(pattern.rule().background_blinks()));
        let is_image = |&time: &usize| images.contains(&turned(&phases[time], Transform::Identity));
        assert_eq!(
            found.mod_period,
            times.find(|time| *time > 0 && is_image(time)).map(|time| time as u64)
        );

        let ever: BTreeSet<_> = phases[..period].iter().flat_map(Cells::keys).copied().collect();
        assert_eq!(found.bounds, Pattern::from_cells(ever.iter().copied()).bounds(), "{pattern:?}");
        if (found.dx, found.dy) != (0, 0) {
            assert_eq!(
                (found.rotor, found.volatility, found.cells_by_period()),
                (None, None, None)
            );
            continue;
        }
        let mut by_period = BTreeMap::<u64, Vec<_>>::new();
        for at in &ever {
            let repeats = |lag: usize| {
                (0..period).all(|t| phases[t].get(at) == phases[(t + lag) % period].get(at))
            };
            by_period.entry((1..).find(|&lag| repeats(lag)).unwrap() as u64).or_default().push(*at);
        }
        let count = |period| by_period.get(&period).map_or(0, Vec::len) as u64;
        let (all, rotor) = (ever.len() as f64, ever.len() as u64 - count(1));
        let strict = if period == 1 { 0 } else { count(found.period) };
        assert_eq!(
            (found.rotor, found.stator, found.volatility, found.strict_volatility),
            (Some(rotor), Some(count(1)), Some(rotor as f64 / all), Some(strict as f64 / all)),
        );
        let expected = by_period.into_iter().map(|(own, cells)| (own, Pattern::from_cells(cells)));
        assert_eq!(found.cells_by_period(), Some(expected.collect()), "{pattern:?}");
    }
}

/// Each transition of an isotropic rule, as an index of its truth table with all its images.
fn transitions() -> BTreeSet<BTreeSet<usize>> {
    let image = |index: usize, transform: Transform| {
        let (swap, mirror_x, mirror_y) = transform.steps();
        let place = |bit: usize| {
            let (x, y) = if swap { (bit / 3, bit % 3) } else { (bit % 3, bit / 3) };
            (if mirror_x { 2 - x } else { x }) + 3 * if mirror_y { 2 - y } else { y }
        };
        (0..9).map(|bit| (index >> bit & 1) << place(bit)).sum()
    };
    (0..512).map(|index| Transform::ALL.map(|turn| image(index, turn)).into()).collect()
}

/// The rule with one transition the other way.
fn toggled(rule: &Rule, transition: &BTreeSet<usize>) -> Option<Rule> {
    use base64::Engine;

    let table = rule.isotropic_table().unwrap();
    let bit = |index: usize| u8::from(table.get(index) != transition.contains(&index));
    let bytes = (0..64).map(|byte| (0..8).fold(0, |bits, at| bits << 1 | bit(8 * byte + at)));
    let map = base64::engine::general_purpose::STANDARD_NO_PAD.encode(Vec::from_iter(bytes));
    format!("MAP{map}/{}", rule.states()).parse().ok()
}

#[test]
fn one_transition_past_either_end_of_the_rule_range_changes_the_evolution() {
    let transitions = transitions();
    assert_eq!(transitions.len(), 102);
    for (pattern, found) in specimens() {
        let first = cells(&pattern);
        let phases = evolution(pattern.rule(), &first, found.period);
        let is_the_same = |rule: &Rule| {
            (0..)
                .zip(phases.windows(2))
                .all(|(time, pair)| reference::step(rule, &pair[0], time) == pair[1])
        };
        for (end, is_minimum) in [(found.min_rule, true), (found.max_rule, false)] {
            let end = end.unwrap();
            assert!(is_the_same(&end), "{pattern:?} in {end}");
            let table = end.isotropic_table().unwrap();
            // B0 and, with it, S8 decide the background, and so what the stored cells stand for.
            let is_past = |transition: &&BTreeSet<usize>| {
                let index = *transition.first().unwrap();
                table.get(index) == is_minimum && index != 0 && !(table.get(0) && index == 511)
            };
            for transition in transitions.iter().filter(is_past) {
                let past = toggled(&end, transition).unwrap();
                assert!(!is_the_same(&past), "{pattern:?} in {end} with {transition:?}");
            }
        }
    }
}

#[test]
#[cfg_attr(coverage, ignore = "too slow with a counter in every vector operation")]
fn a_long_period_has_every_transition_in_its_rule_range() {
    for line in [
        "31, B1e2cn3ajr4-cntwy5einr6-ae7c8/S1c2-c3-aik4-ejkty5cikqr6ck7e, 0, 0, 12328, 7o$o6bo$o3bo2bo$o6bo$o2b3obo$o5b2o$o6bo$7o!",
        "3, B013y4ajkqtwz5ajn6en/S12ik3ay4e5c, 127, 127, 6136, 3bo$4o$b2o!",
        "3, B2-a3aeiq4einr5cjnq6ci8/S02cin3aekr4aceijk5ceijk6en8, 0, 0, 12048, obobo!",
    ] {
        let pattern = open(line);
        let Identity::Periodic(found) = ask(&pattern, 20_000, 0) else { panic!() };
        // The ends differ on every transition that was not seen, so a missed one parts them.
        let [mut least, mut most] = [found.min_rule, found.max_rule]
            .map(|rule| crate::Universe::new(&pattern.with_rule(rule.unwrap()).unwrap()).unwrap());
        for _ in 0..found.period {
            least.advance(1_u8).and(most.advance(1_u8)).unwrap();
            assert_eq!(least.population(), most.population(), "{line}");
        }
    }
}

#[test]
fn the_gliders_rule_range_is_the_known_one() {
    let Identity::Periodic(glider) = ask(&open("glider"), 4, 0) else { panic!() };
    let range = [glider.min_rule, glider.max_rule].map(|rule| rule.unwrap().to_string());
    assert_eq!(range, ["B3aijn/S2ae3jnr", "B2ikn34-r5-n678/S0234-k5678"]);
}

#[test]
fn a_soup_has_the_symmetry_that_it_was_made_with() {
    for &expected in Symmetry::ALL.iter().take_while(|&&kind| kind != Symmetry::Gutter) {
        for transform in Transform::ALL {
            let soup = expected.soup("any").transformed(transform).translated(-7, 12);
            assert_eq!(symmetry::symmetry(&soup), Some(expected));
        }
    }
}

#[test]
fn figures_that_an_edge_would_falsify_are_left_out() {
    let on_torus = |x| {
        let blinker = Pattern::from_cells([(x, 0), (x, 1), (x, 2)]);
        let identity = ask(&blinker.with_rule("B3/S23:T20,20".parse().unwrap()).unwrap(), 9, 0);
        let Identity::Periodic(found) = identity else { panic!() };
        (found.rotor, found.mod_period, found.min_rule.is_some())
    };
    assert_eq!([on_torus(0), on_torus(9)], [(Some(4), Some(1), true), (Some(4), None, false)]);
}

#[test]
fn bounds_are_where_the_pattern_is_however_far_out() {
    let far = 1_i128 << 100;
    let Identity::Periodic(found) = ask(&open("3o!").translated(far, -far), 9, 0) else { panic!() };
    assert_eq!(found.bounds, Some(Rect::new(far, -far - 1, 3_u8, 3_u8)));
    assert_eq!(found.cells_by_period().unwrap()[&1], open("o!").translated(far + 1, -far));
}

#[test]
fn a_claimed_period_gives_the_true_one_or_is_refused() {
    for name in ["block", "glider", "pulsar", "bomber", "pinwheel", "2-engine Cordership"] {
        let pattern = open(name);
        let searched = ask(&pattern, 1000, 0);
        let period = searched.period().unwrap();
        for multiple in [1, 2, 3, 4, 360, 1_000_003] {
            assert_eq!(ask(&pattern, 0, period * multiple), searched, "{name} {multiple}");
        }
    }
    let refusal = ask(&open("glider"), 0, 6);
    assert_eq!(
        (refusal.limit(), refusal.headline().as_str()),
        (Some(Limit::Period), "not back after 6 generations")
    );
}

#[test]
fn guns_puffers_and_large_spaceships_are_named_in_any_generation_and_orientation() {
    for name in ["Gosper glider gun", "space rake", "4-engine Cordership"] {
        for (time, transform) in [(0_u32, Transform::Transpose), (217, Transform::RotateClockwise)]
        {
            let pattern = open(name).advance(time).unwrap().transformed(transform);
            assert_eq!(ask(&pattern, 10_000, 0).name(), Some(name), "{time}");
        }
    }
    let with_a_block = open("Gosper glider gun").union(&open("block").translated(0, -20));
    assert_eq!(
        ask(&with_a_block, 10_000, 0).headline(),
        "gun of period 30, gaining 5 cells a period"
    );
    let r_pentomino = open("R-pentomino").transformed(Transform::FlipVertical);
    assert_eq!(ask(&r_pentomino, 10_000, 0).name(), Some("R-pentomino"));
}

#[test]
fn an_oscillator_beside_a_gun_is_no_part_of_its_period() {
    let both = open("Gosper glider gun").union(&open("figure eight").translated(0, -30));
    assert_eq!(ask(&both, 10_000, 0).headline(), "gun of period 30, gaining 5 cells a period");
}

#[test]
fn growth_of_a_long_period_is_found_within_a_few_periods() {
    let puffer = ask(&open("switch-engine"), 3000, 0);
    assert_eq!((puffer.kind(), puffer.period()), ("puffer", Some(288)));
}

#[test]
#[cfg(all(feature = "threads", not(target_family = "wasm")))]
fn many_patterns_are_answered_in_order_and_as_well_as_each_alone() {
    use std::ops::ControlFlow::{Break, Continue};

    let double = |blocks: Pattern, shift: u32| {
        let row = blocks.union(&blocks.translated(4 << shift, 0));
        row.union(&row.translated(0, 4 << shift))
    };
    // Its census needs more than a quarter of the cap.
    let blocks = (0..8).fold(open("block"), double);
    let patterns = [open("R-pentomino"), open("block"), blocks, open("glider")];
    let options =
        Options { memory: Some(160 << 20), threads: 4.try_into().ok(), ..Options::default() };
    let identifier = Identifier::new(Some(10_000), None, None, options);
    let load = |pattern: &Pattern, _| Ok::<_, RunError>(pattern.clone());
    let mut answers = Vec::new();
    let outcome = identifier.identify_all(&patterns, load, |answer| {
        answers.extend(answer.map(|(_, identity)| identity.unwrap()));
        Continue::<()>(())
    });
    assert!(outcome.is_continue() && answers.iter().all(|answer| answer.limit().is_none()));
    assert_eq!(answers, patterns.map(|pattern| identifier.identify(&pattern, |_| true).unwrap()));

    let endless = Identifier::new(Some(u64::MAX), None, None, Options::default());
    assert!(endless.identify_all(&[open("Max")], load, |_| Break(())).is_break());
}
