//! HashLife: runs patterns that repeat in space or time, by remembering the future of every square.
//!
//! The algorithm is Bill Gosper's. Equal squares are stored once, and the centre of a square of side
//! 2^k after 2^(k-2) generations depends on nothing outside it, so that is worked out once too.

mod arena;
mod array;
mod collect;
mod convert;
mod descent;
mod drift;
mod flat;
mod growth;
mod layers;
mod measure;
mod node;
mod period;
mod plan;
mod store;
mod stride;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, AtomicUsize};
use std::time::Duration;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use web_time::Instant;

use self::convert::{Export, Import, join};
use self::descent::{Descent, Task, frames};
use self::flat::FlatRun;
use self::layers::{layers_of, pair};
use self::node::{Id, Quad};
use self::period::{PeriodSample, is_repetitive};
use self::plan::{PartialTags, Plan, Question, Step, Topic};
use self::store::{Part, Session, Stop, Store};
use self::stride::Stride;
use super::{Engine, EngineKind, Fit, Outlook, Resources, RunError, Setup};
use crate::kernel::Kernel;
use crate::kernel::leaf::Leaves;
use crate::pattern::block::Block;
use crate::pattern::quadtree::Quadtree;
use crate::pattern::sets::Operation;
use crate::pattern::{Pattern, Rect};

/// Work shorter than this stays on the caller's thread.
const TIME_BEFORE_THREADS: Duration = Duration::from_micros(300);
/// A smaller store lives in the caches, where a second core would only slow the first down.
const BYTES_BEFORE_THREADS: usize = 32 << 20;
/// The same where batches average [`WIDE_BATCH`] squares, so that each thread has a part of the
/// pattern to itself.
const BYTES_BEFORE_THREADS_IF_WIDE: usize = 2 << 20;
const WIDE_BATCH: usize = 12;
/// How often one thread stops to see if the store is now large enough for more. Each stop starts
/// the descent again.
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(3);

/// A descent through this many levels takes well under the smallest stack that a thread is given.
const LEVELS_ON_ANY_STACK: u64 = 128;

/// Shorter runs end before there is anything to reuse.
const FEWEST_GENERATIONS: u32 = 256;

pub(super) struct HashLife {
    kernel: Kernel,
    leaves: Arc<dyn Leaves>,
    store: Store,
    root: Root,
    generation: BigUint,
    stride: Stride,
    period_sample: Option<PeriodSample>,
    /// By level, for the stride in progress.
    new_squares: Box<[AtomicUsize; flat::HIGHEST_LEVEL as usize]>,
    flat_run: Option<FlatRun>,
    resources: Resources,
    tags: PartialTags,
    /// These two hold ids, as a flat run does, so a collection clears them.
    export: Export,
    populations: FxHashMap<Id, u128>,
    /// When a collection can keep only what is pinned, one thread alone is sure to make progress.
    is_short_of_memory: bool,
    /// Whether this is StreamLife.
    is_layered: bool,
}

/// A square centred on the origin.
#[derive(Clone, Copy)]
struct Root {
    /// The second is empty except in StreamLife.
    layers: [Id; 2],
    level: u32,
}

impl HashLife {
    /// StreamLife's base case is a whole window.
    fn can_take_up_layers(&self) -> bool {
        can_be_layered(&self.kernel) && self.leaves.level() + 1 == Block::LEVEL
    }

    fn collect(&mut self, part: Part) -> Result<(), RunError> {
        (self.export, self.populations, self.flat_run) = Default::default();
        self.is_short_of_memory = self.store.collect(&self.root.layers, part)?;
        Ok(())
    }

    fn next_step(&mut self, target: &BigUint) -> Result<BigUint, RunError> {
        if self.period_sample.is_some()
            && self.stride.could_use_unit(&self.generation, target)
            && let Some((sample, bounds)) = self.period_sample.take().zip(self.bounds())
        {
            let resources = Resources { memory: self.store.cap / 16, ..self.resources.clone() };
            self.stride.unit = sample.unit((&self.generation, bounds), &self.kernel, resources);
        }
        let step = if self.starts_odd() {
            BigUint::from(1_u8)
        } else {
            self.stride.next(&self.generation, target)
        };
        match self.distance_to_edge() {
            Some(distance) if distance == BigUint::ZERO => {
                let engine = if self.is_layered { EngineKind::Stream } else { EngineKind::Hash };
                Err(RunError::Unsupported {
                    engine,
                    reason: "it has live cells at the edge of a bounded grid",
                })
            }
            Some(distance) if distance < step => Ok(BigUint::from(1_u8) << (distance.bits() - 1)),
            _ => Ok(step),
        }
    }

