//! The proof that a pattern has settled: it is a set of groups, each of which repeats when left
//! alone, and no group will ever disturb another.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::cells::{self, Cell, Partition};
use super::orbit::{Orbit, Track};
use super::physics::Physics;
use super::stop::Stop;

/// Two groups that stay close for longer than this are not followed to the end.
const LONGEST_ENCOUNTER: u64 = 1 << 20;

/// An orbit in its place. Groups of one shape share their orbit.
pub(super) struct Group {
    pub orbit: Arc<Orbit>,
    pub origin: [i64; 2],
    track: Track,
}

impl Group {
    pub fn first_cell(&self) -> Cell {
        self.orbit.phases[0][0].moved(self.origin)
    }

    fn cells_at(&self, time: i64) -> impl Iterator<Item = Cell> {
        self.orbit.cells_at(time, self.origin)
    }
}

/// A pattern, cut into the parts that keep apart for some generations. Time 0 is when it was cut.
pub(super) struct Ash {
    /// The parts that repeat within that time.
    pub groups: Vec<Group>,
    /// The cells of each part that does not.
    pub embers: Vec<Vec<Cell>>,
    span: u64,
}

impl Ash {
    /// Watches cells for `span` generations, from an even one.
    pub fn survey(cells: &[Cell], physics: &Physics, span: u64) -> Result<Self, Stop> {
        let mut ash = Self { groups: Vec::new(), embers: Vec::new(), span };
        let [lasting, sparks] = parts(cells, physics, span)?;
        ash.sort_out(lasting, physics)?;
        if ash.embers.is_empty() {
            ash.embers = sparks;
        } else if !sparks.is_empty() {
            // What throws off a spark is not the same again without it, so it is among the embers.
            let mut embers = std::mem::take(&mut ash.embers);
            for spark in sparks {
                physics.keep_going.check()?;
                let distance =
                    |cell: &Cell| (cell.x - spark[0].x).abs() + (cell.y - spark[0].y).abs();
                let nearest =
                    embers.iter_mut().min_by_key(|ember| ember.iter().map(distance).min());
                nearest.expect("there are embers").extend(&spark);
            }
            embers.iter_mut().for_each(|ember| ember.sort_unstable());
            ash.sort_out(embers, physics)?;
        }
        Ok(ash)
    }

    /// Adds each part to the groups or to the embers.
    fn sort_out(&mut self, parts: Vec<Vec<Cell>>, physics: &Physics) -> Result<(), Stop> {
        let mut known = FxHashMap::<Vec<Cell>, Option<Arc<Orbit>>>::default();
        for part in parts {
            let (shape, origin) = cells::cropped(&part);
            if !known.contains_key(&shape) {
                known.insert(
                    shape.clone(),
                    Orbit::of(shape.clone(), physics, self.span)?.map(Arc::new),
                );
            }
            match known[&shape].clone() {
                Some(orbit) => self.groups.push(Group {
                    track: orbit.track.starting(origin, 0),
                    orbit,
                    origin,
                }),
                None => self.embers.push(part),
            }
        }
        Ok(())
    }

    /// What the groups alone would be at any time, past or future.
    pub fn cells_at(&self, time: i64) -> Vec<Cell> {
        union(self.groups.iter(), time)
    }

    /// The period and move of the whole, if all the groups travel together.
    pub fn common_cycle(&self) -> Option<(u64, [i64; 2])> {
        let first = self.groups.first()?;
        let period = self.groups.iter().try_fold(1_u64, |period, group| {
            let factor = group.orbit.period() / group.orbit.period().gcd(&period);
            period.checked_mul(factor).filter(|_| group.track.velocity == first.track.velocity)
        })?;
        let laps = i64::try_from(period / first.orbit.period()).ok()?;
        let [dx, dy] = first.orbit.shift.map(|step| step.checked_mul(laps));
        Some((period, [dx?, dy?]))
    }

