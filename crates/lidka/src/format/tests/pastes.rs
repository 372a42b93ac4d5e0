//! A pattern reads the same whatever is around it, and what is around it never becomes cells.

use super::{BLINK, GLIDER, assert_refused, cells, corner, load, options, read};
use crate::{ReadError, ReadOptions};

/// One glider in every format, each without a final line end.
const SAMPLES: &[&str] = &[
    "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!",
    "x = 3, y = 3\nbo$2bo$3o",
    "bo$2bo$3o!",
    "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2",
    "!Name: Glider\n.O.\n..O\nOOO",
    ".O.\n..O\nOOO",
    "#Life 1.05\n#P -1 -1\n.*\n..*\n***",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..A$3A",
    "xq4_456",
    "! \"main\"\n1k1h@!\n.O\n2.O\n3O",
    "#R\n1 0\n2 1\n0 2\n1 2\n2 2",
    ".A$2.A$3A!",
];

#[test]
fn every_format_survives_every_wrapping() {
    let wrappings: &[fn(&str) -> String] = &[
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.replace('\n', "\r\r\n"),
        |text| text.replace('\n', " \t\n"),
        |text| text.replace(' ', "\u{a0}"),
        |text| format!("\u{feff}{text}\n\u{1a}"),
        |text| format!("\n\n    {}\n\n", text.replace('\n', "\n    ")),
        |text| format!("Alice wrote:\n> {}\n\nThanks!", text.replace('\n', "\n> ")),
        |text| format!("2024\n\n{text}\n\nwow!"),
        |text| format!("Hi\n\nxx\n\n{text}\n\nBye"),
        |text| format!("[code]{text}[/code]"),
        |text| format!("Look: [code]{text}[/code] Neat."),
        |text| format!("Look: ```\n{text}``` Neat."),
        |text| format!("[quote]Look: [CODE=rle]\n{text}\n[/CODE][/quote] Neat, too!"),
        |text| format!("Try this:\n```text\n{text}\n```\n...\nIt makes 2 boats.\n"),
        |text| format!("<pre><code>{text}</code></pre>"),
        |text| format!("Code: Select all\n{text}\n\nyou too, good luck!"),
        |text| {
            format!(
                "Wow!\n***\nPut it at x = 3, y = 4 for $5.\n!!!\nBob\n\n{text}\n\nBest wishes,\nBob\n"
            )
        },
    ];
    for sample in SAMPLES {
        let clean = read(sample);
        assert_eq!(clean.population(), 5_u8.into(), "{sample}");
        for wrap in wrappings {
            let pasted = load(&wrap(sample));
            assert_eq!(pasted.pattern, clean, "{:?}", wrap(sample));
            assert!(!pasted.more_patterns, "{:?}", wrap(sample));
        }
        let utf16: Vec<_> =
            format!("\u{feff}{sample}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(options().read(&utf16).unwrap().pattern, clean);
    }
}

#[test]
fn a_second_pattern_is_reported_and_not_read() {
    for first in SAMPLES {
        for second in SAMPLES {
            let loaded = load(&format!("[code]{first}[/code]\nOr:\n[code]{second}[/code]"));
            // An apgcode before a pattern is taken to name it.
            let is_mention = first.starts_with("xq") && !second.starts_with("xq");
            let expected = (read(if is_mention { second } else { first }), !is_mention);
            assert_eq!((loaded.pattern, loaded.more_patterns), expected, "{first} then {second}");
        }
    }
    for sample in
        SAMPLES.iter().filter(|sample| sample.contains(['#', '=']) && !sample.starts_with("#R"))
    {
        let loaded = load(&format!("{sample}\n{sample}\n"));
        assert_eq!((loaded.pattern, loaded.more_patterns), (read(sample), true), "{sample}");
    }
}

#[test]
fn rle_can_be_joined_into_one_line_or_wrapped_anywhere() {
    let clean = read("x = 14, y = 2, rule = 23/3/60\n12.2pA$qJ!");
    for text in [
        "See x = 14, y = 2, rule = 23/3/60 12.2pA$qJ! for one",
        "Try `x=14,y=2,rule=23/3/60 12. 2pA $qJ!` too",
        "x = 14, y = 2,\nrule = 23 / 3 / 60\n1\n2.2\np\nA$q\n\nJ\n!",
        "x = 14, y = 2, rule =\n23/3/60\n12.2pA$qJ!",
        "x = 14, y = 2, rule = 23/3/60, gen = 4 (slow)\n[[ GPS 4 ]]\n12.2pA$qJ!",
        "#C Small. x = 14, y = 2, rule = 23/3/60\n12.2pA$qJ!",
        "x = 14, y = 2, h = -7, fps = 10, rule = 23/3/60 # slow\n1\u{200b}2.2pA$qJ2!",
    ] {
        assert_eq!(read(text), clean, "{text}");
    }
    assert_eq!(read("x = 1, y = 1, rule = Day & Night o!").rule().to_string(), "B3678/S34678");
}

#[test]
fn comments_joined_to_the_header_keep_their_meaning() {
    let text = format!("#CXRLE Pos=3,-4 Gen=5 Speed=2\n#N Glider #Life\n#O Richard Guy\n{GLIDER}");
    let [clean, joined] = [&text, &text.replace('\n', " ")].map(|text| read(text));
    assert_eq!((corner(&clean), clean.generation()), ((3, -4), &5_u8.into()));
    assert_eq!((joined.notes(), joined.generation()), (clean.notes(), clean.generation()));
    assert_eq!(joined, clean);
    let with_example = format!("#C Try x = 1, y = 1, rule = B1/S o!\n{GLIDER}");
    assert_eq!(read(&with_example), read(GLIDER));
}

#[test]
fn a_comment_that_is_not_utf_8_leaves_the_cells_alone() {
    let text = [b"#O Ren\xe9e\n", GLIDER.as_bytes(), b"\xa9 1999"].concat();
    let pattern = options().read(&text).unwrap().pattern;
    assert_eq!(pattern.notes().author.as_deref(), Some("Ren\u{fffd}e"));
    assert_eq!(pattern, read(GLIDER));
}

#[test]
fn blanks_are_dead_cells_in_a_picture_without_dots() {
    for text in [" O\nO O\n OO", "!Boat\n    *\n   * *\n    **\n", "See:\n>  O\n> O O\n>  OO\nBye"]
    {
        assert_eq!(read(text), read("bo$obo$b2o!"), "{text}");
    }
    assert_eq!(read(" O\n  O\nOOO"), read(GLIDER));
    assert_eq!(read(".O.\n    ..O\n    OOO"), read(GLIDER));
    assert_refused(".O.\n..O\nO O\n", "line 3: unexpected character in a row");
}

#[test]
fn text_without_a_pattern_is_refused() {
    for text in [
        "",
        " \n\n",
        "Hello, world!",
        "2024",
        "...",
        "!",
        "# Notes\n\nSome words.\n***\nMore words.",
        "#C only a comment",
        "1,2,3\n4,5,6\n",
        "{\"x\": 3}",
        "x = the unknown",
        "Dear Bob,\nboo!\nBye",
        "0 1\n1 1\n",
        "$5 or $10",
        "[section]\nkey = value",
    ] {
        assert_refused(text, "no pattern");
    }
    assert_refused("\n<HTML><body>x = 1, y = 1, rule = B3/S23</body>", "HTML page");
    assert_refused(b"PK\x03\x04\0\0", "zip archive");
    assert_refused("3D version=1 size=5\nx=1 y=1 z=1 rule=3D5..7/6\no!", "RLE3");
    assert_refused("{\\rtf1\\ansi\n.O.\\\n..O\\\nOOO}", "rich text");
    assert_refused(BLINK, "a rule file");
}

#[test]
fn damage_is_never_taken_for_the_end_of_a_pattern() {
    assert_refused("x = 3, y = 3\nbo$2b?o$\n3o!", "line 2: unexpected character '?'");
    assert_refused("x = 3, y = 3\nbo$\n2bk3o\n", "line 3: unexpected character 'k'");
    assert_refused("x = 3, y = 3\nbo$\n-- page 2 --\n2bo$3o!", "line 3: unexpected text");
    assert_refused("x = 3, y = 3\nSee below.", "line 2: no cells follow the RLE header");
    assert_refused("x = 3, y = 3\n", "none follow the RLE header");
    assert_refused("x = 3, y = 3\nbo$2bo$3", "line 2: the cells are cut short");
    assert_refused(
        "x = 3, y = 3\nbo$2b",
        "line 2: the cells are cut short: they end in row 2 of 3",
    );
    assert_refused("!Glider\n…O\n..O\nOOO\n", "line 2: unexpected character in a row");
    assert_refused("x = 3; y = 3; rule = B36/S23\nbo$2bo$3o!", "line 1: malformed RLE header");
    assert_refused(".O.\n..O\nOO0\n", "line 3: unexpected character in a row");
    assert_refused(".0.\n..O\nOOO\n", "line 1: unexpected character in a row");
    assert_refused("bo$2b?o$\nbo$2bo$3o!", "line 1: unexpected character");
    assert_refused("#Life 1.06\n0 0\noops\n1 1\n", "line 3: unexpected text");
    assert_refused("#Life 1.05\noops\n#P 0 0\n**\n", "line 2: unexpected text");
    assert_refused("[M2]\n*$\noops\n4 1 0 0 0\n", "line 3: unexpected text");
}

#[test]
fn only_a_clean_file_has_comments_after_its_cells() {
    let notes = |text: &str| read(text).notes().comments.clone();
    assert_eq!(
        notes("x = 1, y = 1\no! Found\nin a soup.\n#C Rare.\n\n"),
        ["Found", "in a soup.", "Rare."]
    );
    assert_eq!(notes(&format!("Look:\n#C Small.\n{GLIDER}Bye")), ["Small."]);
    assert_eq!(notes(&format!("{GLIDER}By <b>me</b>\n`Rare`")), ["By <b>me</b>", "`Rare`"]);
    assert!(notes(&format!("{GLIDER}[/code] Bye")).is_empty());
}

#[test]
fn a_rule_file_is_found_before_or_after_its_pattern() {
    let pattern = "x = 2, y = 1, rule = Blink:T4,4\nAB!";
    for text in [
        format!("{pattern}\n\n{BLINK}"),
        format!("[code]{pattern}\n{BLINK}[/code] Enjoy"),
        format!("The rule:\n[code]{BLINK}[/code]\nThe pattern:\n[code]{pattern}[/code]"),
        format!("{BLINK}\n{pattern}"),
        format!("{pattern}\n{BLINK}").replace('\n', "\r\n    "),
    ] {
        let loaded = load(&text);
        assert_eq!(loaded.pattern.rule().states(), 3);
        assert_eq!(cells(&loaded.pattern).into_values().collect::<Vec<_>>(), [1, 2], "{text}");
        assert!(!loaded.more_patterns);
    }
}

#[test]
fn each_of_many_patterns_is_read_whatever_lies_between() {
    let populations = |bytes: &[u8]| -> Result<Vec<String>, String> {
        let patterns = ReadOptions::default().read_each(bytes).unwrap();
        let populations = patterns.map(|pattern| Ok(pattern?.population().to_string()));
        populations.collect::<Result<_, ReadError>>().map_err(|error| error.to_string())
    };
    let text = "Look at these!\r\n#C Wow!\r\nx = 3, y = 1\r\n3o\r\n!\r\nand\nx = 2, y = 2\n2o$2o!\n\nxq4_153\n\
                !Name: one\n!A pair\nOO\n..\n!Name: two\nO.\n..";
    let utf16 = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
    for bytes in [text.into(), Vec::from_iter(utf16)] {
        assert_eq!(populations(&bytes).unwrap(), ["3", "4", "5", "2", "1"]);
    }
    assert!(populations(b"3o!\n\nx = 1, y = 1\n3?!\n").unwrap_err().starts_with("line 4"));
    assert!(populations(b"Dear diary!\n").unwrap_err().contains("no pattern"));
}