    fn starts_odd(&self) -> bool {
        self.kernel.lattice().alternates && self.generation.bit(0)
    }

    /// For how many generations a bounded grid is sure to behave like the open plane.
    fn distance_to_edge(&mut self) -> Option<BigUint> {
        let rule = Some(self.kernel.rule()).filter(|rule| rule.feels_edges())?.clone();
        crate::pattern::distance_to_edge(&rule, &self.bounds()?)?.to_biguint()
    }

    /// Takes one step, unless the deadline comes first.
    fn step(
        &mut self,
        generations: &BigUint,
        deadline: Instant,
        may_share: bool,
    ) -> Result<bool, RunError> {
        // Cells can spread an eighth of the top square's side, from its middle quarter to its middle half.
        let top_level = (self.root.level + 2).max(generations.bits() as u32 + 3);
        if top_level > Quadtree::MAX_LEVEL + 1 {
            return Err(RunError::TooLarge);
        }
        if !self.tags.can_plan() {
            self.store.forget_partial_steps();
            self.tags = PartialTags::default();
        }
        let plan = Plan::new(
            generations,
            self.starts_odd(),
            self.stride.unit,
            self.leaves.level() + 1,
            top_level,
            &mut self.tags,
        );
        let topic = if self.is_layered { Topic::LayeredFuture } else { Topic::Future };
        let question = Question { level: top_level, topic, step: Step::Partial };
        let workers = self.store.workers.clone();
        loop {
            let task = |idle| Task {
                plan: &plan,
                kernel: &self.kernel,
                leaves: &*self.leaves,
                workers: &workers,
                idle: AtomicIsize::new(idle),
                new_squares: &*self.new_squares,
            };
            let helpers =
                if may_share && !self.is_short_of_memory { workers.count() - 1 } else { 0 };
            match descend(
                &task(helpers as isize),
                self.store.session(Some(deadline)),
                self.root,
                question,
            ) {
                Ok(layers) => {
                    self.root = self.trimmed(Root { layers, level: top_level - 1 });
                    self.generation += generations;
                    return Ok(true);
                }
                Err(Stop::Deadline | Stop::OtherThread) => return Ok(false),
                Err(Stop::Full(part)) if !self.store.make_room(part) => {
                    if !self.stride.survives_collection() {
                        return Err(RunError::OutOfMemory);
                    }
                    self.store.pin(|store| {
                        _ = descend(&task(0), store.session(None), self.root, question)
                    });
                    self.collect(part)?;
                }
                Err(Stop::Full(_)) => {}
            }
        }
    }

    /// Drops rings of empty space, as far as the store has room to name the smaller roots.
    fn trimmed(&self, mut root: Root) -> Root {
        let mut session = self.store.session(None);
        let mut middle = |id: Id| {
            let quadrants = session.quadrants(self.store.quad(id));
            let is_rim_empty = (0..4).all(|outer| {
                (0..4).all(|inner| inner == 3 - outer || quadrants[outer].ids()[inner].is_empty())
            });
            is_rim_empty.then(|| session.branch(Quad::centre(quadrants)).ok()).flatten()
        };
        while root.level > Quadtree::MIN_LEVEL
            && let [Some(first), Some(second)] = root.layers.map(&mut middle)
        {
            root = Root { layers: [first, second], level: root.level - 1 };
        }
        root
    }

