//! What each object in a census is: its kind, period and speed, and in Life how rare.

use std::cmp::Reverse;
use std::str::FromStr;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Census, given};
use crate::analysis::budget::Budget;
use crate::analysis::cells::Cells;
use crate::analysis::geometry::Point;
use crate::analysis::objects::common_name;
use crate::analysis::stepper::{Cycle, Stepper};
use crate::count::with_commas;
use crate::engine::Options;
use crate::format::ReadOptions;
use crate::pattern::Pattern;
use crate::text::quoted;

/// The apgcodes that random C1 soups of Life leave at least once in a million, one to a line: those
/// counted three times or more by `lidka census --soups 3e6`.
const COMMON_IN_LIFE: &str = include_str!("common-in-life.txt");
/// An apgcode from a file may be anything, so it is run only so far, and only while it is so small.
pub(super) const LONGEST_RUN: u64 = 1 << 17;
pub(super) const MOST_ROWS: usize = 1 << 12;

/// One object of an apgcode that holds no cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Specimen {
    period: u64,
    /// Its move to the right and down in a period. Growth that never repeats has none.
    displacement: Option<Point>,
    rle: String,
}

impl Specimen {
    pub fn new(cells: &Cells, period: u64, displacement: Option<Point>, stepper: &Stepper) -> Self {
        let rle = given::rle(&cells.cropped().to_pattern(stepper.kernel.rule()));
        Self { period, displacement, rle }
    }
}

/// What sort of thing an object is.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum FindKind {
    /// It comes back in another place.
    Spaceship,
    /// It comes back where it was.
    Oscillator,
    /// It stays put, and makes spaceships.
    Gun,
    /// It moves, and leaves a trail. A rake is one.
    Puffer,
    /// Other steady growth, such as that of a wickstretcher, or of guns whose streams collide.
    #[strum(serialize = "linear growth")]
    LinearGrowth,
    /// It never changes.
    #[strum(serialize = "still life")]
    StillLife,
}

impl FindKind {
    /// Every kind, in the order of a report.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;
}

impl FromStr for FindKind {
    type Err = String;

    /// Takes a kind's name in the singular or the plural, or `ship`, `still` or `growth`.
    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase().replace(['-', '_'], " ");
        match name.strip_suffix('s').unwrap_or(&name) {
            "ship" => Ok(Self::Spaceship),
            "still" | "still live" => Ok(Self::StillLife),
            "growth" => Ok(Self::LinearGrowth),
            name => Self::ALL.iter().copied().find(|&kind| <&str>::from(kind) == name).ok_or_else(
                || {
                    let names = Vec::from_iter(Self::ALL.iter().map(<&str>::from));
                    format!("there is no kind {}; choose from {}", quoted(text), names.join(", "))
                },
            ),
        }
    }
}

/// One kind of object that a census has found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Find {
    /// Its apgcode.
    pub apgcode: String,
    /// Its common name, if it has one.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
    /// Their share of all the objects, from 0 to 1.
    pub share: f64,
    /// What sort of thing it is.
    pub kind: FindKind,
    /// The generations that it takes to come back. For other linear growth, that of its population's gain.
    pub period: u64,
    /// How far [`Census::object`] moves to the right and down in a period, if it moves.
    pub displacement: Option<(i64, i64)>,
    /// The [full id](Census::full_id) of the first soup that leaves it.
    pub sample: String,
    /// Whether the rule is Life, and fewer than one in a million random soups without symmetry leave it.
    pub is_rare: bool,
}

impl Find {
    pub(super) fn cycle(&self) -> Cycle {
        Cycle { period: self.period, shift: self.displacement.unwrap_or_default().into() }
    }

    /// The speed of a spaceship or a puffer, such as `c/4 diagonal` or `(2,1)c/6 oblique`.
    pub fn speed(&self) -> Option<String> {
        self.cycle().speed()
    }

