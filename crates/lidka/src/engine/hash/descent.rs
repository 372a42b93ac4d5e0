//! HashLife's recursion, on a batch of squares at a time.
//!
//! A depth-first HashLife waits out one miss in memory after another. Here each stage asks for the
//! table buckets of a whole batch before it reads them, so the misses overlap. The squares in between
//! the stages are only ever questions, and get no id: just the answers are stored.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicIsize, AtomicUsize};

use super::node::{Id, Key, Quad, Tag};
use super::plan::{Plan, Question, Step, Topic};
use super::store::{Answer, Session, Stop};
use super::table::{Slot, Value};
use crate::engine::workers::Workers;
use crate::kernel::Kernel;
use crate::kernel::leaf::Leaves;

/// Squares worked out together. More overlap more misses; fewer keep the batch in the cache.
const BATCH: usize = 64;
/// Levels this close to the base are too quick to hand to another thread.
const LEVELS_KEPT_ON_ONE_THREAD: u32 = 4;
/// A smaller batch takes as long as each of its halves, since all that it does is wait for memory.
const FEWEST_TO_SHARE: usize = 8;

/// What the threads of one descent share.
pub(super) struct Task<'a> {
    pub plan: &'a Plan,
    pub kernel: &'a Kernel,
    pub leaves: &'a dyn Leaves,
    pub workers: &'a Workers,
    /// Threads with nothing to do.
    pub idle: AtomicIsize,
    /// Counts by level, kept only while one thread works alone.
    pub new_squares: &'a [AtomicUsize],
}

/// One thread's part in a descent.
pub(super) struct Descent<'a> {
    pub task: &'a Task<'a>,
    pub session: Session<'a>,
    /// The batch that is at the table.
    look_ups: Vec<LookUp>,
    /// The batch that is at the base, and its answers.
    old_leaves: Vec<[&'a [u64]; 4]>,
    new_leaves: Vec<u64>,
    leaf_keys: Vec<Key>,
}

/// A square's place in the batch, and the bucket where the search for it starts.
#[derive(Clone, Copy, Default)]
struct LookUp {
    place: u32,
    home: u32,
}

/// Working space for one depth of the recursion.
#[derive(Default)]
pub(super) struct Frame<'a> {
    /// The squares that this thread must work out, and where the answers go.
    new: Vec<Quad>,
    slots: Vec<Slot<'a>>,
    answers: Vec<Id>,
    /// The places in the batch that had no answer yet.
    waiting: Vec<(u32, Slot<'a>)>,
    parts: Parts,
}

/// The questions that a batch leads to, and their answers.
#[derive(Default)]
pub(super) struct Parts {
    pub quads: Vec<Quad>,
    pub ids: Vec<Id>,
}

/// Working space for a question, and for all that it leads to.
pub(super) fn frames<'a>(question: Question, plan: &Plan) -> Vec<Frame<'a>> {
    std::iter::repeat_with(Frame::default)
        .take((question.level - plan.base_level) as usize + 2)
        .collect()
}

/// The first `length` items, whatever they hold.
#[inline(always)]
pub(super) fn scratch<T: Default + Clone>(items: &mut Vec<T>, length: usize) -> &mut [T] {
    if items.len() < length {
        items.resize(length, T::default());
    }
    &mut items[..length]
}

impl<'a> Descent<'a> {
    pub fn new(task: &'a Task<'a>, session: Session<'a>) -> Self {
        Self {
            task,
            session,
            look_ups: Vec::new(),
            old_leaves: Vec::new(),
            new_leaves: Vec::new(),
            leaf_keys: Vec::new(),
        }
    }

