//! `lidka census` and `lidka merge`.

use std::thread;
use std::time::Duration;

use crate::support::Sandbox;

#[test]
fn a_census_ends_with_names_counts_and_shares() {
    let sandbox = Sandbox::new();
    let table = sandbox.lidka("census --root lidka_ --first 1995 --soups 2").succeeds();
    assert!(
        table.starts_with(
            "2 soups of B3/S23 with symmetry C1, lidka_1995 to lidka_1996: 11 objects\n"
        ),
        "{table}"
    );
    assert!(
        table.contains("    8  72.7273%  still life     block    lidka_1995  xs4_33\n"),
        "{table}"
    );
    assert_eq!(
        sandbox.lidka("census --root lidka_ --first 1995 --soups 2 --per-soup").succeeds(),
        "lidka_1995\txs4_33:2\nlidka_1996\txp2_7:1 xs4_33:6 xs6_356:1 xs7_2596:1\n"
    );
}

#[test]
fn an_id_pasted_as_printed_opens_its_soup() {
    let sandbox = Sandbox::new();
    for (search, id) in [
        ("--root u_ --symmetry D8_1", "D8_1:u_0"),
        ("--root u_ --rule B38/S23", "C1:B38/S23:u_0"),
        ("--root a:b --symmetry D2_+1", "D2_+1:B3/S23:a:b0"),
        ("--root D8_1:", "C1:B3/S23:D8_1:0"),
        ("--root a:b", "a:b0"),
        ("--root u_ --symmetry i8x32 --rule 12/34/3", "i8x32:12/34/3:u_0"),
    ] {
        let census = format!("census --soups 1 {search}");
        assert!(sandbox.lidka(&census).succeeds().contains(&format!("  {id}  ")), "{id}");
        let identity = sandbox.json(&format!("identify soup:{id}"));
        assert_eq!(identity["census"], sandbox.json(&census)["objects"], "{id}");
    }
}

#[test]
fn merged_ranges_equal_one_search() {
    let sandbox = Sandbox::new();
    sandbox.lidka("census --root a --soups 30 -o low").succeeds();
    sandbox.lidka("census --root a --first 30 --soups 20 -o high").succeeds();
    sandbox.lidka("census --root a --soups 1 --first 99 --rule B36/S23 -o other").succeeds();
    assert_eq!(sandbox.json("merge high low"), sandbox.json("census --root a --soups 50"));
    sandbox.lidka("merge low high low").fails(1, "low: the ranges overlap: soup a0");
    sandbox.lidka("merge low other").fails(1, "B36/S23");
    sandbox.lidka("merge low high -o other").fails(1, "different search");
    sandbox.lidka("merge low high -o low").succeeds();
    assert_eq!(sandbox.json("merge low")["soups"], 50);
}

#[test]
fn a_file_from_another_search_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("notes", "dear diary");
    sandbox.lidka("census --root a --soups 3 -o notes").fails(1, "not a census file");
    sandbox.lidka("census --root a --soups 3 -o saved").succeeds();
    let saved = sandbox.read("saved");
    for other in [
        "--root b --soups 3",
        "--root a --soups 2",
        "--root a --soups 3 --symmetry C2_1",
        "--root a --soups 3 --rule B36/S23",
    ] {
        sandbox.lidka(&format!("census {other} -o saved")).fails(1, "different search");
    }
    assert_eq!((sandbox.read("saved"), sandbox.read("notes")), (saved, "dear diary".into()));
}

#[test]
fn unsuitable_rules_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.lidka("census --root a --soups 1 --rule WireWorld").fails(1, "two-state");
    sandbox.lidka("census --root a --soups 1 --rule B3/S23:T64,64").fails(1, "open plane");
    sandbox.lidka("census --root a --soups 2^63 --first 2^63").fails(1, "2^64");
}

#[test]
fn an_explosive_rule_says_so_and_lists_the_ships_of_small_soups() {
    let sandbox = Sandbox::new();
    sandbox.lidka("census --soups 100 --rule B2/S -o saved").succeeds();
    let table = sandbox.lidka("census --soups 200 --rule B2/S -o saved --kind ships").succeeds();
    assert!(
        table.contains("B2/S is explosive") && table.contains("p1 c orthogonal spaceship"),
        "{table}"
    );
    assert!(!table.contains("oscillator"), "{table}");
    assert_eq!(sandbox.json("merge saved"), sandbox.json("census --soups 200 --rule B2/S"));
}

#[test]
fn own_patterns_come_from_a_file_and_those_before_a_fault_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.rle",
        "x = 3, y = 1, rule = B36/S23\n3o!\nx = 2, y = 2, rule = B3/S23\n2o$o!\n",
    );
    let lines = sandbox.lidka("census --from mine.rle --rule Life --per-soup").succeeds();
    assert_eq!(lines, "mine.rle#1\txp2_7:1\nmine.rle#2\txs4_33:1\n");
    let mixed = sandbox.command("census --from mine.rle -o saved").output().unwrap();
    assert_eq!(mixed.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&mixed.stderr).contains("pattern 2 is in B3/S23"));
    assert_eq!(sandbox.json("merge saved")["objects"]["xp2_7"], 1);
}

#[test]
fn a_report_is_the_same_from_a_search_and_from_its_file() {
    let sandbox = Sandbox::new();
    sandbox.lidka("census --soups 20 -o saved --report first.html").succeeds();
    sandbox.lidka("merge saved --report second.html").succeeds();
    assert_eq!(sandbox.read("first.html"), sandbox.read("second.html"));
    sandbox.lidka("merge saved --report saved").fails(1, ".html");
    sandbox.lidka("census --soups 1e12 --report missing/page.html").fails(1, "cannot write");
}

#[test]
fn a_search_killed_at_random_moments_equals_one_that_ran_through() {
    const SEARCH: &str = "census --root lidka_ --soups 12000";
    let sandbox = Sandbox::new();
    let mut saved = Vec::new();
    // Each life is longer than the last, so that a slow machine finishes too.
    for life in 1_u64.. {
        let mut child = sandbox
            .command(&format!("{SEARCH} --threads {} -o killed", 1 + life % 2))
            .spawn()
            .unwrap();
        thread::sleep(Duration::from_millis(life * life * 3 + life * 7919 % 40));
        child.kill().unwrap();
        if child.wait().unwrap().success() {
            break;
        } else if sandbox.path("killed").exists() {
            saved.push(sandbox.json("merge killed")["soups"].as_u64().unwrap());
        }
    }
    assert!(saved.is_sorted() && saved.first().is_some_and(|&soups| soups < 12_000), "{saved:?}");
    sandbox.lidka(&format!("{SEARCH} -o straight")).succeeds();
    assert_eq!(sandbox.read("killed"), sandbox.read("straight"));
}
