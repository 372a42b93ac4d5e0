//! Patterns that need no file: built-in names, apgcodes and soups.

use super::{cells, corner, options, read, with_rule};
use crate::format::apgcode;
use crate::pattern::SoupError;
use crate::reference::{self, Rng};
use crate::{BuiltIn, Format, Pattern, ReadOptions, Rect, Rule, Transform};

fn refusal(name: &str) -> String {
    options().resolve(name).unwrap_err().to_string()
}

#[test]
fn a_name_is_found_however_it_is_capitalised_or_spaced() {
    let gun = BuiltIn::named("gosper-gun").unwrap().pattern();
    for name in ["gosper-gun", "Gosper gun", "GOSPER_GUN"] {
        assert_eq!(options().resolve(name).unwrap().pattern, gun);
    }
}

#[test]
fn a_near_miss_gets_a_suggestion_and_a_far_one_does_not() {
    for (typed, meant) in
        [("glidr", "glider"), ("pentadecathalon", "pentadecathlon"), ("acorn.rle", "acorn")]
    {
        assert!(refusal(typed).ends_with(&format!("did you mean {meant}?")), "{}", refusal(typed));
    }
    assert_eq!(refusal("marmalade"), "no file or built-in pattern is called \"marmalade\"");
}

#[test]
fn the_text_of_a_pattern_is_a_name_for_it() {
    assert_eq!(options().resolve("bo$2bo$3o!").unwrap().pattern, read(super::GLIDER));
}

#[test]
fn a_built_in_is_centred_on_a_replacement_grid() {
    let acorn = with_rule("B3/S23:T7,3").resolve("acorn").unwrap().pattern;
    assert_eq!(corner(&acorn), (-3, -1));
    let error = with_rule("B3/S23:T6,3").resolve("acorn").unwrap_err().to_string();
    assert!(error.contains("7x3") && error.contains("6x3"), "{error}");
}

fn canonical_code(pattern: &Pattern, period: u64) -> String {
    let phase = |steps| reference::advance(&Rule::default(), &cells(pattern), 0, steps);
    let phases: Vec<Vec<_>> = (0..period)
        .map(|steps| phase(steps).into_keys().map(|(x, y)| (x, y, 1)).collect())
        .collect();
    apgcode::canonical(phases.iter().map(Vec::as_slice), &crate::Transform::ALL)
}

#[test]
fn objects_get_the_codes_that_catagolue_gives_them() {
    for (name, period, code) in [
        ("block", 1, "33"),
        ("eater", 1, "178c"),
        ("blinker", 2, "7"),
        ("glider", 4, "153"),
        ("lwss", 4, "6frc"),
        ("pentadecathlon", 15, "4r4z4r4"),
        ("pulsar", 3, "co9nas0san9oczgoldlo0oldlogz1047210127401"),
        ("beacon", 2, "318c"),
    ] {
        let pattern = BuiltIn::named(name).unwrap().pattern();
        assert_eq!(
            canonical_code(&pattern.transformed(Transform::Transpose), period),
            code,
            "{name}"
        );
    }
}

#[test]
fn an_apgcode_reads_back_as_some_orientation_of_its_cells() {
    let mut rng = Rng::with_seed(1);
    for seed in 0..100 {
        let soup = Pattern::random(rng.u32(1..150), rng.u32(1..150), rng.f64().powi(9), seed);
        let soup = soup.unwrap().with_cell(0, 0, 1);
        let decoded = read(&format!("xp1_{}", canonical_code(&soup, 1)));
        assert!(Transform::ALL.iter().any(|&transform| soup.transformed(transform) == decoded));
    }
}

#[test]
fn an_apgcode_without_cells_or_with_the_wrong_ones_is_refused() {
    assert!(refusal("yl144_1_16_afb5f3db909e60548f086e22ee3353ac").contains("holds no cells"));
    assert!(refusal("xs4_3").contains("does not match its 2 cells"));
    for code in ["xq4_15y", "xq4_", "xq4_15A", "xq1_3_", "xq1_3_0_03"] {
        assert!(refusal(code).contains("malformed apgcode"), "{code}");
    }
}

#[test]
fn an_apgcodes_dying_cells_count_down_from_the_rules_last_state() {
    let states = |rule: &str, code| {
        let loaded = with_rule(rule).resolve(code).map_err(|error| error.to_string())?;
        Ok::<_, String>(Vec::from_iter(cells(&loaded.pattern).into_values()))
    };
    assert_eq!(states("/2/3", "xp2_1_01"), Ok(vec![1, 2]));
    assert_eq!(states("/2/5", "xp2_1_0111_001_01"), Ok(vec![1, 2, 3, 4]));
    for rule in ["B3/S23", "/2/4", "LifeHistory"] {
        assert!(states(rule, "xp2_1_0111_001_01").unwrap_err().contains("dying cells"), "{rule}");
    }
}

#[test]
fn a_seed_gives_these_cells_for_ever() {
    let picture = |density, seed| {
        let soup = Pattern::random(200, 200, density, seed).unwrap();
        let text = Format::Rle.text(&soup.cropped(&Rect::new(60, 126, 10_u8, 4_u8))).unwrap();
        format!("{} {}", soup.population(), text.lines().last().unwrap())
    };
    assert_eq!(
        [picture(0.5, 1), picture(0.3, u64::MAX)],
        ["19926 bob2ob4o$8b2o$bobobo2bo$o4b2o2bo!", "11965 bo5bo$6b3o$o5b2o$6bo!"]
    );
}

