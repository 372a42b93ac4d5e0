//! A game as the fragment of a URL, which is also how a browser saves one.
//!
//! A link is `key=value` fields joined by `&`, in two parts: the drawing, which may be long and
//! seldom changes, and the [`Place`], which is short and changes all the time. Any generation
//! follows from the drawing, so a link stays short however far its pattern has grown.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::write::GzEncoder;
use lidka::format::WriteError;
use lidka::picture::script::Script;
use lidka::picture::whole_region;
use lidka::{BigInt, BigUint, BuiltIn, Format, Pattern, ReadError, ReadOptions};

use crate::camera::FRACTION_BITS;
use crate::editor::{Editor, EditorError, reading_notice};
use crate::speed::Speed;

const VERSION: &str = "1";
const KEYS: [&str; 14] = [
    "v",
    "pattern",
    "cells",
    "rule",
    "seed",
    "generation",
    "x",
    "y",
    "zoom",
    "size",
    "follow",
    "speed",
    "play",
    "embed",
];
/// A larger pattern is packed as macrocell, since its RLE may be vastly longer.
const MOST_CELLS_IN_RLE: u32 = 20_000;
/// Packing a larger pattern would hold up the game for many seconds, and need several times its memory.
const MOST_MEBIBYTES: usize = 128;
/// Enough for the edge of the largest pattern.
const LONGEST_COORDINATE: usize = 400;

/// What a link holds.
///
/// ```
/// let link = lidka_editor::Link::parse("#pattern=acorn&generation=5206", &Default::default())?;
/// assert_eq!(link.drawing.population(), 7_u8.into());
/// # Ok::<(), lidka_editor::LinkError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Link {
    /// For [`Editor::load`].
    pub drawing: Pattern,
    /// For [`Editor::go_to_place`].
    pub place: Place,
    /// See [`reading_notice`].
    pub notice: Option<String>,
}

/// A generation, a view and a speed. It prints as the fields of a link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    generation: BigUint,
    /// If not, a script may start at another.
    is_generation_given: bool,
    /// The camera's centre and zoom. Without them, it fits the pattern.
    view: Option<([BigInt; 2], i32)>,
    /// The pixels about the centre that must show, at that zoom.
    size: Option<[u32; 2]>,
    /// Without it, the default or the script's.
    speed: Option<Speed>,
    /// Without it, the script decides.
    plays: Option<bool>,
    follows: bool,
    is_embedded: bool,
}

/// What is wrong with a link.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// It comes from a later version of the format.
    #[error("the link is in a format that this version of Lidka does not know")]
    Version,
    /// A field is misspelt.
    #[error("the link has a field called {0:.40}, which is none of {keys}", keys = KEYS.join(", "))]
    UnknownField(String),
    /// A field's value cannot be used.
    #[error("the link's {key} {fault}")]
    Field {
        /// The field.
        key: &'static str,
        /// The rest of the sentence.
        fault: String,
    },
    /// There is nothing to show.
    #[error("the link needs one of pattern and cells, or else a rule")]
    NoSinglePattern,
    /// Its pattern or rule cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The pattern takes too much memory to be made into a link.
    #[error("the pattern is over the limit of {MOST_MEBIBYTES} MiB for a link or a save")]
    TooLarge,
    /// The pattern cannot be written.
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// Each key with its value. Of two with the same key, the later counts.
struct Fields(Vec<(String, String)>);

