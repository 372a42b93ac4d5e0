use crate::support::Sandbox;

#[test]
fn every_shell_learns_the_commands_and_their_options() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = Sandbox::new().lidka(&format!("completions {shell}")).succeeds();
        assert!(script.contains("census") && script.contains("generations"), "{shell}");
    }
    Sandbox::new().lidka("completions cmd").fails(2, "zsh");
}

#[test]
fn each_command_has_a_manual_page() {
    let sandbox = Sandbox::new();
    sandbox.lidka("man share/man1").succeeds();
    assert!(sandbox.read("share/man1/lidka.1").contains(r"lidka\-run(1)"));
    assert!(sandbox.read("share/man1/lidka-run.1").contains(r"\-\-generations"));
    sandbox.lidka("man share/man1/lidka.1").fails(1, "cannot write");
}
