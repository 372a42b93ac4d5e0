//! `lidka render`: a pattern as a PNG, an SVG or an animated GIF.

use std::io::Write;
use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::error::ErrorKind;
use clap::value_parser;
use lidka::analysis::Identifier;
use lidka::count::{parse_count, with_commas};
use lidka::file::{check_writable, write_atomically};
use lidka::picture::script::Script;
use lidka::picture::{Film, PeriodMap, Picture, PictureOptions, Theme, Zoom};
use lidka::universe::Checkpoint;
use lidka::{BigUint, Pattern, Rect, Universe};

use super::identify::spinner;
use crate::args::{EngineArgs, PatternArgs, parse_period, parse_region, theme_parser};
use crate::progress::Progress;
use crate::signals::Signals;
use crate::table::Table;
use crate::{console, failure};

const EXAMPLES: &str = "\
Examples:
  lidka render acorn -g 5206 -o acorn.png
  lidka render pulsar --theme light -o pulsar.svg
  lidka render gosper-gun -g 120 --frames 30 --region 0,0,48,30 -o gun.gif
  lidka render copperhead --follow -o copperhead.gif
  lidka render gosper-gun -g 1e6 --zoom-to 0,0,48,30 -o zoom.gif
  lidka render scripted.rle -o tour.gif
  lidka render snacker --cell-periods -o periods.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Render {
    /// The file to write: .png, .svg or .gif
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Steps to take first, such as 1000, 1e12 or 2^40 [default: 0]
    #[arg(short, long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    generations: Option<BigUint>,
    /// The picture's size in pixels [default: the region's, up to 1024x1024]
    #[arg(long, value_name = "WxH", value_parser = parse_size, conflicts_with_all = ["width", "height"])]
    size: Option<(NonZeroU32, NonZeroU32)>,
    /// The picture's width in pixels
    #[arg(long, value_name = "PIXELS")]
    width: Option<NonZeroU32>,
    /// The picture's height in pixels
    #[arg(long, value_name = "PIXELS")]
    height: Option<NonZeroU32>,
    /// The side of a cell in pixels [default: the largest that fits]
    #[arg(long, value_name = "PIXELS")]
    cell_size: Option<NonZeroU32>,
    /// The cells to show: left, top, width and height [default: all of them, in every frame]
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_region, allow_hyphen_values = true)]
    region: Option<Rect>,
    /// The colours [default: those of the pattern's script, or else dark]
    #[arg(long, value_parser = theme_parser())]
    theme: Option<Theme>,
    /// Draw no lines between large cells
    #[arg(long)]
    no_grid: bool,
    /// Ignore the pattern's LifeViewer script, as any option that places the view or times the frames does
    #[arg(long)]
    no_script: bool,
    /// Colour each cell of an oscillator by its own period
    #[arg(long)]
    cell_periods: bool,
    /// The pattern's period, if --follow or --cell-periods would take too long to find it
    #[arg(long, value_name = "N", value_parser = parse_period, allow_negative_numbers = true)]
    period: Option<NonZeroU64>,
    #[command(flatten)]
    film: FilmArgs,
    #[command(flatten)]
    pattern: PatternArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Animation")]
struct FilmArgs {
    /// The frames in a GIF [default: 60, or as many as a script takes]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Film::MAX_FRAMES)))]
    frames: Option<u32>,
    /// The generations from one frame to the next [default: 1]; 0 holds a zoom's pattern still
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    step: Option<BigUint>,
    /// How long each frame shows [default: 80]
    #[arg(long, value_name = "MILLISECONDS", value_parser = value_parser!(u64).range(Film::DELAYS))]
    delay: Option<u64>,
    /// Move with a spaceship or puffer, and loop over whole periods
    #[arg(long)]
    follow: bool,
    /// Start on these cells, and zoom smoothly to the usual view
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_region, allow_hyphen_values = true, conflicts_with = "zoom_to")]
    zoom_from: Option<Rect>,
    /// Zoom smoothly from the usual view to these cells
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_region, allow_hyphen_values = true)]
    zoom_to: Option<Rect>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Png,
    Svg,
    Gif,
}

