//! The census against apgsearch's tables, and the field against the classifier.

use std::cmp::Reverse;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use super::classified::SoupLimits;
use super::records::RECORDS;
use super::soup::{Outcome, Soup, SoupRunner};
use super::*;
use crate::analysis::budget::Budget;
use crate::analysis::stepper::Stepper;
use crate::analysis::tests::{counts, rows};
use crate::{CpuLevel, Identity, Options, ReadOptions, Transform};

const BLOCK_LAYING: &str = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac";
const GLIDER_PRODUCING: &str = "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326";

/// In the table of totals; `tables/README.md` has the cause.
const BOATS_TAKEN_FOR_GLIDERS: u64 = 202;

fn search_in(rule: &str, root: &str, numbers: Range<u64>, threads: usize) -> Search {
    let census = Census::new(&rule.parse().unwrap(), Symmetry::C1).unwrap();
    let options = Options { threads: NonZeroUsize::new(threads), ..Default::default() };
    Search::new(census, root, numbers, &options).unwrap()
}

fn search(root: &str, numbers: Range<u64>, threads: usize) -> Search {
    search_in("B3/S23", root, numbers, threads)
}

fn soups_in(rule: &str, numbers: Range<u64>) -> Vec<SoupCensus> {
    let mut search = search_in(rule, "lidka_", numbers, 2);
    search.record_soups();
    while !search.run_for(Duration::from_millis(10)).unwrap() {}
    search.take_soups()
}

fn soups(numbers: Range<u64>) -> Vec<SoupCensus> {
    soups_in("B3/S23", numbers)
}

fn named(name: &str) -> Pattern {
    ReadOptions::default().resolve_name(name).unwrap().pattern
}

fn resumed(census: Census, patterns: &[Pattern]) -> Result<Census, CensusError> {
    let mut search = Search::of_patterns(census, "<i>#", &Options::default())?;
    patterns.iter().try_for_each(|pattern| search.add_pattern(pattern))?;
    search.check_input_is_whole()?;
    search.finish()
}

fn census_of(patterns: &[Pattern]) -> Census {
    resumed(Census::of_patterns(patterns[0].rule()).unwrap(), patterns).unwrap()
}

#[test]
#[cfg_attr(coverage, ignore = "too slow with a counter in every vector operation")]
fn each_soup_leaves_what_apgsearch_found() {
    let lines = soups(0..2000).into_iter().map(|soup| soup.to_string());
    let corrected = |line: &'static str| {
        let mut corrections = include_str!("../tests/tables/boats.tsv").lines();
        corrections
            .find(|other| other.split('\t').next() == line.split('\t').next())
            .unwrap_or(line)
    };
    let expected = include_str!("../tests/tables/soups.tsv").lines().map(corrected);
    assert_eq!(lines.len(), expected.clone().count());
    lines.zip(expected).for_each(|(line, expected)| assert_eq!(line, expected));
}

#[test]
fn soups_that_apgsearch_gets_wrong_come_out_right() {
    for [id, _, _, truth] in rows(include_str!("../tests/tables/exceptions.tsv")) {
        let number = id.strip_prefix("lidka_").unwrap().parse().unwrap();
        let objects = soups(number..number + 1).remove(0).objects.unwrap();
        match truth {
            "-" => assert_eq!(objects[BLOCK_LAYING], 1, "{id}"),
            _ => assert_eq!(objects, counts(truth), "{id}"),
        }
    }
}

#[test]
fn soups_of_generations_and_larger_than_life_leave_what_apgsearch_found() {
    let table = Vec::from_iter(rows(include_str!("../tests/tables/other-soups.tsv")));
    for expected in table.chunk_by(|a, b| a[0] == b[0]) {
        for (soup, [rule, id, census]) in
            soups_in(expected[0][0], 0..expected.len() as u64).iter().zip(expected)
        {
            assert_eq!((soup.id.as_str(), &soup.objects), (*id, &Some(counts(census))), "{rule}");
        }
    }
}