    /// Answers one question about each of some squares, from memory if it can.
    pub fn ask(
        &mut self,
        frames: &mut [Frame<'a>],
        question: Question,
        quads: &[Quad],
        answers: &mut [Id],
    ) -> Result<(), Stop> {
        let (frame, deeper) = frames.split_first_mut().expect("there is a frame for each depth");
        if question.step == Step::None {
            return self.work_out(&mut frame.parts, deeper, question, quads, answers);
        }
        let tag = self.task.plan.tag(question);
        let count = self.recall(tag, quads, answers);
        if count == 0 {
            return Ok(());
        }
        let outcome = self
            .claim_unanswered(frame, question, count, quads, answers)
            .and_then(|()| self.answer_the_rest(frame, deeper, question, quads, answers));
        if outcome.is_err() {
            frame
                .slots
                .iter()
                .filter(|slot| slot.value() == Value::Pending)
                .for_each(|slot| slot.set(Value::Abandoned));
        }
        outcome
    }

    /// Fills in the answers that lie in their own buckets, and leaves the rest first in `look_ups`.
    /// Nothing here branches on what it finds, which could not be predicted.
    #[inline(never)]
    fn recall(&mut self, tag: Tag, quads: &[Quad], answers: &mut [Id]) -> usize {
        let (buckets, now) = (self.session.buckets, self.session.now);
        let look_ups = scratch(&mut self.look_ups, quads.len());
        let mut count = 0;
        for (place, (&quad, answer)) in quads.iter().zip(&mut *answers).enumerate() {
            *answer = Id::EMPTY;
            look_ups[count] =
                LookUp { place: place as u32, home: buckets.home(tag.on(quad)) as u32 };
            count += usize::from(!quad.is_empty());
        }
        let look_ups = &mut look_ups[..count];
        // A prefetch holds up those behind it while its page is found, so they go best in a tight loop.
        look_ups.iter().for_each(|look_up| buckets.prefetch(look_up.home as usize));
        let mut unanswered = 0;
        for index in 0..look_ups.len() {
            let look_up = look_ups[index];
            let key = tag.on(quads[look_up.place as usize]);
            let (answer, is_known) = buckets.peek(key, look_up.home as usize);
            if now != 0 {
                buckets.stamp(key, look_up.home as usize, now);
            }
            answers[look_up.place as usize] = answer;
            look_ups[unanswered] = look_up;
            unanswered += usize::from(!is_known);
        }
        if self.session.is_shared {
            look_ups[..unanswered]
                .iter()
                .for_each(|look_up| buckets.prepare_to_write(look_up.home as usize));
        }
        unanswered
    }

    #[inline(always)]
    fn claim_unanswered(
        &mut self,
        frame: &mut Frame<'a>,
        question: Question,
        count: usize,
        quads: &[Quad],
        answers: &mut [Id],
    ) -> Result<(), Stop> {
        frame.new.clear();
        frame.slots.clear();
        frame.waiting.clear();
        let has_leaves =
            question.level == self.task.plan.base_level && question.topic != Topic::LayeredFuture;
        let tag = self.task.plan.tag(question);
        for &LookUp { place: index, home } in &self.look_ups[..count] {
            let quad = quads[index as usize];
            match self.session.ask(tag.on(quad), home as usize)? {
                Answer::Known(answer) => answers[index as usize] = answer,
                Answer::Awaited(slot) => frame.waiting.push((index, slot)),
                Answer::New(slot) => {
                    for id in quad.ids() {
                        if has_leaves {
                            self.session.leaves.prefetch(id)
                        } else {
                            self.session.branches.prefetch_pair(id)
                        }
                    }
                    frame.new.push(quad);
                    frame.slots.push(slot);
                    frame.waiting.push((index, slot));
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn answer_the_rest(
        &mut self,
        frame: &mut Frame<'a>,
        deeper: &mut [Frame<'a>],
        question: Question,
        quads: &[Quad],
        answers: &mut [Id],
    ) -> Result<(), Stop> {
        loop {
            let found = scratch(&mut frame.answers, frame.new.len());
            self.answer(&mut frame.parts, deeper, question, &frame.new, &frame.slots, found)?;
            let mut is_complete = true;
            for &(index, slot) in &frame.waiting {
                match slot.value() {
                    Value::Known(answer) => answers[index as usize] = answer,
                    _ => is_complete = false,
                }
            }
            if is_complete {
                return Ok(());
            }
            frame.join_pending_work(quads);
            self.session.note_collisions(frame.new.len());
        }
    }

    /// Works out new squares and files the answers, sharing them with a thread that is idle.
    #[inline(always)]
    fn answer(
        &mut self,
        parts: &mut Parts,
        deeper: &mut [Frame<'a>],
        question: Question,
        mut quads: &[Quad],
        mut slots: &[Slot<'a>],
        mut answers: &mut [Id],
    ) -> Result<(), Stop> {
        let is_high = question.level >= self.task.plan.base_level + LEVELS_KEPT_ON_ONE_THREAD;
        while !quads.is_empty() {
            if is_high
                && quads.len() >= FEWEST_TO_SHARE
                && self.task.idle.load(Relaxed) > 0
                && self.session.sharing_pays()
            {
                return self.answer_on_two_threads(parts, deeper, question, quads, slots, answers);
            }
            let (count, [batches, squares]) = (quads.len().min(BATCH), self.session.work);
            self.session.work = [batches + 1, squares + count];
            let total = self.task.new_squares.get(question.level as usize);
            if let Some(total) = total.filter(|_| !self.session.is_shared) {
                total.store(total.load(Relaxed) + count, Relaxed);
            }
            self.work_out(parts, deeper, question, &quads[..count], &mut answers[..count])?;
            slots
                .iter()
                .zip(&answers[..count])
                .for_each(|(slot, &answer)| slot.set(Value::Known(answer)));
            (quads, slots, answers) = (&quads[count..], &slots[count..], &mut answers[count..]);
        }
        Ok(())
    }

    #[inline(never)]
    fn answer_on_two_threads(
        &mut self,
        parts: &mut Parts,
        deeper: &mut [Frame<'a>],
        question: Question,
        quads: &[Quad],
        slots: &[Slot<'a>],
        answers: &mut [Id],
    ) -> Result<(), Stop> {
        let (task, half) = (self.task, quads.len() / 2);
        let (own_answers, other_answers) = answers.split_at_mut(half);
        let was_shared = std::mem::replace(&mut self.session.is_shared, true);
        let mut helper = Self::new(task, self.session.fork());
        let finish = |outcome| {
            task.idle.fetch_add(1, Relaxed);
            outcome
        };
        task.idle.fetch_sub(1, Relaxed);
        let outcomes = task.workers.join(
            || {
                finish(self.answer(
                    parts,
                    deeper,
                    question,
                    &quads[..half],
                    &slots[..half],
                    own_answers,
                ))
            },
            || {
                finish(helper.answer(
                    &mut Parts::default(),
                    &mut frames(question, task.plan),
                    question,
                    &quads[half..],
                    &slots[half..],
                    other_answers,
                ))
            },
        );
        task.idle.fetch_sub(1, Relaxed);
        self.session.is_shared = was_shared;
        match outcomes {
            (Ok(()) | Err(Stop::OtherThread), Err(reason)) | (Err(reason), _) => Err(reason),
            (Ok(()), Ok(())) => Ok(()),
        }
    }

    fn work_out(
        &mut self,
        parts: &mut Parts,
        deeper: &mut [Frame<'a>],
        question: Question,
        quads: &[Quad],
        answers: &mut [Id],
    ) -> Result<(), Stop> {
        match question.topic {
            Topic::LayeredFuture => self.work_out_layers(parts, deeper, question, quads, answers),
            Topic::Drift => self.work_out_drifts(parts, deeper, question, quads, answers),
            Topic::Future if question.level == self.task.plan.base_level => {
                self.work_out_leaves(question.step, quads, answers)
            }
            Topic::Future if question.step == Step::None => {
                let centres = scratch(&mut parts.quads, quads.len());
                centres.iter_mut().zip(quads).for_each(|(centre, &quad)| {
                    *centre = Quad::centre(self.session.quadrants(quad))
                });
                self.intern(centres, answers)
            }
            Topic::Future => {
                self.open_nine(parts, quads);
                self.take_both_halves(parts, deeper, question, quads.len())?;
                self.intern(&parts.quads[..quads.len()], answers)
            }
        }
    }

    /// Puts each square's nine overlapping parts in `parts`.
    #[inline(always)]
    pub fn open_nine(&self, parts: &mut Parts, quads: &[Quad]) {
        for (nine, &quad) in
            scratch(&mut parts.quads, 9 * quads.len()).as_chunks_mut().0.iter_mut().zip(quads)
        {
            *nine = Quad::overlapping(self.session.quadrants(quad));
        }
    }

    /// The recursion itself. For each of `count` squares, nine parts take half the step, the four
    /// squares that they make take the rest, and the centre that those make is left in `parts`.
    #[inline(always)]
    pub fn take_both_halves(
        &mut self,
        parts: &mut Parts,
        deeper: &mut [Frame<'a>],
        question: Question,
        count: usize,
    ) -> Result<(), Stop> {
        let [first_half, second_half] = self.task.plan.halves(question);
        let (quads, ids) = (&mut parts.quads[..9 * count], scratch(&mut parts.ids, 9 * count));
        self.ask(deeper, first_half, quads, ids)?;
        quads
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(ids.as_chunks().0)
            .for_each(|(four, nine)| *four = Quad::within(nine));
        self.ask(deeper, second_half, &quads[..4 * count], &mut ids[..4 * count])?;
        quads
            .iter_mut()
            .zip(ids[..4 * count].as_chunks().0)
            .for_each(|(centre, &four)| *centre = Quad::new(four));
        Ok(())
    }

    /// The id of each square.
    pub fn intern(&mut self, quads: &[Quad], ids: &mut [Id]) -> Result<(), Stop> {
        let count = self.recall(Tag::BRANCH, quads, ids);
        for look_up in &self.look_ups[..count] {
            let place = look_up.place as usize;
            ids[place] = self.session.intern_branch(quads[place], look_up.home as usize)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn work_out_leaves(
        &mut self,
        step: Step,
        quads: &[Quad],
        centres: &mut [Id],
    ) -> Result<(), Stop> {
        let (leaves, leaf_words) = (self.session.leaves, self.task.leaves.words());
        self.old_leaves.clear();
        self.old_leaves.extend(quads.iter().map(|quad| quad.ids().map(|id| leaves.get(id))));
        let new_leaves = scratch(&mut self.new_leaves, quads.len() * leaf_words);
        self.task.leaves.advance(&self.old_leaves, self.task.plan.span(step), new_leaves);
        let (buckets, keys) = (self.session.buckets, scratch(&mut self.leaf_keys, quads.len()));
        for (key, words) in keys.iter_mut().zip(new_leaves.chunks_exact(leaf_words)) {
            *key = Key::of_leaf(words);
            buckets.prefetch(buckets.home(*key));
        }
        // A leaf that seems to be known must be compared with the one that is.
        for &key in &*keys {
            let (known, is_known) = buckets.peek(key, buckets.home(key));
            leaves.prefetch(select_unpredictable(is_known, known, Id::EMPTY));
            if self.session.is_shared && !is_known {
                buckets.prepare_to_write(buckets.home(key));
            }
        }
        for (index, words) in new_leaves.chunks_exact(leaf_words).enumerate() {
            centres[index] = self.session.intern_leaf(words, keys[index])?;
        }
        Ok(())
    }
}

impl Frame<'_> {
    /// Rather than wait for another thread, join in: the table shares out the parts.
    #[cold]
    fn join_pending_work(&mut self, quads: &[Quad]) {
        let mut held: Vec<_> = self
            .waiting
            .iter()
            .filter(|(_, slot)| !matches!(slot.value(), Value::Known(_)))
            .collect();
        held.sort_unstable_by_key(|(_, slot)| slot.address());
        held.dedup_by_key(|(_, slot)| slot.address());
        (self.new, self.slots) =
            held.into_iter().map(|&(index, slot)| (quads[index as usize], slot)).unzip();
    }
}
