//! The shaders, as WGSL. The stepper is printed for each rule; the others are plain files.

mod gates;
mod stepper;

pub use self::stepper::stepper;
use crate::tile::Tile;

/// The invocations in a chore's workgroup.
pub const CHORE_LANES: u32 = 64;

/// A shader that is off the hot path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Chore {
    Deal,
    Gather,
    Mend,
    Survey,
}

pub fn chore(chore: Chore, tile: Tile) -> String {
    let text = match chore {
        Chore::Deal => concat!(include_str!("parcel.wgsl"), include_str!("deal.wgsl")),
        Chore::Gather => concat!(include_str!("parcel.wgsl"), include_str!("gather.wgsl")),
        Chore::Mend => include_str!("mend.wgsl"),
        Chore::Survey => include_str!("survey.wgsl"),
    };
    prelude(tile) + text
}

/// What every shader begins with.
fn prelude(tile: Tile) -> String {
    let constants = [
        ("WORDS", tile.words),
        ("ROWS", tile.rows),
        ("LANES", tile.lanes),
        ("HALO_BITS", tile.halo_bits()),
        ("CHORE_LANES", CHORE_LANES),
    ];
    constants.map(|(name, value)| format!("const {name} = {value}u;\n")).concat()
        + include_str!("panel.wgsl")
}
