//! A rule's logic as lists of three-input gates, for printing in another language.
//!
//! The kernel's own circuits are run once on wires that record what is done to them. Constants are
//! folded as they go, and a gate takes in those before it wherever three inputs still suffice.

use std::cell::RefCell;

use super::circuit::Orientation;
use super::logic::{Line, Logic};
use super::vector::Bits;
use super::{Form, LogicJob};

/// A two-state rule, in gates that work on many cells at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleGates {
    /// From three cells of a row, west to east, to the low and high bits of their sum.
    pub sum: GateList,
    /// From four such lines, north to south, to the next states of the middle two lines' centres.
    /// Each line is five inputs: its three cells, then its sum. The first list steps from even
    /// generations and the second from odd ones.
    pub next_pair: [GateList; 2],
}

/// Gates, each of which reads only inputs and earlier gates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GateList {
    /// Every one of them contributes to an output.
    pub gates: Vec<Gate>,
    /// The two results.
    pub outputs: [Wire; 2],
}

/// Any function of up to three wires.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gate {
    /// None of them is a constant.
    pub inputs: Vec<Wire>,
    /// Bit `a + 2b + 4c` is the result for inputs `a`, `b` and `c`.
    pub table: u8,
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wire {
    /// The same in every cell.
    Constant(bool),
    /// The list's input with this index.
    Input(usize),
    /// The list's gate with this index.
    Gate(usize),
}

impl RuleGates {
    pub(crate) fn new(form: &Form) -> Self {
        let tape = Tape::default();
        let line = Line::new(tape.input(0), tape.input(1), tape.input(2));
        let next_pair = [false, true].map(|odd| {
            let mut outputs = [Wire::Constant(false); 2];
            form.run(Orientation::Rows, NextPair { tape: &tape, odd, outputs: &mut outputs });
            tape.gates_behind(outputs)
        });
        Self { sum: tape.gates_behind([line.low.wire, line.high.wire]), next_pair }
    }
}

struct NextPair<'a, 'b> {
    tape: &'a Tape,
    odd: bool,
    outputs: &'b mut [Wire; 2],
}

impl<'a> LogicJob<Recorder<'a>> for NextPair<'a, '_> {
    fn run(self, mut logic: impl Logic<Recorder<'a>>) {
        let lines = std::array::from_fn(|line| {
            let [west, centre, east, low, high] =
                std::array::from_fn(|part| self.tape.input(5 * line + part));
            Line { cells: [west, centre, east], low, high }
        });
        *self.outputs = logic.next_pair(lines, self.odd).map(|recorder| recorder.wire);
    }
}

/// Every gate recorded so far, each once.
#[derive(Default)]
struct Tape(RefCell<Vec<Gate>>);

/// The truth tables of a gate's three inputs themselves.
const INPUT_TABLES: [u8; 3] = [0xaa, 0xcc, 0xf0];

/// The truth table of a gate, given those of its inputs.
fn compose(table: u8, inputs: impl Iterator<Item = u8> + Clone) -> u8 {
    let case = |row: u8| {
        inputs.clone().zip(0..).fold(0, |case, (input, bit)| case | (input >> row & 1) << bit)
    };
    (0..8).fold(0, |result, row| result | (table >> case(row) & 1) << row)
}

impl Tape {
    fn input(&self, index: usize) -> Recorder<'_> {
        Recorder { tape: Some(self), wire: Wire::Input(index) }
    }

    fn record(&self, table: u8, inputs: [Wire; 3]) -> Wire {
        let fused = (0..8).rev().find_map(|absorbed| self.fuse(table, inputs, absorbed));
        let gate = fused.expect("a gate's own inputs are few enough").without_idle_inputs();
        match gate.inputs[..] {
            [] => Wire::Constant(gate.table != 0),
            [only] if gate.table == INPUT_TABLES[0] => only,
            _ => {
                let mut gates = self.0.borrow_mut();
                Wire::Gate(gates.iter().position(|known| *known == gate).unwrap_or_else(|| {
                    gates.push(gate);
                    gates.len() - 1
                }))
            }
        }
    }

    /// One gate that also does the work of the inputs marked in `absorbed`, if three wires suffice.
    fn fuse(&self, table: u8, inputs: [Wire; 3], absorbed: u8) -> Option<Gate> {
        let parts = [0, 1, 2].map(|index| match inputs[index] {
            Wire::Constant(value) => Gate { inputs: vec![], table: 0xff * u8::from(value) },
            Wire::Gate(gate) if absorbed >> index & 1 == 1 => self.0.borrow()[gate].clone(),
            wire => Gate { inputs: vec![wire], table: INPUT_TABLES[0] },
        });
        let mut inputs: Vec<_> = parts.iter().flat_map(|part| part.inputs.clone()).collect();
        inputs.sort_unstable();
        inputs.dedup();
        (inputs.len() <= 3).then(|| Gate {
            table: compose(table, parts.iter().map(|part| part.table_over(&inputs))),
            inputs,
        })
    }

    fn gates_behind(&self, outputs: [Wire; 2]) -> GateList {
        let tape = self.0.borrow();
        let mut needed = std::collections::BTreeSet::from(outputs);
        for (index, gate) in tape.iter().enumerate().rev() {
            if needed.contains(&Wire::Gate(index)) {
                needed.extend(&gate.inputs);
            }
        }
        let renumbered = |wire| match wire {
            Wire::Gate(_) => Wire::Gate(needed.range(Wire::Gate(0)..wire).count()),
            _ => wire,
        };
        let kept = tape.iter().zip(0..).filter(|&(_, index)| needed.contains(&Wire::Gate(index)));
        let gates = kept.map(|(gate, _)| Gate {
            inputs: gate.inputs.iter().copied().map(renumbered).collect(),
            table: gate.table,
        });
        GateList { gates: gates.collect(), outputs: outputs.map(renumbered) }
    }
}

