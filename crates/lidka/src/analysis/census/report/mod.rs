//! A census as a page of HTML, with a moving [`picture`] of each find.
//!
//! The page has no script and fetches nothing. Invariant: any text that a user or a file can choose
//! reaches it through [`escaped`].

mod picture;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};
use std::path::Path;

use super::{Census, CensusError, Find, FindKind, LongLived, given};
use crate::analysis::cells::Cells;
use crate::analysis::stepper::Stepper;
use crate::count::with_commas;
use crate::file::{check_writable, write_atomically};
use crate::picture::{Palette, Theme};
use crate::rule::Rule;

const STYLE: &str = include_str!("style.css");
const GRID: &str = "<svg width=\"0\" height=\"0\" style=\"position:absolute\"><pattern id=\"lidka-grid\" \
    width=\"1\" height=\"1\" patternUnits=\"userSpaceOnUse\"><path d=\"M.06.06h.88v.88h-.88z\" \
    fill=\"#161c29\"/></pattern></svg>";
/// The finds of one group that show at first. A page folds the rest away, and an excerpt leaves them out.
const SHOWN_IN_A_PAGE: usize = 48;
const SHOWN_IN_AN_EXCERPT: usize = 12;

impl Census {
    /// A page of HTML that works offline, with a moving picture of each find of these kinds.
    pub fn report(&self, kinds: &[FindKind]) -> String {
        let title = escaped(&title(&self.rule));
        format!(
            "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
             <title>{title}</title></head>\n<body style=\"margin:0;background:#0a0d14\">{}</body></html>\n",
            Report::new(self, kinds, false)
        )
    }

    /// Writes the [report](Self::report) whole, or not at all.
    ///
    /// # Errors
    /// Those of [`Census::check_report_path`], and any of the file system.
    pub fn save_report(
        &self,
        path: impl AsRef<Path>,
        kinds: &[FindKind],
    ) -> Result<(), CensusError> {
        Self::check_report_path(&path)?;
        let page = self.report(kinds);
        Ok(write_atomically(path, |file| file.write_all(page.as_bytes()))?)
    }

    /// Confirms that a report could be saved there.
    ///
    /// # Errors
    /// If the folder cannot be written to, or the name does not end in `.html`, and so is likely to be
    /// that of a file that must not be replaced.
    pub fn check_report_path(path: impl AsRef<Path>) -> Result<(), CensusError> {
        let extension = path.as_ref().extension().unwrap_or_default().to_ascii_lowercase();
        if extension != "html" && extension != "htm" {
            return Err(CensusError::ReportName);
        }
        Ok(check_writable(path)?)
    }

    /// The rarest few finds of each group, as HTML to put within another page, such as a notebook.
    pub fn report_excerpt(&self) -> String {
        Report::new(self, FindKind::ALL, true).to_string()
    }
}

struct Report<'a> {
    census: &'a Census,
    /// In the order of the page.
    finds: Vec<Find>,
    is_excerpt: bool,
    stepper: Option<Stepper<'static>>,
    palette: Palette,
}

impl<'a> Report<'a> {
    fn new(census: &'a Census, kinds: &[FindKind], is_excerpt: bool) -> Self {
        let mut finds = census.finds();
        finds.retain(|find| kinds.contains(&find.kind));
        // Among finds that are equally rare, the larger is the more remarkable.
        finds.sort_by_key(|find| (find.count, !find.is_rare, Reverse(find.apgcode.len())));
        // A group comes where its rarest find would.
        let mut ranks = BTreeMap::new();
        for (rank, find) in finds.iter().enumerate() {
            ranks.entry((find.kind, group_of(find))).or_insert(rank);
        }
        finds.sort_by_cached_key(|find| (find.kind, ranks[&(find.kind, group_of(find))]));
        let palette = Palette::new(&census.rule, Theme::Dark);
        Self { census, finds, is_excerpt, stepper: census.stepper(), palette }
    }

    fn sections(&self) -> impl Iterator<Item = &[Find]> {
        self.finds.chunk_by(|a, b| a.kind == b.kind)
    }

