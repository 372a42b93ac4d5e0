//! What the automatic choice of engine costs, beside the best choice that a user could have made.

use std::path::Path;

use anyhow::{Context, Result};

use super::session::Session;
use super::survey;
use super::table::{seconds, times, verdict};
use super::workloads::OPEN_PLANE;

const COLUMNS: &[&str] = &["    auto", "Best engine", "Its time", " Ratio", "      At most"];
const MOST: f64 = 1.25;
/// Shorter runs are over before a race could be held.
const SHORTEST_SECONDS: f64 = 0.1;

pub fn run(session: &mut Session) {
    session.report.table("The chooser", COLUMNS);
    for race in OPEN_PLANE {
        session.row("chooser", race.workload.name, |session| {
            let Some(file) = session.file(race.workload.source)? else { return Ok(None) };
            compare(session, &file, race.workload.generations)
        });
    }
    if session.args.filter.iter().any(|word| word.starts_with("choices")) {
        for row in survey::rows() {
            let file = session.args.golly.pattern(row.file);
            session.row("choices", row.file, |session| compare(session, &file, row.generations));
        }
    }
}

fn compare(session: &Session, file: &Path, generations: u64) -> Result<Option<Vec<String>>> {
    let auto = session.time_lidka(file, generations, &["--engine", "auto"])?;
    if auto.seconds < SHORTEST_SECONDS {
        return Ok(Some(vec![seconds(auto.seconds)]));
    }
    let limit = (2.0 * auto.seconds).ceil() as u64;
    let mut forced = Vec::new();
    for engine in ["dense", "tiles", "changes", "hash", "stream"] {
        // An engine that cannot run the pattern is no rival.
        let timing = session.time_lidka_within(limit, file, generations, &["--engine", engine]);
        forced.extend(timing.ok().flatten());
    }
    let best = forced
        .iter()
        .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
        .context("every engine ran out of time")?;
    best.ensure_agrees_with("auto", &auto.population)?;
    let ratio = auto.seconds / best.seconds;
    Ok(Some(vec![
        seconds(auto.seconds),
        best.engine.clone(),
        seconds(best.seconds),
        times(ratio),
        format!("{MOST}×: {}", verdict(ratio <= MOST)),
    ]))
}
