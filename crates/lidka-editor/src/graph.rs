//! The population graph, ready for any front end to draw.

use lidka::BigUint;
use lidka::picture::abbreviate;

use crate::populations::{Populations, Sample, extremes};

/// Points are worked out in whole numbers, to one part in this many of the graph's size.
const SHARE_PARTS: u32 = 1 << 16;
/// Longer numbers in a caption are cut to three digits and a power of ten.
const CAPTION_DIGITS: usize = 9;

/// How much of a run a [`Graph`] rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// Every generation was counted.
    Exact,
    /// Only some generations have been counted so far.
    Counting,
    /// Only some generations were counted, since all would take too long.
    Sampled,
}

/// The population over a whole run.
#[derive(Clone, Debug)]
pub struct Graph {
    /// The line, as shares of the way from `first` to `last`, and from no cells to `peak`.
    pub points: Vec<[f32; 2]>,
    /// The generation at the left.
    pub first: BigUint,
    /// The generation at the right.
    pub last: BigUint,
    /// The highest population that was counted.
    pub peak: BigUint,
    /// The first generation at which it was counted.
    pub peak_generation: BigUint,
    /// Whether any generation was left out.
    pub coverage: Coverage,
}

impl Graph {
    /// Each of about `columns` stretches of the run gives its lowest and its highest point, so
    /// that no spike falls between two columns.
    pub(crate) fn new(
        known: &Populations,
        last: &BigUint,
        columns: usize,
        coverage: Coverage,
    ) -> Self {
        let counted = known.index_of(last).map_or(usize::MAX, |index| index.saturating_add(1));
        let exact = &known.exact[..counted.min(known.exact.len())];
        let width = (counted / columns.max(1)).max(1);
        let inner = (exact.chunks(width).enumerate())
            .flat_map(|(column, chunk)| extremes(chunk.iter()).map(|place| column * width + place));
        let end = exact.len().checked_sub(1);
        let mut indices: Vec<_> = end.map(|_| 0).into_iter().chain(inner).chain(end).collect();
        indices.dedup();

        let exact = indices.into_iter().map(|index| (&known.first + index, exact[index].into()));
        let line: Vec<Sample> = exact.chain(known.samples_up_to(last).iter().cloned()).collect();
        let (peak_generation, peak) =
            line.iter().rev().max_by_key(|(_, cells)| cells).cloned().unwrap_or_default();
        let length = last - &known.first;
        let point =
            |(at, cells): &Sample| [share(&(at - &known.first), &length), share(cells, &peak)];
        let points = line.iter().map(point).collect();
        Self {
            points,
            first: known.first.clone(),
            last: last.clone(),
            peak,
            peak_generation,
            coverage,
        }
    }

    /// The peak, and whether it can be trusted: `Peak 1,057 at generation 4,408`.
    pub fn caption(&self) -> String {
        let [peak, generation] =
            [&self.peak, &self.peak_generation].map(|number| abbreviate(number, CAPTION_DIGITS));
        match self.coverage {
            Coverage::Exact => format!("Peak {peak} at generation {generation}"),
            Coverage::Counting => format!("Counting… peak at least {peak}"),
            Coverage::Sampled => format!("Sampled: peak at least {peak}"),
        }
    }
}

fn share(part: &BigUint, whole: &BigUint) -> f32 {
    let parts = part * SHARE_PARTS / whole.max(&BigUint::ONE);
    u32::try_from(parts).unwrap_or(SHARE_PARTS) as f32 / SHARE_PARTS as f32
}
