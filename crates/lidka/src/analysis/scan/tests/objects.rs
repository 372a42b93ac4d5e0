use std::collections::BTreeMap;

use super::super::work::Work;
use super::*;
use crate::analysis::tests::{counts, rows};
use crate::{BigUint, Rect, reference};

fn objects(pattern: &Pattern) -> Objects {
    pattern.objects(&Scan::default()).unwrap()
}

fn list(pattern: &Pattern) -> Vec<Object> {
    objects(pattern).list(&Scan::default()).unwrap()
}

fn census(objects: &Objects) -> BTreeMap<String, u64> {
    objects
        .kinds()
        .iter()
        .map(|kind| (kind.apgcode.clone(), (&kind.count).try_into().unwrap()))
        .collect()
}

/// Checks with the naive reference that each object is what it claims to be, and that the objects and
/// the other cells add up to the pattern.
fn checked_objects(pattern: &Pattern) -> Objects {
    let (found, scan, rule) = (objects(pattern), Scan::default(), pattern.rule());
    let mut cells = cells_of(&found.other(&scan).unwrap());
    assert_eq!(*found.other_cells(), cells.len().into());
    let mut seen = std::collections::HashSet::new();
    for object in found.list(&scan).unwrap() {
        let own = object.pattern();
        cells_of(&own)
            .into_iter()
            .for_each(|(place, state)| assert_eq!(cells.insert(place, state), None));
        assert_eq!(own.bounds(), Some(object.bounds()));
        if seen.insert(own.digest()) {
            let (dx, dy) = object.displacement();
            assert_eq!(
                reference::advance(rule, &cells_of(&own), 0, object.period()),
                cells_of(&own.translated(dx, dy))
            );
            let standard =
                read(object.apgcode(), &rule.to_string()).advance(object.phase()).unwrap();
            assert_eq!(
                at(
                    &standard.transformed(object.transform()),
                    object.x().clone(),
                    object.y().clone()
                ),
                own
            );
        }
    }
    assert_eq!(cells, cells_of(pattern));
    found
}

#[test]
fn an_object_is_itself_in_every_phase_and_orientation() {
    let mut rng = Rng::with_seed(1);
    let in_life = rows(include_str!("../../tests/tables/objects.tsv"))
        .map(|[_, rule, _, apgcode, _, _, _]| [rule, apgcode])
        .filter(|[_, apgcode]| apgcode.starts_with('x'));
    for [rule, apgcode] in in_life.chain(rows(include_str!("../../tests/tables/other-rules.tsv"))) {
        let object = read(apgcode, rule);
        let crate::Identity::Periodic(periodic) = object.identify().unwrap() else {
            panic!("{apgcode}")
        };
        let unit = 1 + u64::from(object.rule().background_blinks());
        for _ in 0..periodic.period.min(5) {
            let phase = object.advance(rng.u64(..periodic.period) / unit * unit).unwrap();
            let transform = if object.rule().is_hexagonal() {
                Transform::Identity
            } else {
                any_transform(&mut rng)
            };
            let placed = at(&phase.transformed(transform), rng.i64(500..520), rng.i64(-520..-500));
            // The naive reference would take too long over the largest.
            let found = if periodic.period < 50 && object.rule().is_life() {
                checked_objects(&placed)
            } else {
                objects(&placed)
            };
            assert_eq!(Some(census(&found)), periodic.census, "{apgcode} in {rule}: {phase:?}");
            assert_eq!(*found.other_cells(), BigUint::ZERO, "{apgcode}");
        }
    }
}

#[test]
fn ash_has_the_objects_that_apgsearch_finds() {
    for [id, expected] in rows(include_str!("../../tests/tables/soups.tsv")).take(30) {
        let ash = life(&format!("soup:{id}")).advance(20_000_u32).unwrap();
        assert_eq!(census(&checked_objects(&ash)), counts(expected), "{id}");
    }
    for [name, cells, _, expected] in rows(include_str!("../../tests/tables/separations.tsv")) {
        for phase in 0..2_u8 {
            let group = life(cells).advance(phase).unwrap();
            assert_eq!(census(&checked_objects(&group)), counts(expected), "{name}");
        }
    }
}