    fn header(&self, page: &mut impl Write) -> fmt::Result {
        let census = self.census;
        let objects =
            census.objects.values().fold(0_u64, |total, &count| total.saturating_add(count));
        write!(page, "<header><h1>{}</h1>", escaped(&title(&census.rule)))?;
        let (description, objects) = (escaped(&census.description()), with_commas(objects));
        write!(page, "<p class=\"dim\">{description}: {objects} objects</p>")?;
        if let Some(remark) = census.remarks().first().filter(|_| census.abandoned.is_some()) {
            write!(page, "<p class=\"warning\">{}</p>", escaped(remark))?;
        }
        page.write_str("<nav>")?;
        for section in self.sections() {
            let (kind, count) = (section[0].kind, section.len());
            let name = if count == 1 { kind.to_string() } else { plural(kind).to_lowercase() };
            write!(
                page,
                "<a href=\"#lidka-{}\"><b>{}</b>{name}</a>",
                kind as u8,
                with_commas(count)
            )?;
        }
        page.write_str("<label><input type=\"checkbox\"> Pause</label></nav>")?;
        if self.finds.iter().any(|find| find.is_rare) {
            page.write_str(
                "<p class=\"dim\" style=\"margin-top:16px\"><mark>rare</mark> marks what turns up less than once in a million \
                 random soups of Life without symmetry.</p>",
            )?;
        } else if self.finds.is_empty() {
            page.write_str("<p class=\"warning\">Nothing was found.</p>")?;
        }
        page.write_str("</header>\n")
    }

    fn section(&self, page: &mut impl Write, finds: &[Find]) -> fmt::Result {
        let kind = finds[0].kind;
        let class = if kind == FindKind::StillLife { "groups plain" } else { "groups" };
        write!(
            page,
            "<section><h2 id=\"lidka-{}\">{}</h2><div class=\"{class}\">",
            kind as u8,
            plural(kind)
        )?;
        for group in finds.chunk_by(|a, b| group_of(a) == group_of(b)) {
            page.write_str("<div>")?;
            if let Some(name) = group_of(&group[0]) {
                let count = (group.len() > 1)
                    .then(|| format!(" <small>{} kinds</small>", with_commas(group.len())));
                write!(page, "<h3>{name}{}</h3>", count.unwrap_or_default())?;
            }
            let most = if self.is_excerpt { SHOWN_IN_AN_EXCERPT } else { SHOWN_IN_A_PAGE };
            let (shown, others) = group.split_at(group.len().min(most));
            self.cards(page, shown)?;
            let more = format!("{} more, which are commoner", with_commas(others.len()));
            if self.is_excerpt && !others.is_empty() {
                write!(page, "<p class=\"dim\">{more}</p>")?;
            } else if !others.is_empty() {
                write!(page, "<details class=\"more\"><summary>{more}</summary>")?;
                self.cards(page, others)?;
                page.write_str("</details>")?;
            }
            page.write_str("</div>")?;
        }
        page.write_str("</div></section>\n")
    }

    fn cards(&self, page: &mut impl Write, finds: &[Find]) -> fmt::Result {
        page.write_str("<div class=\"cards\">")?;
        finds.iter().try_for_each(|find| self.card(page, find))?;
        page.write_str("</div>")
    }

    fn card(&self, page: &mut impl Write, find: &Find) -> fmt::Result {
        let object = self.census.object(&find.apgcode);
        let picture = object.as_ref().zip(self.stepper.as_ref()).and_then(|(object, stepper)| {
            picture::draw(Cells::of(object, &stepper.budget).ok()?, find, stepper, &self.palette)
        });
        page.write_str(if find.is_rare { "<article class=\"rare\">" } else { "<article>" })?;
        page.write_str(&picture.unwrap_or_default())?;
        let (apgcode, name) = (escaped(&find.apgcode), escaped(find.name.unwrap_or(&find.apgcode)));
        let facts = match (find.kind, &object) {
            (FindKind::StillLife, Some(object)) => {
                format!("{} cells", with_commas(object.population()))
            }
            (FindKind::Spaceship | FindKind::Oscillator, Some(object)) => {
                format!(
                    "Period {}, {} cells",
                    with_commas(find.period),
                    with_commas(object.population())
                )
            }
            _ => format!("Period {}", with_commas(find.period)),
        };
        let mark = if find.is_rare { "<mark>rare</mark>" } else { "" };
        write!(page, "<div>{mark}<h4 title=\"{name}\">{name}</h4><p class=\"dim\">{facts}</p>")?;
        let times = match find.count {
            1 => "once".into(),
            2 => "twice".into(),
            count => with_commas(count) + " times",
        };
        write!(page, "<p>Seen {times}</p><details><summary>RLE and soup</summary>")?;
        if let Some(object) = object {
            write!(page, "<pre>{}</pre>", escaped(&given::rle(&object)))?;
        }
        write!(page, "Apgcode<pre>{apgcode}</pre>")?;
        if let Some(id) = self.census.samples(&find.apgcode).first() {
            write!(page, "Soup{}", self.soup(id))?;
        }
        page.write_str("</details></div></article>\n")
    }