impl Fields {
    fn new(fragment: &str) -> Result<Self, LinkError> {
        // A plus is part of some grids and rules, and people type it as it is.
        let fragment = fragment.trim().trim_start_matches('#').replace('+', "%2B");
        let fields = Self(form_urlencoded::parse(fragment.as_bytes()).into_owned().collect());
        if fields.text("v").is_some_and(|version| version != VERSION) {
            return Err(LinkError::Version);
        }
        match fields.0.iter().find(|(key, _)| !KEYS.contains(&key.as_str())) {
            Some((key, _)) => Err(LinkError::UnknownField(key.clone())),
            None => Ok(fields),
        }
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|(other, _)| other == key).map(|(_, value)| value.as_str())
    }

    fn value<T>(
        &self,
        key: &'static str,
        fault: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, LinkError> {
        let field_error = || LinkError::Field { key, fault: fault.into() };
        self.text(key).map(|text| parse(text).ok_or_else(field_error)).transpose()
    }

    /// A field that is on if it is merely there.
    fn switch(&self, key: &'static str) -> Result<Option<bool>, LinkError> {
        self.value(key, "takes no value, or else 1 or 0", |text| match text {
            "" | "1" | "true" => Some(true),
            "0" | "false" => Some(false),
            _ => None,
        })
    }

    /// The pattern, and any notice from reading it.
    fn drawing(&self, reading: &ReadOptions) -> Result<(Pattern, Option<String>), LinkError> {
        let reading = ReadOptions {
            rule: self.text("rule").map(Into::into),
            seed: self.value("seed", "is not a whole number", |text| text.parse().ok())?,
            ..reading.clone()
        };
        let decode = |text: &str| URL_SAFE_NO_PAD.decode(text).ok();
        let cells = self.value("cells", "are damaged or cut short", decode)?;
        let loaded = match (self.text("pattern"), cells, &reading.rule) {
            (Some(name), None, _) => reading.resolve_name(name)?,
            (None, Some(file), _) => reading.read(&file)?,
            (None, None, Some(rule)) => {
                let rule = reading.library.parse(rule).map_err(ReadError::from)?;
                return Ok((Pattern::empty(rule), None));
            }
            _ => return Err(LinkError::NoSinglePattern),
        };
        let notice = reading_notice(&loaded.pattern, &loaded.notices);
        Ok((loaded.pattern, notice))
    }

    fn place(&self, earliest: &BigUint) -> Result<Place, LinkError> {
        let field_error = |fault| LinkError::Field { key: "generation", fault };
        let generation =
            self.text("generation").map_or(Ok(earliest.clone()), lidka::count::parse_count);
        let generation =
            generation.map_err(|cause| field_error(format!("cannot be used: {cause}")))?;
        if generation < *earliest {
            return Err(field_error(format!("is before its pattern's own, {earliest}")));
        }
        let x = self.value("x", "is not a number", parse_camera_position)?;
        let y = self.value("y", "is not a number", parse_camera_position)?;
        let view =
            match (x, y, self.value("zoom", "is not a whole number", |text| text.parse().ok())?) {
                (Some(x), Some(y), Some(zoom)) => Some(([x, y], zoom)),
                (None, None, None) => None,
                _ => {
                    return Err(LinkError::Field {
                        key: "view",
                        fault: "needs x, y and zoom".into(),
                    });
                }
            };
        let speed = |text: &str| Speed::at_level(text.parse().ok()?);
        let speed = self.value("speed", "is not one of the speeds", speed)?;
        // A save is left paused, and always gives its generation.
        let is_generation_given = self.text("generation").is_some();
        let plays = self.switch("play")?.or(is_generation_given.then_some(false));
        Ok(Place {
            generation,
            is_generation_given,
            view,
            size: self.value("size", "is not a size in pixels, such as 640x480", parse_size)?,
            speed,
            plays,
            follows: self.switch("follow")? == Some(true),
            is_embedded: self.switch("embed")? == Some(true),
        })
    }
}

impl Link {
    /// Reads the fragment of a URL, with or without its `#`.
    ///
    /// # Errors
    /// If any field is unknown or unusable, or the pattern cannot be read.
    pub fn parse(fragment: &str, reading: &ReadOptions) -> Result<Self, LinkError> {
        let fields = Fields::new(fragment)?;
        let (drawing, notice) = fields.drawing(reading)?;
        Ok(Self { place: fields.place(drawing.generation())?, drawing, notice })
    }

    /// The fields that hold a pattern with its rule, position and notes.
    ///
    /// # Errors
    /// If the pattern is too large to write.
    pub fn fields_for(drawing: &Pattern) -> Result<String, LinkError> {
        if drawing.memory() > MOST_MEBIBYTES << 20 {
            return Err(LinkError::TooLarge);
        }
        let built_in = drawing.notes().name.as_deref().and_then(BuiltIn::named);
        let is_unchanged = |built_in: &&BuiltIn| {
            built_in.pattern() == *drawing && *drawing.generation() == BigUint::ZERO
        };
        if let Some(built_in) = built_in.filter(is_unchanged) {
            return Ok(format!("v={VERSION}&pattern={}", built_in.name));
        }
        let packed = |format: Format, compression| {
            let mut encoder = GzEncoder::new(Vec::new(), compression);
            format.write(drawing, &mut encoder)?;
            Ok::<_, WriteError>(encoder.finish()?)
        };
        let is_small = drawing.population() <= MOST_CELLS_IN_RLE.into();
        let rle = is_small.then(|| packed(Format::Rle, Compression::best()).ok()).flatten();
        let file = rle.map_or_else(|| packed(Format::Macrocell, Compression::fast()), Ok)?;
        Ok(format!("v={VERSION}&cells={}", URL_SAFE_NO_PAD.encode(file)))
    }
}

