//! Cell for cell against the dense engine, which the library checks against its naive reference.

use fastrand::Rng;

use super::*;
use crate::board::Board;
use crate::plan::{Exchange, Plan};
use crate::tile::Tile;

const BOTH_EXCHANGES: [Exchange; 2] = [Exchange::Shuffles, Exchange::WorkgroupMemory];

/// Shuffles get as many lanes as a subgroup has here, so that they are really used.
fn plan(tile: Tile, exchange: Exchange) -> Plan {
    let widest = SHARED.device().unwrap().abilities.widest_subgroup;
    assert!(widest >= 4, "these tests need an adapter with subgroups");
    let lanes = if exchange == Exchange::Shuffles { widest.min(tile.lanes) } else { tile.lanes };
    Plan { tile: Tile { lanes, ..tile }, exchange, most_tiles: 1 << 16 }
}

/// Compares after each step. Returns the way that lanes really talked, and the number of panels.
fn check(pattern: &Pattern, plan: Plan, steps: &[u32]) -> (Exchange, usize) {
    let outline = Arc::new(std::sync::OnceLock::new());
    let noted = Arc::clone(&outline);
    let driver = rig(move |task| {
        let board = Board::new(SHARED.device()?, task, plan)?;
        noted.get_or_init(|| board.outline());
        Ok(Box::new(board))
    });
    let mut universe = start(driver, pattern, &on(EngineKind::Gpu)).unwrap();
    let mut expected = pattern.clone();
    for &step in steps {
        universe.advance(step).unwrap();
        expected = on_the_processor(&expected, step);
        let case = format!("{} at {} by {plan:?}", pattern.rule(), expected.generation());
        assert_eq!(universe.population(), expected.population(), "{case}");
        assert_eq!(universe.bounds(), expected.bounds(), "{case}");
        assert!(universe.pattern() == expected, "{case}");
        // Had the device failed, the processor would have given the same answers in its place.
        assert!(universe.gpu_name().is_some(), "{case}: {:?}", universe.advance(1_u8));
    }
    *outline.get().unwrap()
}

fn odd_steps(rng: &mut Rng) -> [u32; 3] {
    [1, rng.u32(1..8) * 2 + 1, rng.u32(70..100) * 2 + 1]
}

#[test]
fn boards_of_any_size_agree_with_and_without_subgroups() {
    let rng = &mut Rng::with_seed(1);
    let awkward = [(1, 1), (2, 3), (1, 300), (300, 1), (7, 9), (48, 176), (112, 240), (113, 241)];
    let seeded: Vec<_> = (0..6).map(|_| (rng.u32(1..600), rng.u32(1..600))).collect();
    for (width, height) in awkward.into_iter().chain(seeded) {
        for (topology, exchange) in
            ["P", "T"].into_iter().flat_map(|t| BOTH_EXCHANGES.map(|e| (t, e)))
        {
            let pattern = soup("B3/S23", &format!("{topology}{width},{height}"), rng.u64(..));
            let outline = check(&pattern, plan(Tile::SMALL, exchange), &odd_steps(rng));
            assert_eq!(outline, (exchange, 1));
        }
    }
}

#[test]
fn the_large_tile_agrees() {
    let rng = &mut Rng::with_seed(2);
    for (topology, exchange) in ["T", "P"].into_iter().zip(BOTH_EXCHANGES) {
        let plan = plan(Tile::LARGE, exchange);
        for (size, most_tiles) in [("5,3", 8), ("224,480", 64), ("901,1003", 64), ("901,1003", 6)] {
            let pattern = soup("B3/S23", &format!("{topology}{size}"), rng.u64(..));
            check(&pattern, Plan { most_tiles, ..plan }, &odd_steps(rng));
        }
    }
}