#[test]
fn a_soup_that_has_not_settled_gives_one_answer_wherever_it_lies() {
    let mut rng = Rng::with_seed(2);
    for (rule, generations) in
        [("B3/S23", 0_u32), ("B3/S23", 200), ("B36/S23", 60), ("345/2/4", 60)]
    {
        let options = ReadOptions { seed: Some(3), rule: Some(rule.into()), ..Default::default() };
        let soup = options.random(700, 40).unwrap().pattern.advance(generations).unwrap();
        let found = checked_objects(&soup);
        assert!(
            *found.other_cells() > BigUint::ZERO
                && (generations == 0 || found.total() > BigUint::ZERO)
        );
        let (moved, scan) =
            (soup.translated(rng.i64(1400..1500), rng.i64(480..500)), Scan::default());
        for level in [10, 11] {
            let again =
                Objects::new(&moved, &Work::new(&scan, &moved).unwrap(), Some(level)).unwrap();
            assert_eq!(
                (again.kinds(), again.other_cells()),
                (found.kinds(), found.other_cells()),
                "{rule}"
            );
        }
    }
}

#[test]
fn objects_that_are_about_to_meet_are_told_apart() {
    let glider = life("glider");
    for name in
        ["block", "pulsar", "lwss", "hwss", "pentadecathlon", "queen-bee-shuttle", "copperhead"]
    {
        for phase in 0..8_u8 {
            let target = at(&life(name).advance(phase).unwrap(), 0, 0);
            let (first_x, _) = cells_of(&target).into_keys().find(|place| place.1 == 0).unwrap();
            // One dead row lies between them.
            let both = target.union(&glider.translated(first_x - 1, -4));
            let mut expected = census(&objects(&target));
            *expected.entry("xq4_153".into()).or_default() += 1;
            assert_eq!(census(&checked_objects(&both)), expected, "{name}, {phase}");
        }
    }
}

#[test]
fn a_long_period_is_found_beside_cells_that_do_not_repeat() {
    let oscillator = at(&read("xp160_3v", "B3/S2-i34q"), 0, 0);
    // The longer row makes the cluster too large to run.
    for dots in [3, 200] {
        let row = (0..dots).map(|dot| ((2 * dot, -2), 1)).collect();
        let found = checked_objects(&oscillator.union(&pattern_of(&row, oscillator.rule())));
        assert_eq!(found.count("xp160_3v"), BigUint::ONE, "{dots}");
    }
}

#[test]
fn a_long_period_is_found_when_its_cluster_starts_in_another_window() {
    let oscillator = at(&read("xp160_3v", "B3/S2-i34q"), 0, 0);
    let row = (0..100).map(|dot| ((-2 * dot, -2), 1)).collect();
    let (cluster, scan) = (oscillator.union(&pattern_of(&row, oscillator.rule())), Scan::default());
    for x in [10, 522, 1034] {
        let moved = cluster.translated(x, 100);
        let found = Objects::new(&moved, &Work::new(&scan, &moved).unwrap(), Some(10)).unwrap();
        assert_eq!(found.count("xp160_3v"), BigUint::ONE, "{x}");
    }
}

#[test]
fn repeated_parts_are_examined_once() {
    let shuttle = life("queen-bee-shuttle").union(&life("r-pentomino").translated(0, 100));
    let many = tiled(&shuttle, 256, 60);
    let (found, copies) = (objects(&many), BigUint::ONE << 120_u8);
    assert_eq!((found.total(), found.other_cells().clone()), (copies.clone(), copies * 5_u8));
    assert_eq!(
        found.other(&Scan::default()).unwrap(),
        tiled(&life("r-pentomino").translated(0, 100), 256, 60)
    );
    let far = BigInt::ONE << 64_u8;
    assert_eq!(found.within(&Rect::new(far.clone() + 5, 0, 256_u16, 10_u8)).count(), 2);
    let (x, y) = cells_of(&shuttle).into_keys().rfind(|place| place.1 < 50).unwrap();
    let under = |y: i64| many.object_at(&(&far + x), &y.into(), &Scan::default()).unwrap();
    assert_eq!((under(y).unwrap().x(), under(y + 50)), (&far, None));
}

