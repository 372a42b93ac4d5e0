//! The library's gate lists as WGSL functions.
//!
//! WGSL has no three-input operator. Each gate is the shortest expression in its own three wires
//! and nothing else, which a compiler folds into one instruction where the hardware has one. It must
//! be kept from regrouping terms across gates, which costs Life a third more instructions.

use std::sync::LazyLock;

use lidka::gpu::{Gate, GateList, Wire};

/// A `Line`'s fields, in the order in which a gate list takes them.
pub const PARTS: [&str; 5] = ["west", "centre", "east", "low", "high"];

/// Formulas for Life's gates, in place of others as short. None has an outermost xor that could
/// merge with the next gate's, or a term in common with another gate on the same wires.
const STURDY_FORMULAS: [(u8, &str); 4] = [
    (0xe8, "(((#0 ^ #2) & (#1 ^ #2)) ^ #2)"),
    (0x86, "((#0 | #1) & ~((#0 & #1) ^ #2))"),
    (0x84, "(~(#0 ^ #2) & #1)"),
    (0x82, "(~(#1 ^ #2) & #0)"),
];

/// For each truth table, a formula in `#0`, `#1` and `#2` with the fewest operators.
static FORMULAS: LazyLock<[String; 256]> = LazyLock::new(|| {
    let mut known: [Option<String>; 256] = [const { None }; 256];
    let mut by_length: Vec<Vec<(u8, String)>> = Vec::new();
    let mut candidates = [0xaa, 0xcc, 0xf0]
        .into_iter()
        .zip(["#0", "#1", "#2"].map(String::from))
        .collect::<Vec<_>>();
    while known.contains(&None) {
        candidates.retain(|(table, formula)| {
            let entry = &mut known[usize::from(*table)];
            entry.is_none() && entry.replace(formula.clone()).is_none()
        });
        by_length.push(candidates);
        candidates = one_operator_longer(&by_length);
    }
    for (table, formula) in STURDY_FORMULAS {
        known[usize::from(table)] = Some(formula.into());
    }
    known.map(Option::unwrap_or_default)
});

/// The formulas with one more operator than the longest so far.
fn one_operator_longer(by_length: &[Vec<(u8, String)>]) -> Vec<(u8, String)> {
    let mut longer = Vec::new();
    for (lefts, rights) in by_length.iter().zip(by_length.iter().rev()) {
        for (a, left) in lefts {
            for (b, right) in rights.iter().filter(|(b, _)| a < b) {
                let joined = [(a & b, '&'), (a | b, '|'), (a ^ b, '^')];
                longer.extend(
                    joined.map(|(table, sign)| (table, format!("({left} {sign} {right})"))),
                );
            }
        }
    }
    let longest = by_length.last().into_iter().flatten();
    longer.extend(longest.map(|(table, formula)| (!table, format!("~{formula}"))));
    longer
}

/// `fn line(west, centre, east) -> Line`.
pub fn line(sum: &GateList) -> String {
    let (body, [low, high]) = body(sum, |input| PARTS[input].into());
    format!(
        "fn line(west: u32, centre: u32, east: u32) -> Line {{\n{body}    \
         return Line(west, centre, east, {low}, {high});\n}}\n\n"
    )
}

/// `fn NAME(line0, line1, line2, line3) -> vec2u`, for the centres of the middle two lines.
pub fn next_pair(name: &str, list: &GateList) -> String {
    let (body, [upper, lower]) =
        body(list, |input| format!("line{}.{}", input / PARTS.len(), PARTS[input % PARTS.len()]));
    format!(
        "fn {name}(line0: Line, line1: Line, line2: Line, line3: Line) -> vec2u {{\n{body}    \
         return vec2u({upper}, {lower});\n}}\n\n"
    )
}

/// Whether a list of [`next_pair`]'s kind reads this part of this line.
pub fn reads(list: &GateList, line: usize, part: usize) -> bool {
    let mut wires = list.gates.iter().flat_map(|gate| &gate.inputs).chain(&list.outputs);
    wires.any(|&wire| wire == Wire::Input(line * PARTS.len() + part))
}

/// A statement for each gate, and the names of the outputs.
fn body(list: &GateList, input: impl Fn(usize) -> String) -> (String, [String; 2]) {
    let name = |wire| match wire {
        Wire::Constant(value) => if value { "~0u" } else { "0u" }.into(),
        Wire::Input(index) => input(index),
        Wire::Gate(index) => format!("gate{index}"),
    };
    let statement = |(index, Gate { inputs, table }): (usize, &Gate)| {
        let formula = (0..3).fold(FORMULAS[usize::from(*table)].clone(), |formula, place| {
            let wire = inputs.get(place).copied().unwrap_or(Wire::Constant(false));
            formula.replace(&format!("#{place}"), &name(wire))
        });
        // An adder's gate of two inputs would be copied into those that read it, and split them.
        // A third input that the compiler cannot see through prevents that, and costs nothing.
        let is_half_adder =
            inputs.len() == 2 && inputs.iter().all(|&wire| name(wire).ends_with(".low"));
        let padding = if is_half_adder { " & this_pass.ones" } else { "" };
        format!("    let gate{index} = {formula}{padding};\n")
    };
    (list.gates.iter().enumerate().map(statement).collect(), list.outputs.map(name))
}
