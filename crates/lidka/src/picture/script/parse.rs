//! From tokens to a [`Script`]. No script is refused: a command that cannot be followed is noted,
//! and reading goes on at the next.

use super::arguments::Arguments;
use super::labels::{LONGEST_TEXT, LabelStyle, ScriptLabel};
use super::look::Preset;
use super::timeline::{PAUSE_TICK, Pace, Track, Waypoint};
use super::view::corner_and_sides;
use super::{Script, View};
use crate::count::with_commas;
use crate::format::script_tokens::{Token, tokens};
use crate::pattern::Pattern;
use crate::picture::{Alignment, whole_region};

const MOST_WAYPOINTS: usize = 10_000;
const MOST_LABELS: usize = 10_000;
/// The most commands that a notice names.
const MOST_NAMES: usize = 20;
const LONGEST_NAME: usize = 24;
const LONGEST_PAUSE_SECONDS: f64 = 3600.0;
/// About the size of LifeViewer's window.
const USUAL_STAGE: [u32; 2] = [600, 480];

/// Commands that turn off something that Lidka does not do, or that lift a limit which it does not have.
const NEEDLESS: [&str; 11] = [
    "FASTLOOKUP",
    "HARDRESET",
    "IGNOREEXCLUSIVE",
    "MAXGRIDSIZE",
    "NOCOPY",
    "NOPERFWARNING",
    "NOREPORT",
    "NOSOURCE",
    "NOSTEPBACK",
    "NOTHROTTLE",
    "SUPPRESS",
];

pub(super) fn limits() -> String {
    let [waypoints, labels] = [MOST_WAYPOINTS, MOST_LABELS].map(with_commas);
    format!("The script is read only up to its limit of {waypoints} waypoints and {labels} labels.")
}

pub(super) fn parse(pattern: &Pattern) -> Option<Script> {
    let arguments = Arguments::new(tokens(pattern.notes().comments.iter().map(String::as_str)))?;
    let script = Script {
        first_generation: pattern.generation().clone(),
        first_region: whole_region(pattern),
        stage: USUAL_STAGE,
        waypoints: Vec::new(),
        track: None,
        labels: Vec::new(),
        colours: Default::default(),
        starts_running: false,
        start: 0,
        stop: None,
        loop_length: None,
        fits_history: false,
        moves_camera: false,
        unfollowed: Vec::new(),
        unusable: Vec::new(),
        is_cut_short: false,
    };
    let parser = Parser {
        arguments,
        script,
        origin: origin(pattern),
        offset: [0.0; 2],
        waypoint: Waypoint::default(),
        given: GivenPace::default(),
        set_aside: None,
        style: LabelStyle::default(),
    };
    Some(parser.run())
}

/// The point that `X 0 Y 0` names: the middle of a bounded grid, or else of the RLE's frame.
fn origin(pattern: &Pattern) -> [f64; 2] {
    let Some(bounds) = pattern.bounds().filter(|_| !pattern.rule().grid().is_bounded()) else {
        return [0.0; 2];
    };
    let (corner, sides) = corner_and_sides(&bounds);
    // The frame starts at zero, so it takes in any blank rows and columns before the cells.
    [0, 1].map(|axis| ((corner[axis].max(0.0) + sides[axis]) / 2.0).floor())
}

struct Parser<'a> {
    arguments: Arguments<'a>,
    script: Script,
    origin: [f64; 2],
    /// How far the script moves the cells from under its views and labels.
    offset: [f64; 2],
    /// The one being read, which starts as a copy of the last.
    waypoint: Waypoint,
    given: GivenPace,
    /// The real waypoint, kept here while the commands after a `POI` or an unusable `T` change a
    /// copy that is then dropped.
    set_aside: Option<Waypoint>,
    style: LabelStyle,
}

/// What the commands of one waypoint have said of its pace.
#[derive(Default)]
struct GivenPace {
    step: Option<u32>,
    steps_a_second: Option<u32>,
}