impl Render {
    pub fn execute(&self) -> Result<()> {
        let cannot_write = || failure::cannot_write(&self.output);
        let kind = self.kind().with_context(cannot_write)?;
        if let Some(complaint) = self.conflict(kind) {
            return Err(clap::Error::raw(ErrorKind::ArgumentConflict, complaint).into());
        }
        // Whatever can be refused is refused before a long run.
        check_writable(&self.output).with_context(cannot_write)?;
        self.film.film().ends(&Pattern::default(), &self.picture_options())?;

        let signals = Signals::catch()?;
        let mut pattern = self.pattern.load(self.engine.options().memory)?;
        let script = self.script_of(&pattern);
        let target = match &script {
            Some(script) if self.generations.is_none() => script.opening_generation(),
            _ => pattern.generation() + self.generations.clone().unwrap_or_default(),
        };
        let (mut filmed, mut checkpoint) = (None, Checkpoint::new(None, pattern.generation()));
        if target > *pattern.generation() || kind == Kind::Gif {
            let mut universe = Universe::with_options(&pattern, &self.engine.options())?;
            drop(pattern);
            let progress = Progress::new(universe.generation().clone(), &target);
            progress.run_before("render", &mut universe, &mut checkpoint, &signals)?;
            pattern = match kind {
                Kind::Gif => filmed.insert(universe).pattern(),
                _ => universe.into_pattern(),
            };
        }
        let report = match (&script, &mut filmed) {
            (Some(script), Some(universe)) => self.film_script(script, universe, &signals)?,
            (Some(script), None) => self.write_picture(
                &script.picture(&pattern, &self.picture_options())?,
                kind,
                &signals,
            )?,
            (None, _) => self.draw(&pattern, filmed.as_mut(), kind, &signals)?,
        };
        checkpoint.remove();
        console::print(format!("{}: {report}", self.output.display()))
    }

    /// Writes the picture or the film that the options describe, and says what it was.
    fn draw(
        &self,
        pattern: &Pattern,
        mut filmed: Option<&mut Universe>,
        kind: Kind,
        signals: &Signals,
    ) -> Result<String> {
        let (film, mut options) = (self.film_of(pattern)?, self.picture_options());
        let first = pattern.generation();
        let last = first + film.length();
        if let (Some(universe), None) = (&mut filmed, &options.region) {
            options.region = Some(film.extent(*universe, with_progress(first, &last, signals))?);
        }
        let picture = match &film.periods {
            Some(map) => map.picture(&options)?,
            None => Picture::new(pattern, &options)?,
        };
        let mut report = match filmed {
            Some(universe) => {
                let run_to = with_progress(first, &last, signals);
                self.write(signals, |output| film.write(universe, &options, output, run_to))?;
                described(&picture)
            }
            None => self.write_picture(&picture, kind, signals)?,
        };
        if let Some(motion) = film.follow.filter(|_| kind == Kind::Gif) {
            let period = with_commas(motion.period);
            report += &format!(", {}, period {period}", frame_count(film.frames as usize));
        }
        report.extend(film.periods.map(|map| format!("\n\n{}", legend(&map, options.theme))));
        Ok(report)
    }

    fn film_script(
        &self,
        script: &Script,
        universe: &mut Universe,
        signals: &Signals,
    ) -> Result<String> {
        let first = universe.generation().clone();
        let frames = script.frames(&first, self.film.frames);
        let last = frames.last().map_or(&first, |frame| &frame.time.generation);
        let (options, run_to) = (self.picture_options(), with_progress(&first, last, signals));
        let mut size = [0; 2];
        self.write(signals, |output| {
            size = script.write_gif(&frames, universe, &options, output, run_to)?;
            Ok(())
        })?;
        let (count, last) = (frame_count(frames.len()), with_commas(last));
        Ok(format!("{}x{} pixels, {count} of its script, to generation {last}", size[0], size[1]))
    }

    fn write_picture(&self, picture: &Picture, kind: Kind, signals: &Signals) -> Result<String> {
        self.write(signals, |output| match kind {
            Kind::Svg => Ok(picture.write_svg(output)?),
            _ => Ok(picture.write_png(output)?),
        })?;
        Ok(described(picture))
    }

    fn write(
        &self,
        signals: &Signals,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        // A signal must now wait for the unfinished file to be removed.
        signals.defer();
        write_atomically(&self.output, write).with_context(|| failure::cannot_write(&self.output))
    }

