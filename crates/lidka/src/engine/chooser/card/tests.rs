//! The choice of the card and the recovery from its failures, on a make-believe device.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use num_bigint::BigUint;

use super::*;
use crate::engine::chooser::Chooser;
use crate::engine::gpu::{Block, DeviceBoard, Driver, Task};
use crate::engine::tests::{advanced, glider, on, soup};
use crate::{Grid, Options, Pattern, Rect, Rule, RunError, Universe};

/// A card that knows its pattern beforehand, and works it out only when it is asked for cells.
#[derive(Clone)]
struct Card {
    pattern: Pattern,
    is_hardware: bool,
    /// Loading counts as a request.
    fails_at_request: u32,
    requests: Arc<AtomicU32>,
    /// Questions about the hardware.
    inquiries: Arc<AtomicU32>,
    generations: u64,
}

fn lost() -> RunError {
    RunError::Gpu("the device was lost".into())
}

impl Card {
    fn new(pattern: &Pattern, fails_at_request: u32) -> Self {
        let (pattern, (requests, inquiries)) = (pattern.clone(), Default::default());
        Self { pattern, is_hardware: true, fails_at_request, requests, inquiries, generations: 0 }
    }

    fn request(&self) -> Result<(), RunError> {
        if self.requests.fetch_add(1, Relaxed) < self.fails_at_request {
            Ok(())
        } else {
            Err(lost())
        }
    }

    fn chooser(&self, forced: Option<EngineKind>) -> Chooser {
        let options = Options { threads: 1.try_into().ok(), ..Options::default() };
        let mut chooser =
            Chooser::new(self.pattern.clone(), None, options.resources().unwrap()).unwrap();
        chooser.runner.gpu = Some(Arc::new(self.clone()));
        chooser.forced = forced;
        chooser
    }

    fn after(&self, generations: impl Into<BigUint>) -> Pattern {
        advanced(&self.pattern, generations, &on(EngineKind::Dense))
    }
}

impl Driver for Card {
    fn has_hardware(&self) -> bool {
        self.inquiries.fetch_add(1, Relaxed);
        self.is_hardware
    }

    fn load(&self, _: &Task<'_>) -> Result<Box<dyn DeviceBoard>, RunError> {
        self.request().map(|()| Box::new(self.clone()) as _)
    }
}

impl DeviceBoard for Card {
    fn device_name(&self) -> &str {
        "make-believe"
    }

    fn advance(&mut self, generations: u64, _: bool, _: Duration) -> Result<u64, RunError> {
        self.request()?;
        self.generations += generations.min(7);
        Ok(generations.min(7))
    }

    fn survey(&mut self) -> Result<(u64, Option<Rect>), RunError> {
        let pattern = self.request().map(|()| self.after(self.generations))?;
        Ok((pattern.population().try_into().unwrap(), pattern.bounds()))
    }

    fn read(&mut self, receive: &mut dyn FnMut([i64; 2], &Block)) -> Result<(), RunError> {
        let pattern = self.request().map(|()| self.after(self.generations))?;
        pattern.tree().blocks().for_each(|((x, y), block)| receive([x, y], block.plane(0)));
        Ok(())
    }
}

fn on_a_torus(pattern: &Pattern, side: u32) -> Pattern {
    pattern.with_rule(Rule::default().with_grid(Grid::torus(side, side)).unwrap()).unwrap()
}

fn full_torus(side: u32) -> Pattern {
    let corner = -i64::from(side / 2);
    on_a_torus(&Pattern::random(side, side, 0.5, 1).unwrap().translated(corner, corner), side)
}

/// Takes single steps toward `target` until `is_done`.
fn run_until(chooser: &mut Chooser, target: u64, is_done: impl Fn(&Chooser) -> bool) {
    while !is_done(chooser) && *chooser.runner.generation() < target.into() {
        chooser.run(&target.into(), Duration::ZERO).unwrap();
    }
}

#[test]
fn without_a_driver_the_message_says_how_to_get_one() {
    let refusal = Universe::with_options(&full_torus(64), &on(EngineKind::Gpu)).err().unwrap();
    assert!(refusal.to_string().contains("--features gpu"), "{refusal}");
}

#[test]
fn small_jobs_never_start_the_driver() {
    let jobs =
        [(full_torus(512), 100), (on_a_torus(&glider(), 100_000), 1000), (glider(), 1 << 60)];
    for (pattern, generations) in jobs {
        let card = Card::new(&pattern, u32::MAX);
        run_until(&mut card.chooser(None), generations, |_| false);
        assert_eq!((card.inquiries.load(Relaxed), card.requests.load(Relaxed)), (0, 0));
    }
}

#[test]
fn a_huge_job_starts_on_hardware_and_never_on_a_software_adapter() {
    let pattern = full_torus(10_000);
    for (is_hardware, expected) in [(true, EngineKind::Gpu), (false, EngineKind::Dense)] {
        let card = Card { is_hardware, ..Card::new(&pattern, u32::MAX) };
        let mut chooser = card.chooser(None);
        chooser.run(&1_000_000_u32.into(), Duration::ZERO).unwrap();
        assert_eq!((chooser.engine(), card.inquiries.load(Relaxed)), (expected, 1));
    }
}

#[test]
fn a_long_job_gives_the_card_a_trial_and_carries_on_if_it_cannot_load() {
    // Life could settle, and the run be over, before the trial is due. Seeds never does.
    let seeds = full_torus(2048).with_rule("B2/S:T2048,2048".parse().unwrap()).unwrap();
    let card = Card::new(&seeds, 0);
    let mut chooser = card.chooser(None);
    run_until(&mut chooser, 1 << 40, |_| card.requests.load(Relaxed) > 0);
    assert!(chooser.runner.gpu.is_none() && chooser.engine() != EngineKind::Gpu);
    let reached = chooser.runner.pattern();
    assert_eq!(*reached, card.after(reached.generation().clone()));
}

#[test]
fn whenever_the_device_fails_the_processor_finishes_the_run() {
    for fails_at_request in 0..12 {
        let card = Card::new(&on_a_torus(&soup(1, 90, 90), 90), fails_at_request);
        let mut chooser = card.chooser(None);
        chooser.lead_with(EngineKind::Gpu).unwrap();
        for target in [20, 41] {
            run_until(&mut chooser, target, |_| false);
            let expected = card.after(target);
            assert_eq!(chooser.runner.population(), expected.population());
            assert_eq!(chooser.runner.bounds(), expected.bounds());
            assert_eq!(*chooser.runner.pattern(), expected);
            assert_eq!(*chooser.runner.generation(), target.into());
        }
        assert!(card.requests.load(Relaxed) <= fails_at_request + 1, "a failed card is let be");
    }
}

#[test]
fn a_card_that_was_asked_for_says_why_it_stopped_and_keeps_the_last_checkpoint() {
    let card = Card::new(&on_a_torus(&soup(1, 90, 90), 90), 4);
    let mut chooser = card.chooser(Some(EngineKind::Gpu));
    run_until(&mut chooser, 7, |_| false);
    chooser.runner.pattern();
    run_until(&mut chooser, 14, |_| false);
    assert_eq!(chooser.run(&100_u8.into(), Duration::ZERO), Err(lost()));
    assert_eq!(*chooser.runner.generation(), 7_u8.into());
    assert_eq!(*chooser.runner.pattern(), card.after(7_u8));
}