impl<'a> Parser<'a> {
    fn run(mut self) -> Script {
        while let Some(token) = self.arguments.token() {
            match token {
                Token::Text(text) => self.waypoint.message = unescaped(&text),
                Token::Word(command) if self.command(command).is_none() => {
                    note(&mut self.script.unusable, command);
                    self.arguments.skip_values();
                }
                Token::Word(_) => {}
            }
            if self.script.is_cut_short {
                break;
            }
        }
        let mut script = self.script;
        script.waypoints.push(self.set_aside.unwrap_or(self.waypoint));
        for (axis, offset) in self.offset.into_iter().enumerate() {
            let views = script.waypoints.iter_mut().flat_map(|waypoint| &mut waypoint.view[axis]);
            let labels = script.labels.iter_mut().map(|label| &mut label.cell[axis]);
            views.chain(labels).for_each(|place| *place -= offset);
        }
        let frames = |waypoint: &Waypoint| {
            waypoint.fits || waypoint.view != [None; 3] || waypoint.message.is_some()
        };
        script.moves_camera = script.track.is_some()
            || !script.labels.is_empty()
            || script.waypoints.iter().any(frames);
        // Until the first AUTOFIT, whatever is left out is that of the first generation, fitted.
        let View { centre: [x, y], zoom } = View::fitting(&script.first_region, script.stage);
        for waypoint in script.waypoints.iter_mut().take_while(|waypoint| !waypoint.fits) {
            waypoint.view =
                [0, 1, 2].map(|index| waypoint.view[index].or(Some([x, y, zoom][index])));
        }
        script
    }

    /// `None` if its values are missing or unusable.
    fn command(&mut self, command: &str) -> Option<()> {
        let (arguments, script) = (&mut self.arguments, &mut self.script);
        match command {
            "X" => self.set_view(0, Arguments::coordinate)?,
            "Y" => self.set_view(1, Arguments::coordinate)?,
            "ZOOM" | "Z" => self.set_view(2, Arguments::zoom)?,
            "AUTOFIT" => {
                self.waypoint.fits = !arguments.has("OFF");
                if self.waypoint.fits {
                    self.waypoint.view = [None; 3];
                }
            }
            "HISTORYFIT" => script.fits_history = !arguments.has("OFF"),
            "LINEAR" | "BEZIER" => {
                let axes = arguments.word_as(|word| match word {
                    "X" => Some(0..1),
                    "Y" => Some(1..2),
                    "ZOOM" | "Z" => Some(2..3),
                    _ => (word == "ALL").then_some(0..3),
                });
                self.waypoint.is_linear[axes?].fill(command == "LINEAR");
            }
            "TRACK" | "TRACKLOOP" => {
                if command == "TRACKLOOP" {
                    script.loop_length = Some(arguments.generation().filter(|&period| period > 0)?);
                }
                let velocity = arguments.velocity()?;
                script.track = Some(Track { top_left: velocity, bottom_right: velocity });
            }
            "TRACKBOX" => {
                let (bottom_right, top_left) = (arguments.velocity()?, arguments.velocity()?);
                let grows = (0..2).all(|axis| top_left[axis] <= bottom_right[axis]);
                script.track = Some(grows.then_some(Track { top_left, bottom_right })?);
            }
            "XOFFSET" => self.offset[0] = arguments.coordinate()?,
            "YOFFSET" => self.offset[1] = arguments.coordinate()?,
            "WIDTH" | "POPUPWIDTH" => script.stage[0] = arguments.whole(64..=4096)?,
            "HEIGHT" | "POPUPHEIGHT" => script.stage[1] = arguments.whole(64..=4096)?,

            "AUTOSTART" => script.starts_running = !arguments.has("OFF"),
            "STARTFROM" => script.start = arguments.generation()?,
            "STOP" | "LOOP" => {
                let generation = self.unless_off(|next| next.generation().filter(|&at| at > 0))?;
                match command {
                    _ if self.set_aside.is_some() => {}
                    "STOP" => self.script.stop = generation,
                    _ => self.script.loop_length = generation,
                }
            }
            "STEP" | "GPS" => self.pace(command)?,
            "T" => self.generation_waypoint()?,
            "PAUSE" => {
                let seconds = arguments.number(0.0..=LONGEST_PAUSE_SECONDS)?;
                let ticks = (seconds / PAUSE_TICK.as_secs_f64()).round().max(1.0) as u32;
                self.start_waypoint(|(generation, held)| (generation, held + ticks));
            }

            "THEME" if arguments.has("CUSTOM") => self.waypoint.theme = None,
            "THEME" => self.waypoint.theme = Some(arguments.word_as(Preset::named)?),
            "COLOR" | "COLOUR" => self.colour(command)?,
            "GRID" => self.waypoint.has_grid = !arguments.has("OFF"),
            // With 0, each turns off something that Lidka never draws.
            "GRIDMAJOR" | "HISTORYSTATES" | "AGESTATES" | "ANGLE" | "TILT"
                if arguments.has("0") => {}

            // The reader of the pattern has made these cells, or refused them.
            "RLE" => arguments.skip_words_and_values(2),
            "PASTE" | "PASTEMODE" | "PASTET" => arguments.skip_words_and_values(1),
            _ if NEEDLESS.contains(&command) => arguments.skip_values(),
            _ if command.starts_with("LABEL") => self.label_command(command)?,
            _ => self.skip_unfollowed(command),
        }
        Some(())
    }

