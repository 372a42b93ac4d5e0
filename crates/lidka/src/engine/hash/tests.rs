//! The store under threads, which `.ci/run sanitize` runs under ThreadSanitizer, and at its limits.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::flat::FlatRun;
use super::node::Tag;
use super::store::Answer;
use super::table::{LARGE_TABLE, Probe, Table, Value};
use super::*;
use crate::engine::tests::{advanced, glider, on, soup};
use crate::reference::{self, Rng, RuleKind};
use crate::{BuiltIn, Options};

const THREADS: usize = 4;
const SQUARES: u64 = 3000;

/// Interns a leaf and a branch, and asks for an answer that it works out itself if nobody has.
fn ids_of(session: &mut Session, number: u64) -> [Id; 2] {
    let leaf = session.leaf(&[number, !number]).unwrap();
    let branch = session.branch(Quad::new([leaf; 4])).unwrap();
    let key = Tag::FULL_STEP.on(Quad::new([branch; 4]));
    match session.ask(key, session.buckets.home(key)).unwrap() {
        Answer::New(slot) => slot.set(Value::Known(leaf)),
        Answer::Known(answer) => assert_eq!(session.leaves.get(answer), [number, !number]),
        Answer::Awaited(_) => {}
    }
    [leaf, branch]
}

#[test]
fn threads_that_race_for_the_same_squares_give_each_one_id() {
    let mut store = Store::new(2, &Options::default().resources().unwrap()).unwrap();
    store.start_tick();
    for part in [Part::Table, Part::Branches, Part::Leaves].repeat(2) {
        assert!(store.make_room(part));
    }
    store.entry_limit = store.table.capacity();
    let (first, ready) = (store.session(None), AtomicUsize::new(0));
    let race = |mut session: Session| {
        ready.fetch_add(1, Release);
        while ready.load(Acquire) < THREADS {
            std::thread::yield_now();
        }
        let ids: Vec<_> = (1..=SQUARES).map(|number| ids_of(&mut session, number)).collect();
        // Dropping it would take a lock.
        std::mem::forget(session);
        ids
    };
    let found = std::thread::scope(|scope| {
        let sessions = [(); THREADS].map(|()| first.fork());
        sessions.map(|session| scope.spawn(|| race(session))).map(|thread| thread.join().unwrap())
    });
    assert!(found.iter().all(|ids| *ids == found[0]));
    assert_eq!(store.table.entries().count() as u64, 3 * SQUARES);
}

#[test]
fn running_out_of_ids_long_before_the_cap_still_keeps_recent_answers() {
    let (pattern, target) = (&soup(6, 300, 300), BigUint::from(20_001_u32));
    let mut engine = started(pattern, &Options { memory: Some(1 << 40), ..Options::default() });
    (engine.store.branches.most_records, engine.store.leaves.most_records) = (1 << 13, 1 << 13);
    while engine.generation < target {
        engine.run(&target, Instant::now()).unwrap();
        assert!(!engine.is_short_of_memory);
    }
    assert_eq!(engine.store.leaves.bytes_in_use(), engine.store.leaves.most_bytes());
    assert!(engine.cells() == *advanced(pattern, target, &on(EngineKind::Tiles)).tree());
}

#[test]
fn a_large_table_tells_apart_keys_that_have_the_same_words() {
    let (rng, workers) = (&mut Rng::with_seed(1), Options::default().resources().unwrap().workers);
    let (mut table, mut filed) = (Table::new(64 * LARGE_TABLE).unwrap(), FxHashMap::default());
    while filed.len() < table.capacity() / 4 {
        let words = [rng.u64(1..), rng.u64(1..)];
        let number = rng.usize(..1023);
        for tag in [number, number + 1].map(Tag::numbered) {
            let square = Quad(tag.on(Quad(words)).words);
            let (key, buckets) = (tag.on(square), table.buckets());
            assert_eq!(key.words, words);
            let Probe::Vacant(slot) = buckets.probe(key, buckets.home(key), false) else {
                panic!()
            };
            let value = Id::leaf(Id::LIMIT - 1 - filed.len());
            slot.claim(key, false);
            slot.set(Value::Known(value));
            filed.insert(value, (tag, square));
        }
    }
    assert_eq!(table.grow(100 * LARGE_TABLE, &workers), Ok(filed.len()));
    assert_eq!(table.retain(&workers, Some), filed.len());
    for entry in table.shares(&workers).flatten() {
        assert_eq!(filed[&entry.value], (entry.key.tag, entry.key.quad()));
        let found = table.buckets().probe(entry.key, table.buckets().home(entry.key), false);
        assert!(matches!(found, Probe::Found(slot) if slot.value() == Value::Known(entry.value)));
    }
}

