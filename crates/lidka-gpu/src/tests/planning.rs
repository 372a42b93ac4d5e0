//! What is planned for a large card, which need not be at hand. The manual quotes these figures.

use super::*;
use crate::device::Abilities;
use crate::layout::Layout;
use crate::plan::{Exchange, Plan};
use crate::tile::Tile;

/// The plan and layout of a torus on a card like NVIDIA's, and the operations for each word.
fn on_a_large_card(rule: &str, side: u32) -> (Plan, Layout, f64) {
    let card = Abilities {
        name: String::new(),
        kind: wgpu::DeviceType::DiscreteGpu,
        widest_subgroup: 32,
        binding_bytes: i32::MAX as u64,
        workgroups_in_a_line: 65_535,
    };
    let (sender, receiver) = std::sync::mpsc::channel();
    let driver = rig(move |task| {
        let plan = Plan::new(&card, task);
        let layout = Layout::new(&task.extent, task.wraps, plan, card.workgroups_in_a_line)?;
        let operations = f64::from(plan.tile.operations_per_lane(&task.gates));
        sender.send((plan, layout, operations / f64::from(plan.tile.words_per_lane()))).unwrap();
        Err(RunError::OutOfMemory)
    });
    let pattern = Pattern::empty(format!("{rule}:T{side},{side}").parse().unwrap());
    let options = Options { memory: Some(u64::MAX), ..on(EngineKind::Gpu) };
    assert!(start(driver, &pattern, &options).is_err());
    receiver.try_recv().unwrap()
}

fn cells_in(tile: Tile) -> u32 {
    u32::BITS * tile.words_per_lane() * tile.lanes
}

#[test]
fn a_tile_keeps_over_four_fifths_of_its_cells() {
    for tile in [Tile::SMALL, Tile::LARGE] {
        let [width, height] = tile.core();
        assert_eq!(1000 * width * height / cells_in(tile), 820);
    }
}

#[test]
fn every_board_fills_the_card_and_the_largest_is_split() {
    let outlines = [4096, 8192, 16_384, 32_768, 65_536, 131_072].map(|side| {
        let (plan, layout, _) = on_a_large_card("B3/S23", side);
        assert_eq!(plan.exchange, Exchange::Shuffles);
        let computed = layout.tiles() * u64::from(cells_in(plan.tile));
        let kept_per_thousand = 1000 * u64::from(side).pow(2) / computed;
        (plan.tile, layout.tiles(), layout.panels().count(), kept_per_thousand)
    });
    let expected = [
        (Tile::SMALL, 684, 1, 748),
        (Tile::SMALL, 2590, 1, 790),
        (Tile::LARGE, 2590, 1, 790),
        (Tile::LARGE, 10_143, 1, 807),
        (Tile::LARGE, 40_278, 1, 813),
        (Tile::LARGE, 160_564, 2, 816),
    ];
    assert_eq!(outlines, expected);
}

#[test]
fn dearer_rules_take_more_operations_and_the_small_tile() {
    let rules = ["B3/S23", "B36/S23", "B3678/S34678", "B3/S2-i34q"];
    let outlines = rules.map(|rule| on_a_large_card(rule, 65_536));
    let expected =
        [(Tile::LARGE, 8.25), (Tile::LARGE, 12.75), (Tile::LARGE, 13.75), (Tile::SMALL, 42.5)];
    assert_eq!(outlines.map(|(plan, _, operations)| (plan.tile, operations)), expected);
}
