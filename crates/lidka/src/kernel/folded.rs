//! A window's generations on registers of only two lanes.
//!
//! A window would fill 32 such registers, and so spend its time being spilled. Instead it is folded
//! in half, with row y beside row 63 - y, and swept from its edges to the fold with a few rows in
//! registers at a time. The rows that are already spoiled then lie together, and are left out.
//!
//! One half is upside down, so the rule must treat up and down alike.

use super::logic::Logic;
use super::vector::Shifts;
use super::window::{Span, line};

/// A window as its registers: part p of vector i holds rows 16p + i and 16p + i + 8.
pub(super) type Parts<R> = [[R; 4]; 8];

const FOLD: usize = 32;

#[inline(always)]
pub(super) fn advance<R: Shifts>(logic: &mut impl Logic<R>, window: &mut Parts<R>, span: Span) {
    // Row y is at y + 1, between one that is beyond the edge and one that is beyond the fold.
    // Any filling will do, and a blank one would cost WebAssembly a call to clear it.
    let mut rows = [window[0][0]; FOLD + 2];
    for (part, rows) in rows[1..].as_chunks_mut::<16>().0.iter_mut().enumerate() {
        for index in 0..8 {
            let (upper, lower) = (window[index][part], window[7 - index][3 - part]);
            (rows[index], rows[index + 8]) =
                (swap(lower.slide_down(upper)), upper.slide_down(lower));
        }
    }
    for generation in 0..span.generations {
        rows[FOLD + 1] = swap(rows[FOLD]);
        let spoiled_pairs = (generation as usize).div_ceil(2).min(FOLD / 2);
        let (mut above, mut first) =
            (line(rows[2 * spoiled_pairs]), line(rows[2 * spoiled_pairs + 1]));
        for pair in spoiled_pairs..FOLD / 2 {
            let (second, below) = (line(rows[2 * pair + 2]), line(rows[2 * pair + 3]));
            [rows[2 * pair + 1], rows[2 * pair + 2]] =
                logic.next_pair([above, first, second, below], span.is_odd_after(generation));
            (above, first) = (second, below);
        }
    }
    for (part, rows) in rows[1..].as_chunks::<16>().0.iter().enumerate() {
        for index in 0..8 {
            let (outer, inner) = (swap(rows[index]), rows[index + 8]);
            window[index][part] = outer.slide_down(inner);
            window[7 - index][3 - part] = inner.slide_down(outer);
        }
    }
}

#[inline(always)]
fn swap<R: Shifts>(lanes: R) -> R {
    lanes.slide_down(lanes)
}
