use lidka::{BuiltIn, Catalogue};
use lidka_editor::{library_kinds, search_library};

fn names(query: &str, kind: Option<&str>) -> Vec<&'static str> {
    search_library(query, kind).iter().map(|entry| entry.name()).collect()
}

#[test]
fn the_search_forgives_and_puts_the_named_pattern_and_the_classics_first() {
    for query in ["Gosper glider gun", "gosper-gun", "gospre gun"] {
        assert_eq!(names(query, None)[0], "Gosper glider gun", "{query}");
    }
    assert_eq!(names("GLIDER", None)[0], "glider");
    assert_eq!(names("eater", None)[0], "eater1");
    assert!(names("methuselah", None)[..8].contains(&"acorn"));
    assert_eq!(names("snark", Some("reflector")), ["Snark"]);
}

#[test]
fn with_no_query_all_are_listed_after_the_classics() {
    let all = search_library("", None);
    assert_eq!(all.len(), Catalogue::standard().entries().count());
    for (entry, classic) in all.iter().zip(BuiltIn::ALL) {
        assert_eq!(entry.pattern().unwrap(), classic.pattern());
    }
    for (kind, count) in library_kinds() {
        assert_eq!((names("", Some(kind)).len(), count > 0), (count, true), "{kind}");
    }
}