    fn label_command(&mut self, command: &str) -> Option<()> {
        let (arguments, style) = (&mut self.arguments, &mut self.style);
        match command {
            "LABEL" => self.label()?,
            "LABELSIZE" => {
                (style.size, style.is_size_fixed) =
                    (arguments.number(1.0..=128.0)?, arguments.has("FIXED"));
            }
            "LABELALPHA" => style.opacity = arguments.number(0.0..=1.0)?,
            "LABELANGLE" => {
                (style.angle, _) = (arguments.number(-360.0..=360.0)?, arguments.has("FIXED"))
            }
            "LABELSHADOW" => style.has_shadow = !arguments.has("OFF"),
            "LABELALIGN" => {
                style.alignment = arguments.word_as(|word| match word {
                    "LEFT" => Some(Alignment::Left),
                    "RIGHT" => Some(Alignment::Right),
                    _ => (word == "CENTER").then_some(Alignment::Centre),
                })?;
            }
            "LABELT" if arguments.has("ALL") => style.generations = None,
            "LABELT" => {
                style.generations = Some([
                    arguments.generation()?,
                    arguments.generation()?,
                    arguments.generation()?,
                ]);
            }
            "LABELTRACK" if arguments.has("FIXED") => style.velocity = [0.0; 2],
            "LABELTRACK" => style.velocity = arguments.velocity()?,
            "LABELZOOMRANGE" => {
                self.style.zooms = self.unless_off(|next| {
                    Some([next.zoom()?, next.zoom()?])
                        .filter(|[furthest, closest]| furthest < closest)
                })?;
            }
            "LABELVIEWDIST" => {
                self.style.distance = self.unless_off(|next| next.number(0.0..=1e12))?
            }
            _ => self.skip_unfollowed(command),
        }
        Some(())
    }

    fn unless_off<T>(
        &mut self,
        read: impl FnOnce(&mut Arguments) -> Option<T>,
    ) -> Option<Option<T>> {
        if self.arguments.has("OFF") { Some(None) } else { read(&mut self.arguments).map(Some) }
    }

    /// Notes a command that is not followed, and takes its values, some of which look like commands.
    fn skip_unfollowed(&mut self, command: &str) {
        note(&mut self.script.unfollowed, command);
        match command {
            "POI" => self.set_waypoint_aside(),
            "TITLE" => _ = self.arguments.text(),
            "RANDCHANCE" | "RANDSEED" | "RECIPE" | "SHADER" => _ = self.arguments.word(),
            _ => {}
        }
        self.arguments.skip_values();
    }