    /// The pattern's script, unless the options take its place. The user is told what it leaves out.
    fn script_of(&self, pattern: &Pattern) -> Option<Script> {
        let FilmArgs { step, delay, follow, .. } = &self.film;
        let has_view =
            self.region.is_some() || self.cell_size.is_some() || self.film.film().zoom.is_some();
        let has_timing = step.is_some() || delay.is_some() || *follow;
        if self.no_script || self.cell_periods || has_view || has_timing {
            return None;
        }
        let script = Script::of(pattern)?;
        script.notice().into_iter().for_each(console::message);
        Some(if self.theme.is_some() { script.without_colours() } else { script })
    }

    /// What is wrong with the options, taken together.
    fn conflict(&self, kind: Kind) -> Option<&'static str> {
        let FilmArgs { frames, step, delay, follow, .. } = &self.film;
        let zooms = self.film.film().zoom.is_some();
        let has_timing = frames.is_some() || step.is_some() || delay.is_some();
        if kind != Kind::Gif && (has_timing || *follow || zooms) {
            Some("--frames, --step, --delay, --follow and zooms need a .gif")
        } else if *step == Some(BigUint::ZERO) && !zooms {
            Some("--step must be at least 1, unless the film zooms")
        } else if self.period.is_some() && !(*follow || self.cell_periods) {
            Some("--period needs --follow or --cell-periods")
        } else {
            None
        }
    }

    /// The film of a pattern, which is identified if that is needed.
    fn film_of(&self, pattern: &Pattern) -> Result<Film> {
        let mut film = self.film.film();
        if self.film.follow || self.cell_periods {
            let identifier = Identifier::new(None, None, self.period, self.engine.options());
            let identity = identifier.identify(pattern, spinner())?;
            film.periods = self.cell_periods.then(|| identity.period_map(pattern)).transpose()?;
            film.follow = Some(identity.motion(pattern)?);
        }
        Ok(film.timed(self.film.frames, self.film.step.clone()))
    }

    fn kind(&self) -> Result<Kind> {
        Ok(match self.output.extension().map(|end| end.to_ascii_lowercase()) {
            Some(end) if end == "png" => Kind::Png,
            Some(end) if end == "svg" => Kind::Svg,
            Some(end) if end == "gif" => Kind::Gif,
            _ => bail!("the extension names no picture format: use .png, .svg or .gif"),
        })
    }

    fn picture_options(&self) -> PictureOptions {
        let (width, height) = self.size.unzip();
        PictureOptions {
            region: self.region.clone(),
            width: width.or(self.width),
            height: height.or(self.height),
            cell_size: self.cell_size,
            theme: self.theme.unwrap_or_default(),
            hide_grid: self.no_grid,
        }
    }
}

impl FilmArgs {
    fn film(&self) -> Film {
        let usual = Film::default();
        Film {
            delay: self.delay.map_or(usual.delay, Duration::from_millis),
            zoom: self.zoom_from.clone().map(Zoom::From).or(self.zoom_to.clone().map(Zoom::To)),
            ..usual
        }
    }
}

fn described(picture: &Picture) -> String {
    let viewport = picture.viewport();
    format!("{}x{} pixels at {}", viewport.width, viewport.height, viewport.scale)
}

fn frame_count(frames: usize) -> String {
    format!("{} frame{}", with_commas(frames), if frames == 1 { "" } else { "s" })
}

fn legend(map: &PeriodMap, theme: Theme) -> Table<3> {
    let mut table = Table::new([true, true, false]);
    table.extend([["Period", "Cells", "Colour"].map(String::from)]);
    table.extend(map.legend(theme).into_iter().map(|(period, cells, [red, green, blue])| {
        [with_commas(period), with_commas(cells), format!("#{red:02x}{green:02x}{blue:02x}")]
    }));
    table
}

/// Runs from frame to frame under one progress bar, unless a signal comes first.
fn with_progress<'a>(
    first: &BigUint,
    last: &'a BigUint,
    signals: &'a Signals,
) -> impl FnMut(&mut Universe, &BigUint) -> Result<()> + use<'a> {
    let mut progress = Progress::new(first.clone(), last);
    move |universe, next| {
        if universe.generation() < last {
            progress.show(universe.generation());
        }
        signals.check()?;
        progress.run_to(universe, next, signals)
    }
}

fn parse_size(text: &str) -> Result<(NonZeroU32, NonZeroU32), &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let size = width.trim().parse().ok().zip(height.trim().parse().ok());
    size.ok_or("expected a size in pixels, such as 800x600")
}
