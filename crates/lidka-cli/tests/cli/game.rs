//! The terminal game, played as a person plays it.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::tempdir;
use vt100::Color;

use crate::terminal::Terminal;

const GLIDER: [&str; 3] = [".O.", "..O", "OOO"];
const BACKSPACE: &str = "\x7f";
const CONTROL_C: &str = "\x03";
const ESCAPE: &str = "\x1b";
const RIGHT: &str = "\x1b[C";

fn play(folder: &Path, arguments: &[&str]) -> Terminal {
    let mut game = Terminal::start(folder, arguments, &[]);
    game.wait_for("? help");
    game
}

fn with_a_glider_drawn(folder: &Path) -> Terminal {
    let mut game = play(folder, &[]);
    game.press("N").wait_for("Population 0 ");
    for (x, y) in [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)] {
        game.click(10 + 2 * x, 5 + y);
    }
    game.wait_for_cells(&GLIDER);
    game
}

fn generation(screen: &vt100::Screen) -> u64 {
    let contents = screen.contents();
    let mut words = contents.split_whitespace().skip_while(|&word| word != "Generation");
    words.nth(1).map_or(0, |number| number.replace(',', "").parse().unwrap())
}

#[test]
fn a_glider_is_drawn_run_stepped_back_undone_saved_and_reopened() {
    let folder = tempdir().unwrap();
    let mut game = with_a_glider_drawn(folder.path());
    game.press(" ").wait_for_cells(&["O.O", ".OO", ".O."]);
    game.press("\r").wait_until("a run", |screen| generation(screen) >= 4);
    game.press("\r").wait_for("Paused");
    let paused_at = generation(game.screen());
    game.press(BACKSPACE).wait_until("a step back", |screen| generation(screen) == paused_at - 1);
    game.press("u").wait_for("Generation 0 ").wait_for_cells(&GLIDER);
    game.press("u").wait_for_cells(&[".O.", "..O", "OO."]);
    game.press("U").wait_for_cells(&GLIDER);
    assert_eq!(game.press("smine.rle\rq").finish(), 0);

    assert!(fs::read_to_string(folder.path().join("mine.rle")).unwrap().contains("bo$2bo$3o!"));
    let mut game = play(folder.path(), &["play", "mine.rle"]);
    game.wait_for_cells(&GLIDER).wait_for("Paused");
    game.press("Nomine.rle\r").wait_for("Opened mine.rle").wait_for_cells(&GLIDER);
    assert_eq!(game.press("q").finish(), 0);
}

#[test]
fn the_bare_command_runs_a_board_that_fills_the_window() {
    let folder = tempdir().unwrap();
    let mut game = play(folder.path(), &[]);
    game.wait_for("Bounded 40×22").wait_until("a run", |screen| generation(screen) >= 2);
    game.resize(100, 30).wait_for_frame().press("n").wait_for("Bounded 50×28");
    play(folder.path(), &["play", "--height", "9", "--wrap"]).wait_for("Wrapped 40×9");
}

#[test]
fn unsaved_drawing_and_existing_files_are_not_lost_without_asking() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("taken.rle");
    fs::write(&file, "o!").unwrap();
    let mut game = with_a_glider_drawn(folder.path());
    for key in ["n", "N", "o", CONTROL_C] {
        game.press(key).wait_for("Save your drawing first?");
        game.press(ESCAPE)
            .wait_until("no question", |screen| !screen.contents().contains("first?"));
    }
    game.press("qyno/such/folder.rle\r").wait_for("cannot");
    game.press("\x15taken.rle\r").wait_for("taken.rle exists");
    assert_eq!(fs::read_to_string(&file).unwrap(), "o!");
    assert_eq!(game.press("y").finish(), 0);
    assert!(fs::read_to_string(&file).unwrap().contains("bo$2bo$3o!"));
}

#[test]
fn saving_a_later_generation_does_not_save_the_drawing() {
    let folder = tempdir().unwrap();
    let mut game = with_a_glider_drawn(folder.path());
    game.press(" ").wait_for("Generation 1 ").press("slater.rle\r").wait_for("Saved later.rle");
    game.press("q").wait_for("Save your drawing first?").press("y\r").wait_for("later.rle exists");
}