    fn run_until(
        &mut self,
        target: &BigUint,
        deadline: Instant,
        may_share: bool,
    ) -> Result<(), RunError> {
        let mut now = Instant::now();
        while self.generation < *target {
            if self.root.layers == [Id::EMPTY; 2] {
                self.generation.clone_from(target);
                break;
            }
            if self.step_flat(target, deadline).is_some() {
                now = Instant::now();
                if now >= deadline {
                    break;
                }
                continue;
            }
            let generations = self.next_step(target)?;
            let outcome = self.step(&generations, deadline, may_share);
            let started = std::mem::replace(&mut now, Instant::now());
            self.stride.spend(now - started);
            match outcome {
                Ok(true) => {
                    self.stride.finish(&self.generation - &generations, &generations);
                    self.consider_flat_run(&generations);
                }
                Ok(false) => {
                    self.stride.pause(&generations);
                    break;
                }
                Err(RunError::OutOfMemory) if self.stride.shorten(&generations) => {}
                Err(error) => return Err(error),
            }
            if now >= deadline {
                break;
            }
        }
        Ok(())
    }
}

/// The layers of the root's future, after surrounding it with empty space up to the question's level.
fn descend<'a>(
    task: &'a Task<'a>,
    mut session: Session<'a>,
    root: Root,
    question: Question,
) -> Result<[Id; 2], Stop> {
    let mut top = [Id::EMPTY; 4];
    for (outer, quadrant) in top.iter_mut().enumerate() {
        let mut layers = root.layers.map(|layer| Quad(session.branches.pair(layer)).ids()[outer]);
        for layer in &mut layers {
            for _ in root.level..question.level {
                *layer = join(&mut session, |_, inner| {
                    Ok(if inner == 3 - outer { *layer } else { Id::EMPTY })
                })?;
            }
        }
        *quadrant = if question.topic == Topic::LayeredFuture {
            session.branch(pair(layers))?
        } else {
            layers[0]
        };
    }
    let (mut descent, mut centre) = (Descent::new(task, session), [Id::EMPTY]);
    descent.ask(&mut frames(question, task.plan), question, &[Quad::new(top)], &mut centre)?;
    Ok(match question.topic {
        Topic::LayeredFuture => layers_of(Quad(descent.session.branches.pair(centre[0]))),
        _ => [centre[0], Id::EMPTY],
    })
}

fn can_be_layered(kernel: &Kernel) -> bool {
    kernel.two_state_form().is_some() && !kernel.lattice().alternates
}