    /// Sets the waypoint's place across, its place down, or its zoom.
    fn set_view(
        &mut self,
        index: usize,
        read: fn(&mut Arguments<'a>) -> Option<f64>,
    ) -> Option<()> {
        let value = read(&mut self.arguments)?;
        self.waypoint.view[index] = Some(value + self.origin.get(index).unwrap_or(&0.0));
        self.waypoint.fits = false;
        Some(())
    }

    /// Either of `STEP` and `GPS` puts the other back to its default, unless the waypoint has both.
    fn pace(&mut self, command: &str) -> Option<()> {
        let usual = Pace::default();
        match command {
            "STEP" => self.given.step = Some(self.arguments.whole(1..=1_000_000)?),
            _ => self.given.steps_a_second = Some(self.arguments.whole(1..=1000)?),
        }
        self.waypoint.pace = Pace {
            step: self.given.step.unwrap_or(usual.step),
            steps_a_second: self.given.steps_a_second.unwrap_or(u32::MAX).min(usual.steps_a_second),
        };
        Some(())
    }

    fn generation_waypoint(&mut self) -> Option<()> {
        let last = self.set_aside.as_ref().unwrap_or(&self.waypoint).time.0;
        match self.arguments.generation() {
            Some(0) if last == 0 => self.take_waypoint_back(),
            Some(generation) if generation > last => self.start_waypoint(|_| (generation, 0)),
            _ => {
                self.set_waypoint_aside();
                return None;
            }
        }
        Some(())
    }

    fn start_waypoint(&mut self, time: impl FnOnce((u64, u32)) -> (u64, u32)) {
        self.take_waypoint_back();
        self.script.is_cut_short = self.script.waypoints.len() + 1 == MOST_WAYPOINTS;
        if !self.script.is_cut_short {
            self.script.waypoints.push(self.waypoint.clone());
            (self.waypoint.time, self.waypoint.message) = (time(self.waypoint.time), None);
            self.given = GivenPace::default();
        }
    }

    fn set_waypoint_aside(&mut self) {
        self.set_aside.get_or_insert_with(|| self.waypoint.clone());
    }

    fn take_waypoint_back(&mut self) {
        if let Some(waypoint) = self.set_aside.take() {
            self.waypoint = waypoint;
        }
    }

    fn colour(&mut self, command: &str) -> Option<()> {
        let (target, colour) = (self.arguments.word()?, self.arguments.colour()?);
        let colours = &mut self.script.colours;
        let state = match target {
            "BACKGROUND" => Some(0),
            "ALIVE" => Some(1),
            _ => target.parse::<u8>().ok().map(usize::from),
        };
        match (target, state) {
            ("LABEL", _) => self.style.colour = Some(colour),
            ("TEXT", _) => colours.message = Some(colour),
            (_, Some(state)) => {
                colours.states.resize(colours.states.len().max(state + 1), None);
                colours.states[state] = Some(colour);
            }
            _ => {
                note(&mut self.script.unfollowed, &format!("{command} {target}"));
                return Some(());
            }
        }
        colours.are_chosen = true;
        Some(())
    }

    fn label(&mut self) -> Option<()> {
        let arguments = &mut self.arguments;
        let (x, y, zoom) = (arguments.coordinate(), arguments.coordinate(), arguments.zoom());
        // The text is taken even after a bad number, so that it does not become a message.
        let (is_fixed, text) = (arguments.has("FIXED"), arguments.text()?);
        let (cell, zoom, style) = ([x?, y?], zoom?, self.style.clone());
        self.script.is_cut_short = self.script.labels.len() == MOST_LABELS;
        let text = unescaped(&text).filter(|_| !self.script.is_cut_short);
        self.script.labels.extend(text.map(|text| ScriptLabel {
            text,
            cell,
            zoom,
            is_fixed,
            style,
        }));
        Some(())
    }
}

/// A string as it is shown, unless it is empty.
fn unescaped(text: &str) -> Option<String> {
    let text = String::from_iter(text.chars().take(LONGEST_TEXT));
    Some(text.replace("\\n", "\n").replace("\\\"", "\"")).filter(|text| !text.is_empty())
}

/// Adds a command to a list for the user, which stays short and holds no control characters.
fn note(names: &mut Vec<String>, command: &str) {
    let printable = |symbol: char| if symbol.is_control() { '?' } else { symbol };
    let name = match names.len() {
        ..MOST_NAMES => command.chars().take(LONGEST_NAME).map(printable).collect(),
        _ if names.iter().any(|name| name == command) => return,
        _ => "and more".to_owned(),
    };
    if !names.contains(&name) {
        names.push(name);
    }
}