    /// The name that opens a soup in Lidka, and its cells for any other program.
    fn soup(&self, id: &str) -> String {
        let prefix = if self.census.is_of_patterns() { "" } else { "soup:" };
        let rle = self.census.soup(id).map(|soup| given::rle(&soup));
        let id = escaped(&self.census.full_id(id));
        format!("<pre>{prefix}{id}</pre><pre>{}</pre>", escaped(&rle.unwrap_or_default()))
    }

    fn records(&self, page: &mut impl Write) -> fmt::Result {
        let census = self.census;
        if census.longest_lived().is_empty() {
            return Ok(());
        }
        page.write_str("<section><h2>Records</h2><div class=\"records\">")?;
        for (name, soups) in [
            ("Longest-lived", census.longest_lived()),
            ("Longest to die out", census.diehards()),
            ("Largest ashes", census.largest()),
        ] {
            if soups.is_empty() {
                continue;
            }
            write!(
                page,
                "<div><h3>{name}</h3><table><tr><th>Soup</th><th>Lifespan</th><th>Final population</th></tr>"
            )?;
            for LongLived { id, lifespan, final_population } in soups {
                write!(
                    page,
                    "<tr><td><details><summary>{}</summary>{}</details></td>",
                    escaped(id),
                    self.soup(id)
                )?;
                write!(
                    page,
                    "<td>{}</td><td>{}</td></tr>",
                    with_commas(lifespan),
                    with_commas(final_population)
                )?;
            }
            page.write_str("</table></div>")?;
        }
        page.write_str("</div></section>\n")
    }
}

impl Display for Report<'_> {
    fn fmt(&self, page: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Without the last two classes, Jupyter typesets whatever lies between two dollar signs.
        write!(
            page,
            "<div class=\"lidka-report tex2jax_ignore mathjax_ignore\"><style>{STYLE}</style>{GRID}"
        )?;
        self.header(page)?;
        self.sections().try_for_each(|finds| self.section(page, finds))?;
        self.records(page)?;
        page.write_str("<footer>")?;
        for remark in self.census.remarks().iter().skip(self.census.abandoned.iter().len()) {
            write!(page, "<p>{}</p>", escaped(remark))?;
        }
        page.write_str("<p>Made with Lidka. Apgcodes are those of Catagolue.</p></footer></div>")
    }
}

fn title(rule: &Rule) -> String {
    let is_this =
        |&(_, spelling): &(&str, &str)| spelling.parse().is_ok_and(|named: Rule| named == *rule);
    match Rule::named().find(is_this) {
        Some((name, _)) => format!("What lives in {name} ({rule})"),
        None => format!("What lives in {rule}"),
    }
}

/// The heading that a find comes under, among those of its kind.
fn group_of(find: &Find) -> Option<String> {
    match find.kind {
        FindKind::Spaceship | FindKind::Puffer => {
            Some(find.speed().unwrap_or_else(|| "Speed unknown".into()))
        }
        FindKind::Oscillator | FindKind::Gun => {
            Some(format!("Period {}", with_commas(find.period)))
        }
        FindKind::LinearGrowth | FindKind::StillLife => None,
    }
}

fn plural(kind: FindKind) -> &'static str {
    match kind {
        FindKind::Spaceship => "Spaceships",
        FindKind::Oscillator => "Oscillators",
        FindKind::Gun => "Guns",
        FindKind::Puffer => "Puffers",
        FindKind::LinearGrowth => "Other linear growth",
        FindKind::StillLife => "Still lifes",
    }
}

/// Text as it must be written in an element or a quoted attribute.
fn escaped(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;")];
    entities.iter().fold(text.into(), |text, &(symbol, entity)| text.replace(symbol, entity))
}