#[test]
fn a_soup_has_its_size_and_its_density() {
    for density in [0.0, 0.001, 0.3, 0.5, 0.97, 1.0] {
        let soup = Pattern::random(1001, 333, density, 7).unwrap();
        let (population, area) = (soup.cells().unwrap().count() as f64, 1001.0 * 333.0);
        let deviation = f64::sqrt(area * density * (1.0 - density));
        assert!((population - area * density).abs() <= 4.0 * deviation, "{density}: {population}");
        assert_eq!(soup.cropped(&Rect::new(0, 0, 1001_u16, 333_u16)), soup);
    }
}

#[test]
fn an_impossible_soup_is_refused() {
    assert!(matches!(Pattern::random(u32::MAX, u32::MAX, 0.5, 0), Err(SoupError::TooLarge(_))));
    for density in [-0.1, 50.0, f64::NAN] {
        assert!(matches!(Pattern::random(8, 8, density, 0), Err(SoupError::Density(_))));
    }
    for name in ["random:", "random:0x5", "random:5x", "random:-1x5", "random:5000000000x1"] {
        assert!(refusal(name).contains("random:640x480"), "{name}");
    }
}

#[test]
fn a_soup_fills_a_grid_of_its_size_even_if_its_edges_are_empty() {
    let options = ReadOptions { seed: Some(3), density: 0.002, ..with_rule("B3/S23:T101,70") };
    let soup = options.resolve("random:101x70").unwrap().pattern;
    assert_eq!(
        cells(&soup),
        cells(&Pattern::random(101, 70, 0.002, 3).unwrap().translated(-50, -35))
    );
}

#[test]
fn the_seed_that_was_chosen_makes_the_soup_again() {
    let first = options().resolve("random:40x30").unwrap();
    let again = ReadOptions { seed: first.seed, ..options() }.resolve("random:40x30").unwrap();
    assert_eq!(first.pattern, again.pattern);
}

#[test]
fn a_text_keeps_the_blanks_that_start_its_picture() {
    let glider = options().resolve_text(" O\n  O\nOOO\n").unwrap().pattern;
    assert_eq!(glider, super::read(super::GLIDER));
}

#[test]
#[cfg(feature = "catalogue")]
fn a_name_from_the_catalogue_opens_with_its_credits_and_rule() {
    let lobster = options().resolve("Lobster").unwrap().pattern;
    assert_eq!(lobster.notes().author.as_deref(), Some("Matthias Merzenich, 2011"));
    assert_eq!(options().resolve("bomber").unwrap().pattern.rule().to_string(), "B36/S23");
    for (typed, meant) in [("lobstre", "lobster"), ("snark.rle", "Snark"), ("./snark", "Snark")] {
        assert!(refusal(typed).ends_with(&format!("did you mean {meant}?")), "{}", refusal(typed));
    }
}

#[test]
fn an_apgcode_brings_its_rule_from_catagolue() {
    let expected = with_rule("B36/S23").resolve("xq4_153").unwrap().pattern;
    for text in [
        "xq4_153/b36s23",
        "xq4_153/B36/S23",
        "https://catagolue.hatsya.com/object/xq4_153/b36s23",
        "catagolue.appspot.com/object/xq4_153/b36s23/?from=forum#soups",
    ] {
        assert_eq!(options().resolve(text).unwrap().pattern, expected, "{text}");
        assert_eq!(read(&format!("Look at this:\n{text}\n")), expected, "{text}");
    }
    assert_eq!(read("https://catagolue.hatsya.com/object/xq4_153"), read("xq4_153"));
    assert_eq!(read("xq4_153/b36s23\nx = 3, y = 1\n3o!"), read("3o!"));
    assert!(refusal("xq4_153/b9s23").contains("b9s23"));
    assert!(refusal("https://catagolue.hatsya.com/census/b3s23/C1").contains("no object or soup"));
}

#[test]
fn the_address_of_a_soup_is_that_soup() {
    let soup = options().resolve("soup:D2_+1:B36/S23:k_abc7").unwrap().pattern;
    for symmetry in ["D2_+1", "D2_%2B1"] {
        let address = format!("https://catagolue.hatsya.com/hashsoup/{symmetry}/k_abc7/b36s23");
        assert_eq!(options().resolve(address).unwrap().pattern, soup);
    }
    assert!(refusal("https://catagolue.hatsya.com/hashsoup/C6/a/b3s23").contains("symmetries"));
}

#[test]
fn a_5s_line_has_its_rule_and_cells() {
    for (rule, cells) in [
        ("B2-a/S12", "bo$2bo$3o!"),
        ("12i3/2ac/3", "2.A$.B$3A!"),
        ("R2,C2,S1,5-8,13,B6,9-11,15", "3o$3o$o!"),
    ] {
        let line = format!("5, {rule}, -3, 2, 22, {cells}");
        let expected = read(&format!("x = 3, y = 3, rule = {rule}\n{cells}"));
        assert_eq!(options().resolve(&line).unwrap().pattern, expected);
        assert!(super::load(&format!("# Ships\r\n{line}\r\n{line}\r\n")).more_patterns);
    }
    assert!(refusal("9, B3/S23, 1, 0, 7, https://example.org/a.rle").contains("only the address"));
    assert!(refusal("5, B3/S23, 1, 1, 4, bo$2?o$3o!").contains("unexpected character"));
}
