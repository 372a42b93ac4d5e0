//! Large constructions run for a long time, against Golly 5.

use anyhow::Context;

use super::session::Session;
use super::table::{generations, mebibytes, seconds, times, verdict};
use crate::golly::Algorithm;

const COLUMNS: &[&str] =
    &["Generations", "    Lidka", "  bgolly", "vs bgolly", "       Target", "  Memory", "bgolly's"];

/// Each name, file, power of two to run it to, algorithm, and how many times faster Lidka aims to be.
const ROWS: [(&str, &str, u32, Algorithm, f64); 5] = [
    ("Lisp in Varlife", "lisp-print.mc.gz", 24, Algorithm::RuleLoader, 12.0),
    ("Lisp in Life", "lisp-print-in-life.mc.gz", 30, Algorithm::HashLife, 15.0),
    ("Caterloopillar", "caterloopillar-c17.mc.gz", 36, Algorithm::HashLife, 9.0),
    ("Pi calculator", "pi.mc.gz", 31, Algorithm::HashLife, 6.3),
    ("Mersenne gun", "mersenne-44497.mc.gz", 28, Algorithm::HashLife, 2.0),
];

pub fn run(session: &mut Session) {
    if !session.args.filter.iter().any(|word| word.starts_with("long-runs")) {
        return;
    }
    session.report.table("Long runs", COLUMNS);
    for (name, file, generations_log2, algorithm, target) in ROWS {
        session.row("long-runs", name, |session| {
            let Some(folder) = &session.args.patterns else { return Ok(None) };
            let (file, until) = (folder.join(file), 1 << generations_log2);
            // Varlife.rule lies beside the patterns. Lidka looks there unasked; Golly needs the slash.
            let rules = folder.join("");
            let lidka = session.time_lidka(&file, until, &[])?;
            let options = ["-M", "8000", "-s", &rules.to_string_lossy()];
            let golly = session.time_golly_with(algorithm, &options, &file, until)?;
            let golly = golly.context("bgolly ran out of time")?;
            lidka.ensure_agrees_with("bgolly", &golly.population)?;
            let ratio = golly.seconds / lidka.seconds;
            Ok(Some(vec![
                generations(until),
                seconds(lidka.seconds),
                seconds(golly.seconds),
                times(ratio),
                format!("{target}×: {}", verdict(ratio >= target)),
                mebibytes(lidka.peak_bytes),
                mebibytes(golly.peak_bytes),
            ]))
        });
    }
}