#[test]
fn a_signal_restores_the_terminal_and_rescues_the_drawing() {
    for (signal, status) in [("TERM", 143), ("HUP", 129)] {
        let folder = tempdir().unwrap();
        let mut game = with_a_glider_drawn(folder.path());
        let kill = format!("kill -s {signal} {}", game.process_id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(game.finish(), status);
        let state =
            if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/state" };
        let rescued = folder.path().join(state).join("lidka/lidka.drawing.mc");
        play(folder.path(), &["play", rescued.to_str().unwrap()]).wait_for_cells(&GLIDER);
    }
}

#[test]
fn patterns_are_stamped_from_the_library_and_from_pasted_text() {
    let folder = tempdir().unwrap();
    let mut game = play(folder.path(), &[]);
    game.press("Nlblinker\r>\r").wait_for("Population 3 ");
    game.press("u").paste("Have you seen this one?\rx = 3, y = 3\rbo$2bo$3o!\r").wait_for("place");
    game.press(RIGHT).press("x\r").wait_for("Population 5 ").wait_for_cells(&[".O.", "O..", "OOO"]);
    game.paste("quit now, \x1b[2J please").wait_for("cannot paste").wait_for("Population 5 ");
}

#[test]
fn text_pasted_without_marks_does_not_run_as_keys() {
    let folder = tempdir().unwrap();
    let mut game = play(folder.path(), &["play", "block"]);
    // Longer than one read from the terminal.
    let comments = "#C Nn qn\r".repeat(150);
    game.send(&format!("#N Trans-queen bee shuttle\r{comments}x = 3, y = 3\rbo$2bo$3o!\r"));
    game.wait_for("place").wait_for("Population 4 ");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_post_pasted_at_the_open_prompt_is_opened_in_its_own_rule() {
    let folder = tempdir().unwrap();
    let post = "A ship:\r\rx = 3, y = 2, rule = B3/S2-i34q\r3o$bo!\rNice, no?";
    let mut game = play(folder.path(), &["play", "block"]);
    game.paste(post).wait_for("press o").press("o").paste(post).wait_for("Opened");
    game.wait_for_cells(&["OOO", ".O."]).press("i").wait_for("spaceship of period 5");
}

#[test]
fn the_graph_of_a_jump_has_the_true_peak() {
    let folder = tempdir().unwrap();
    play(folder.path(), &["play", "acorn", "-g5206"])
        .press("p")
        .wait_for("Peak 1,057 at generation 4,408");
}

#[test]
fn a_reset_keeps_a_new_rule_and_a_library_glider_keeps_the_boards() {
    let folder = tempdir().unwrap();
    let mut game = play(folder.path(), &["play", "blinker"]);
    game.press(" ").wait_for("Generation 1 ").press("RHighLife\r ").wait_for("Generation 2 ");
    game.press("r").wait_for("Generation 1 ").wait_for("HighLife");
    game.press("Nlglider\r").wait_for("to open it in its rule, Life");
    game.press("\r").wait_for("Population 5 ").wait_for("HighLife");
}

#[test]
fn keys_answer_during_a_jump_that_would_never_end() {
    let folder = tempdir().unwrap();
    let mut game =
        play(folder.path(), &["play", "random:300x300", "--seed=1", "--rule=B2/S:T300,300"]);
    game.press("g1e30\r").wait_for("Running to generation 1e30");
    game.press("?").wait_for("previous generation");
    game.press("?\r").wait_for("Space step");
    assert_eq!(game.press(CONTROL_C).finish(), 130);
}

#[test]
fn each_state_is_drawn_in_its_rules_colour() {
    let folder = tempdir().unwrap();
    let mut game = play(folder.path(), &[]);
    game.press("NRwireworld\r").wait_for("WireWorld");
    game.click(10, 5).press(",").click(12, 5).wait_for("Population 2 ");
    let rule: lidka::Rule = "WireWorld".parse().unwrap();
    for (column, state) in [(10, 1), (12, 3)] {
        let [red, green, blue] = rule.colours()[state].unwrap();
        assert_eq!(game.screen().cell(5, column).unwrap().fgcolor(), Color::Rgb(red, green, blue));
    }
}

#[test]
fn no_color_means_no_colour_at_any_zoom() {
    let folder = tempdir().unwrap();
    let mut game = Terminal::start(folder.path(), &["play", "glider"], &[("NO_COLOR", "1")]);
    game.wait_for_cells(&GLIDER);
    for (keys, sign) in [("[", "▀"), ("[", "1:1"), ("p", "╭ Population")] {
        let screen = game.press(keys).wait_for(sign).screen();
        let mut cells = (0..24).flat_map(|y| (0..80).filter_map(move |x| screen.cell(y, x)));
        assert!(cells.all(|cell| [cell.fgcolor(), cell.bgcolor()] == [Color::Default; 2]));
    }
}

#[test]
fn a_files_name_cannot_drive_the_terminal() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("odd.rle"), "#N a\x1b[?1049lb\nx = 1, y = 1\no!").unwrap();
    let mut game = play(folder.path(), &["play", "odd.rle"]);
    assert!(game.resize(140, 24).wait_for("[?1049lb").screen().alternate_screen());
}

