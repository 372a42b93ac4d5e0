//! The soups of a census, made from their ids as apgsearch makes them.
//!
//! The SHA-256 of an id fills a square of 16x16 cells, and a symmetry lays down copies of that
//! square, or of one triangle of it. Other kinds of soup go by the name of symmetry too, as they do
//! at Catagolue.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};
use strum::VariantArray;

use super::Pattern;
use super::block::set_bits;
use crate::rule::Rule;
use crate::text::quoted;

/// The side of the square that a hash fills.
const SQUARE: usize = 16;
/// The rows above that square which its copies may fill: as many again, and a gutter.
const ABOVE: usize = SQUARE + 1;
/// Past this a soup starts with more cells than a census allows.
const MOST_INFLATIONS: usize = 4;

/// The kind of a soup, under Catagolue's name for it.
///
/// `C` is a rotation and `D` a reflection, in the axes (`+`) or the diagonals (`x`). A last digit
/// says whether the centre is in a cell (1), on an edge (2) or at a corner (4). A name such as `8x32`
/// is a box without symmetry, and `gO1` is an empty row between the halves. Each `i` before a name
/// makes every cell a square of four.
///
/// ```
/// let inflated: lidka::Symmetry = "iD8_1".parse()?;
/// let cells = lidka::Symmetry::D8_1.soup("lidka_0").population();
/// assert_eq!(inflated.soup("lidka_0").population(), cells * 4_u8);
/// # Ok::<(), lidka::pattern::UnknownSymmetry>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symmetry {
    layout: Layout,
    inflations: u8,
}

macro_rules! layouts {
    ($first:ident = $first_name:literal, $($layout:ident = $name:literal),*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::IntoStaticStr, VariantArray)]
        enum Layout {
            #[default]
            $first,
            $(#[strum(serialize = $name)] $layout),*
        }

        #[allow(non_upper_case_globals)]
        impl Symmetry {
            /// Every kind that is not inflated.
            pub const ALL: &[Self] = &[Self::$first, $(Self::$layout),*];
            #[doc = concat!("`", $first_name, "`")]
            pub const $first: Self = Self { layout: Layout::$first, inflations: 0 };
            $(
                #[doc = concat!("`", $name, "`")]
                pub const $layout: Self = Self { layout: Layout::$layout, inflations: 0 };
            )*
        }
    };
}

layouts! {
    C1 = "C1", C2_1 = "C2_1", C2_2 = "C2_2", C2_4 = "C2_4", C4_1 = "C4_1", C4_4 = "C4_4",
    D2Plus1 = "D2_+1", D2Plus2 = "D2_+2", D2X = "D2_x",
    D4Plus1 = "D4_+1", D4Plus2 = "D4_+2", D4Plus4 = "D4_+4", D4X1 = "D4_x1", D4X4 = "D4_x4",
    D8_1 = "D8_1", D8_4 = "D8_4",
    Gutter = "D2_+1_gO1s0", SkewGutter = "D2_+1_gO1s1", DoubleSkewGutter = "D2_+1_gO1s2",
    Box8x32 = "8x32", Box4x64 = "4x64", Box2x128 = "2x128", Box1x256 = "1x256",
    Small = "small"
}

/// A name that is no [`Symmetry`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "there is no symmetry {}; choose from {}, with an i in front to inflate it, up to {MOST_INFLATIONS} times",
    quoted(.0),
    Vec::from_iter(Layout::VARIANTS.iter().map(<&str>::from)).join(", ")
)]
pub struct UnknownSymmetry(String);

impl FromStr for Symmetry {
    type Err = UnknownSymmetry;

    fn from_str(text: &str) -> Result<Self, UnknownSymmetry> {
        let name = text.trim_start_matches(['i', 'I']);
        let inflations = text.len() - name.len();
        let mut layouts = Layout::VARIANTS.iter();
        let layout = layouts.find(|&layout| <&str>::from(layout).eq_ignore_ascii_case(name));
        let layout = layout.filter(|_| inflations <= MOST_INFLATIONS);
        let layout = *layout.ok_or_else(|| UnknownSymmetry(text.into()))?;
        Ok(Self { layout, inflations: inflations as u8 })
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&("i".repeat(self.inflations.into()) + self.layout.into()))
    }
}

/// What follows `soup:` in a pattern's name: `lidka_7`, or `D8_1:lidka_7`, or `D8_1:B36/S23:lidka_7`.
///
/// The seed is the text that is hashed. It comes last, since it may hold any character.
#[derive(Debug, PartialEq)]
pub(crate) struct SoupId<'a> {
    pub symmetry: Option<Symmetry>,
    pub rule: Option<&'a str>,
    pub seed: &'a str,
}

impl<'a> SoupId<'a> {
    pub fn parse(id: &'a str) -> Self {
        let named =
            |name: &str| name.parse().ok().filter(|known: &Symmetry| known.to_string() == name);
        let Some((symmetry, rest)) =
            id.split_once(':').and_then(|(name, rest)| Some((named(name)?, rest)))
        else {
            return Self { symmetry: None, rule: None, seed: id };
        };
        let (rule, seed) =
            rest.split_once(':').map_or((None, rest), |(rule, seed)| (Some(rule), seed));
        Self { symmetry: Some(symmetry), rule, seed }
    }
}

impl Symmetry {
    /// The soup that apgsearch makes from `id`, as a pattern of Conway's Life.
    pub fn soup(self, id: &str) -> Pattern {
        let mut cells = Vec::new();
        self.draw(id, |[left, top], rows| {
            for (y, &row) in (top..).zip(rows) {
                cells.extend(set_bits(row).map(|x| (left + x as i64, y)));
            }
        });
        Pattern::from_cells(cells)
    }

