use crate::support::Sandbox;

#[test]
fn the_list_names_patterns_with_their_discoverers_and_rules_with_their_strings() {
    let list = Sandbox::new().lidka("list").succeeds();
    for (name, detail) in [("gosper-gun", "Gosper"), ("HighLife", "B36/S23")] {
        let line = list.lines().find(|line| line.split_whitespace().next() == Some(name));
        assert!(line.is_some_and(|line| line.contains(detail)), "{name} in {list}");
    }
}

#[test]
fn words_search_the_whole_catalogue() {
    let sandbox = Sandbox::new();
    let found = sandbox.lidka("list fishook").succeeds();
    assert_eq!(found, "eater1  still life  Bill Gosper's group, 1971  also eater, fishhook\n");
    assert_eq!(sandbox.json("list gosper gun p30")["period"], 30);
    assert!(sandbox.lidka("list --all").succeeds().lines().count() >= 1500);
    sandbox.lidka("list marmalade").fails(1, "no pattern matches");
}

#[test]
fn the_users_folder_adds_patterns_and_names() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("patterns")).unwrap();
    sandbox.write("patterns/Twins.rle", "3o5b3o!");
    sandbox.write("patterns/fizzle.rle", "#N Damp squib\no$bo$2bo$3bo!");
    assert_eq!(sandbox.json("run twins")["population"], "6");
    assert_eq!(sandbox.json("identify 'o5bo3$o!'")["name"], serde_json::Value::Null);
    assert_eq!(sandbox.json("identify 'o7bo$o7bo$o7bo!'")["name"], "Twins");
    assert_eq!(sandbox.json("identify damp-squib")["name"], "Damp squib");
    assert!(sandbox.lidka("list squib").succeeds().contains("fizzle.rle"));
}