#[test]
#[cfg_attr(coverage, ignore = "too slow with a counter in every vector operation")]
fn a_hundred_thousand_soups_add_up_to_the_table() {
    let census = search("lidka_", 0..100_000, 2).finish().unwrap();
    let totals = include_str!("../tests/tables/totals-settled.tsv").replace('\t', ":");
    let mut totals = counts(&totals);
    *totals.get_mut("xq4_153").unwrap() -= BOATS_TAKEN_FOR_GLIDERS;
    *totals.get_mut("xs5_253").unwrap() += BOATS_TAKEN_FOR_GLIDERS;
    for number in [12_926, 62_544, 76_847] {
        let growing = soups(number..number + 1).remove(0).objects.unwrap();
        growing
            .into_iter()
            .for_each(|(apgcode, count)| *totals.entry(apgcode).or_default() += count);
    }
    assert_eq!(census.objects(), &totals);
    assert_eq!(census.growing(), ["lidka_12926", "lidka_62544", "lidka_76847"]);
    assert!(census.unsettled().is_empty());
}

#[test]
#[cfg_attr(coverage, ignore = "too slow with a counter in every vector operation")]
fn the_field_agrees_with_the_classifier_in_other_rules_and_symmetries() {
    let rules = [
        "B3/S23",
        "B36/S23",
        "B3678/S34678",
        "B3/S2-i34q",
        "B2-a/S12",
        "B2/S34H",
        "B013468/S02",
        "B0123478/S01234678",
        "12/34/3",
        "345/3/6",
        "2-i34q/3/20",
    ];
    let mut symmetries = Symmetry::ALL.iter().copied().cycle();
    for (rule, level) in
        rules.iter().flat_map(|rule| CpuLevel::available().map(move |level| (rule, level)))
    {
        let options = Options { cpu: Some(level), ..Options::default() };
        let stepper =
            Stepper::new(&rule.parse().unwrap(), Budget::new(&options, &|| None).unwrap());
        let symmetry = symmetries.next().unwrap();
        let (limits, stepper) =
            (SoupLimits::new(stepper.kernel.rule(), symmetry, 1), Arc::new(stepper));
        let [by_classifier, on_fields] = [0, field::FIELDS].map(|fields| {
            let soups =
                (0..4).map(|number| (number, Soup::Hashed(symmetry, format!("{level}{number}"))));
            let mut runner = SoupRunner::with_fields(stepper.clone(), limits, fields);
            let mut ends = BTreeMap::new();
            let outcome = runner.run(soups, |number, outcome, remains, known| {
                let objects =
                    remains.objects.numbers.iter().map(|&object| known.apgcode(object).to_owned());
                let mut objects = Vec::from_iter(objects);
                objects.sort_unstable();
                ends.insert(number, (outcome == Outcome::Unsettled, objects));
            });
            outcome.map(|()| ends).unwrap()
        });
        assert_eq!(by_classifier, on_fields, "{rule} {symmetry} {level}");
    }
}

#[test]
#[cfg_attr(coverage, ignore = "too slow with a counter in every vector operation")]
fn threads_and_splits_change_nothing() {
    let whole = search("k_", 0..300, 1).finish().unwrap();
    let mut sum = search("k_", 120..300, 3).finish().unwrap();
    for numbers in [0..7, 7..7, 7..120] {
        let part = search("k_", numbers, 2).finish().unwrap();
        sum.merge(&Census::from_json(&part.to_json()).unwrap()).unwrap();
    }
    assert_eq!(sum, whole);
}

#[test]
fn the_records_are_those_that_identify_finds() {
    for rule in ["B3/S23", "B3678/S34678"] {
        let census = search_in(rule, "k_", 0..40, 1).finish().unwrap();
        let end = |number| match census.soup(&format!("k_{number}")).unwrap().identify().unwrap() {
            Identity::Settles(end) => LongLived {
                id: format!("k_{number}"),
                lifespan: end.lifespan,
                final_population: end.final_population.try_into().unwrap(),
            },
            other => panic!("{other:?}"),
        };
        let ends = Vec::from_iter((0..40).map(end));
        let best = |score: fn(&LongLived) -> Option<u64>| {
            let mut soups =
                Vec::from_iter(ends.iter().filter(|soup| score(soup).is_some()).cloned());
            soups.sort_by_key(|soup| Reverse(score(soup)));
            soups.truncate(RECORDS);
            soups
        };
        assert_eq!(census.longest_lived(), best(|soup| Some(soup.lifespan)));
        assert_eq!(
            census.diehards(),
            best(|soup| (soup.final_population == 0).then_some(soup.lifespan))
        );
        assert_eq!(
            census.largest(),
            best(|soup| Some(soup.final_population).filter(|&cells| cells > 0))
        );
    }
}