    /// The id that opens a soup of this symmetry in a rule of the open plane. A C1 soup of Conway's
    /// Life needs only its seed.
    pub fn soup_id(self, rule: &Rule, seed: &str) -> String {
        let short = if self == Self::C1 { seed.into() } else { format!("{self}:{seed}") };
        // A seed with a colon in it can look like a symmetry or a rule.
        let is_enough = rule.is_life() && SoupId::parse(&short).seed == seed;
        if is_enough { short } else { format!("{self}:{rule}:{seed}") }
    }

    /// The name without any `i` in front.
    pub fn uninflated_name(self) -> &'static str {
        self.layout.into()
    }

    /// Whether these are the small and sparse soups that suit an explosive rule.
    pub(crate) fn is_small(self) -> bool {
        self.layout == Layout::Small
    }

    /// Hands over the soup in pieces, each as its corner and its rows, with column x in bit x.
    pub(crate) fn draw(self, id: &str, mut piece: impl FnMut([i64; 2], &[u64])) {
        if self.inflations == 0 {
            return self.layout.draw(id, piece);
        }
        let side = 1 << self.inflations;
        let square = vec![(1 << side) - 1; side as usize];
        let plain = Self { inflations: 0, ..self }.soup(id);
        for (x, y, _) in plain.tree().cells() {
            piece([x * side, y * side], &square);
        }
    }
}

/// Lidka's own kind of soup: from 2x2 to 8x8 cells, dense or sparse, and for one in two with a
/// mirror image, since most spaceships have an axis.
fn small_soup(digest: &[u8]) -> Vec<u64> {
    let [style, across, down, mirror] = [24, 25, 26, 27].map(|index| usize::from(digest[index]));
    // Each further byte that a row is ANDed with halves its density.
    let (width, height, bytes) = match style % 8 {
        0..4 => (2 + across % 4, 2 + down % 4, 1),
        4..6 => (4 + across % 5, 4 + down % 5, 1),
        6 => (8, 8, 2),
        _ => (8, 8, 3),
    };
    let row = |y: usize| (0..bytes).fold(u8::MAX >> (8 - width), |row, n| row & digest[8 * n + y]);
    let mirrored = [0, 0, height - 1, height][mirror % 4];
    (0..height).chain((0..mirrored).rev()).map(|y| row(y).into()).collect()
}

impl Layout {
    /// The square's top-left corner is the origin. Its bits are read backwards, since apgsearch
    /// mirrors what it draws.
    fn draw(self, id: &str, mut piece: impl FnMut([i64; 2], &[u64])) {
        use Layout::*;
        let digest = Sha256::digest(id);
        let number = |bytes: &[u8]| bytes.iter().fold(0, |row, &byte| row << 8 | u64::from(byte));
        let square: [u64; SQUARE] = std::array::from_fn(|y| number(&digest[2 * y..][..2]));
        let mut rows = [0; ABOVE + SQUARE];
        match self {
            C1 => return piece([0, 0], &square),
            Small => return piece([0, 0], &small_soup(&digest)),
            Box8x32 | Box4x64 | Box2x128 | Box1x256 => {
                let bytes_per_row = 4 << (self as usize - Box8x32 as usize);
                for (y, row) in (0..).zip(digest.chunks(bytes_per_row)) {
                    let words = (0..).step_by(64).zip(row.rchunks(8));
                    words.for_each(|(x, word)| piece([x, y], &[number(word)]));
                }
                return;
            }
            Gutter | SkewGutter | DoubleSkewGutter => {
                for (y, row) in square.into_iter().enumerate() {
                    rows[ABOVE + y] = row;
                    rows[ABOVE - 2 - y] = row << (self as usize - Gutter as usize);
                }
            }
            _ => {
                for (y, row) in (0..).zip(square) {
                    for bit in set_bits(row) {
                        let x = (SQUARE - 1 - bit) as i32;
                        self.copies(x, y, id.starts_with("l_"), |x, y| {
                            rows[(ABOVE as i32 + y) as usize] |= 1 << (SQUARE as i32 - 1 - x);
                        });
                    }
                }
            }
        }
        piece([0, -(ABOVE as i64)], &rows);
    }

    /// Every place where one cell of the square appears.
    fn copies(self, x: i32, y: i32, is_upright: bool, mut set: impl FnMut(i32, i32)) {
        use Layout::*;
        let across =
            i32::from(matches!(self, C2_2 | C2_4 | C4_4 | D4Plus2 | D4Plus4 | D4X4 | D8_4));
        let down = i32::from(matches!(self, C2_4 | C4_4 | D2Plus2 | D4Plus4 | D4X4 | D8_4));
        let (is_upper, is_lower) = (x >= y, x <= y);
        let sources: &[_] = match self {
            C2_2 if !is_upright => &[(y, x)],
            D2X | D8_1 | D8_4 if !is_upper => &[],
            D2X | D8_1 | D8_4 | D4X1 | D4X4 => &[(x, y), (y, x)],
            _ => &[(x, y)],
        };
        for &(x, y) in sources {
            let (far_x, far_y) = (-across - x, -down - y);
            let images: &[_] = match self {
                D2X => &[(x, y)],
                C2_1 | C2_2 | C2_4 => &[(x, y), (far_x, far_y)],
                C4_1 | C4_4 => &[(x, y), (far_y, x), (far_x, far_y), (y, far_x)],
                D2Plus1 | D2Plus2 => &[(x, y), (x, far_y)],
                D4X1 | D4X4 if !is_lower => &[(x, y), (far_x, far_y)],
                D4X1 | D4X4 if !is_upper => &[(far_x, y), (x, far_y)],
                _ => &[(x, y), (far_x, y), (x, far_y), (far_x, far_y)],
            };
            images.iter().for_each(|&(x, y)| set(x, y));
        }
    }
}
