//! The proof that a pattern has settled: it is a set of groups, each of which repeats when left
//! alone, and no group will ever disturb another.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use num_integer::Integer;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Counts;
use super::components::{Components, links, runs};
use super::orbit::{Orbit, Track};
use crate::analysis::budget::Result;
use crate::analysis::cells::Cells;
use crate::analysis::geometry::Point;
use crate::analysis::stepper::{Cycle, Stepper};

/// Two groups that stay close for longer than this are not followed to the end.
const LONGEST_ENCOUNTER: i64 = 1 << 20;

/// An orbit in its place. Groups of one shape share their orbit.
pub(crate) struct Group {
    pub orbit: Rc<Orbit>,
    origin: Point,
    track: Track,
}

impl Group {
    /// The position of one of its cells at time 0.
    pub fn position(&self) -> Point {
        let cell = self.orbit.phases[0].positions().next().expect("a group has cells");
        [0, 1].map(|axis| self.origin[axis] + cell[axis])
    }

    /// Its cells at time 0.
    pub fn cells(&self) -> Cells {
        cells_at([self], 0)
    }

    /// The same with their corner at the origin, and their cycle.
    pub fn shape(&self) -> (Cells, Cycle) {
        (self.orbit.phases[0].clone(), self.orbit.cycle)
    }
}

/// A pattern, cut into the parts that keep apart for some generations. Time 0 is when it was cut.
#[derive(Default)]
pub(crate) struct Ash {
    /// The parts that repeat within that time.
    pub groups: Vec<Group>,
    /// The parts that do not.
    pub unsettled: Vec<Cells>,
    span: u64,
    rows_kept: usize,
}

impl Ash {
    /// Watches cells for `span` generations, from an even one.
    pub fn survey(cells: &Cells, span: u64, stepper: &Stepper) -> Result<Self> {
        let mut ash = Self { span, ..Self::default() };
        let [lasting, sparks] = lasting_and_dying_parts(cells, span, stepper)?;
        ash.add(lasting, stepper)?;
        if ash.unsettled.is_empty() {
            ash.unsettled = sparks;
        } else if !sparks.is_empty() {
            // What throws off a spark does not repeat without it, so it is among the unsettled parts.
            let mut parts = std::mem::take(&mut ash.unsettled);
            for spark in sparks {
                stepper.budget.check_time()?;
                let [x, y] = spark.positions().next().expect("a part has cells");
                let distance = |at: Point| (at[0] - x).abs() + (at[1] - y).abs();
                let nearest =
                    parts.iter_mut().min_by_key(|part| part.positions().map(distance).min());
                let nearest = nearest.expect("some part is unsettled");
                *nearest = Cells::union([nearest, &spark]);
            }
            ash.add(parts, stepper)?;
        }
        Ok(ash)
    }

    fn add(&mut self, parts: Vec<Cells>, stepper: &Stepper) -> Result<()> {
        let mut known = FxHashMap::<Cells, Option<Rc<Orbit>>>::default();
        for part in parts {
            let (shape, [origin, _]) = (part.cropped(), part.bounds());
            if !known.contains_key(&shape) {
                let orbit = stepper
                    .cycle(&shape, self.span)?
                    .map(|cycle| Orbit::new(shape.clone(), cycle, stepper, &mut self.rows_kept));
                known.insert(shape.clone(), orbit.transpose()?.map(Rc::new));
            }
            match known[&shape].clone() {
                Some(orbit) => self.groups.push(Group {
                    track: orbit.track.starting(origin, 0),
                    orbit,
                    origin,
                }),
                None => self.unsettled.push(part),
            }
        }
        Ok(())
    }

    /// What the groups alone would be at any time, past or future.
    pub fn cells_at(&self, time: i64) -> Cells {
        cells_at(&self.groups, time)
    }

    /// The objects in the groups.
    pub fn count(&self, stepper: &Stepper) -> Result<Counts> {
        super::count(self.groups.iter().map(|group| &group.orbit.phases[0]), self.span, stepper)
    }

