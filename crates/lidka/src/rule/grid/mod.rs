//! The space that a rule runs in: its size, and what lies past its edges.
//!
//! Every topology is one function, [`Grid::source_of`], from a position outside the grid to the
//! cell that shows there. Engines fill their ghost cells from it and know nothing more.

mod notation;

use std::ops::Range;

/// The size and shape of a universe. The default is the infinite plane.
///
/// A side of `n` cells spans the coordinates from `-(n / 2)` up, as in Golly. A grid is parsed
/// from and printed as the suffix of a rule string, such as `:T30,20`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Grid {
    /// Zero is infinite.
    width: u32,
    /// Zero is infinite.
    height: u32,
    topology: Topology,
}

/// How a grid's edges are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    /// Past the edge, cells are dead.
    #[default]
    Plane,
    /// Opposite edges are joined. At most one of the shifts is not zero.
    Torus {
        /// How far right a cell moves as it leaves through the bottom and enters at the top.
        horizontal_shift: i32,
        /// How far down a cell moves as it leaves on the right and enters on the left.
        vertical_shift: i32,
    },
    /// Opposite edges are joined, one pair of them reversed.
    KleinBottle {
        /// The direction of the reversed edges: horizontal for the top and the bottom.
        twisted: Axis,
        /// Whether the reversed edges are also moved by one cell.
        shifted: bool,
    },
    /// Both pairs of opposite edges are joined reversed.
    CrossSurface,
    /// The top is joined to the left edge, and the bottom to the right.
    Sphere,
}

impl Topology {
    /// A torus without a shift.
    pub const TORUS: Self = Self::Torus { horizontal_shift: 0, vertical_shift: 0 };
}

/// One of the two directions of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// Along a row.
    Horizontal,
    /// Along a column.
    Vertical,
}

impl Grid {
    /// The longest finite side that a rule accepts.
    pub const MAX_SIDE: u32 = 2_000_000_000;

    /// A rectangle with dead cells past its edges. A side of 0 is infinite.
    pub const fn plane(width: u32, height: u32) -> Self {
        Self { width, height, topology: Topology::Plane }
    }

    /// A rectangle whose opposite edges are joined. A side of 0 is infinite.
    pub const fn torus(width: u32, height: u32) -> Self {
        let topology = if width == 0 && height == 0 { Topology::Plane } else { Topology::TORUS };
        Self { width, height, topology }
    }

    /// The number of columns, or `None` if there is no end to them.
    pub fn width(&self) -> Option<u32> {
        (self.width > 0).then_some(self.width)
    }

    /// The number of rows, or `None` if there is no end to them.
    pub fn height(&self) -> Option<u32> {
        (self.height > 0).then_some(self.height)
    }

    /// The x coordinates of the cells, or `None` if there is no end to them.
    pub fn columns(&self) -> Option<Range<i64>> {
        self.width().map(span)
    }

    /// The y coordinates of the cells, or `None` if there is no end to them.
    pub fn rows(&self) -> Option<Range<i64>> {
        self.height().map(span)
    }

    /// Whether either side is finite.
    pub fn is_bounded(&self) -> bool {
        self.width > 0 || self.height > 0
    }

    /// Whether both sides are finite.
    pub fn is_finite(&self) -> bool {
        self.width > 0 && self.height > 0
    }

    /// How the edges are joined.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// Whether there is a cell at this position.
    pub fn contains(&self, x: i64, y: i64) -> bool {
        self.columns().is_none_or(|columns| columns.contains(&x))
            && self.rows().is_none_or(|rows| rows.contains(&y))
    }

    /// The cell that shows at a position, or `None` if the position is always dead.
    ///
    /// A position inside the grid shows itself. Planes and tori answer at any distance, and the
    /// other topologies for the ring of positions just outside the grid.
    pub(crate) fn source_of(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        if self.contains(x, y) {
            return Some((x, y));
        }
        let (width, height) = (i64::from(self.width), i64::from(self.height));
        let (column, row) = (x + width / 2, y + height / 2);
        // How many times each pair of edges has been crossed.
        let across = column.checked_div_euclid(width).unwrap_or(0);
        let down = row.checked_div_euclid(height).unwrap_or(0);
        let reverse = |place: i64, crossings: i64, shifted: bool| {
            if crossings == 0 { place } else { -1 - i64::from(shifted) - place }
        };
        let (column, row) = match self.topology {
            Topology::Plane => return None,
            Topology::Torus { horizontal_shift, vertical_shift } => (
                column + down * i64::from(horizontal_shift),
                row + across * i64::from(vertical_shift),
            ),
            Topology::KleinBottle { twisted: Axis::Horizontal, shifted } => {
                (reverse(column, down, shifted), row)
            }
            Topology::KleinBottle { twisted: Axis::Vertical, shifted } => {
                (column, reverse(row, across, shifted))
            }
            Topology::CrossSurface | Topology::Sphere if across != 0 && down != 0 => {
                (column.clamp(0, width - 1), row.clamp(0, height - 1))
            }
            Topology::CrossSurface => (reverse(column, down, false), reverse(row, across, false)),
            Topology::Sphere => (row.clamp(0, height - 1), column.clamp(0, width - 1)),
        };
        let wrap =
            |place: i64, side: i64| place.checked_rem_euclid(side).unwrap_or(place) - side / 2;
        Some((wrap(column, width), wrap(row, height)))
    }

    /// The positions in the ring just outside the grid that show this cell, each once.
    pub(crate) fn ghosts_of(&self, x: i64, y: i64) -> impl Iterator<Item = (i64, i64)> + use<> {
        let grid = *self;
        // Joins work both ways: a cell shows just outside the edge through which it would enter.
        let past_edges =
            [(0, -1), (-1, 0), (1, 0), (0, 1)].into_iter().filter_map(move |(dx, dy)| {
                let outside = (x.saturating_add(dx), y.saturating_add(dy));
                if grid.contains(outside.0, outside.1) {
                    return None;
                }
                let (entry_x, entry_y) = grid.source_of(outside.0, outside.1)?;
                let (out_x, out_y) =
                    if grid.topology == Topology::Sphere { (dy, dx) } else { (-dx, -dy) };
                Some((entry_x + out_x, entry_y + out_y))
            });
        let corners = self.columns().zip(self.rows()).into_iter().flat_map(|(columns, rows)| {
            let (left, top) = (columns.start - 1, rows.start - 1);
            [(left, top), (columns.end, top), (left, rows.end), (columns.end, rows.end)]
        });
        past_edges
            .chain(corners.filter(move |corner| grid.source_of(corner.0, corner.1) == Some((x, y))))
    }
}

fn span(side: u32) -> Range<i64> {
    let side = i64::from(side);
    -(side / 2)..side - side / 2
}