impl Engine for HashLife {
    fn fit(setup: &Setup, outlook: Outlook) -> Result<Fit, &'static str> {
        let (Setup { pattern, kernel, .. }, blocks) = (setup, setup.live_blocks());
        kernel.check_local()?;
        if setup.kind == EngineKind::Stream {
            let reason = "it takes only two-state rules that are not Larger than Life, and in which empty space stays the same";
            return can_be_layered(kernel).then_some(Fit::OnRequest).ok_or(reason);
        }
        if pattern.rule().feels_edges() {
            // It knows no edges, so it can run a bounded grid only while nothing is near them.
            let distance = pattern
                .bounds()
                .and_then(|it| crate::pattern::distance_to_edge(pattern.rule(), &it));
            let is_near = distance.is_some_and(|distance| distance < FEWEST_GENERATIONS.into());
            return Ok(if is_near { Fit::LastResort } else { Fit::Possible });
        }
        let is_soup = blocks >= 8.0 && pattern.tree().root().rough_population() > 500.0 * blocks;
        let is_long = outlook.generations >= FEWEST_GENERATIONS.into() && !is_soup;
        Ok(if is_long || !kernel.prefers_planes() || is_repetitive(pattern) {
            Fit::Likely
        } else {
            Fit::Possible
        })
    }

    fn start(setup: &Setup) -> Result<Self, RunError> {
        let is_stream = setup.kind == EngineKind::Stream;
        let leaves = if is_stream { setup.kernel.large_leaves() } else { setup.kernel.leaves() };
        let mut engine = Self {
            kernel: setup.kernel.clone(),
            store: Store::new(leaves.words(), &setup.resources)?,
            leaves,
            root: Root { layers: [Id::EMPTY; 2], level: Quadtree::MIN_LEVEL },
            generation: BigUint::ZERO,
            stride: Stride::default(),
            period_sample: None,
            new_squares: Box::new([const { AtomicUsize::new(0) }; _]),
            flat_run: None,
            resources: setup.resources.clone(),
            tags: PartialTags::default(),
            export: Export::default(),
            populations: FxHashMap::default(),
            is_short_of_memory: false,
            is_layered: false,
        };
        engine.store.start_tick();
        engine.reload(setup.kind, setup.pattern)?;
        Ok(engine)
    }

    fn reload(&mut self, kind: EngineKind, pattern: &Pattern) -> Result<(), RunError> {
        if kind == EngineKind::Stream && !self.can_take_up_layers() {
            return Err(RunError::Unsupported { engine: kind, reason: "its leaves are too small" });
        }
        let (tree, leaves) = (pattern.tree(), Arc::clone(&self.leaves));
        let (mut import, mut has_collected) = (Import::new(&*leaves), false);
        let id = loop {
            let outcome = import.square(&mut self.store.session(None), tree.root());
            match outcome {
                Ok(id) => break id,
                Err(Stop::Full(part)) if !self.store.make_room(part) => {
                    if std::mem::replace(&mut has_collected, true) {
                        return Err(RunError::OutOfMemory);
                    }
                    import = Import::new(&*leaves);
                    self.collect(part)?;
                }
                Err(_) => {}
            }
        };
        self.root = Root { layers: [id, Id::EMPTY], level: tree.level() };
        self.is_layered = kind == EngineKind::Stream;
        self.generation.clone_from(pattern.generation());
        self.stride.restart(pattern, self.leaves.level() + 1);
        (self.period_sample, self.flat_run) = (PeriodSample::of(pattern), None);
        self.new_squares.iter_mut().for_each(|count| *count.get_mut() = 0);
        Ok(())
    }

    fn memory(&self) -> usize {
        self.store.bytes_in_use()
    }

    fn generations_in_progress(&self) -> f64 {
        self.stride.generations_in_progress()
    }

    /// StreamLife, if much of the work so far has been of the kind that it saves.
    fn suggestion(&self) -> Option<EngineKind> {
        let share = || layers::share_of_passing_streams(&self.store, &self.kernel, &*self.leaves);
        (!self.is_layered && self.can_take_up_layers() && share() > 0.6)
            .then_some(EngineKind::Stream)
    }

    fn population(&mut self) -> BigUint {
        if self.root.level > measure::HIGHEST_COUNTED_LEVEL {
            return self.cells().population();
        } else if self.populations.len() > (self.store.cap >> 12).min(1 << 16) {
            self.populations = FxHashMap::default();
        }
        // No cell is in both layers.
        let count = |id| measure::population(&self.store, &*self.leaves, id, &mut self.populations);
        self.root.layers.map(count).iter().sum::<u128>().into()
    }

    fn bounds(&mut self) -> Option<Rect> {
        measure::bounds(&self.store, &*self.leaves, &self.root.layers, self.root.level)
    }

    fn run(&mut self, target: &BigUint, deadline: Instant) -> Result<(), RunError> {
        let workers = self.store.workers.clone();
        if u64::from(self.root.level).max(target.bits()) > LEVELS_ON_ANY_STACK {
            return workers.enter_for_stack(|| self.run_until(target, deadline, true));
        }
        loop {
            let least_bytes = if self.store.batch_width() >= WIDE_BATCH {
                BYTES_BEFORE_THREADS_IF_WIDE
            } else {
                BYTES_BEFORE_THREADS
            };
            let is_large =
                self.stride.is_wide || self.memory() > least_bytes.min(self.store.cap / 4);
            let time_alone = if is_large { TIME_BEFORE_THREADS } else { TIME_BETWEEN_LOOKS };
            self.run_until(target, deadline.min(Instant::now() + time_alone), false)?;
            if self.generation >= *target || Instant::now() >= deadline {
                return Ok(());
            } else if is_large {
                return workers.enter(|| self.run_until(target, deadline, true));
            }
        }
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn retire(&mut self) {
        self.store.table.release();
        self.export = Export::default();
    }

    fn cells(&mut self) -> Quadtree {
        let Root { layers, level } = self.root;
        let [first, second] = self
            .export
            .roots(&self.store, &*self.leaves, layers, level)
            .map(|root| Quadtree::new(root, level));
        first.combined(&second, Operation::UNION)
    }
}
