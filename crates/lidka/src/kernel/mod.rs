//! A rule, compiled once into its fastest forms.
//!
//! This is the only place outside `rule/` that knows one family of rules from another. Engines and
//! analysis ask a [`Kernel`] about the rule's [`Lattice`], and hand it cells to step, as bit planes
//! or as bytes. Every rule can step both: one is its own form, and the other is converted.
//!
//! | Work | Cells | Asked by |
//! |---|---|---|
//! | [`Kernel::advance_block`] | 64x64, as bit planes | Analysis |
//! | [`tile`] | The same, with a halo from the tiles around | Tiles |
//! | [`leaf`] | Four leaves | HashLife |
//! | [`sweep`] | A slab of a board, a bit for each cell | Dense |
//! | [`bytes`] | A rectangle or a list of cells, a byte for each | Bytes, changes |
//! | [`gates`] | None: the logic itself | GPU |

pub(crate) mod bytes;
mod circuit;
mod folded;
pub(crate) mod gates;
mod labels;
pub(crate) mod leaf;
pub(crate) mod logic;
#[cfg(target_arch = "x86_64")]
mod lookup;
pub(crate) mod marks;
mod planes;
pub(crate) mod sweep;
pub(crate) mod symmetry;
#[cfg(test)]
mod tests;
pub(crate) mod tile;
mod vector;
pub(crate) mod window;

use std::sync::{Arc, OnceLock};

use self::bytes::ByteRule;
use self::planes::PlaneRule;
pub(crate) use self::planes::{Form, LogicJob};
pub use self::vector::CpuLevel;
pub(crate) use self::vector::{Cpu, Job, Lanes, Vector, prefetch_item, prefetch_to_write};
use self::window::{Span, Window};
use crate::pattern::block::Plane;
use crate::rule::{Family, Rule, RuleTree};

/// The planes that 256 states need.
pub(crate) const MAX_PLANES: usize = 8;

/// A rule, ready to run. It is cheap to clone.
#[derive(Clone)]
pub(crate) struct Kernel {
    cpu: Cpu,
    rule: Rule,
    lattice: Lattice,
    planes: usize,
    /// `None` if the rule's own form is on bytes.
    on_planes: Option<Arc<PlaneRule>>,
    /// These two are worked out when first needed, which for most rules is never.
    on_bytes: Arc<OnceLock<ByteRule>>,
    appearances: Arc<OnceLock<[u64; 256]>>,
}

/// How a rule's cells lie in space and time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lattice {
    /// How far a cell looks, across and down.
    pub reach: (usize, usize),
    /// Whether even and odd generations follow different rules.
    pub alternates: bool,
    /// Whether cells are triangles: those at which x + y is odd see their neighbours upside down.
    pub triangular: bool,
}

impl Kernel {
    pub fn new(rule: &Rule, cpu: Cpu) -> Self {
        let (reach, triangular) = match rule.family() {
            Family::LargerThanLife(wide) => {
                ((wide.reach().0 as usize, wide.reach().1 as usize), wide.is_triangular())
            }
            _ => ((1, 1), false),
        };
        Self {
            cpu,
            rule: rule.clone(),
            lattice: Lattice { reach, alternates: rule.alternates(), triangular },
            planes: (rule.states() - 1).ilog2() as usize + 1,
            on_planes: PlaneRule::new(rule, cpu).map(Arc::new),
            on_bytes: Arc::default(),
            appearances: Arc::default(),
        }
    }

    pub fn cpu(&self) -> Cpu {
        self.cpu
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// The number of bits in a cell's state.
    pub fn planes(&self) -> usize {
        self.planes
    }

    /// Whether the rule's own form is on bit planes, and not on bytes.
    pub fn prefers_planes(&self) -> bool {
        self.on_planes.is_some()
    }

    /// The rule as logic on one plane, if it has two states and only the nearest neighbours.
    pub fn two_state_form(&self) -> Option<&Form> {
        self.on_planes.as_ref().filter(|_| self.planes == 1).map(|rule| &rule.form)
    }

    /// Whether the rule only counts its nearest neighbours, which makes it several times faster.
    pub fn runs_on_adders(&self) -> bool {
        self.on_planes.as_ref().is_some_and(|rule| !matches!(rule.form, Form::Table(_)))
    }

    /// Whether [`Kernel::step_cells`] can step cells one by one.
    pub fn steps_single_cells(&self) -> bool {
        self.tree().is_some()
    }

    /// Whether an all-zero neighbourhood changes. Such a rule is only ever on a finite grid.
    pub fn fills_empty_space(&self) -> bool {
        self.tree().is_some_and(RuleTree::fills_empty_space)
    }

    /// Confirms what tiles and leaves rely on: changes travel a cell a generation at most, and
    /// empty space stays empty.
    pub fn check_local(&self) -> Result<(), &'static str> {
        if self.lattice.reach != (1, 1) || self.lattice.triangular {
            Err("Larger than Life looks beyond the nearest neighbours")
        } else if self.fills_empty_space() {
            Err("its rule brings empty space to life")
        } else {
            Ok(())
        }
    }

    fn tree(&self) -> Option<&RuleTree> {
        if let Family::Tree(tree) = self.rule.family() { Some(tree) } else { None }
    }

    /// Runs a block of [`Kernel::planes`] planes, whose top-left cell is an even one. Nothing is known
    /// past its edges, so each generation spoils a further ring as wide as the rule's reach.
    pub fn advance_block(&self, planes: &mut [Plane], generations: u32, starts_odd: bool) {
        let advance = |windows: &mut [Window], planes: &mut [Plane]| {
            windows.iter_mut().zip(&*planes).for_each(|(to, from)| *to = window::from_rows(from));
            self.advance_window(windows, Span { generations, starts_odd });
            planes.iter_mut().zip(&*windows).for_each(|(to, from)| *to = window::to_rows(from));
        };
        match self.planes {
            1 => advance(&mut [Window::default()], planes),
            count => advance(&mut [Window::default(); MAX_PLANES][..count], planes),
        }
    }

    /// The same for a two-state rule, from an even generation.
    pub fn advance_plane(&self, rows: &Plane, generations: u32) -> Plane {
        let mut planes = [*rows];
        self.advance_block(&mut planes, generations, false);
        planes[0]
    }

    #[inline(never)]
    fn advance_window(&self, planes: &mut [Window], span: Span) {
        match &self.on_planes {
            Some(rule) => rule.advance(self.cpu, planes, span),
            None => self.advance_window_as_bytes(planes, span),
        }
    }
}
