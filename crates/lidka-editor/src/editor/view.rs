//! Who moves the camera: the user, the pattern, or its script.

use lidka::picture::whole_region;
use lidka::{BigInt, BigUint, Rect};

use super::drawing::CursorMode;
use super::{Editor, EditorError};
use crate::camera::Camera;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Framing {
    /// The user has put the camera where it is.
    Free,
    /// It was fitted and has not been moved since, so a new window size fits again.
    Fitted,
    /// It shows what a link's window showed, and zooms to go on showing that if this one is resized.
    Linked {
        size: [u32; 2],
        zoom: i32,
    },
    /// It will be fitted when the present jump arrives.
    Arriving,
    Following,
    Scripted,
}

impl Editor {
    /// Where the window looks.
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// Whether the camera keeps the whole pattern in view.
    pub fn is_following(&self) -> bool {
        self.framing == Framing::Following
    }

    /// Whether the camera will be fitted to the pattern that a jump arrives at.
    pub(crate) fn will_fit_on_arrival(&self) -> bool {
        self.framing == Framing::Arriving && self.goal().is_some()
    }

    /// Tells the editor the window's size in pixels.
    pub fn resize(&mut self, width: u32, height: u32) {
        let before = self.camera.clone();
        self.camera.resize(width, height);
        match self.framing {
            _ if self.camera == before => {}
            Framing::Free => {}
            Framing::Scripted => self.follow_script(),
            Framing::Linked { size, zoom } => self.camera.zoom_to_show(size, zoom),
            Framing::Fitted | Framing::Arriving | Framing::Following => self.fit(),
        }
    }

    /// Takes a link's view, zoomed out if `size` pixels of it would not fit.
    pub(crate) fn show_view(&mut self, centre: [BigInt; 2], zoom: i32, size: Option<[u32; 2]>) {
        self.camera_mut().set_view(centre, zoom);
        if let Some(size) = size {
            self.camera.zoom_to_show(size, zoom);
            self.framing = Framing::Linked { size, zoom };
        }
    }

    /// Moves the window by some pixels.
    pub fn pan(&mut self, pixels: [i64; 2]) {
        self.camera_mut().pan(pixels);
    }

    /// Zooms in by some doublings, or out, keeping what is at one pixel in its place.
    pub fn zoom_about(&mut self, pixel: [i64; 2], doublings: i32) {
        self.camera_mut().zoom_about(pixel, doublings);
    }

    /// Zooms about the middle of the window or, if that would lose the cursor, about the cursor.
    pub(super) fn zoom(&mut self, doublings: i32) {
        let cursor = self.camera.viewport().area_of(&self.cursor.rect());
        let mut about_middle = self.camera.clone();
        about_middle.zoom_about(self.camera.middle(), doublings);
        if self.cursor_mode == CursorMode::Hidden || about_middle.shows(&self.cursor.rect()) {
            *self.camera_mut() = about_middle;
        } else {
            self.zoom_about([cursor.columns.start.into(), cursor.rows.start.into()], doublings);
        }
    }

    /// The camera, for the user to move.
    pub(crate) fn camera_mut(&mut self) -> &mut Camera {
        (self.framing, self.keeps_spaceships_in_view) = (Framing::Free, false);
        &mut self.camera
    }

    pub(super) fn fit(&mut self) {
        self.camera.fit(&whole_region(&self.present.pattern));
        if !matches!(self.framing, Framing::Arriving | Framing::Following) {
            self.framing = Framing::Fitted;
        }
    }

    pub(super) fn toggle_following(&mut self) {
        if self.is_following() { _ = self.camera_mut() } else { self.follow() }
    }

    pub(crate) fn follow(&mut self) {
        self.framing = Framing::Following;
        self.keep_in_view();
    }

    /// Until the user moves the camera, a pattern that travels is brought back when it reaches the
    /// edge. Unlike following, this never zooms away from a gun.
    pub(crate) fn keep_spaceships_in_view(&mut self, keeps: bool) {
        self.keeps_spaceships_in_view = keeps;
    }

    fn bring_back_spaceship(&mut self) {
        let [then, now] = [self.drawing(), self.pattern()].map(|pattern| pattern.bounds());
        let Some((then, now)) = then.zip(now).filter(|(_, now)| !self.camera.shows(now)) else {
            return;
        };
        let mut centred = self.camera.clone();
        centred.centre_on(&now);
        if has_travelled(&then, &now) && centred.shows(&now) {
            self.camera = centred;
        }
    }

    /// As [`Editor::go_to`], and fits the window to the pattern that it finds there, unless a script
    /// has the camera.
    ///
    /// # Errors
    /// As for [`Editor::go_to`].
    pub fn go_to_and_fit(&mut self, generation: BigUint) -> Result<(), EditorError> {
        self.go_to(generation)?;
        if self.is_camera_scripted() {
            return Ok(());
        }
        self.fit();
        if self.goal().is_some() && !self.is_following() {
            self.framing = Framing::Arriving;
        }
        Ok(())
    }

    pub(super) fn keep_in_view(&mut self) {
        self.follow_script();
        if self.framing == Framing::Arriving {
            self.fit();
            if self.goal().is_none() {
                self.framing = Framing::Fitted;
            }
        }
        if self.is_following() && !self.pattern().is_empty() {
            self.camera.follow(&whole_region(&self.present.pattern));
        } else if self.keeps_spaceships_in_view && !self.is_camera_scripted() {
            self.bring_back_spaceship();
        }
    }
}

/// Whether two opposite sides of a box have moved the same way.
fn has_travelled(from: &Rect, to: &Rect) -> bool {
    let is_past = |a: &Rect, b: &Rect| {
        (a.x > b.x && a.right() > b.right()) || (a.y > b.y && a.bottom() > b.bottom())
    };
    is_past(from, to) || is_past(to, from)
}