impl Place {
    /// The generation to be shown.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "generation={}", self.generation)?;
        if let Some((centre, zoom)) = &self.view {
            let [x, y] = centre.each_ref().map(format_camera_position);
            write!(formatter, "&x={x}&y={y}&zoom={zoom}")?;
        }
        if let Some([width, height]) = self.size {
            write!(formatter, "&size={width}x{height}")?;
        }
        if let Some(speed) = self.speed {
            write!(formatter, "&speed={}", speed.level())?;
        }
        let switches = [
            ("&follow", self.follows),
            ("&play", self.plays == Some(true)),
            ("&embed", self.is_embedded),
        ];
        switches
            .iter()
            .filter(|(_, is_on)| *is_on)
            .try_for_each(|(key, _)| formatter.write_str(key))
    }
}

impl Editor {
    /// The generation on show or being jumped to, the view and the speed. It is paused.
    pub fn place(&self) -> Place {
        let has_view = !self.will_fit_on_arrival() && !self.is_camera_scripted();
        let view = has_view.then(|| self.camera().view());
        let is_usual = match self.script() {
            Some(_) => self.speed().is_scripted(),
            None => self.speed() == Speed::default(),
        };
        Place {
            generation: self.destination().clone(),
            is_generation_given: true,
            view,
            size: None,
            speed: (!is_usual).then(|| self.speed()),
            plays: Some(false),
            follows: false,
            is_embedded: false,
        }
    }

    /// The place for someone else, whose window may be smaller. It plays and follows if this game does.
    pub fn shared_place(&self) -> Place {
        let (place, cells) = (self.place(), whole_region(self.pattern()));
        Place {
            size: place.view.as_ref().map(|_| self.camera().size_around(&cells)),
            plays: Some(self.is_running()),
            follows: self.is_following(),
            ..place
        }
    }

    /// Sets out for a place.
    ///
    /// # Errors
    /// As for [`Editor::go_to`].
    pub fn go_to_place(&mut self, place: Place) -> Result<(), EditorError> {
        let opening = self.script().filter(|_| !place.is_generation_given);
        let generation = opening.map_or(place.generation, Script::opening_generation);
        let plays = place.plays.unwrap_or(opening.is_some_and(Script::starts_running));
        if let Some((centre, zoom)) = place.view {
            self.go_to(generation)?;
            self.show_view(centre, zoom, place.size);
        } else {
            self.go_to_and_fit(generation)?;
        }
        if place.follows {
            self.follow();
        }
        self.keep_spaceships_in_view(place.is_embedded);
        if let Some(speed) = place.speed.or(self.script().is_none().then(Speed::default)) {
            self.set_speed(speed);
        }
        if plays {
            self.run();
        }
        Ok(())
    }
}

/// In cells, to three decimals: just enough to tell the camera's fractions apart.
fn format_camera_position(fractions: &BigInt) -> String {
    let digits = format!("{:04}", (fractions.magnitude() * 1000_u32) >> FRACTION_BITS);
    let (whole, decimals) = digits.split_at(digits.len() - 3);
    let sign = if *fractions < BigInt::ZERO { "-" } else { "" };
    format!("{sign}{whole}.{decimals}").trim_end_matches('0').trim_end_matches('.').into()
}

fn parse_size(text: &str) -> Option<[u32; 2]> {
    let (width, height) = text.split_once('x')?;
    Some([width.parse().ok()?, height.parse().ok()?])
}

/// Reads a number of cells, such as `-12.5`, into the camera's fractions of a cell.
fn parse_camera_position(text: &str) -> Option<BigInt> {
    let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
    if text.is_empty() || text.len() > LONGEST_COORDINATE {
        return None;
    }
    let (sign, thousandths) =
        format!("{whole}{decimals:0<3.3}").parse::<BigInt>().ok()?.into_parts();
    Some(BigInt::from_biguint(sign, ((thousandths << FRACTION_BITS) + 500_u32) / 1000_u32))
}