fn started(pattern: &Pattern, options: &Options) -> HashLife {
    let resources = options.resources().unwrap();
    let kernel = &Kernel::new(pattern.rule(), resources.cpu);
    HashLife::start(&Setup { kind: EngineKind::Hash, pattern, kernel, resources }).unwrap()
}

fn finished(pattern: &Pattern, generations: u32, threads: usize) -> HashLife {
    let mut engine =
        started(pattern, &Options { threads: threads.try_into().ok(), ..Options::default() });
    while engine.generation < generations.into() {
        engine.run(&generations.into(), Instant::now() + Duration::from_secs(3600)).unwrap();
    }
    engine
}

/// Copies of a pattern, 64 cells apart, in a square of 128 to a side.
fn array_of(unit: &Pattern) -> Pattern {
    let shifts = (6..13).flat_map(|level| [(1 << level, 0), (0, 1 << level)]);
    shifts.fold(unit.translated(20, 20), |array, (dx, dy)| array.union(&array.translated(dx, dy)))
}

#[test]
fn an_array_of_oscillators_takes_strides_that_fit_their_period_and_a_fleet_does_not() {
    const GENERATIONS: u32 = 3_000_007;
    for (name, unit) in [("pentadecathlon", Some(15 << 10)), ("blinker", None), ("lwss", None)] {
        let one = BuiltIn::named(name).unwrap().pattern();
        let mut engine = finished(&array_of(&one), GENERATIONS, 1);
        assert_eq!(engine.stride.unit, unit, "{name}");
        let later = advanced(&one, GENERATIONS, &on(EngineKind::Hash));
        assert!(engine.cells() == *array_of(&later).tree(), "{name}");
    }
}

#[test]
fn sixteen_threads_work_out_about_as_many_squares_as_one() {
    let squares = |threads| {
        let engine = finished(&soup(7, 500, 500), 2000, threads);
        engine.store.work[1].load(Acquire) as f64
    };
    let (one, sixteen) = (squares(1), squares(16));
    assert!(sixteen < 1.2 * one, "{sixteen} against {one}");
}

#[test]
fn a_flat_run_agrees_with_tiles_in_every_family_however_often_it_is_paused() {
    let rng = &mut Rng::with_seed(2);
    let kinds = RuleKind::TWO_STATE.into_iter().chain(RuleKind::MULTI_STATE);
    let rules: Vec<_> = kinds.map(|kind| reference::random_rule(rng, kind)).collect();
    for rule in rules.into_iter().chain(vec![Default::default(); 6]) {
        let start = soup(rng.u64(..), 20, 20).translated(rng.i64(-300..300), rng.i64(-300..300));
        let (start, target) = (start.with_rule(rule).unwrap(), BigUint::from(rng.u32(130..200)));
        let mut engine = started(&start, &Options::default());
        let level = engine.leaves.level() + rng.u32(..2);
        engine.flat_run = Some(FlatRun::new(level, target.clone(), usize::MAX));
        while engine.generation == BigUint::ZERO {
            engine.step_flat(&target, Instant::now()).unwrap();
        }
        while engine.generation < target {
            engine.run(&target, Instant::now()).unwrap();
        }
        let expected = advanced(&start, target, &on(EngineKind::Tiles));
        assert!(engine.cells() == *expected.tree(), "{}", start.rule());
    }
}

#[test]
fn a_flat_run_skips_whole_periods_as_far_as_its_positions_reach() {
    let pulsar = BuiltIn::named("pulsar").unwrap().pattern();
    for (start, laps_log2, shift, skips) in
        [(&pulsar, 200, 0_u8, true), (&glider(), 40, 3, true), (&glider(), 70, 3, false)]
    {
        let laps = BigUint::from(2_u8).pow(laps_log2);
        let (mut engine, target) = (started(start, &Options::default()), &laps * 12_u8);
        engine.flat_run = Some(FlatRun::new(5, target.clone(), usize::MAX));
        let deadline = Instant::now() + Duration::from_secs(3600);
        engine.step_flat(&target, deadline).unwrap();
        assert_eq!(&target - &engine.generation < 1000_u32.into(), skips);
        while engine.generation < target {
            engine.run(&target, deadline).unwrap();
        }
        assert!(engine.cells() == *start.translated(&laps * shift, &laps * shift).tree());
    }
}
