//! Input up to each limit is cheap, and input past it is refused by name.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::round_trips::assert_round_trip;
use super::{GLIDER, assert_refused, options, read};
use crate::count::MAX_GENERATION_LOG2;
use crate::pattern::Notes;
use crate::pattern::quadtree::{Quadtree, half_side};
use crate::{BigUint, Format, Pattern, ReadOptions, Rect};

pub(super) fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[track_caller]
fn assert_not_written(format: Format, pattern: &Pattern, message: &str) {
    let error = format.text(pattern).unwrap_err().to_string();
    assert!(error.contains(message), "{error}");
}

#[test]
fn long_runs_are_not_expanded() {
    let rows: String =
        (0..3000_u64).map(|row| format!("{}o$", 2_000_000_000 + 1000 * row)).collect();
    assert_eq!(read(&rows).population(), (3000 * (2_000_000_000 + 1000 * 2999 / 2_u64)).into());
    assert_eq!(read(&format!("{0}o{0}o!", u64::MAX)).population(), BigUint::from(u64::MAX) * 2_u8);
    assert_refused("18446744073709551616o!", "run count too large");
}

#[test]
fn the_deepest_tree_is_saved_and_loaded_and_a_deeper_one_is_refused() {
    let edge = half_side(Quadtree::MAX_LEVEL);
    let corners =
        Pattern::default().with_cell(-&edge, -&edge, 1).with_cell(&edge - 1, &edge - 1, 1);
    assert_round_trip(Format::Macrocell, &corners);
    assert_not_written(Format::Macrocell, &corners.translated(1, 0), "1100 levels");
    let chain: String =
        (4..100_000).map(|level| format!("{level} {} 0 0 0\n", level - 3)).collect();
    assert_refused(format!("[M2]\n*$\n{chain}"), "limit of 1100 levels");
    assert_refused(format!("#CXRLE Pos={edge},0\no!"), "past the limit");
}

#[test]
fn the_last_generation_is_saved_and_loaded_and_a_later_one_is_refused() {
    let last = BigUint::from(1_u8) << MAX_GENERATION_LOG2;
    for format in Format::ALL {
        assert_round_trip(format, &read(GLIDER).with_generation(last.clone()));
        assert_not_written(
            format,
            &read(GLIDER).with_generation(&last + 1_u8),
            "generation 2^1024",
        );
    }
    assert_refused(format!("[M2]\n#G {}", last + 1_u8), "limit of 2^1024");
    assert_refused(format!("#CXRLE Gen={}\no!", "9".repeat(1_000_000)), "limit of 400 digits");
}

#[test]
fn a_pattern_too_large_to_list_is_sent_to_macrocell() {
    let solid = Pattern::default().filled(&Rect::new(0, 0, 1_u64 << 40, 1_u64 << 40), 1);
    let far_apart = read(GLIDER).with_cell(1_i128 << 64, 0, 1);
    for pattern in [solid, far_apart] {
        assert_round_trip(Format::Macrocell, &pattern);
        for format in [Format::Rle, Format::Plaintext, Format::Life106] {
            assert_not_written(format, &pattern, "use macrocell (.mc)");
        }
    }
    assert_not_written(Format::Plaintext, &read("o9999999999$o!"), "1 GiB of text");
    assert_not_written(Format::Life106, &read(GLIDER).translated(i64::MAX, 0), "64 bits");
}

#[test]
fn gzip_is_read_across_members_up_to_the_limit() {
    let (header, cells) = GLIDER.as_bytes().split_at(30);
    assert_eq!(
        options().read(&[gzipped(header), gzipped(cells)].concat()).unwrap().pattern,
        read(GLIDER)
    );
    assert_refused(
        [gzipped(GLIDER.as_bytes()), gzipped(&vec![b' '; 1 << 20]).repeat(1024)].concat(),
        "decompressed size is over the limit of 1 GiB",
    );
    let whole = gzipped(GLIDER.as_bytes());
    for length in 2..whole.len() {
        assert_refused(&whole[..length], "truncated gzip");
    }
}

#[test]
fn scattered_cells_stop_at_the_memory_cap() {
    let options = ReadOptions { memory: Some(64 << 20), ..options() };
    let list: String = (0..40_000_i64).map(|index| format!("{} 0\n", index << 40)).collect();
    for text in [format!("#Life 1.06\n{list}"), "999999999999bo".repeat(40_000)] {
        let error = options.read(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains("memory cap of 64 MiB"), "{error}");
    }
}

#[test]
fn lone_cells_share_their_blocks() {
    let cells = (0..40_000).map(|index| (index % 200 * 201, index / 200 * 203));
    let strewn = Pattern::from_cells(cells.clone());
    assert_eq!(strewn.population(), 40_000_u32.into());
    assert!(cells.into_iter().all(|(x, y)| strewn.get(x, y) == 1));
    for format in [Format::Life106, Format::Rle] {
        let loaded = read(&format.text(&strewn).unwrap());
        assert_eq!(loaded, strewn);
        assert!(loaded.memory() < 40_000 * 300, "{format}: {}", loaded.memory());
    }
}

#[test]
fn only_a_plain_macrocell_file_may_pass_the_limit_on_text() {
    // The files are padded with zeros, which are seen only if the file is read.
    for (start, message) in [("[M2]\n", "a binary file"), (GLIDER, "limit of 1 GiB")] {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(start.as_bytes()).unwrap();
        file.as_file().set_len((1 << 30) + 1).unwrap();
        let error = options().read_file(&file).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
#[cfg_attr(coverage, ignore = "too slow with a counter in every inner loop")]
fn the_search_for_a_pattern_comes_to_an_end() {
    assert_refused("-\n".repeat(5_000_000) + GLIDER, "first 5 million lines");
}

#[test]
fn no_note_can_break_out_of_its_comment() {
    let long = "3o$".repeat(10_000);
    let notes = Notes {
        name: Some("a\n3o!".into()),
        author: None,
        comments: vec!["b\r3o!\0".into(), long.clone()],
    };
    let glider = read(GLIDER).with_notes(notes);
    for format in Format::ALL {
        let text = format.text(&glider).unwrap();
        assert!(text.lines().all(|line| line.len() < 10_000));
        assert_eq!(read(&text), glider);
        assert_eq!(read(&text).notes().comments.concat(), format!("3o!b3o!{long}"));
    }
}
