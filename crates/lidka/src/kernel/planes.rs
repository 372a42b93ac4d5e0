//! Rules whose own form is logic on bit planes: a two-state rule on the live cells, and marks that
//! follow from it on the other planes.

use std::sync::OnceLock;

use super::circuit::{Circuit, Interpreter, Orientation};
use super::logic::{Life, Logic, Totalistic};
use super::marks::Marks;
use super::vector::{Bits, Cpu, Job, Vector};
use super::window::{self, Span, Window};
use super::{Kernel, MAX_PLANES};
use crate::rule::{Family, Rule, TruthTable};

pub(super) struct PlaneRule {
    pub form: Form,
    /// Takes the place of a [`Form::Table`] on windows, where the processor allows.
    #[cfg(target_arch = "x86_64")]
    lookup: Option<super::lookup::TableLookup>,
    marks: Option<Marks>,
}

impl PlaneRule {
    pub fn new(rule: &Rule, cpu: Cpu) -> Option<Self> {
        let (tables, marks) = match rule.family() {
            Family::TwoState(tables) => (*tables, None),
            Family::Generations { table, states } => ([*table; 2], Some(Marks::Decay(*states))),
            Family::History(table) | Family::Super(table) => {
                ([*table; 2], Some(Marks::History(table.neighbourhood())))
            }
            Family::Tree(_) | Family::LargerThanLife(_) => return None,
        };
        let form = Form::new(&tables);
        let _ = cpu;
        Some(Self {
            #[cfg(target_arch = "x86_64")]
            lookup: matches!(form, Form::Table(_))
                .then(|| super::lookup::TableLookup::new(&tables, cpu))
                .flatten(),
            form,
            marks,
        })
    }

    pub fn advance(&self, cpu: Cpu, planes: &mut [Window], span: Span) {
        let advance_live_cells = |cells: &mut Window, after_each: Option<AfterEach>| {
            #[cfg(target_arch = "x86_64")]
            if let Some(lookup) = &self.lookup {
                return lookup.advance(cells, span, after_each);
            }
            cpu.run((&self.form, Generations { cells, span, after_each }));
        };
        match self.marks {
            None => advance_live_cells(&mut planes[0], None),
            Some(marks) => marks.follow(cpu, planes, &advance_live_cells),
        }
    }
}

/// Sees the cells that the two-state rule has left alive after each generation, and may kill some.
pub(super) type AfterEach<'a> = &'a mut dyn FnMut(&mut Window);

/// A two-state rule as logic.
pub(crate) enum Form {
    Life,
    Totalistic(Box<Totalistic>),
    Table(Box<Circuits>),
}

/// The tables for even and odd generations, and their circuits on rows and on columns once needed.
pub(crate) struct Circuits([TruthTable; 2], [OnceLock<[Circuit; 2]>; 2]);

impl Form {
    pub(super) fn new(tables: &[TruthTable; 2]) -> Self {
        match Totalistic::new(tables) {
            Some(rule) if rule.is_life() => Self::Life,
            Some(rule) => Self::Totalistic(Box::new(rule)),
            None => Self::Table(Box::new(Circuits(*tables, Default::default()))),
        }
    }

    #[inline(always)]
    pub fn run<V: Bits>(&self, lines: Orientation, job: impl LogicJob<V>) {
        match self {
            Self::Life => job.run(Life),
            Self::Totalistic(rule) => job.run(&**rule),
            Self::Table(circuits) => job.run(Interpreter::new(circuits.on(lines))),
        }
    }
}

impl Circuits {
    fn on(&self, lines: Orientation) -> &[Circuit; 2] {
        let Self(tables, circuits) = self;
        circuits[lines as usize].get_or_init(|| tables.map(|table| Circuit::new(&table, lines)))
    }
}

/// Work to compile once for each form of two-state rule.
pub(crate) trait LogicJob<V> {
    fn run(self, logic: impl Logic<V>);
}

/// Some generations of a window in memory.
struct Generations<'a, 'b> {
    cells: &'a mut Window,
    span: Span,
    after_each: Option<AfterEach<'b>>,
}

impl Job for (&Form, Generations<'_, '_>) {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.0.run::<V>(Orientation::Rows, self.1);
    }
}

impl<V: Vector> LogicJob<V> for Generations<'_, '_> {
    #[inline(always)]
    fn run(mut self, mut logic: impl Logic<V>) {
        for generation in 0..self.span.generations {
            let rows: &mut [V; 8] = bytemuck::cast_mut(self.cells);
            *rows = window::step(&mut logic, rows, self.span.is_odd_after(generation));
            if let Some(after_each) = &mut self.after_each {
                after_each(self.cells);
            }
        }
    }
}

impl Kernel {
    /// Hands a job the logic of the live cells, for vectors of rows.
    #[inline(always)]
    pub fn with_logic<V: Vector>(&self, job: impl LogicJob<V>) {
        let rule = self.on_planes.as_ref().expect("the rule runs on bit planes");
        rule.form.run::<V>(Orientation::Rows, job);
    }

    /// The commonest rules run with the window in registers from first to last.
    #[inline(always)]
    pub(super) fn on_windows<J: WindowJob>(&self, job: J) {
        match self.two_state_form() {
            Some(Form::Life) => self.cpu.run(Windows::<_, _, 1>(job, Life, 1)),
            Some(Form::Totalistic(rule)) => self.cpu.run(Windows::<_, _, 1>(job, &**rule, 1)),
            _ => self.cpu.run(Windows::<_, _, MAX_PLANES>(job, self, self.planes)),
        }
    }
}

/// Work that fills a window's planes, advances them, and reads them out, as often as it likes.
pub(super) trait WindowJob {
    fn run<V: Vector>(self, rule: impl WindowRule, planes: &mut [[V; 8]]);
}

pub(super) trait WindowRule: Copy {
    fn advance<V: Vector>(self, planes: &mut [[V; 8]], span: Span);
}

/// A job, its rule, and how many planes it uses of the `MOST` that it is given.
struct Windows<J, R, const MOST: usize>(J, R, usize);

impl<J: WindowJob, R: WindowRule, const MOST: usize> Job for Windows<J, R, MOST> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self(job, rule, count) = self;
        let planes = &mut [Window::default(); MOST][..if MOST == 1 { 1 } else { count }];
        job.run(rule, bytemuck::cast_slice_mut::<_, [V; 8]>(planes));
    }
}

impl WindowRule for Life {
    #[inline(always)]
    fn advance<V: Vector>(self, planes: &mut [[V; 8]], span: Span) {
        window::advance(self, &mut planes[0], span);
    }
}

impl WindowRule for &Totalistic {
    #[inline(always)]
    fn advance<V: Vector>(self, planes: &mut [[V; 8]], span: Span) {
        window::advance(self, &mut planes[0], span);
    }
}

impl WindowRule for &Kernel {
    #[inline(always)]
    fn advance<V: Vector>(self, planes: &mut [[V; 8]], span: Span) {
        self.advance_window(bytemuck::cast_slice_mut(planes), span);
    }
}
