//! Prints the shader that runs a tile.
//!
//! Every word of a strip is a variable of its own and a generation is straight-line code, so that
//! nothing is indexed and the whole strip stays in registers. A generation works down the strip two
//! rows at a time, and each new word takes the place of the old.

use lidka::gpu::{GateList, RuleGates};

use super::gates::{self, PARTS};
use crate::plan::{Exchange, Plan};
use crate::tile::Tile;

pub fn stepper(rule: &RuleGates, wraps: bool, plan: Plan) -> String {
    let mut printer = Printer { text: super::prelude(plan.tile), tile: plan.tile };
    printer.text += include_str!("stepper.wgsl");
    printer.text += &gates::line(&rule.sum);
    let [even, odd] = &rule.next_pair;
    printer.text += &gates::next_pair("from_even", even);
    printer.text += &gates::next_pair("from_odd", odd);

    printer.begin(plan.exchange);
    printer.print("for (var generation = 0u; generation < this_pass.generations; generation++) {");
    if !wraps {
        printer.clear_beyond_edges();
    }
    if even == odd {
        printer.generation("from_even", even, plan.exchange);
    } else {
        printer.print("if (generation + this_pass.starts_odd) % 2u == 0u {");
        printer.generation("from_even", even, plan.exchange);
        printer.print("} else {");
        printer.generation("from_odd", odd, plan.exchange);
        printer.print("}");
    }
    printer.print("}");
    printer.end();
    printer.text
}

struct Printer {
    text: String,
    tile: Tile,
}

/// A line that a lane takes from its neighbour.
struct Border {
    /// The name of the line, and of the neighbour's lane.
    side: &'static str,
    /// The row of the neighbour's strip.
    row: u32,
    /// Its place among the four lines of a pair.
    place: usize,
}

impl Printer {
    fn print(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    fn places(&self) -> impl Iterator<Item = (u32, u32)> + use<> {
        let Tile { rows, words, .. } = self.tile;
        (0..rows).flat_map(move |row| (0..words).map(move |word| (row, word)))
    }

    /// The variables of each four words that are stored together.
    fn quads(&self) -> Vec<Vec<String>> {
        let names: Vec<_> = self.places().map(|(row, word)| format!("cells{row}_{word}")).collect();
        names.chunks(4).map(<[String]>::to_vec).collect()
    }

    fn begin(&mut self, exchange: Exchange) {
        let (declaration, builtins, check) = match exchange {
            Exchange::Shuffles => (
                "",
                "@builtin(num_subgroups) subgroups: u32, @builtin(subgroup_invocation_id) place: u32",
                "if subgroups != 1u || place != lane { atomicStore(&status.alarm, 1u); }",
            ),
            // Two borders, of which a rule reads at most three parts: the cells, or their sum.
            Exchange::WorkgroupMemory => {
                ("var<workgroup> borders_sent: array<array<u32, LANES>, 6u * WORDS>;", "", "")
            }
        };
        self.print(declaration);
        self.print("@compute @workgroup_size(LANES)");
        self.print("fn main(@builtin(workgroup_id) id: vec3u,");
        self.print(format!("@builtin(local_invocation_index) lane: u32, {builtins}) {{"));
        self.print(check);
        self.print("let tile = id.xy;");
        self.print("let above = (lane + LANES - 1u) % LANES;");
        self.print("let below = (lane + 1u) % LANES;");
        self.print("let strip = strip_of(tile, lane);");
        for (quad, names) in self.quads().into_iter().enumerate() {
            self.print(format!("let quad{quad} = load(strip, {quad}u);"));
            for (name, component) in names.iter().zip(['x', 'y', 'z', 'w']) {
                self.print(format!("var {name} = quad{quad}.{component};"));
            }
        }
    }

    fn end(&mut self) {
        self.print("if lane != 0u && lane != LANES - 1u {");
        for (quad, names) in self.quads().into_iter().enumerate() {
            self.print(format!("store(strip, {quad}u, vec4u({}));", names.join(", ")));
        }
        self.print("}");
        self.print(
            "if lane == 1u { atomicAdd(&status.finished[(tile.x + tile.y) % 254u], 1u); }\n}",
        );
    }

    /// A whole workgroup takes this branch or none of it does, so tiles away from the edges pay
    /// nothing.
    fn clear_beyond_edges(&mut self) {
        self.print("if is_at_an_edge(tile) {");
        for word in 0..self.tile.words {
            self.print(format!("let columns{word} = columns_on_plane(tile, {word}u);"));
        }
        for (row, word) in self.places() {
            if word == 0 {
                self.print(format!("let row{row} = row_on_plane(tile, lane, {row}u, generation);"));
            }
            self.print(format!("cells{row}_{word} &= row{row} & columns{word};"));
        }
        self.print("}");
    }

    fn generation(&mut self, function: &str, gates: &GateList, exchange: Exchange) {
        let Tile { rows, words, .. } = self.tile;
        self.lines(0);
        self.lines(rows - 1);
        self.exchange_borders(gates, exchange);
        for upper in (0..rows).step_by(2) {
            let lower = upper + 1;
            (lower..=lower + 1).filter(|&row| row < rows - 1).for_each(|row| self.lines(row));
            let line = |row: u32| format!("line{row}_");
            let first = upper.checked_sub(1).map_or("above".into(), line);
            let last = if lower + 1 < rows { line(lower + 1) } else { "below".into() };
            let four_rows = [first, line(upper), line(lower), last];
            for word in 0..words {
                let lines = four_rows.each_ref().map(|row| format!("{row}{word}")).join(", ");
                let pair = format!("pair{upper}_{word}");
                self.print(format!("let {pair} = {function}({lines});"));
                self.print(format!(
                    "cells{upper}_{word} = {pair}.x; cells{lower}_{word} = {pair}.y;"
                ));
            }
        }
    }

    /// Sums each three cells of a row, which must not have been overwritten yet.
    fn lines(&mut self, row: u32) {
        let (last, cells) = (self.tile.words - 1, |word: u32| format!("cells{row}_{word}"));
        for word in 0..=last {
            let west = if word > 0 { cells(word - 1) } else { cells(last) + " << 1u" };
            let east = if word < last { cells(word + 1) } else { cells(0) + " >> 1u" };
            self.print(format!("let line{row}_{word} = line({west}, {}, {east});", cells(word)));
        }
    }

    /// Fetches the lines beyond the strip: only the parts that the rule reads, and already summed.
    fn exchange_borders(&mut self, gates: &GateList, exchange: Exchange) {
        let borders = [
            Border { side: "above", row: self.tile.rows - 1, place: 0 },
            Border { side: "below", row: 0, place: 3 },
        ];
        let (mut sends, mut receipts) = (Vec::new(), Vec::new());
        for Border { side, row, place } in borders {
            for word in 0..self.tile.words {
                let parts = std::array::from_fn::<_, 5, _>(|part| {
                    let (value, slot) = (format!("line{row}_{word}.{}", PARTS[part]), sends.len());
                    match exchange {
                        _ if !gates::reads(gates, place, part) => "0u".into(),
                        Exchange::Shuffles => format!("subgroupShuffle({value}, {side})"),
                        Exchange::WorkgroupMemory => {
                            sends.push(format!("borders_sent[{slot}][lane] = {value};"));
                            format!("borders_sent[{slot}][{side}]")
                        }
                    }
                });
                receipts.push(format!("let {side}{word} = Line({});", parts.join(", ")));
            }
        }
        let barrier = if sends.is_empty() { "" } else { "workgroupBarrier();" };
        self.print([&sends.join("\n"), barrier, &receipts.join("\n"), barrier].join("\n"));
    }
}