impl Gate {
    /// The same function with `wires` as its inputs. An input that is not among them reads 0.
    fn table_over(&self, wires: &[Wire]) -> u8 {
        let place = |input| wires.iter().position(|wire| wire == input);
        let tables = self.inputs.iter().map(|input| place(input).map_or(0, |at| INPUT_TABLES[at]));
        compose(self.table, tables)
    }

    fn without_idle_inputs(self) -> Self {
        let matters =
            |index: usize| (self.table ^ self.table >> (1 << index)) & !INPUT_TABLES[index] != 0;
        let inputs: Vec<_> =
            (0..self.inputs.len()).filter(|&at| matters(at)).map(|at| self.inputs[at]).collect();
        Self { table: self.table_over(&inputs), inputs }
    }
}

/// A vector that computes nothing, and notes each operation on its tape. A constant has no tape.
#[derive(Clone, Copy)]
struct Recorder<'a> {
    tape: Option<&'a Tape>,
    wire: Wire,
}

impl Bits for Recorder<'_> {
    const HAS_TERNARY: bool = true;

    fn splat(word: u64) -> Self {
        assert!(word == 0 || word == u64::MAX, "a rule treats every cell alike");
        Self { tape: None, wire: Wire::Constant(word != 0) }
    }

    fn and(self, other: Self) -> Self {
        Self::ternary::<0xc0>(self, other, other)
    }

    fn or(self, other: Self) -> Self {
        Self::ternary::<0xfc>(self, other, other)
    }

    fn xor(self, other: Self) -> Self {
        Self::ternary::<0x3c>(self, other, other)
    }

    fn and_not(self, other: Self) -> Self {
        Self::ternary::<0x30>(self, other, other)
    }

    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let tape = a.tape.or(b.tape).or(c.tape);
        let wire = tape.unwrap_or(&Tape::default()).record(TABLE as u8, [c.wire, b.wire, a.wire]);
        Self { tape, wire }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::{self, Rng, RuleKind};
    use crate::rule::{Family, Rule};

    fn evaluate(list: &GateList, inputs: &[bool]) -> [bool; 2] {
        let read = |wire, gates: &[bool]| match wire {
            Wire::Constant(value) => value,
            Wire::Input(index) => inputs[index],
            Wire::Gate(index) => gates[index],
        };
        let mut values = Vec::new();
        for gate in &list.gates {
            let bits = gate.inputs.iter().rev().map(|&wire| u8::from(read(wire, &values)));
            values.push(gate.table >> bits.fold(0, |case, bit| 2 * case + bit) & 1 == 1);
        }
        list.outputs.map(|wire| read(wire, &values))
    }

    #[test]
    fn the_gates_agree_with_the_table_on_every_four_lines() {
        let rng = &mut Rng::with_seed(1);
        let seeded = RuleKind::all().map(|kind| reference::random_rule(rng, kind));
        let named = ["B3/S23", "B/S", "B/S012345678", "B36/S23"].map(|rule| rule.parse().unwrap());
        for rule in seeded.chain::<[Rule; 4]>(named) {
            let Family::TwoState(tables) = rule.family() else { continue };
            let gates = RuleGates::new(&Form::new(tables));
            for (table, list) in tables.iter().zip(&gates.next_pair) {
                for cells in 0..1 << 12 {
                    let inputs = [9, 6, 3, 0].map(|line| {
                        let [west, centre, east] = [2, 1, 0].map(|x| cells >> (line + x) & 1 == 1);
                        let [low, high] = evaluate(&gates.sum, &[west, centre, east]);
                        [west, centre, east, low, high]
                    });
                    let expected = [cells >> 3, cells % 512].map(|index| table.get(index));
                    assert_eq!(evaluate(list, inputs.as_flattened()), expected, "{rule}");
                }
            }
        }
    }

    #[test]
    fn life_takes_eight_gates_a_cell() {
        let life = Rule::default();
        let Family::TwoState(tables) = life.family() else { unreachable!() };
        let gates = RuleGates::new(&Form::new(tables));
        assert_eq!((gates.sum.gates.len(), gates.next_pair[0].gates.len()), (2, 12));
    }
}