    /// Its kind, period and speed in a few words, such as `p4 c/4 diagonal spaceship`.
    pub fn summary(&self) -> String {
        let speed = self.speed().map(|speed| speed + " ").unwrap_or_default();
        match self.kind {
            FindKind::StillLife => self.kind.to_string(),
            kind => format!("p{} {speed}{kind}", with_commas(self.period)),
        }
    }
}

impl Census {
    /// Every kind of object that was found, commonest first.
    pub fn finds(&self) -> Vec<Find> {
        let mut finds = self.describe(self.objects.keys());
        finds.sort_by_key(|find| Reverse(find.count));
        finds
    }

    /// The cells of an object in this census. For a gun or a puffer they are those in its first sample,
    /// and for other linear growth they are that soup itself.
    pub fn object(&self, apgcode: &str) -> Option<Pattern> {
        let text = self.specimens.get(apgcode).map_or(apgcode, |specimen| &specimen.rle);
        let options = ReadOptions { rule: Some(self.rule.to_string()), ..ReadOptions::default() };
        Some(options.read(text.as_bytes()).ok()?.pattern)
    }

    pub(super) fn stepper(&self) -> Option<Stepper<'static>> {
        Some(Stepper::new(&self.rule, Budget::new(&Options::default(), &|| None).ok()?))
    }

    pub(super) fn describe<'a>(&self, apgcodes: impl IntoIterator<Item = &'a String>) -> Vec<Find> {
        static COMMON: LazyLock<FxHashSet<&str>> =
            LazyLock::new(|| COMMON_IN_LIFE.lines().collect());
        let total: f64 = self.objects.values().map(|&count| count as f64).sum();
        let stepper = LazyLock::new(|| self.stepper());
        let find = |apgcode: &String| {
            let (class, number) = class_and_number(apgcode);
            let (period, shift) = match self.specimens.get(apgcode) {
                Some(specimen) => (specimen.period.max(1), specimen.displacement),
                None if class == 's' => (1, None),
                None if class != 'q' => (number, None),
                None => (
                    number,
                    stepper.as_ref().and_then(|stepper| self.shift(apgcode, number, stepper)),
                ),
            };
            let kind = match (class, shift) {
                ('s', _) => FindKind::StillLife,
                ('p', _) => FindKind::Oscillator,
                ('q', _) => FindKind::Spaceship,
                (_, Some([0, 0])) => FindKind::Gun,
                (_, Some(_)) => FindKind::Puffer,
                (_, None) => FindKind::LinearGrowth,
            };
            let count = self.objects[apgcode];
            Find {
                apgcode: apgcode.clone(),
                name: common_name(apgcode, &self.rule),
                count,
                share: count as f64 / total.max(1.0),
                kind,
                period,
                displacement: shift.filter(|&shift| shift != [0, 0]).map(Into::into),
                sample: self
                    .samples(apgcode)
                    .first()
                    .map(|id| self.full_id(id))
                    .unwrap_or_default(),
                is_rare: self.rule.is_life() && !COMMON.contains(apgcode.as_str()),
            }
        };
        apgcodes.into_iter().map(find).collect()
    }

    /// A spaceship's move, which its apgcode does not state.
    fn shift(&self, apgcode: &str, period: u64, stepper: &Stepper) -> Option<Point> {
        let cells = Cells::of(&self.object(apgcode)?, &stepper.budget).ok()?;
        let mut evolution = stepper.start(cells.clone(), 0);
        for _ in 0..period.min(LONGEST_RUN) {
            evolution.step().ok().filter(|()| evolution.cells.0.len() <= MOST_ROWS)?;
        }
        Some(evolution.cycle_from(&cells).filter(|cycle| cycle.period == period)?.shift)
    }
}

/// The letter and the number in a prefix such as `xq4`, `ov_p46` or `yl144`.
fn class_and_number(apgcode: &str) -> (char, u64) {
    let mut symbols = apgcode.strip_prefix("ov").unwrap_or(apgcode).chars().skip(1);
    let class = symbols.next().unwrap_or_default();
    let digits: String = symbols.take_while(char::is_ascii_digit).collect();
    (class, digits.parse().unwrap_or(1).max(1))
}
