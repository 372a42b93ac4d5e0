//! How fast a pattern runs: ever more steps a second, and then ever longer steps.

use std::fmt;
use std::time::Duration;

use lidka::BigUint;
use lidka::picture::abbreviate;
use lidka::picture::script::Pace;

const STEPS_A_SECOND: [u32; 6] = [1, 2, 5, 10, 20, 50];
const FASTEST_RATE: u32 = STEPS_A_SECOND.len() as u32 - 1;
const LONGEST_STEP_LOG2: u32 = 512;

/// One of the speeds, or a script's. The default is ten generations a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Speed {
    level: u32,
    /// A script's exact pace. `level` is then the fastest level that is no faster, or else 0.
    scripted: Option<Pace>,
}

impl Speed {
    const fn at(level: u32) -> Self {
        Self { level, scripted: None }
    }

    /// The next speed up, if there is one.
    #[must_use]
    pub fn faster(self) -> Self {
        Self::at((self.level + 1).min(FASTEST_RATE + LONGEST_STEP_LOG2))
    }

    /// The next speed down, if there is one.
    #[must_use]
    pub fn slower(self) -> Self {
        let is_above_level =
            self.generations_a_second() > Self::at(self.level).generations_a_second();
        Self::at(self.level.saturating_sub((!is_above_level).into()))
    }

    /// The generations in one step.
    pub fn step(self) -> BigUint {
        let of_level = || BigUint::ONE << self.level.saturating_sub(FASTEST_RATE);
        self.scripted.map_or_else(of_level, |pace| pace.step.into())
    }

    /// The time from one step to the next, if the engine keeps up.
    pub fn interval(self) -> Duration {
        Duration::from_secs(1) / self.rate()
    }

    /// Its place among the speeds, from 0 for the slowest.
    pub(crate) fn level(self) -> u32 {
        self.level
    }

    pub(crate) fn at_level(level: u32) -> Option<Self> {
        (level <= FASTEST_RATE + LONGEST_STEP_LOG2).then_some(Self::at(level))
    }

    pub(crate) fn is_scripted(self) -> bool {
        self.scripted.is_some()
    }

    fn generations_a_second(self) -> BigUint {
        self.step() * self.rate()
    }

    fn rate(self) -> u32 {
        let of_level = STEPS_A_SECOND[self.level.min(FASTEST_RATE) as usize];
        self.scripted.map_or(of_level, |pace| pace.steps_a_second)
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self::at(3)
    }
}

impl From<Pace> for Speed {
    fn from(pace: Pace) -> Self {
        let wanted = BigUint::from(pace.step) * pace.steps_a_second;
        let level =
            (1..).take_while(|&level| Self::at(level).generations_a_second() <= wanted).last();
        Self { level: level.unwrap_or(0), scripted: Some(pace) }
    }
}

impl fmt::Display for Speed {
    /// The generations in a second: `10/s`, `51,200/s`, `13 million/s` or `5.62e16/s`.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let generations = self.generations_a_second();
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