    /// The cycle of the whole, if all the groups travel together.
    pub fn common_cycle(&self) -> Option<Cycle> {
        let first = self.groups.first()?;
        let period = self.groups.iter().try_fold(1_u64, |period, group| {
            let factor = group.orbit.cycle.period / group.orbit.cycle.period.gcd(&period);
            period.checked_mul(factor).filter(|_| group.track.velocity == first.track.velocity)
        })?;
        let laps = i64::try_from(period / first.orbit.cycle.period).ok()?;
        let [dx, dy] = first.orbit.cycle.shift.map(|step| step.checked_mul(laps));
        Some(Cycle { period, shift: [dx?, dy?] })
    }

    /// Whether every group certainly runs as it would alone, throughout `times`.
    pub fn never_collides(&self, times: Range<i64>, stepper: &Stepper) -> Result<bool> {
        // Between two groups that stay put, with periods that divide the span, the survey saw it all.
        let is_unproven = |group: &Group| {
            group.orbit.cycle.is_moving() || !self.span.is_multiple_of(group.orbit.cycle.period)
        };
        let near = 2 * stepper.reach;
        let mut meetings = BTreeMap::<i64, BTreeSet<usize>>::new();
        for (index, group) in self.groups.iter().enumerate().filter(|(_, group)| is_unproven(group))
        {
            stepper.budget.check_time()?;
            for (other_index, other) in self.groups.iter().enumerate() {
                if other_index <= index && is_unproven(other) {
                    continue;
                }
                let Some((first, last)) = group.track.encounter(&other.track, near, times.start)
                else {
                    continue;
                };
                let travel_together = group.track.velocity == other.track.velocity;
                let last = if travel_together {
                    first + group.orbit.cycle.period.lcm(&other.orbit.cycle.period) as i64 - 1
                } else {
                    last.min(times.end - 1)
                };
                if last.saturating_sub(first) > LONGEST_ENCOUNTER {
                    return Ok(false);
                }
                for time in first..=last {
                    stepper.budget.check_time().and(stepper.budget.check_room(meetings.len()))?;
                    let [these, those] = [group, other].map(|group| runs(&cells_at([group], time)));
                    let mut are_near = false;
                    links(&these, &those, near, |_, _| are_near = true);
                    if are_near && travel_together {
                        return Ok(false);
                    } else if are_near {
                        meetings.entry(time).or_default().extend([index, other_index]);
                    }
                }
            }
        }
        // All at once, since three groups can cause a birth that no two of them do.
        for (time, members) in meetings {
            let groups = || members.iter().map(|&index| &self.groups[index]);
            let mut evolution = stepper.start(cells_at(groups(), time), time);
            let apart: u64 = groups().map(|group| cells_at([group], time).population()).sum();
            evolution.step()?;
            if evolution.previous.population() != apart
                || evolution.cells != cells_at(groups(), time + 1)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn cells_at<'a>(groups: impl IntoIterator<Item = &'a Group>, time: i64) -> Cells {
    let phases = groups.into_iter().map(|group| group.orbit.phase_at(time, group.origin));
    Cells::from_words(phases.flat_map(|(phase, shift)| phase.words_moved(shift)))
}

/// Cuts cells into parts whose descendants share no neighbour for `span` generations: those that
/// last so long, and those that die.
fn lasting_and_dying_parts(cells: &Cells, span: u64, stepper: &Stepper) -> Result<[Vec<Cells>; 2]> {
    let mut components = Components::new(cells, 2 * stepper.reach, stepper)?;
    while !components.is_one_piece() && components.evolution.time < span as i64 {
        components.step()?;
    }
    let lasting: FxHashSet<_> = components.labels.iter().copied().collect();
    let mut parts = [Vec::new(), Vec::new()];
    for (root, part) in components.parts(|root| root) {
        parts[usize::from(!lasting.contains(&root))].push(part);
    }
    Ok(parts)
}
