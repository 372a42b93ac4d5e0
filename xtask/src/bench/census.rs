//! Soups a second beside apgsearch, how that grows with threads, and whether memory stays flat.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::session::{Session, Timing};
use super::table::{mebibytes, seconds, times, verdict};

const COLUMNS: &[&str] = &[
    "     Soups",
    "    Time",
    "Soups a second",
    "  Memory",
    "apgsearch",
    "                        Target",
];

const LEAST_GAIN_FROM_TWO_THREADS: f64 = 1.9;
const SOUPS: u64 = 300_000;
const MANY_SOUPS: u64 = 10_000_000;
/// The peak is set by the largest single soup, and a longer search meets larger ones.
const MOST_MEMORY_GROWTH: f64 = 2.0;
/// The two counts of objects may differ by this share, since apgsearch counts puffers' trails.
const MOST_DISAGREEMENT: f64 = 0.1;

/// Each with its rule in Catagolue's spelling, its symmetry, its number of soups, and the lead to
/// have over apgsearch on one thread. Where apgsearch is slow, there are few soups.
const RACES: [(&str, &str, &str, u64, f64); 6] = [
    ("Life, one thread", "b3s23", "C1", SOUPS, 4.0),
    ("Life, D2_+1", "b3s23", "D2_+1", 100_000, 2.0),
    ("Life, D8_1", "b3s23", "D8_1", 50_000, 2.0),
    ("HighLife", "b36s23", "C1", 1_000, 2.0),
    ("tlife", "b3s2-i34q", "C1", 10_000, 2.0),
    ("Frogs", "g3b34s12", "C1", 20_000, 2.0),
];

pub fn run(session: &mut Session) {
    session.report.table("Soup census", COLUMNS);
    for (name, rule, symmetry, soups, least_lead) in RACES {
        session.row("census", name, |session| {
            let run = time(session, rule, symmetry, soups, 1)?;
            let Some(peer) = time_apgsearch(session, rule, symmetry, soups)? else {
                return Ok(cells(soups, &run, None, String::new()));
            };
            let [own, others] = [&run, &peer].map(|timing| timing.population.parse::<f64>());
            let (own, others) = (own?, others.context("apgsearch printed no number")?);
            ensure!(
                (own / others - 1.0).abs() <= MOST_DISAGREEMENT,
                "{own} objects, but apgsearch has {others}"
            );
            let lead = peer.seconds / run.seconds;
            let target =
                format!("{}, for {least_lead}×: {}", times(lead), verdict(lead >= least_lead));
            Ok(cells(soups, &run, Some(&peer), target))
        });
    }
    let life = |session: &Session, soups, threads| time(session, "b3s23", "C1", soups, threads);
    session.row("census", "Life, two threads", |session| {
        let soups = MANY_SOUPS / 10;
        let (one, two) = (life(session, soups, 1)?, life(session, soups, 2)?);
        two.ensure_agrees_with("one thread", &one.population)?;
        let gain = one.seconds / two.seconds;
        let is_met = verdict(gain >= LEAST_GAIN_FROM_TWO_THREADS);
        Ok(cells(
            soups,
            &two,
            None,
            format!("{}, for {LEAST_GAIN_FROM_TWO_THREADS}×: {is_met}", times(gain)),
        ))
    });
    session.row("census", "Ten million soups", |session| {
        let (few, many) = (life(session, MANY_SOUPS / 10, 2)?, life(session, MANY_SOUPS, 2)?);
        let is_flat = verdict(many.peak_bytes as f64 <= few.peak_bytes as f64 * MOST_MEMORY_GROWTH);
        Ok(cells(
            MANY_SOUPS,
            &many,
            None,
            format!("{} for a tenth: {is_flat}", mebibytes(few.peak_bytes)),
        ))
    });
}

/// The timing's population is the number of objects.
fn time(session: &Session, rule: &str, symmetry: &str, soups: u64, threads: u32) -> Result<Timing> {
    let mut command = session.lidka.census(soups);
    command.args(["--rule", rule, "--symmetry", symmetry, "--threads", &threads.to_string()]);
    command.args(session.args.cpu.iter().flat_map(|level| ["--cpu", level]));
    let limit = session.args.limit * soups.div_ceil(MANY_SOUPS / 10);
    let timing = session.fastest_within(limit, &mut command, |finished| {
        let census: Value = serde_json::from_str(&finished.stdout)?;
        ensure!(census["soups"] == soups, "some soups are missing");
        let counts = census["objects"].as_object().context("a field is missing")?.values();
        Ok(Timing::new(
            finished,
            counts.filter_map(Value::as_u64).sum::<u64>().to_string(),
            "census".into(),
        ))
    })?;
    timing.with_context(|| format!("Lidka took over {limit} s"))
}

/// `None` if no program was given, it lacks this rule, or it ran out of time.
fn time_apgsearch(
    session: &Session,
    rule: &str,
    symmetry: &str,
    soups: u64,
) -> Result<Option<Timing>> {
    let args = session.args;
    let Some(program) = args.apgsearch.as_ref().filter(|_| !args.no_peers && !args.only_golly)
    else {
        return Ok(None);
    };
    let mut command = Command::new(program);
    command.args([rule, symmetry, "lidka_", &soups.to_string()]);
    let timing = session.fastest(&mut command, |finished| {
        let objects = finished.stdout.lines().last().unwrap_or_default().trim();
        Ok(Timing::new(finished, objects.into(), "apgsearch".into()))
    })?;
    Ok(timing.filter(|timing| !timing.population.is_empty()))
}

fn cells(soups: u64, run: &Timing, peer: Option<&Timing>, target: String) -> Option<Vec<String>> {
    let rate = |timing: &Timing| format!("{:.0}", soups as f64 / timing.seconds);
    let (time, memory) = (seconds(run.seconds), mebibytes(run.peak_bytes));
    Some(vec![
        soups.to_string(),
        time,
        rate(run),
        memory,
        peer.map(rate).unwrap_or_default(),
        target,
    ])
}
