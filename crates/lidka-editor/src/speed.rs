//! How fast a pattern runs: ever more steps a second, and then ever longer steps.

use std::fmt;
use std::time::Duration;

use lidka::BigUint;
use lidka::picture::abbreviate;

const STEPS_A_SECOND: [u32; 6] = [1, 2, 5, 10, 20, 50];
const FASTEST_RATE: u32 = STEPS_A_SECOND.len() as u32 - 1;
const LONGEST_STEP_LOG2: u32 = 512;

/// One of the speeds. The default is ten generations a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Speed(u32);

impl Speed {
    /// The next speed up, if there is one.
    #[must_use]
    pub fn faster(self) -> Self {
        Self((self.0 + 1).min(FASTEST_RATE + LONGEST_STEP_LOG2))
    }

    /// The next speed down, if there is one.
    #[must_use]
    pub fn slower(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    /// The generations in one step.
    pub fn step(self) -> BigUint {
        BigUint::ONE << self.step_log2()
    }

    /// The time from one step to the next, if the engine keeps up.
    pub fn interval(self) -> Duration {
        Duration::from_secs(1) / self.rate()
    }

    /// Its place among the speeds, from 0 for the slowest.
    pub(crate) fn level(self) -> u32 {
        self.0
    }

    pub(crate) fn at_level(level: u32) -> Option<Self> {
        (level <= FASTEST_RATE + LONGEST_STEP_LOG2).then_some(Self(level))
    }

    fn step_log2(self) -> u32 {
        self.0.saturating_sub(FASTEST_RATE)
    }

    fn rate(self) -> u32 {
        STEPS_A_SECOND[self.0.min(FASTEST_RATE) as usize]
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self(3)
    }
}

impl fmt::Display for Speed {
    /// The generations in a second: `10/s`, `51,200/s`, `13 million/s` or `5.62e16/s`.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let generations = self.step() * self.rate();
        let digits = generations.to_string();
        let thousands = (digits.len() - 1) / 3;
        let name = match thousands {
            2 => "million",
            3 => "billion",
            4 => "trillion",
            _ => return write!(formatter, "{}/s", abbreviate(&generations, 6)),
        };
        match digits.len() - 3 * thousands {
            1 => write!(formatter, "{}.{} {name}/s", &digits[..1], &digits[1..2]),
            whole => write!(formatter, "{} {name}/s", &digits[..whole]),
        }
    }
}