#[test]
fn a_pattern_opens_once_its_rule_file_is_given_and_a_refused_file_changes_nothing() {
    let folder = tempdir().unwrap();
    let table = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
    fs::write(folder.path().join("Ageing (1).rule"), format!("@RULE Ageing\n{table}")).unwrap();
    fs::write(folder.path().join("old.rle"), "x = 3, y = 1, rule = Ageing\nABA!").unwrap();
    fs::create_dir(folder.path().join("bad")).unwrap();
    fs::write(folder.path().join("bad/WireWorld.rule"), "@RULE WireWorld\n").unwrap();
    let mut game = play(folder.path(), &["play", "block"]);
    game.paste("bad/WireWorld.rule").wait_for("there is no @TABLE");
    game.press("RWireWorld\r").wait_for("Population 4  WireWorld");
    game.press("oold.rle\r").wait_for("unknown rule");
    game.press("\x15Ageing (1).rule\r").wait_for("Opened old.rle").wait_for("Population 3  Ageing");
}

#[test]
fn a_gun_a_reflector_and_an_eater_are_built_into_a_circuit() {
    let folder = tempdir().unwrap();
    let mut game = play(folder.path(), &["play", "simkin-gun", "-g240"]);
    game.wait_for("Generation 240 ").press("O").wait_for("7 objects").wait_for("block");
    game.press("G-15,-32\rk").wait_for("glider: spaceship of period 4, in lane 17");
    game.press("lsnark\r>G-60,-70\r").wait_for("23×17 at (-60, -70)");
    game.press("\rG-39,-57\rk").wait_for("in lane 19");
    game.press("/").wait_for("3 copies");
    game.press("G-60,-70\rmG-36,-46\rVG-62,-70\r\r").wait_for("Population 103 ");
    game.press("leater\ryG80,-200\r\rg720\r").wait_for("Generation 720  Population 130 ");
    game.press("g120720\r").wait_for("Generation 120,720  Population 130 ");
}

#[test]
fn a_stamp_is_stepped_and_pasted_by_xor_and_trails_are_counted_apart() {
    let folder = tempdir().unwrap();
    let mut game = play(folder.path(), &["play", "blinker"]);
    game.press("ac").wait_for("Copied").press("vG0,0\rMj").wait_for("1×3 at (1, -1), phase 1");
    game.wait_for("M XOR").press("\r").wait_for_cells(&[".O.", "O.O", ".O."]);
    game.press("uH ").wait_for("Live 3  LifeHistory").wait_for("Trails 2");
}

#[test]
fn cells_that_are_very_far_apart_are_run_and_outlined() {
    let folder = tempdir().unwrap();
    let mut game = play(folder.path(), &["play", "block"]);
    game.press("lblinker\rG2^1000,0\r\rg1000\r").wait_for("Generation 1,000  Population 7 ");
    game.press("O").wait_for("2 objects");
}
