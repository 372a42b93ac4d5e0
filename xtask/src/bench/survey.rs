//! Every pattern of Golly's collection that takes any time, against Golly's best algorithm for it.

use std::fs;

use anyhow::{Context, Result};

use super::session::{Session, Timing};
use super::table::{generations, seconds, times};
use crate::golly::Algorithm;

const COLUMNS: &[&str] = &["Generations", " Engine", "    Lidka", "  bgolly", "vs bgolly"];
const SUMMARY_COLUMNS: &[&str] = &["Rows", "Geometric mean", " Worst", "Under 1×", "Under 2×"];
/// Each file, how far to run it, and Golly's algorithm. They need Golly 5's collection.
const ROWS: &str = include_str!("survey.tsv");

pub struct Row {
    pub file: &'static str,
    pub generations: u64,
    algorithm: Algorithm,
}

pub fn rows() -> impl Iterator<Item = Row> {
    ROWS.lines().skip(1).map(|line| {
        let [file, generations, algorithm] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line} does not have three columns")
        };
        let generations = generations.parse().expect("the second column is a number");
        Row { file, generations, algorithm: Algorithm::named(algorithm).expect("Golly has it") }
    })
}

pub fn run(session: &mut Session) {
    if !session.args.filter.iter().any(|word| word.starts_with("survey")) {
        return;
    }
    session.report.table("The survey", COLUMNS);
    let mut ratios = Vec::new();
    for row in rows() {
        session.row("survey", row.file, |session| {
            let Some((lidka, golly)) = race(session, &row)? else { return Ok(None) };
            let ratio = golly.seconds / lidka.seconds;
            ratios.push((row.algorithm, ratio));
            let figures = [seconds(lidka.seconds), seconds(golly.seconds), times(ratio)];
            Ok(Some(
                [generations(row.generations), lidka.engine].into_iter().chain(figures).collect(),
            ))
        });
    }
    session.report.table("The survey, by Golly's algorithm", SUMMARY_COLUMNS);
    for class in Algorithm::ALL.map(Some).into_iter().chain([None]) {
        let of_class =
            ratios.iter().filter(|(algorithm, _)| class.is_none_or(|it| it == *algorithm));
        let ratios: Vec<f64> = of_class.map(|&(_, ratio)| ratio).collect();
        if !ratios.is_empty() {
            session.report.row(class.map_or("All", Algorithm::name), summary(&ratios));
        }
    }
}

fn race(session: &Session, row: &Row) -> Result<Option<(Timing, Timing)>> {
    let file = session.args.golly.pattern(row.file);
    if !fs::exists(&file)? {
        return Ok(None);
    }
    let lidka = session.time_lidka(&file, row.generations, &[])?;
    // On a bounded grid Golly goes a generation at a time, and would print each.
    let step = row.generations.to_string();
    let prints_each = !row.algorithm.hashes() || lidka.rule.contains(':');
    let options = ["-M", "4000", "-i", &step];
    let options = &options[..if prints_each { 4 } else { 2 }];
    let golly = session.time_golly_with(row.algorithm, options, &file, row.generations)?;
    let golly = golly.context("bgolly ran out of time")?;
    lidka.ensure_agrees_with("bgolly", &golly.population)?;
    Ok(Some((lidka, golly)))
}

fn summary(ratios: &[f64]) -> Vec<String> {
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let worst = ratios.iter().copied().fold(f64::INFINITY, f64::min);
    let under = |limit| ratios.iter().filter(|&&ratio| ratio < limit).count().to_string();
    vec![ratios.len().to_string(), times(mean), times(worst), under(1.0), under(2.0)]
}
