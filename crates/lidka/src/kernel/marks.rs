//! How the other states of a multi-state rule follow from the two-state rule on its live cells.
//!
//! These are plain loops over a window's words, which the compiler turns into vectors.

use super::labels::Labels;
use super::planes::AfterEach;
use super::vector::Cpu;
use super::window::{Window, Words, words_mut};
use crate::rule::Neighbourhood;

#[derive(Clone, Copy)]
pub(super) enum Marks {
    /// Generations, with this many states: only state 1 is alive, and the others count up.
    Decay(u16),
    /// History and Super: the odd states are alive.
    History(Neighbourhood),
}

impl Marks {
    /// Keeps a window's planes up to date while `advance` runs its live cells.
    pub fn follow(
        self,
        cpu: Cpu,
        planes: &mut [Window],
        advance: &dyn Fn(&mut Window, Option<AfterEach>),
    ) {
        let mut alive = planes[0];
        let planes: &mut [Words] = bytemuck::cast_slice_mut(planes);
        let mut labels = None;
        match self {
            Self::Decay(_) => cpu.vectorised(
                #[inline(always)]
                || {
                    let (alive, dying) = (words_mut(&mut alive), union(&planes[1..]));
                    alive.iter_mut().zip(dying).for_each(|(alive, dying)| *alive &= !dying);
                },
            ),
            Self::History(_) if has_only_trails(cpu, planes) => {}
            Self::History(neighbours) => labels = Some(Labels::new(cpu, planes, neighbours)),
        }
        let mut after_each = |lives: &mut Window| {
            cpu.vectorised(
                #[inline(always)]
                || match (self, &mut labels) {
                    (Self::Decay(states), _) => decay(planes, words_mut(lives), states),
                    (_, None) => leave_trails(planes, words_mut(lives)),
                    (_, Some(labels)) => labels.step(planes, words_mut(lives)),
                },
            );
        };
        advance(&mut alive, Some(&mut after_each));
    }
}

#[inline(always)]
pub(crate) fn union(planes: &[Words]) -> Words {
    let mut any = [0; 64];
    for plane in planes {
        for word in 0..64 {
            any[word] |= plane[word];
        }
    }
    any
}

/// A cell that is dying, or that fails to survive, counts up, and goes from the last state to 0.
#[inline(always)]
pub(crate) fn decay(planes: &mut [Words], lives: &mut Words, states: u16) {
    let (dying, mut short_of_last) = (union(&planes[1..]), [0; 64]);
    for (bit, plane) in planes.iter().enumerate() {
        let in_last_state = u64::from((states - 1) >> bit & 1).wrapping_neg();
        for word in 0..64 {
            short_of_last[word] |= plane[word] ^ in_last_state;
        }
    }
    let mut carry = [0; 64];
    for word in 0..64 {
        lives[word] &= !dying[word];
        let lowest = planes[0][word];
        let counts_up = dying[word] | lowest & !lives[word];
        planes[0][word] = (lowest ^ counts_up) & short_of_last[word] | lives[word];
        carry[word] = lowest & counts_up;
    }
    for plane in &mut planes[1..] {
        for word in 0..64 {
            let before = plane[word];
            plane[word] = (before ^ carry[word]) & short_of_last[word];
            carry[word] &= before;
        }
    }
}

/// Whether every cell is in states 0 to 5, where History and Super need only a few gates.
fn has_only_trails(cpu: Cpu, planes: &[Words]) -> bool {
    cpu.vectorised(
        #[inline(always)]
        || {
            let (high, mut any) = (union(&planes[3..]), 0);
            for word in 0..64 {
                any |= high[word] | planes[1][word] & planes[2][word];
            }
            any == 0
        },
    )
}

/// Death takes 1 to 2, and 3 or 5 to 4; birth takes 4 to 3, and 0 or 2 to 1.
#[inline(always)]
fn leave_trails(planes: &mut [Words], lives: &mut Words) {
    let [alive, twos, fours, ..] = planes else { unreachable!("History has three planes") };
    for word in 0..64 {
        let (dies, is_born) = (alive[word] & !lives[word], lives[word] & !alive[word]);
        let (two, four) = (twos[word], fours[word]);
        twos[word] = is_born & four | !is_born & two & !dies | dies & !(two | four);
        fours[word] = dies & (two | four) | four & !is_born;
        alive[word] = lives[word];
    }
}
