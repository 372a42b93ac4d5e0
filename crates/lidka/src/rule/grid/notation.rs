//! A grid as the suffix of a rule string, such as `:T30+5,20`.

use std::fmt;
use std::str::FromStr;

use super::{Axis, Grid, Topology};
use crate::rule::RuleError;

impl Grid {
    /// Parses a suffix that has no blanks, colon or lower case. The error is the cause.
    fn parse(text: &str) -> Result<Self, String> {
        let mut symbols = text.chars();
        let letter = symbols.next().unwrap_or('P');
        if !"PTKCS".contains(letter) {
            return Err(format!("unknown grid topology {letter:?} (there are P, T, K, C and S)"));
        }
        let (width, height) = match symbols.as_str().split_once(',') {
            Some(_) if letter == 'S' => return Err("a sphere takes one number".into()),
            Some((width, height)) => (Side::parse(width)?, Side::parse(height)?),
            None => {
                let side = Side::parse(symbols.as_str())?;
                (side, Side { length: side.length, ..Side::default() })
            }
        };
        let topology = topology(letter, width, height)?;
        let grid = Self { width: width.length, height: height.length, topology };
        Ok(if grid.is_bounded() { grid } else { Self::default() })
    }
}

/// One side as it is written: `30`, `30+5` or `30*+1`.
#[derive(Clone, Copy, Default)]
struct Side {
    length: u32,
    twisted: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Result<Self, String> {
        let (length, rest) = text.split_at(text.find(['*', '+', '-']).unwrap_or(text.len()));
        let length = if length.is_empty() { Some(0) } else { length.parse().ok() };
        let length = length
            .filter(|&length| length <= Grid::MAX_SIDE)
            .ok_or_else(|| format!("a side must be a number from 0 to {}", Grid::MAX_SIDE))?;
        let shift = match rest.trim_matches('*') {
            "" => 0,
            shift => shift.parse().map_err(|_| "a shift must be a whole number")?,
        };
        Ok(Self { length, twisted: rest.contains('*'), shift })
    }

    fn reduced_shift(self) -> i32 {
        self.shift.checked_rem(self.length.into()).unwrap_or(0) as i32
    }
}

fn topology(letter: char, width: Side, height: Side) -> Result<Topology, &'static str> {
    let infinite = width.length == 0 || height.length == 0;
    let shifted = width.shift != 0 || height.shift != 0;
    match letter {
        'P' | 'T' | 'C' | 'S' if width.twisted || height.twisted => {
            Err("only a Klein bottle has a twisted side")
        }
        'K' | 'C' | 'S' if infinite => Err("only a plane or a torus can have an infinite side"),
        'P' | 'C' | 'S' if shifted => Err("only a torus or a Klein bottle can have a shift"),
        'T' if shifted && infinite => Err("a grid with an infinite side cannot have a shift"),
        'T' if width.reduced_shift() != 0 && height.reduced_shift() != 0 => {
            Err("only one side can have a shift")
        }
        'K' if width.twisted && height.twisted => Err("only one side can be twisted"),
        'K' => {
            let (twisted, side, other) = if width.twisted {
                (Axis::Horizontal, width, height)
            } else {
                (Axis::Vertical, height, width)
            };
            if other.shift != 0 {
                return Err("a Klein bottle's shift must be on its twisted side");
            }
            let shifted = side.reduced_shift() != 0 && side.length % 2 == 0;
            Ok(Topology::KleinBottle { twisted, shifted })
        }
        'T' => Ok(Topology::Torus {
            horizontal_shift: width.reduced_shift(),
            vertical_shift: height.reduced_shift(),
        }),
        'C' => Ok(Topology::CrossSurface),
        'S' => Ok(Topology::Sphere),
        _ => Ok(Topology::Plane),
    }
}

impl FromStr for Grid {
    type Err = RuleError;

    /// Parses a rule string's suffix, with or without its colon.
    fn from_str(text: &str) -> Result<Self, RuleError> {
        let compact = text.split_whitespace().collect::<String>().to_ascii_uppercase();
        Self::parse(compact.strip_prefix(':').unwrap_or(&compact))
            .map_err(|cause| RuleError::InvalidGrid { grid: text.into(), cause })
    }
}

impl fmt::Display for Grid {
    /// The canonical suffix with its colon, or nothing for the infinite plane.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, height, topology } = *self;
        let signed = |shift: i32| if shift == 0 { String::new() } else { format!("{shift:+}") };
        match topology {
            Topology::Plane if !self.is_bounded() => Ok(()),
            Topology::Plane => write!(formatter, ":P{width},{height}"),
            Topology::Torus { horizontal_shift, vertical_shift } => {
                let (across, down) = (signed(horizontal_shift), signed(vertical_shift));
                write!(formatter, ":T{width}{across},{height}{down}")
            }
            Topology::KleinBottle { twisted, shifted } => {
                let twist = if shifted { "*+1" } else { "*" };
                match twisted {
                    Axis::Horizontal => write!(formatter, ":K{width}{twist},{height}"),
                    Axis::Vertical => write!(formatter, ":K{width},{height}{twist}"),
                }
            }
            Topology::CrossSurface => write!(formatter, ":C{width},{height}"),
            Topology::Sphere => write!(formatter, ":S{width}"),
        }
    }
}
