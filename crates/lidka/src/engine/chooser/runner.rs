//! A pattern, and the engine that holds it now.

use num_bigint::BigUint;
use web_time::Instant;

use crate::engine::{Candidate, Engine, EngineKind, Fit, Outlook, Resources, RunError, Setup};
use crate::kernel::Kernel;
use crate::pattern::block::Plane;
use crate::pattern::quadtree::Quadtree;
use crate::pattern::{Pattern, Rect};
use crate::rule::Rule;

pub(crate) struct Runner {
    /// The rule and notes, and the cells as they were last asked for.
    snapshot: Pattern,
    pub(super) kernel: Kernel,
    pub(in crate::engine) resources: Resources,
    /// `None` while the snapshot is all that there is.
    running: Option<(Candidate, Box<dyn Engine>)>,
    /// An engine that learns, kept for what it remembers while another runs.
    parked: Option<Box<dyn Engine>>,
}

impl Runner {
    pub(super) fn new(pattern: Pattern, resources: Resources) -> Self {
        let kernel = Kernel::new(pattern.rule(), resources.cpu);
        Self { snapshot: pattern, kernel, resources, running: None, parked: None }
    }

    pub(super) fn candidate(&self) -> Option<Candidate> {
        self.running.as_ref().map(|(candidate, _)| *candidate)
    }

    pub(super) fn engine(&self) -> Option<&dyn Engine> {
        self.running.as_ref().map(|(_, engine)| &**engine)
    }

    pub fn device_name(&self) -> Option<&str> {
        self.engine()?.device_name()
    }

    /// Takes up another pattern, in no engine yet.
    pub(super) fn replace(&mut self, pattern: Pattern) {
        self.park();
        if pattern.rule() != self.rule() {
            self.kernel = Kernel::new(pattern.rule(), self.resources.cpu);
            self.parked = None;
        }
        self.snapshot = pattern;
    }

    fn park(&mut self) {
        let learner = self.running.take().filter(|(candidate, _)| candidate.learns);
        self.parked = learner.map(|(_, engine)| engine).or(self.parked.take());
    }

    fn setup<'a>(&'a self, kind: EngineKind, pattern: &'a Pattern, memory: usize) -> Setup<'a> {
        let resources = Resources { memory, ..self.resources.clone() };
        Setup { kind, pattern, kernel: &self.kernel, resources }
    }

    /// What an engine says of the pattern as it was last asked for.
    pub(super) fn fit(&self, candidate: Candidate, outlook: Outlook) -> Result<Fit, RunError> {
        let setup = self.setup(candidate.kind, &self.snapshot, self.resources.memory);
        (candidate.fit)(&setup, outlook).map_err(|reason| setup.unsupported(reason))
    }

    /// Moves the pattern into an engine, unless it is there. After an error it is in none.
    pub(super) fn switch_to(&mut self, candidate: Candidate) -> Result<(), RunError> {
        if self.candidate().is_some_and(|running| running.kind == candidate.kind) {
            return Ok(());
        }
        let learner =
            self.running.iter().filter(|(candidate, _)| candidate.learns).map(|(_, it)| it);
        let remembered: usize = learner.chain(&self.parked).map(|engine| engine.memory()).sum();
        let pattern =
            self.leave_engine(candidate.learns || remembered <= self.resources.memory / 8);
        self.fit(candidate, Outlook::default())?;
        let engine = match self.parked.take_if(|_| candidate.learns) {
            Some(mut engine) => engine.reload(candidate.kind, &pattern).map(|()| engine),
            None => self.start_beside(candidate, &pattern),
        };
        self.running = Some((candidate, engine?));
        Ok(())
    }

    /// Starts an engine in the memory that the snapshot and the other engines leave.
    pub(super) fn start_beside(
        &self,
        candidate: Candidate,
        pattern: &Pattern,
    ) -> Result<Box<dyn Engine>, RunError> {
        let spare = self.resources.memory.saturating_sub(self.memory());
        (candidate.start)(&self.setup(candidate.kind, pattern, spare))
    }

    /// The bytes that the snapshot and the engines hold.
    pub fn memory(&self) -> usize {
        // The allocator keeps about a quarter as much again, of what it took to build the snapshot.
        let snapshot = if self.is_large() { self.snapshot.memory() / 4 * 5 } else { 0 };
        let engines = self.engine().into_iter().chain(self.parked.as_deref());
        snapshot + engines.map(|engine| engine.memory()).sum::<usize>()
    }

    /// Whether a copy of the snapshot could be a noticeable share of the cap.
    pub(super) fn is_large(&self) -> bool {
        let bytes = self.snapshot.tree().block_count() * size_of::<Plane>() as f64;
        16.0 * bytes > self.resources.memory as f64
    }

    /// Takes the pattern out of its engine. Whatever is not kept makes way for it first.
    pub fn leave_engine(&mut self, keeps_learner: bool) -> Pattern {
        self.parked.take_if(|_| !keeps_learner);
        let dropped =
            self.running.iter_mut().filter(|(candidate, _)| !(candidate.learns && keeps_learner));
        dropped.for_each(|(_, engine)| engine.retire());
        let pattern = self.pattern().clone();
        self.park();
        self.parked.take_if(|_| !keeps_learner);
        pattern
    }

    /// As [`Engine::run`]; there must be an engine.
    pub(super) fn run(&mut self, target: &BigUint, deadline: Instant) -> Result<(), RunError> {
        self.running.as_mut().expect("an engine was started").1.run(target, deadline)
    }

    pub fn rule(&self) -> &Rule {
        self.snapshot.rule()
    }

    /// The pattern when it was last asked for, which costs nothing.
    pub fn recent_pattern(&self) -> &Pattern {
        &self.snapshot
    }

    pub fn generation(&self) -> &BigUint {
        self.engine().map_or(self.snapshot.generation(), Engine::generation)
    }

    pub fn pattern(&mut self) -> &Pattern {
        if let Some((_, engine)) = &mut self.running
            && engine.generation() != self.snapshot.generation()
        {
            // The old cells go first, so that the new ones can have their memory.
            self.snapshot = self.snapshot.with_tree(Quadtree::default());
            let cells = engine.cells();
            self.snapshot =
                self.snapshot.with_tree(cells).with_generation(engine.generation().clone());
        }
        &self.snapshot
    }

    /// The engine, if its cells are newer than the snapshot.
    fn engine_ahead(&mut self) -> Option<&mut Box<dyn Engine>> {
        let (_, engine) = self.running.as_mut()?;
        (engine.generation() != self.snapshot.generation()).then_some(engine)
    }

    pub fn population(&mut self) -> BigUint {
        self.engine_ahead().map(|it| it.population()).unwrap_or_else(|| self.snapshot.population())
    }

    pub fn bounds(&mut self) -> Option<Rect> {
        self.engine_ahead().map(|it| it.bounds()).unwrap_or_else(|| self.snapshot.bounds())
    }
}
