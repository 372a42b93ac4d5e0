//! `objects`, `find`, `edit` and `diff`.

use serde_json::json;

use crate::support::Sandbox;

/// A glider at (20, 20) that flies away from a block at (0, 0).
const PAIR: &str = "#N Pair\n#O Someone\n2o$2o19$21bo$22bo$20b3o!";

fn with_pair() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pair.rle", PAIR);
    sandbox
}

#[test]
fn objects_are_counted_and_listed_as_json() {
    let sandbox = with_pair();
    let counts = json!({"census": {"xq4_153": "1", "xs4_33": "1"}, "other_cells": "0"});
    assert_eq!(sandbox.json("objects pair.rle"), counts);
    let block = json!({
        "apgcode": "xs4_33", "name": "block", "x": "0", "y": "0", "width": 2, "height": 2,
        "transform": "identity", "phase": 0, "period": 1, "dx": 0, "dy": 0, "lane": null, "timing": null,
    });
    let list = &sandbox.json("objects pair.rle --list -g 4")["objects"];
    assert_eq!((&list[0], &list[1]["x"], &list[1]["dx"]), (&block, &json!("21"), &json!(1)));
    assert_eq!(sandbox.json("objects pair.rle --region 0,0,9,9")["census"], json!({"xs4_33": "1"}));
    assert_eq!(
        sandbox.json("objects gosper-gun -g 3e30")["census"]["xq4_153"],
        format!("1{}", "0".repeat(29))
    );
    sandbox.lidka("objects gosper-gun -g 3e30 --list").fails(1, "add --region");
    assert_eq!(sandbox.json("objects glider --max-period 3")["other_cells"], "5");
}

#[test]
fn objects_are_drawn_and_the_other_cells_saved() {
    let sandbox = with_pair();
    sandbox.lidka("objects pair.rle -o pair.svg").succeeds();
    assert!(sandbox.read("pair.svg").contains(">glider</text>"));
    sandbox.lidka("objects gosper-gun -o gun.png --other bees.rle").succeeds();
    assert!(std::fs::read(sandbox.path("gun.png")).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(sandbox.json("run bees.rle")["population"], "28");
    sandbox.lidka("objects pair.rle -o pair.gif").fails(1, ".png or .svg");
}

#[test]
fn matches_are_listed_and_replaced() {
    let sandbox = with_pair();
    let glider =
        json!({"x": "20", "y": "20", "width": 3, "height": 3, "transform": "identity", "phase": 0});
    assert_eq!(
        sandbox.json("find pair.rle glider --list"),
        json!({"count": "1", "matches": [glider]})
    );
    assert_eq!(sandbox.json("find pair.rle glider -g 1 --same-phase"), json!({"count": "0"}));
    assert_eq!(sandbox.json("find pair.rle '2o!' --ignore '$2o!'"), json!({"count": "4"}));
    sandbox.lidka("find pair.rle glider --delete -o pair.rle").succeeds();
    assert_eq!(sandbox.json("diff pair.rle block")["changed"], "0");
    assert!(sandbox.read("pair.rle").contains("#C Edited from Pair by Someone"));
    sandbox.lidka("find pair.rle block --replace boat").fails(2, "--output");
    sandbox.lidka("find pair.rle xs0_0").fails(1, "no live cells");
}

#[test]
fn no_input_is_replaced_by_what_is_not_an_edit_of_it() {
    let sandbox = with_pair();
    for command in [
        "find pair.rle glider -o ./pair.rle",
        "find block pair.rle --replace boat -o pair.rle",
        "diff pair.rle block -o pair.rle",
        "objects pair.rle --other pair.rle",
    ] {
        sandbox.lidka(command).fails(1, "it is one of the inputs");
    }
    sandbox.lidka("edit pair.rle --crop 50,50,9,9 -o pair.rle").fails(1, "lies in 0,0,23,23");
    sandbox
        .lidka("edit pair.rle --rewind 100 -o pair.rle")
        .fails(1, "the block at (0, 0) and the glider");
    assert_eq!(sandbox.read("pair.rle"), PAIR);
}

#[test]
fn edits_are_made_in_order() {
    let sandbox = with_pair();
    let edits = "--rewind 4 --convert history --move -20,-20 --transform flip-x --crop 10,10,20,20";
    assert_eq!(
        sandbox.lidka(&format!("edit pair.rle {edits}")).succeeds(),
        "#CXRLE Pos=1,-1\n#C Edited from Pair by Someone\nx = 3, y = 3, rule = LifeHistory\n.A$A$3A!\n"
    );
    assert!(sandbox.lidka("edit pair.rle").succeeds().contains("#N Pair"));
    sandbox.lidka("edit pair.rle --bare -o bare.rle").succeeds();
    assert!(sandbox.read("bare.rle").starts_with("x = 23, y = 23, rule = B3/S23\n2o$"));
    sandbox.lidka("edit pair.rle --bare -o bare.mc").fails(2, ".rle");
    sandbox.lidka("edit pair.rle --transform sideways").fails(2, "rotate_clockwise");
}

#[test]
fn a_state_out_of_range_names_the_command_that_converts() {
    let sandbox = Sandbox::new();
    sandbox.write("post.rle", "x = 3, y = 1, rule = LifeHistory\nABC!");
    sandbox.lidka("run post.rle --rule Life").fails(1, "lidka edit PATTERN --convert B3/S23");
    assert!(sandbox.lidka("edit post.rle --convert B3/S23").succeeds().ends_with("obo!\n"));
}

#[test]
fn a_diff_counts_and_saves_the_cells_that_differ() {
    let sandbox = with_pair();
    let bounds = json!({"x": "20", "y": "20", "width": "3", "height": "3"});
    let changes =
        json!({"changed": "5", "bounds": bounds, "added": "0", "removed": "5", "shift": null});
    assert_eq!(sandbox.json("diff pair.rle block -o changes.rle"), changes);
    assert_eq!(sandbox.json("diff glider changes.rle")["shift"], json!({"dx": "20", "dy": "20"}));
    assert_eq!(sandbox.json("diff block block")["bounds"], json!(null));
}
