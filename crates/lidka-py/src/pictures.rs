//! Patterns as PNG, SVG and GIF.

use std::io;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use lidka::analysis::{Identifier, Objects};
use lidka::picture::{Film, LabelledPicture, MAX_SIDE, Picture, PictureOptions, Theme, Zoom};
use lidka::{BigUint, Options, Pattern, Universe};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::{Error, Result};
use crate::identify;
use crate::keywords::{Given, Keywords};
use crate::numbers::{Count, Region};
use crate::values::{Callable, Object};
use crate::watch::watched;

pub fn png<'py>(py: Python<'py>, pattern: &Pattern, look: Option<&Given>) -> Result<Object<'py>> {
    still(py, pattern, look, "image/png", |picture, file| picture.write_png(file))
}

pub fn svg<'py>(py: Python<'py>, pattern: &Pattern, look: Option<&Given>) -> Result<Object<'py>> {
    still(py, pattern, look, "image/svg+xml", |picture, file| picture.write_svg(file))
}

fn still<'py>(
    py: Python<'py>,
    pattern: &Pattern,
    look: Option<&Given>,
    media_type: &str,
    write: fn(&Picture, &mut Vec<u8>) -> io::Result<()>,
) -> Result<Object<'py>> {
    let (look, by_period, period) = Keywords::read(look, |keywords| {
        Ok((
            picture_options(keywords)?,
            flag(keywords, "cell_periods")?,
            identify::period(keywords)?,
        ))
    })?;
    let identifier = Identifier::new(None, None, period, Options::default());
    let identity = by_period.then(|| identify::one(py, pattern, &identifier)).transpose()?;
    let mut file = Vec::new();
    py.detach(|| {
        let picture = match identity {
            Some(identity) => identity.period_map(pattern)?.picture(&look)?,
            None => Picture::new(pattern, &look)?,
        };
        Ok::<_, Error>(write(&picture, &mut file)?)
    })?;
    picture(py, &file, media_type)
}

fn flag(keywords: &Keywords, name: &str) -> Result<bool> {
    Ok(keywords.take(name)?.unwrap_or_default())
}

fn zoom(keywords: &Keywords) -> Result<Option<Zoom>> {
    match (keywords.take::<Region>("zoom_from")?, keywords.take::<Region>("zoom_to")?) {
        (Some(_), Some(_)) => {
            Err(Error::value("give zoom_from or zoom_to, and region for the other end"))
        }
        (from, to) => Ok(from.map(|from| Zoom::From(from.0)).or(to.map(|to| Zoom::To(to.0)))),
    }
}

pub fn gif<'py>(
    py: Python<'py>,
    pattern: &Pattern,
    frames: Option<Count>,
    step: Option<Count>,
    delay: Option<Count>,
    given: Option<&Given>,
) -> Result<Object<'py>> {
    let mut film = Film::default();
    let frames = frames.map(|frames| frames.within("frames", 1..=Film::MAX_FRAMES)).transpose()?;
    if let Some(delay) = delay {
        film.delay = Duration::from_millis(delay.within("delay, in milliseconds,", Film::DELAYS)?);
    }
    let (look, identifier, follows, by_period) = Keywords::read(given, |keywords| {
        film.zoom = zoom(keywords)?;
        let identifier =
            Identifier::new(None, None, identify::period(keywords)?, keywords.running()?);
        let (follows, by_period) = (flag(keywords, "follow")?, flag(keywords, "cell_periods")?);
        Ok((picture_options(keywords)?, identifier, follows, by_period))
    })?;
    let step = step.map(|step| step.0);
    if step == Some(BigUint::ZERO) && film.zoom.is_none() {
        return Err(Error::value("step must be at least 1, unless the film zooms"));
    }
    if follows || by_period {
        let identity = identify::one(py, pattern, &identifier)?;
        film.periods = by_period.then(|| identity.period_map(pattern)).transpose()?;
        film.follow = Some(identity.motion(pattern)?);
    }
    let (film, mut file) = (film.timed(frames, step), Vec::new());
    watched(py, |watch| {
        let mut universe = Universe::with_options(pattern, &identifier.options)?;
        film.write(&mut universe, &look, &mut file, |universe, generation| {
            watch.check()?;
            watch.run_to(universe, generation)
        })
    })?;
    picture(py, &file, "image/gif")
}

/// What a notebook shows for a pattern or a board.
pub fn bundle<'py>(py: Python<'py>, pattern: &Pattern, caption: &str) -> Result<Object<'py>> {
    figure(png(py, pattern, None)?, caption)
}

pub fn figure<'py>(png: Object<'py>, caption: &str) -> Result<Object<'py>> {
    static FIGURE: Callable = Callable::new("lidka._display", "figure");
    Ok(FIGURE.call(png.py(), (&png, caption))?)
}

pub fn labelled<'py>(
    py: Python<'py>,
    objects: &Objects,
    look: Option<&Given>,
    media_type: &str,
    write: fn(&LabelledPicture, &mut Vec<u8>) -> io::Result<()>,
) -> Result<Object<'py>> {
    let (look, mut file) = (Keywords::read(look, picture_options)?, Vec::new());
    py.detach(|| Ok::<_, Error>(write(&objects.picture(&look)?, &mut file)?))?;
    picture(py, &file, media_type)
}

fn picture<'py>(py: Python<'py>, file: &[u8], media_type: &str) -> Result<Object<'py>> {
    static PICTURE: Callable = Callable::new("lidka", "Picture");
    Ok(PICTURE.call(py, (PyBytes::new(py, file), media_type))?)
}

fn picture_options(keywords: &Keywords) -> Result<PictureOptions> {
    let pixels = |name| {
        let pixels = keywords.take::<Count>(name)?.map(|count| count.within(name, 1..=MAX_SIDE));
        Ok::<_, Error>(pixels.transpose()?.and_then(NonZeroU32::new))
    };
    Ok(PictureOptions {
        region: keywords.take::<Region>("region")?.map(|region| region.0),
        width: pixels("width")?,
        height: pixels("height")?,
        cell_size: pixels("cell_size")?,
        theme: keywords.choice("theme", Theme::ALL)?.unwrap_or_default(),
        hide_grid: flag(keywords, "hide_grid")?,
    })
}

/// Writes a file whole, or not at all.
#[pyfunction]
pub fn write_file(py: Python<'_>, path: PathBuf, contents: &[u8]) -> Result<()> {
    py.detach(|| lidka::file::write_atomically(&path, |file| file.write_all(contents)))
        .map_err(|error| Error::of_file(&error, &path))
}