#[test]
fn every_kind_of_two_state_rule_agrees() {
    let rng = &mut Rng::with_seed(3);
    let mut counts = |all: &str| all.chars().filter(|_| rng.bool()).collect::<String>();
    let totalistic = [
        format!("B{}/S{}", counts("12345678"), counts("012345678")),
        format!("B{}/S{}", counts("12345678"), counts("012345678")),
        format!("B0{}/S{}", counts("12345678"), counts("01234567")),
        format!("B0{}/S{}8", counts("12345678"), counts("01234567")),
    ];
    // The first digit decides B0, and the last holds only two bits.
    let map = format!("MAPA{}w", (0..84).map(|_| rng.alphanumeric()).collect::<String>());
    let named = ["B3/S2-i34q", "B02ek3-r/S1c4wz", "B2/S34H", "B13/S012V", "W110", "B/S"];
    let rules = totalistic.into_iter().chain([map]).chain(named.map(String::from));
    for (index, rule) in rules.enumerate() {
        let (topology, exchange) = (["T", "P"][index / 2 % 2], BOTH_EXCHANGES[index % 2]);
        let grid = format!("{topology}{},{}", rng.u32(60..130) * 2 + 1, rng.u32(60..130) * 2 + 1);
        let pattern = soup(&rule, &grid, rng.u64(..)).with_generation(rng.u8(..4));
        assert_eq!(check(&pattern, plan(Tile::SMALL, exchange), &odd_steps(rng)).0, exchange);
    }
}

#[test]
fn a_board_split_across_bindings_agrees() {
    let rng = &mut Rng::with_seed(4);
    // The grid of 642 has a first piece of one cell, far narrower than a margin.
    for (size, most_tiles) in [("642,515", 6), ("1501,37", 6), ("37,1501", 6), ("301,1999", 24)] {
        for (topology, exchange) in
            ["P", "T"].into_iter().flat_map(|t| BOTH_EXCHANGES.map(|e| (t, e)))
        {
            let pattern = soup("B3/S23", &format!("{topology}{size}"), rng.u64(..));
            let plan = Plan { most_tiles, ..plan(Tile::SMALL, exchange) };
            let (_, panels) = check(&pattern, plan, &odd_steps(rng));
            assert!(panels > 1, "{size}");
        }
    }
}

#[test]
fn low_limits_split_the_board_the_dispatches_and_the_transfers() {
    let mut device = crate::Device::open(SHARED.adapter().unwrap()).unwrap();
    (device.abilities.binding_bytes, device.abilities.workgroups_in_a_line) = (24 << 10, 12);
    let device = Arc::new(device);
    let driver = rig(move |task| {
        let board = Board::new(Arc::clone(&device), task, Plan::new(&device.abilities, task))?;
        assert!(board.outline().1 > 4);
        Ok(Box::new(board))
    });
    let pattern = soup("B3/S23", "T1001,777", 5);
    let mut universe = start(driver, &pattern, &on(EngineKind::Gpu)).unwrap();
    universe.advance(77_u8).unwrap();
    assert!(universe.pattern() == on_the_processor(&pattern, 77_u8));
    assert!(universe.gpu_name().is_some());
}

#[test]
fn a_lone_glider_is_followed_across_seams_and_cuts() {
    let glider = Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).translated(180, 170);
    let plan = Plan { most_tiles: 4, ..plan(Tile::SMALL, Exchange::WorkgroupMemory) };
    for rule in ["B3/S23:T401,403", "B3/S23:P401,403"] {
        check(&glider.with_rule(rule.parse().unwrap()).unwrap(), plan, &[3, 75, 51, 601]);
    }
}

#[test]
fn shuffles_give_way_when_a_workgroup_is_more_than_one_subgroup() {
    let lanes = 2 * SHARED.device().unwrap().abilities.widest_subgroup;
    let plan =
        Plan { tile: Tile { lanes, ..Tile::SMALL }, ..plan(Tile::SMALL, Exchange::Shuffles) };
    assert_eq!(check(&soup("B3/S23", "T201,333", 6), plan, &[41]).0, Exchange::WorkgroupMemory);
}