    /// Whether every group certainly runs as it would alone, throughout `times`.
    pub fn is_peaceful(&self, physics: &Physics, times: Range<i64>) -> Result<bool, Stop> {
        // The survey saw every way in which two of the others can lie side by side.
        let is_unproven = |group: &Group| {
            group.orbit.is_moving() || !self.span.is_multiple_of(group.orbit.period())
        };
        let mut meetings = BTreeMap::<i64, BTreeSet<usize>>::new();
        for (index, group) in self.groups.iter().enumerate().filter(|(_, group)| is_unproven(group))
        {
            physics.keep_going.check()?;
            for (other_index, other) in self.groups.iter().enumerate() {
                if other_index <= index && is_unproven(other) {
                    continue;
                }
                let Some((first, last)) =
                    group.track.encounter(&other.track, 2 * physics.reach, times.start)
                else {
                    continue;
                };
                let is_abreast = group.track.velocity == other.track.velocity;
                let last = if is_abreast {
                    first + group.orbit.period().lcm(&other.orbit.period()) as i64 - 1
                } else {
                    last.min(times.end - 1)
                };
                if last.saturating_sub(first) > LONGEST_ENCOUNTER as i64 {
                    return Ok(false);
                }
                for time in first..=last {
                    physics.keep_going.check()?;
                    if are_near(group, other, time, physics) {
                        if is_abreast {
                            return Ok(false);
                        }
                        meetings.entry(time).or_default().extend([index, other_index]);
                    }
                }
            }
        }
        // All at once, since three groups can cause a birth that no two of them do.
        for (time, members) in meetings {
            let cells = |time| union(members.iter().map(|&index| &self.groups[index]), time);
            let before = cells(time);
            let overlaps =
                before.windows(2).any(|pair| (pair[0].x, pair[0].y) == (pair[1].x, pair[1].y));
            if overlaps || physics.step(&before, time)? != cells(time + 1) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn union<'a>(groups: impl Iterator<Item = &'a Group>, time: i64) -> Vec<Cell> {
    let mut cells: Vec<_> = groups.flat_map(|group| group.cells_at(time)).collect();
    cells.sort_unstable();
    cells
}

/// Whether some cell has a neighbour in each group.
fn are_near(first: &Group, second: &Group, time: i64, physics: &Physics) -> bool {
    let [first, second] = [first, second].map(|group| group.cells_at(time).collect::<Vec<_>>());
    let mut are_near = false;
    cells::links(&first, &second, 2 * physics.reach, |_, _| are_near = true);
    are_near
}

/// Cuts cells into parts whose descendants share no neighbour for `span` generations: those that
/// last so long, and those that die.
fn parts(cells: &[Cell], physics: &Physics, span: u64) -> Result<[Vec<Vec<Cell>>; 2], Stop> {
    let mut families = Partition::new(cells.len());
    let (mut current, mut ancestors) = (cells.to_vec(), Vec::from_iter(0..cells.len()));
    for time in 0..span as i64 {
        cells::links(&current, &current, 2 * physics.reach, |first, second| {
            if first < second && ancestors[first] != ancestors[second] {
                families.join(ancestors[first], ancestors[second]);
            }
        });
        let next = physics.step(&current, time)?;
        let mut inherited = vec![0; next.len()];
        cells::links(&next, &current, physics.reach, |child, parent| {
            inherited[child] = ancestors[parent]
        });
        inherited.iter_mut().for_each(|ancestor| *ancestor = families.find(*ancestor));
        (current, ancestors) = (next, inherited);
    }
    let mut has_heirs = vec![false; cells.len()];
    ancestors.iter().for_each(|&ancestor| has_heirs[families.find(ancestor)] = true);
    let mut parts = [Vec::new(), Vec::new()];
    for part in cells::grouped(cells, |index| families.find(index)) {
        let first = cells.partition_point(|cell| *cell < part[0]);
        parts[usize::from(!has_heirs[families.find(first)])].push(part);
    }
    Ok(parts)
}