#[test]
fn an_object_across_the_seam_of_a_torus_is_one() {
    let torus = read("glider", "B3/S23:T40,40");
    for generations in 70..90_u8 {
        let later = torus.advance(generations).unwrap();
        assert_eq!(census(&objects(&later)), counts("xq4_153:1"));
        let (x, y) = cells_of(&later).into_keys().next().unwrap();
        let under = later.object_at(&x.into(), &y.into(), &Scan::default()).unwrap();
        assert_eq!(under.unwrap().apgcode(), "xq4_153");
    }
}

#[test]
fn pieces_on_a_small_torus_are_grouped_once_for_all_their_copies() {
    assert_eq!(objects(&read("2o!", "B3/S23:T12,9")).to_string(), "0 objects and 2 other cells");
    let shuttle = read("queen-bee-shuttle", "B3/S23:T32,14").advance(5_u8).unwrap();
    let across_the_seam = shuttle.translated(14, 0).tree().clone().wrapped(shuttle.rule().grid());
    let found = objects(&shuttle.with_tree(across_the_seam));
    assert_eq!(found.to_string(), "1 object and 0 other cells");
}

#[test]
fn a_spaceship_keeps_its_lane_and_gains_one_in_timing() {
    for (name, transform) in ["glider", "lwss", "weekender"]
        .into_iter()
        .flat_map(|name| Transform::ALL.map(|it| (name, it)))
    {
        let ship = life(name).transformed(transform).translated(-3, -2);
        let first = &list(&ship)[0];
        for generations in [1_u8, 2, 3, 29] {
            let later = &list(&ship.advance(generations).unwrap())[0];
            assert_eq!((later.lane(), later.transform()), (first.lane(), first.transform()));
            assert_eq!(later.timing().unwrap() - first.timing().unwrap(), generations.into());
        }
    }
    let centred = &list(&life("xq4_153").translated(4, -1))[0];
    assert_eq!((centred.lane(), centred.timing()), (Some(5.into()), Some(0.into())));
    assert_eq!(list(&life("block"))[0].lane(), None);
}

#[test]
fn marks_are_no_part_of_an_object() {
    let glider = read("glider", "LifeHistory").advance(40_u8).unwrap();
    assert_eq!(census(&objects(&glider)), counts("xq4_153:1"));
}

#[test]
fn patterns_without_apgcodes_are_refused() {
    let refusal = |pattern: Pattern| pattern.objects(&Scan::default()).unwrap_err();
    assert!(matches!(refusal(read("3C!", "WireWorld")), ScanError::NoApgcodes(_)));
    assert!(matches!(
        refusal(read("3o!", "B02/S").with_generation(1_u8)),
        ScanError::LiveBackground(_)
    ));
}

#[test]
fn a_picture_outlines_and_names_each_kind() {
    let picture = objects(&life("block").union(&life("glider").translated(20, 9)))
        .picture(&Default::default())
        .unwrap();
    let mut svg = Vec::new();
    picture.write_svg(&mut svg).unwrap();
    let svg = String::from_utf8(svg).unwrap();
    assert!(
        [">block<", ">glider<", ">1 block<", ">1 glider<"].iter().all(|text| svg.contains(text)),
        "{svg}"
    );
    // Around each object, and in the key.
    assert_eq!(svg.matches("stroke=").count(), 4);
    let mut svg = Vec::new();
    objects(&tiled(&life("block"), 8, 40))
        .picture(&Default::default())
        .unwrap()
        .write_svg(&mut svg)
        .unwrap();
    assert!(String::from_utf8(svg).unwrap().contains("block: too many to outline"));
}
