//! `lidka identify`.

use serde_json::{Value, json};

use crate::support::Sandbox;

#[test]
fn a_spaceship_is_described_in_words_and_as_json() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.lidka("identify lwss").succeeds(),
        "LWSS: spaceship of period 4, c/2 orthogonal\n\nApgcode       xq4_6frc\nPopulation    9 to 12\n\
         Heat          11\nMod           2\nSymmetry      C1\nBounds        7 x 5 at (0, 0)\n\
         Minimum rule  B3aij/S2eik3aijnr\nMaximum rule  B2kn345-a67e8/S1e234-aw5-jy6-kn78\n\
         Displacement  (2, 0)\nRule          B3/S23\n"
    );
    assert_eq!(
        sandbox.json("identify glider"),
        json!({
            "kind": "spaceship", "name": "glider", "apgcode": "xq4_153", "period": 4, "dx": 1, "dy": 1,
            "speed": "c/4 diagonal", "heat": 4.0, "min_population": 5, "max_population": 5,
            "mod": 2, "volatility": null, "strict_volatility": null, "rotor": null, "stator": null,
            "symmetry": "C1", "bounds": { "x": "0", "y": "0", "width": "4", "height": "4" },
            "min_rule": "B3aijn/S2ae3jnr", "max_rule": "B2ikn34-r5-n678/S0234-k5678",
            "census": { "xq4_153": 1 },
        })
    );
}

#[test]
fn many_patterns_get_a_line_each_and_a_bad_one_stops_none() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.rle", "x = 1, y = 1\n?");
    sandbox.write(
        "ships.sss",
        "# Two\r\n5, B3/S23, 1, 1, 4, bo$2bo$3o!\r\n4, /2/3, 0, 1, 1, 2A$2B!\r\n",
    );
    let outcome = sandbox.lidka_with_input("identify pulsar bad.rle - ships.sss", "2o$2o!");
    assert_eq!(
        outcome.stdout,
        "pulsar: pulsar: oscillator of period 3\n-: block: still life\n\
         5, B3/S23, 1, 1, 4, bo$2bo$3o!: glider: spaceship of period 4, c/4 diagonal\n\
         4, /2/3, 0, 1, 1, 2A$2B!: spaceship of period 1, c orthogonal\n"
    );
    assert_eq!(outcome.status, Some(1));
    assert!(outcome.stderr.starts_with("lidka: bad.rle: line 2: "), "{}", outcome.stderr);
    assert!(outcome.stderr.ends_with("lidka: 1 of 5 patterns failed\n"), "{}", outcome.stderr);

    let lines = sandbox.lidka("identify bad.rle xq4_153/b3s23 --json").stdout;
    let lines: Vec<Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
    assert!(lines[0]["error"].is_string() && lines[0]["pattern"] == "bad.rle");
    assert_eq!((&lines[1]["pattern"], &lines[1]["mod"]), (&json!("xq4_153/b3s23"), &json!(2)));
}

#[test]
fn a_claimed_period_is_checked() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("identify pulsar --period 3e12"), sandbox.json("identify pulsar"));
    let outcome = sandbox.lidka("identify pulsar --period 4");
    assert!(
        outcome.stdout.starts_with("not back after 4 generations\n") && outcome.status == Some(1)
    );
    sandbox.lidka("identify pulsar --period 0").fails(2, "at least 1");
}

#[test]
fn seconds_limit_a_search_that_would_never_end() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("identify max --seconds 0.01")["limit"], "time");
    for seconds in ["0", "-1", "nan", "1e99"] {
        sandbox.lidka(&format!("identify max --seconds {seconds}")).fails(2, "above 0");
    }
}

#[test]
fn a_methuselah_lists_what_it_leaves() {
    let sandbox = Sandbox::new();
    let text = sandbox.lidka("identify acorn").succeeds();
    assert!(text.starts_with("acorn: settles after 5,206 generations with 633 cells\n"), "{text}");
    assert!(text.contains("\n41  blinker "), "{text}");
    let answer = sandbox.json("identify acorn");
    assert_eq!((&answer["lifespan"], &answer["final_population"]), (&json!(5206), &json!("633")));
}

#[test]
fn an_unsettled_pattern_says_how_to_look_further() {
    let outcome = Sandbox::new().lidka("identify acorn -g 1000");
    assert_eq!(outcome.stderr, "To look further, add --generations 10000\n");
    assert!(outcome.succeeds().starts_with("not settled after 1,000 generations\n"));
}

#[test]
fn the_memory_cap_is_named_and_not_mistaken_for_a_lack_of_generations() {
    const COMMAND: &str = "identify random:4096x4096 --seed 1 --memory 4MiB -g 10";
    let sandbox = Sandbox::new();
    let outcome = sandbox.lidka(COMMAND);
    assert_eq!(outcome.stderr, "For more, raise the cap with --memory\n");
    assert!(outcome.succeeds().starts_with("not identified: the memory cap was reached\n"));
    assert_eq!(sandbox.json(COMMAND)["limit"], "memory");
}

#[test]
fn a_soup_is_a_pattern_in_every_command() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("run soup:lidka_0 --symmetry d2_+2")["bounds"]["height"], "32");
    assert_eq!(sandbox.json("identify soup:lidka_1995")["census"], json!({ "xs4_33": 2 }));
    sandbox.lidka("run soup:").fails(1, "id is missing");
    sandbox.lidka("run soup:a --symmetry C3").fails(2, "D8_4");
}
