//! A compact pattern as rows of stored squares, for a [flat run](super::flat).

use super::convert::join;
use super::descent::scratch;
use super::node::{Id, Quad};
use super::store::{Session, Stop, Store};

/// Past this many squares, a pattern is no longer compact.
pub(super) const MOST_SQUARES: usize = 1 << 12;

/// Squares of one level in rows, cut down to those that hold anything.
#[derive(Clone, Default)]
pub(super) struct Array {
    /// The column and row of the first, counted in squares.
    pub corner: [i64; 2],
    pub width: usize,
    pub ids: Vec<Id>,
}

impl Array {
    /// The squares of `level` in a root, unless they lie too far apart.
    pub fn of(store: &Store, root: Id, root_level: u32, level: u32) -> Option<Self> {
        let quadrants = |(id, [x, y]): (Id, [i64; 2])| {
            let places = [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]];
            store.quad(id).ids().into_iter().zip(places).filter(|(id, _)| !id.is_empty())
        };
        let mut squares: Vec<_> = quadrants((root, [-1, -1])).collect();
        for _ in level + 1..root_level {
            let doubled = squares.into_iter().map(|(id, [x, y])| (id, [2 * x, 2 * y]));
            squares = Some(doubled.flat_map(quadrants).collect::<Vec<_>>())
                .filter(|squares| squares.len() <= MOST_SQUARES)?;
        }
        let along = |axis: usize| {
            let places = squares.iter().map(|(_, place)| place[axis]);
            let first = places.clone().min()?;
            Some((first, usize::try_from(places.max()? + 1 - first).ok()?))
        };
        let ((left, width), (top, height)) = (along(0)?, along(1)?);
        let mut ids = vec![Id::EMPTY; width.checked_mul(height).filter(|&it| it <= MOST_SQUARES)?];
        for (id, [x, y]) in squares {
            ids[(y - top) as usize * width + (x - left) as usize] = id;
        }
        Some(Self { corner: [left, top], width, ids })
    }

    fn height(&self) -> usize {
        self.ids.len() / self.width.max(1)
    }

    /// The distance from the origin to the furthest side, in squares.
    fn reach(&self) -> u64 {
        let far = |start: i64, length: usize| start.unsigned_abs() + length as u64;
        far(self.corner[0], self.width).max(far(self.corner[1], self.height()))
    }

    /// A root that holds these squares of `level`, and its level, which is at least `lowest`.
    pub fn to_root(
        &self,
        session: &mut Session,
        level: u32,
        lowest: u32,
    ) -> Result<(Id, u32), Stop> {
        let depth =
            (self.reach().next_power_of_two().ilog2() + 1).max(lowest.saturating_sub(level));
        Ok((self.square(session, [-1 << (depth - 1); 2], 1 << depth)?, level + depth))
    }

    fn square(&self, session: &mut Session, [x, y]: [i64; 2], side: i64) -> Result<Id, Stop> {
        let (column, row) = (x - self.corner[0], y - self.corner[1]);
        let misses = |start: i64, length: usize| start + side <= 0 || start >= length as i64;
        if misses(column, self.width) || misses(row, self.height()) {
            return Ok(Id::EMPTY);
        } else if side == 1 {
            return Ok(self.ids[row as usize * self.width + column as usize]);
        }
        let half = side / 2;
        join(session, |session, index| {
            self.square(session, [x + index as i64 % 2 * half, y + index as i64 / 2 * half], half)
        })
    }

    /// Takes the squares of `wider`, which has a ring more, less any empty rows and columns at its sides.
    pub fn take_from(&mut self, wider: &[Id]) {
        let (width, mut across, mut down) = (self.width + 2, [usize::MAX, 0], [usize::MAX, 0]);
        for (y, row) in wider.chunks_exact(width).enumerate() {
            let first = row.iter().position(|id| !id.is_empty());
            if let Some((first, last)) = first.zip(row.iter().rposition(|id| !id.is_empty())) {
                across = [across[0].min(first), across[1].max(last + 1)];
                down = [down[0].min(y), y + 1];
            }
        }
        let [left, top] = [across[0].min(across[1]), down[0].min(down[1])];
        self.ids.clear();
        (top..down[1]).for_each(|y| self.ids.extend(&wider[y * width..][left..across[1]]));
        self.width = across[1] - left;
        self.corner = [self.corner[0] + left as i64 - 1, self.corner[1] + top as i64 - 1];
    }
}

/// Every square of four that has a part in an array, in rows one longer than the array's.
#[inline(always)]
pub(super) fn overlapping<'a>(ids: &[Id], width: usize, quads: &'a mut Vec<Quad>) -> &'a [Quad] {
    let quads = scratch(quads, ids.len() + ids.len() / width + width + 1);
    quads[..=width].fill(Quad::default());
    for (y, row) in ids.chunks_exact(width).enumerate() {
        let (above, below) = quads[y * (width + 1)..].split_at_mut(width + 1);
        let mut pair = 0;
        for (x, (above, below)) in above.iter_mut().zip(below).enumerate() {
            pair = pair >> 32 | u64::from(row.get(x).map_or(0, |id| id.bits())) << 32;
            (above.0[1], *below) = (pair, Quad([pair, 0]));
        }
    }
    quads
}