#[test]
fn guns_and_puffers_are_counted_with_their_ash_and_without_their_trails() {
    let ash = named("block").translated(-300, 40).union(&named("pulsar").translated(40, -300));
    let gun = named("gosper-gun");
    let two_guns = gun.union(&gun.transformed(Transform::FlipVertical).translated(0, -30));
    for (source, copies) in [(gun, 1), (two_guns, 2)] {
        let finds = census_of(&[source.union(&ash)]).finds();
        let mut found = Vec::from_iter(finds.iter().map(|find| (find.summary(), find.count)));
        found.sort();
        assert_eq!(
            found,
            [("p3 oscillator".into(), 1), ("p30 gun".into(), copies), ("still life".into(), 1)]
        );
    }
    for (id, apgcode, summary) in [
        ("lidka_12926", BLOCK_LAYING, "p288 c/12 diagonal puffer"),
        ("lidka_212588", GLIDER_PRODUCING, "p384 c/12 diagonal puffer"),
    ] {
        let soup = Symmetry::C1.soup(id);
        let [early, late] = [0, 9001_u32].map(|time| census_of(&[soup.advance(time).unwrap()]));
        assert_eq!(early.objects(), late.objects(), "{id}");
        assert_eq!(early.describe([&apgcode.into()])[0].summary(), summary);
    }
}

#[test]
fn a_file_of_version_1_has_its_growing_soups_counted() {
    let old = Census::from_json(include_str!("../tests/tables/census-version-1.json")).unwrap();
    assert_eq!((old.soups(), old.uncounted()), (12, &["lidka_12926".to_owned()][..]));
    assert_eq!(Census::from_json(&old.to_json()).unwrap(), old);
    let options = Options::default();
    let resumed = Search::new(old.clone(), "lidka_", 12_920..12_940, &options).unwrap();
    let mut sum = search("lidka_", 12_932..12_940, 1).finish().unwrap();
    sum.merge(&old).unwrap();
    let fresh = search("lidka_", 12_920..12_940, 1).finish().unwrap();
    for search in [resumed, Search::of_uncounted(sum, &options).unwrap()] {
        let census = search.finish().unwrap();
        assert_eq!(census.longest_lived(), fresh.longest_lived());
        assert_eq!(census.records.soups_from_version_1, 12);
        assert_eq!(Census { records: fresh.records.clone(), ..census }, fresh);
    }
}

#[test]
#[cfg_attr(coverage, ignore = "too slow with a counter in every vector operation")]
fn an_explosive_rule_turns_to_small_soups_at_the_same_soup_on_any_threads() {
    let [census, other] =
        [1, 3].map(|threads| search_in("/2/3", "k_", 0..200, threads).finish().unwrap());
    assert_eq!(census, other);
    assert_eq!((census.symmetry(), census.soups()), (Symmetry::Small, 200));
    assert!(census.abandoned().unwrap().is_explosive());
    assert!(census.finds().iter().any(|find| find.summary() == "p1 c orthogonal spaceship"));
    assert_eq!(Census::from_json(&census.to_json()).unwrap(), census);

    let mut sum = search_in("/2/3", "k_", 200..201, 1).finish().unwrap();
    sum.merge(&census).unwrap();
    assert_eq!(sum.abandoned().unwrap().soups(), census.abandoned().unwrap().soups() + 1);
    assert_eq!(sum.objects(), census.objects());
}

