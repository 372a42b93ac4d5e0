use crate::support::Sandbox;

const BOARD: &str = "run random:301x203 --seed 1 --rule B3/S23:T301,203 -g 77";

#[test]
#[cfg(not(feature = "gpu"))]
fn a_build_without_the_engine_says_how_to_get_it() {
    Sandbox::new().lidka(&format!("{BOARD} --engine gpu")).fails(1, "--features gpu");
}

#[test]
#[cfg(feature = "gpu")]
fn the_engine_saves_the_same_file_as_dense_and_names_its_adapter() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json(&format!("{BOARD} --engine gpu -o gpu.rle"));
    let expected = sandbox.json(&format!("{BOARD} --engine dense -o dense.rle"));
    assert_eq!(sandbox.read("gpu.rle"), sandbox.read("dense.rle"));
    assert_eq!(summary["population"], expected["population"]);
    assert_eq!(summary["engine"], "gpu");
    assert!(summary["gpu"]["adapter"].is_string() && summary["gpu"]["start_seconds"].is_f64());
}

#[test]
#[cfg(feature = "gpu")]
fn without_an_adapter_the_engine_says_so() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("{BOARD} --engine gpu"));
    // No build has this backend.
    let output = command.env("WGPU_BACKEND", "gl").output().unwrap();
    crate::support::Outcome::from(output).fails(1, "no graphics adapter was found");
}

#[test]
#[cfg(all(feature = "gpu", target_os = "linux"))]
fn a_board_too_large_for_the_device_is_refused() {
    // The limit on addresses stands in for a card's memory when the adapter is software.
    let script = "ulimit -v 16000000; \
        exec \"$0\" run glider -g 1 --rule B3/S23:T1000000,1000000 --engine gpu --memory 10TiB";
    let mut command = std::process::Command::new("sh");
    let output = command.args(["-c", script, env!("CARGO_BIN_EXE_lidka")]).output().unwrap();
    crate::support::Outcome::from(output).fails(1, "has too little memory: the board needs");
}
