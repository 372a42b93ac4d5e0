//! What the program says about the pattern that it loaded.

use crate::support::Sandbox;

#[test]
fn a_file_wins_over_a_built_in_name_only_if_it_is_a_pattern() {
    let sandbox = Sandbox::new();
    for (text, cells, notice) in [
        ("3o!", "3o!", "Read the file glider, not the built-in pattern"),
        ("", "bo$2bo$3o!", "Read the built-in pattern, not the file glider"),
        ("\x7fELF\0", "bo$2bo$3o!", "this is a binary file"),
    ] {
        sandbox.write("glider", text);
        let output = sandbox.command("run glider -g 0 -o out.rle").output().unwrap();
        let messages = String::from_utf8(output.stderr).unwrap();
        assert!(messages.contains(notice), "{messages}");
        assert_eq!(sandbox.read("out.rle").lines().last(), Some(cells));
    }
    sandbox.write("glider", "x = 3, y = 3\nbo$2b?o$3o!");
    assert!(!sandbox.command("run glider -g 0").output().unwrap().status.success());
}

#[test]
fn a_program_does_not_hide_the_pattern_of_its_name() {
    let sandbox = Sandbox::new();
    std::fs::copy(env!("CARGO_BIN_EXE_lidka"), sandbox.path("lidka")).unwrap();
    sandbox.write("snark", "#!/bin/sh\necho Boo\n");
    assert_eq!(sandbox.json("run lidka")["population"], "13");
    assert!(sandbox.lidka("run snark").stderr.contains("Read the built-in pattern"));
}
