//! Follows the LifeViewer script that a pattern carries.
//!
//! The user takes over piece by piece. Moving the camera takes the camera, until Reset, and choosing
//! a speed takes the speed. An edit ends the tour, since its views and stops were meant for other
//! cells; the labels and the colours stay.

use std::sync::Arc;
use std::time::Duration;

use lidka::picture::script::{self, Cue, Next, PAUSE_TICK, Script, Time, Window};
use lidka::picture::{Label, Palette, Theme};
use lidka::{BigUint, Pattern};

use super::Editor;
use super::view::Framing;
use crate::speed::Speed;

/// A script, and how far it has played.
#[derive(Clone, Debug)]
pub(super) struct Player {
    script: Arc<Script>,
    time: Time,
    cue: Cue,
}

impl Player {
    pub fn of(pattern: &Pattern) -> Option<Self> {
        let (script, time) = (Script::of(pattern)?, Time::at(pattern.generation().clone()));
        Some(Self { cue: script.cue(&time, pattern), script: Arc::new(script), time })
    }
}

impl Editor {
    /// The script of the pattern on show.
    pub fn script(&self) -> Option<&Script> {
        self.player.as_ref().map(|player| &*player.script)
    }

    /// The colours of the rule's states: the script's, or else those of `theme`.
    pub fn palette(&self, theme: Theme) -> Palette {
        let rule = self.pattern().rule();
        self.look().map_or_else(|| Palette::new(rule, theme), |look| look.palette(rule, theme))
    }

    /// Whether large cells have lines between them, as they do unless a script leaves them out.
    pub fn has_grid(&self) -> bool {
        self.look().is_none_or(|look| look.has_grid)
    }

    pub(crate) fn look(&self) -> Option<&script::Look> {
        self.player.as_ref().map(|player| &player.cue.look)
    }

    /// The script's labels that show in the window.
    pub fn labels(&self) -> Vec<Label> {
        let Some(Player { script, cue, .. }) = &self.player else { return Vec::new() };
        let viewport = self.camera.viewport();
        let stage_zoom = match cue.framing {
            // The camera's zoom is rounded, which could hide a label that the script means to show.
            Some(script::Framing::At(view)) if self.is_camera_scripted() => view.zoom,
            _ => self.camera.cell_side() / script.scale_in([viewport.width, viewport.height]),
        };
        script.labels(self.pattern(), &Window::of(&viewport, self.camera.is_slanted(), stage_zoom))
    }

    /// What the script has to say now, as plain text.
    pub fn message(&self) -> Option<&str> {
        self.tour()?.cue.message.as_deref()
    }

    /// The player, while the cells are those that its script was written for.
    fn tour(&self) -> Option<&Player> {
        let is_unchanged = |player: &&Player| {
            !self.is_drawn() && self.drawing().generation() == player.script.first_generation()
        };
        self.player.as_ref().filter(is_unchanged)
    }

    pub(crate) fn is_camera_scripted(&self) -> bool {
        self.framing == Framing::Scripted && self.tour().is_some()
    }

    /// Reads the script of a drawing that is about to replace the present one, if it has another.
    pub(super) fn read_script_of(&mut self, drawing: &Pattern) {
        let [old, new] = [self.drawing(), drawing].map(Pattern::notes);
        if !std::ptr::eq(old, new) && old.comments != new.comments {
            self.player = Player::of(drawing);
            if self.speed().is_scripted() {
                self.set_speed(Speed::default());
            }
        }
    }

    /// Hands everything to the script of a pattern that has just been opened.
    pub(super) fn start_script(&mut self) {
        self.player = Player::of(self.drawing());
        let Some(Player { script, time, .. }) = self.player.clone() else { return };
        self.set_speed(script.pace(&time).into());
        self.rewind_script();
        if self.go_to(script.opening_generation()).is_ok() && script.starts_running() {
            self.run();
        }
    }

    /// Goes back to the start of any pause, and gives the camera back to the script.
    pub(super) fn rewind_script(&mut self) {
        if self.tour().is_some_and(|player| player.script.moves_camera()) {
            self.framing = Framing::Scripted;
        }
        self.hold_for(0);
    }

    fn hold_for(&mut self, ticks: u32) {
        if let Some(player) = &mut self.player {
            player.time.held = ticks;
        }
        self.follow_script();
    }

    /// Brings the look, and whatever else the script has charge of, up to the generation on show.
    pub(super) fn follow_script(&mut self) {
        let (Some(player), cells) = (&mut self.player, &self.present.pattern) else { return };
        if player.time.generation != *cells.generation() {
            player.time = Time::at(cells.generation().clone());
        }
        player.cue = player.script.cue(&player.time, cells);
        let Some(Player { script, time, cue }) = self.tour().cloned() else { return };
        if self.speed().is_scripted() {
            self.playback.speed = script.pace(&time).into();
        }
        match cue.framing.filter(|_| self.framing == Framing::Scripted) {
            Some(script::Framing::At(view)) => {
                self.camera.look_at(view.scaled(script.scale_in(self.camera.size())));
            }
            Some(script::Framing::Fit(region)) => self.camera.follow(&region),
            None => {}
        }
    }

    /// Takes a running game's next step: its goal, and the time until the one after.
    pub(super) fn take_step(&mut self) -> (BigUint, Duration) {
        let (step, interval) = (self.speed().step(), self.speed().interval());
        match self.tour().map(|player| player.script.next(&player.time, &step)) {
            None => (self.pattern().generation() + step, interval),
            Some(Next::Go(generation)) => {
                // A loop that is shorter than a step comes back to the generation on show.
                if generation == *self.pattern().generation() {
                    self.hold_for(0);
                }
                (generation, interval)
            }
            // The runner reports this goal at once, which has a front end draw the tick.
            Some(Next::Hold(time)) => {
                self.hold_for(time.held);
                (time.generation, PAUSE_TICK)
            }
        }
    }

    /// Whether the script pauses a running game when it arrives at this generation.
    pub(super) fn script_stops_at(&self, generation: &BigUint) -> bool {
        generation != self.pattern().generation()
            && self.tour().is_some_and(|player| player.script.stops_at(generation))
    }
}