#[test]
fn given_patterns_resume_only_from_the_same_patterns() {
    let patterns = ["diehard", "r-pentomino", "lwss", "xs0_0", "acorn"].map(named);
    let whole = census_of(&patterns);
    assert_eq!(whole.soup(&whole.samples("xq4_6frc")[0]).unwrap().population(), 9_u8.into());
    let start = Census::from_json(&census_of(&patterns[..2]).to_json()).unwrap();
    assert_eq!(resumed(start.clone(), &patterns).unwrap(), whole);
    for others in [&patterns[..1], &patterns[1..]] {
        assert!(matches!(resumed(start.clone(), others), Err(CensusError::DifferentSearch { .. })));
    }
    let far_apart = [patterns[0].union(&patterns[0].translated(1 << 30, 0))];
    assert!(matches!(resumed(start, &far_apart), Err(CensusError::LargePattern(1))));
}

#[test]
fn a_report_groups_finds_rarest_first_and_keeps_users_text_as_text() {
    let names =
        ["glider", "glider", "weekender", "blinker", "pulsar", "pulsar", "gosper-gun", "block"];
    let page = census_of(&names.map(named)).report(FindKind::ALL);
    let headings = [
        "Spaceships",
        "2c/7 orthogonal",
        "c/4 diagonal",
        "Oscillators",
        "Period 2",
        "Period 3",
        "Guns",
        "Still lifes",
    ];
    let places = headings.map(|heading| page.find(&format!(">{heading}</h")).expect(heading));
    assert!(places.is_sorted());
    assert_eq!(page.matches("<svg viewBox").count(), 6);
    assert_eq!(page.matches("<article class=\"rare\">").count(), 2);
    assert!(page.contains("&lt;i&gt;#1") && !page.contains("<i>") && !page.contains("http:"));
}

#[test]
fn apgcodes_that_a_file_made_up_do_no_harm() {
    let mut census = search("k_", 0..1, 1).finish().unwrap();
    for apgcode in ["", "é", "<b>", "xq0_7", "xq18446744073709551615_153", "xp9_0", "ov_q4", "yl"]
    {
        census.objects.insert(apgcode.into(), 1);
    }
    assert!(census.finds().iter().all(|find| find.speed().is_none() || find.apgcode == "xq4_153"));
    assert!(census.report(FindKind::ALL).contains("<pre>&lt;b&gt;</pre>"));
}

#[test]
fn a_search_fills_only_the_gaps() {
    let middle = search("k_", 3..6, 1).finish().unwrap();
    assert_eq!(middle.missing("k_", 1..9), [1..3, 6..9]);
    let filled = Search::new(middle, "k_", 1..9, &Options::default()).unwrap().finish().unwrap();
    assert_eq!(filled, search("k_", 1..9, 1).finish().unwrap());
}

#[test]
fn one_soup_under_two_roots_is_an_overlap() {
    let mut ranges = Ranges::default();
    ranges.add("a", 20..125).unwrap();
    assert!(
        matches!(ranges.check_free("a1", &(0..1000)), Err(CensusError::Overlap { id }) if id == "a110")
    );
    for (root, numbers) in
        [("a1", 0..10), ("a1", 25..99), ("a0", 0..99), ("a_", 0..99), ("a", 125..126)]
    {
        ranges.check_free(root, &numbers).unwrap();
    }
}

#[test]
fn damaged_files_are_refused() {
    let text = search("k_", 0..5, 1).finish().unwrap().to_json();
    for (before, after) in [
        ("\"version\": 2", "\"version\": 3"),
        ("\"end\": 5", "\"end\": 4"),
        ("\"start\": 0", "\"start\": 9"),
        ("B3/S23", "LifeHistory"),
        ("C1", "C9"),
        ("\"objects\"", "\"things\""),
    ] {
        assert!(Census::from_json(&text.replace(before, after)).is_err(), "{after}");
    }
    assert!(Census::from_json(&text[..text.len() / 2]).is_err());
}

#[test]
fn a_few_early_replicators_do_not_make_a_rule_explosive() {
    let is_explosive = |unsettled, soups| {
        let mut census = Census::new(&Rule::default(), Symmetry::C1).unwrap();
        census.ranges.add("k_", 0..soups).unwrap();
        census.unsettled = (0..unsettled).map(|number| format!("k_{number}")).collect();
        census.is_explosive()
    };
    assert!(!is_explosive(2, 2) && !is_explosive(3, 20) && !is_explosive(50, 1000));
    assert!(is_explosive(3, 4) && is_explosive(10, 40) && is_explosive(60, 1000));
}
