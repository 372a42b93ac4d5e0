//! The table against what its patterns do, and the ways of finding them.

use std::collections::BTreeSet;

use super::*;
use crate::analysis::Limits;
use crate::{BuiltIn, Identity, Options, Universe};

fn table() -> Catalogue {
    Catalogue::with_folders([])
}

fn populations(pattern: &Pattern, times: impl IntoIterator<Item = u64>) -> Vec<i64> {
    let mut universe = Universe::new(pattern).unwrap();
    let population = |time: u64| {
        universe.advance(time - universe.generation()).unwrap();
        universe.population().try_into().unwrap()
    };
    times.into_iter().map(population).collect()
}

#[test]
fn names_and_codes_are_unique() {
    let (mut names, mut codes) = (BTreeSet::new(), BTreeSet::new());
    for entry in Catalogue::table() {
        assert!(codes.insert(entry.code()), "{entry:?}");
        assert!(entry.names().all(|name| names.insert(String::from_iter(key(name)))), "{entry:?}");
        assert!(entry.kind().is_some(), "{entry:?}");
    }
    assert!(codes.len() >= 1500);
    assert!(Catalogue::table().filter(|entry| entry.discoverer().is_some()).count() >= 500);
}

#[test]
fn every_built_in_pattern_is_an_entry_with_its_credits() {
    for built_in in BuiltIn::ALL {
        let catalogue = table();
        let entry = catalogue.named(built_in.name).unwrap();
        assert_eq!(
            (entry.pattern().unwrap(), entry.credit()),
            (built_in.pattern(), built_in.credit())
        );
    }
}

#[test]
#[cfg_attr(coverage, ignore = "too slow with a counter in every vector operation")]
fn every_periodic_entry_has_its_code_kind_period_and_name() {
    let is_periodic =
        |entry: &Entry| matches!(entry.kind(), Some("still life" | "oscillator" | "spaceship"));
    let limits = Limits { generations: 100_000, time: None };
    let options = Options { memory: Some(1 << 30), ..Options::default() };
    for entry in Catalogue::table().filter(is_periodic) {
        let identity =
            entry.pattern().unwrap().identify_within(limits, &options, |_| true).unwrap();
        assert_eq!(Some(identity.kind()), entry.kind(), "{entry:?}");
        let Identity::Periodic(found) = identity else { unreachable!() };
        assert_eq!((Some(found.period), found.name), (entry.period(), Some(entry.name())));
        assert!(entry.apgcode().is_none_or(|code| found.apgcode.unwrap() == code), "{entry:?}");
    }
}

/// Identifying these would take most of a minute, so only their populations are followed.
#[test]
#[cfg_attr(coverage, ignore = "too slow with a counter in every vector operation")]
fn every_other_entry_settles_or_grows_as_stated() {
    // The populations of common debris repeat in this time.
    const DEBRIS: u64 = 120;
    let mut misstated = Vec::new();
    for entry in Catalogue::shapes() {
        let pattern = entry.pattern().unwrap();
        assert_eq!(shape_of(&pattern).as_deref(), Some(entry.code()), "{entry:?}");
        let is_as_stated = match (entry.kind().unwrap(), entry.period(), entry.lifespan()) {
            ("spaceship", ..) => true,
            (kind, _, Some(end)) => {
                let times = [end / 2, end, end + DEBRIS, end + 2 * DEBRIS];
                let [earlier, settled, later, last] = populations(&pattern, times)[..] else {
                    unreachable!()
                };
                (kind == "unstable") == (end < 100)
                    && (later, last) == (settled, settled)
                    && (earlier != settled || end < 200)
            }
            (_, Some(period), _) => {
                let span = num_integer::lcm(period, 24);
                let counts = populations(&pattern, (0..3).map(|lap| 6000 + lap * span));
                counts[1] > counts[0] && counts[2] - counts[1] == counts[1] - counts[0]
            }
            ("reflector" | "conduit", ..) => populations(&pattern, [6000, 6000 + DEBRIS])
                .windows(2)
                .all(|pair| pair[0] == pair[1]),
            _ => {
                let counts = populations(&pattern, (0..8).map(|eighth| 1024 * eighth));
                counts.iter().any(|&count| count > counts[0] + 20)
            }
        };
        misstated.extend((!is_as_stated).then_some(entry.name()));
    }
    assert!(misstated.is_empty(), "{misstated:?}");
}

#[test]
fn a_name_is_found_in_any_spelling() {
    let catalogue = table();
    for (typed, name) in [
        ("koks-galaxy", "Kok's galaxy"),
        ("EATER 1", "eater1"),
        ("fishhook", "eater1"),
        ("sir_robin", "Sir Robin"),
        ("12.65", "teardrop with cape"),
    ] {
        assert_eq!(catalogue.named(typed).map(|entry| entry.name()), Some(name));
    }
    assert_eq!([catalogue.named("1265"), catalogue.named(""), catalogue.named("?")], [None; 3]);
}

#[test]
fn a_search_puts_names_first_and_forgives_slips() {
    let catalogue = table();
    let names = |query| Vec::from_iter(catalogue.search(query).iter().map(Entry::name));
    assert_eq!(names("glider")[0], "glider");
    assert_eq!(names("fishhook"), ["eater1"]);
    assert_eq!(names("guns gosper p30"), ["Gosper glider gun"]);
    assert_eq!(names("pentadecatlon")[0], "pentadecathlon");
    assert_eq!(names("xq4_153"), ["glider"]);
    assert!(catalogue.search("spaceship p3").iter().all(|entry| entry.period() == Some(3)));
    assert_eq!(names("").len(), TABLE.lines().count());
    assert!(names(&"marmalade".repeat(10_000)).is_empty());
}

#[test]
#[cfg(not(target_family = "wasm"))]
fn the_users_own_files_open_by_name_and_name_their_objects() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    std::fs::create_dir(folder.path().join("mine")).unwrap();
    write("mine/pair.rle", "#N Two\tgliders\n#O Me\nbo9bo$2bo9bo$3o7b3o!");
    write("broken.rle", "x = 1, y = 1\n?");
    write("notes.txt", "3o!");
    let catalogue = Catalogue::with_folders([folder.path().into()]);

    let entry = catalogue.named("PAIR").unwrap();
    assert_eq!((entry.name(), entry.discoverer()), ("Two gliders", Some("Me")));
    assert_eq!(catalogue.search("two gliders")[0], entry);
    assert!(catalogue.named("broken").unwrap().pattern().is_err());
    assert_eq!(catalogue.named("notes"), None);

    let later = entry.pattern().unwrap().advance(1_u8).unwrap().transformed(Transform::Transpose);
    let Identity::Periodic(found) = later.identify().unwrap() else { panic!() };
    let name_in = |rule: &str| catalogue.name_of(found.apgcode.as_ref()?, &rule.parse().ok()?);
    assert_eq!([name_in("LifeHistory"), name_in("HighLife")], [Some("Two gliders"), None]);

    write("new.cells", "OOO");
    assert!(matches!(catalogue.find("new"), Some(Found::File(_))));
}
