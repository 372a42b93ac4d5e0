//! A pattern, and the engine that holds it now.

use std::sync::Arc;

use num_bigint::BigUint;
use web_time::Instant;

use crate::engine::bytes::Bytes;
use crate::engine::dense::Dense;
use crate::engine::gpu::{self, Driver, Offload};
use crate::engine::hash::HashLife;
use crate::engine::tiles::Tiles;
use crate::engine::{Engine, EngineKind, Resources, RunError};
use crate::pattern::block::Plane;
use crate::pattern::quadtree::Quadtree;
use crate::pattern::{Pattern, Rect};
use crate::rule::Rule;

pub(crate) struct Runner {
    /// The rule and notes, and the cells as they were last asked for.
    snapshot: Pattern,
    /// `None` while the snapshot is all that there is.
    kind: Option<EngineKind>,
    /// The engine, unless it is HashLife or StreamLife.
    board: Option<Box<dyn Engine>>,
    /// Kept while another engine runs, for what it remembers.
    hash: Option<Box<HashLife>>,
    pub resources: Resources,
    pub(super) gpu: Option<Arc<dyn Driver>>,
}

impl Runner {
    pub fn new(pattern: Pattern, resources: Resources) -> Self {
        Self {
            snapshot: pattern,
            kind: None,
            board: None,
            hash: None,
            resources,
            gpu: gpu::installed(),
        }
    }

    pub fn kind(&self) -> Option<EngineKind> {
        self.kind
    }

    pub fn device_name(&self) -> Option<&str> {
        self.board.as_ref()?.device_name()
    }

    /// HashLife or StreamLife, if that is the engine.
    pub(super) fn active_hash(&self) -> Option<&HashLife> {
        self.hash.as_deref().filter(|_| self.kind.is_some() && self.board.is_none())
    }

    /// There must be one.
    fn engine(&mut self) -> &mut dyn Engine {
        match &mut self.board {
            Some(board) => &mut **board,
            None => &mut **self.hash.as_mut().expect("an engine was started"),
        }
    }

    /// Takes up another pattern, in no engine yet.
    pub fn replace(&mut self, pattern: Pattern) {
        if pattern.rule() != self.rule() {
            self.hash = None;
        }
        (self.snapshot, self.kind, self.board) = (pattern, None, None);
    }

    /// Moves the pattern into an engine, unless it is there. After an error it is in none.
    pub fn switch_to(&mut self, kind: EngineKind) -> Result<(), RunError> {
        if self.kind == Some(kind) {
            return Ok(());
        }
        let is_hash = matches!(kind, EngineKind::Hash | EngineKind::Stream);
        let keeps_hash = is_hash
            || self.hash.as_ref().is_some_and(|hash| hash.memory() <= self.resources.memory / 8);
        let pattern = self.leave_engine(keeps_hash);
        match (kind, &mut self.hash) {
            (EngineKind::Hash | EngineKind::Stream, Some(hash)) => hash.load(kind, &pattern)?,
            (EngineKind::Hash | EngineKind::Stream, None) => {
                self.hash = Some(Box::new(HashLife::new(kind, &pattern, &self.spare_resources())?))
            }
            (EngineKind::Dense, _) if Bytes::suits(pattern.rule()) => {
                self.board = Some(Box::new(Bytes::new(&pattern, &self.spare_resources())?))
            }
            (EngineKind::Dense, _) => {
                self.board = Some(Box::new(Dense::new(&pattern, &self.spare_resources())?))
            }
            (EngineKind::Gpu, _) => {
                let offload = Offload::new(self.gpu.as_deref(), &pattern, &self.spare_resources());
                self.board = Some(Box::new(offload?))
            }
            (EngineKind::Tiles, _) => {
                self.board = Some(Box::new(Tiles::new(&pattern, &self.spare_resources())?))
            }
        }
        self.kind = Some(kind);
        Ok(())
    }

    /// Takes the pattern out of its engine. Whatever is not kept makes way for it first.
    pub fn leave_engine(&mut self, keeps_hash: bool) -> Pattern {
        self.board.iter_mut().for_each(|board| board.retire());
        self.hash.iter_mut().filter(|_| !keeps_hash).for_each(|hash| hash.retire());
        let pattern = self.pattern().clone();
        (self.kind, self.board) = (None, None);
        self.hash.take_if(|_| !keeps_hash);
        pattern
    }

    /// What a new engine may use, beside the snapshot and any HashLife that is being kept warm.
    fn spare_resources(&self) -> Resources {
        // Measuring the snapshot takes a pass over it, which a small one is not worth.
        let is_large = self.snapshot.tree().block_count() * 16.0 * size_of::<Plane>() as f64
            > self.resources.memory as f64;
        // The allocator keeps about a quarter as much again, of what it took to build the snapshot.
        let held = if is_large { self.snapshot.memory() / 4 * 5 } else { 0 }
            + self.hash.as_ref().map_or(0, |hash| hash.memory());
        Resources { memory: self.resources.memory.saturating_sub(held), ..self.resources.clone() }
    }

    /// As [`Engine::run`]; there must be an engine.
    pub fn run(&mut self, target: &BigUint, deadline: Instant) -> Result<(), RunError> {
        self.engine().run(target, deadline)
    }

    pub fn rule(&self) -> &Rule {
        self.snapshot.rule()
    }

    /// The pattern when it was last asked for, which costs nothing.
    pub fn recent_pattern(&self) -> &Pattern {
        &self.snapshot
    }

    pub fn generation(&self) -> &BigUint {
        match (&self.board, self.active_hash()) {
            (Some(board), _) => board.generation(),
            (None, Some(hash)) => hash.generation(),
            (None, None) => self.snapshot.generation(),
        }
    }

    pub fn pattern(&mut self) -> &Pattern {
        if self.generation() != self.snapshot.generation() {
            // The old cells go first, so that the new ones can have their memory.
            self.snapshot = self.snapshot.with_tree(Quadtree::default());
            let cells = self.engine().cells();
            self.snapshot =
                self.snapshot.with_tree(cells).with_generation(self.generation().clone());
        }
        &self.snapshot
    }

    /// The engine, if it can measure its cells where they lie and they are newer than the snapshot.
    fn board_ahead(&mut self) -> Option<&mut Box<dyn Engine>> {
        self.board.as_mut().filter(|board| board.generation() != self.snapshot.generation())
    }

    pub fn population(&mut self) -> BigUint {
        self.board_ahead()
            .map(|board| board.population())
            .unwrap_or_else(|| self.pattern().population())
    }

    pub fn bounds(&mut self) -> Option<Rect> {
        self.board_ahead().map(|board| board.bounds()).unwrap_or_else(|| self.pattern().bounds())
    }
}
