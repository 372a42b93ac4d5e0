//! What Python adds: the cost of a call, arrays in and out, and large runs beside the command line.

use std::cell::OnceCell;

use anyhow::{Context, Result, anyhow};

use super::session::{SEED, Session, Timing};
use super::table::{figure, seconds, times, verdict};
use crate::python::Environment;

const COLUMNS: &[&str] = &["      Time", "                             Target"];

const MOST_MICROSECONDS_A_STEP: f64 = 5.0;
const MOST_MILLISECONDS_AN_ARRAY: f64 = 30.0;
const MOST_TIMES_THE_COMMAND_LINE: f64 = 1.1;

const ARRAYS: [(&str, &[&str]); 5] = [
    ("4096x4096 uint8 in", &["array-in", "uint8", "C"]),
    ("4096x4096 bool in", &["array-in", "bool", "C"]),
    ("4096x4096 int64 in", &["array-in", "int64", "C"]),
    ("4096x4096 Fortran in", &["array-in", "uint8", "F"]),
    ("4096x4096 out", &["array-out"]),
];
/// Each with its pattern, rule and generations.
const RUNS: [(&str, &str, &str, u64); 2] = [
    ("Run of a 4096x4096 torus", "random:4096x4096", "B3/S23:T4096,4096", 50_000),
    ("Run of a 4096x4096 soup", "random:4096x4096", "B3/S23", 50_000),
];

pub fn run(session: &mut Session) {
    // These rows need Python and a build of their own, so they run only when named.
    if !session.args.filter.iter().any(|word| word.to_lowercase().starts_with("python")) {
        return;
    }
    session.report.table("Python", COLUMNS);
    let environment = OnceCell::new();
    let time = |session: &Session, job: &[&str]| {
        let environment = environment.get_or_init(|| Environment::with_package("release"));
        time(session, environment.as_ref().map_err(|error| anyhow!("{error:#}"))?, job)
    };

    for pattern in ["glider", "pulsar"] {
        session.row("python", &format!("Step of a {pattern}"), |session| {
            Ok(under(
                time(session, &["step", pattern])?.seconds * 1e6,
                MOST_MICROSECONDS_A_STEP,
                "µs",
            ))
        });
    }
    for (name, job) in ARRAYS {
        session.row("python", name, |session| {
            Ok(under(time(session, job)?.seconds * 1e3, MOST_MILLISECONDS_AN_ARRAY, "ms"))
        });
    }
    for (name, pattern, rule, generations) in RUNS {
        session.row("python", name, |session| {
            let python = time(session, &["run", &generations.to_string(), pattern, rule])?;
            let program =
                session.time_lidka(pattern, generations, &["--rule", rule, "--seed", SEED])?;
            python.ensure_agrees_with("the command line", &program.population)?;
            let ratio = python.seconds / program.seconds;
            let is_met = verdict(ratio <= MOST_TIMES_THE_COMMAND_LINE);
            let target =
                format!("{} lidka run, for {MOST_TIMES_THE_COMMAND_LINE}×: {is_met}", times(ratio));
            Ok(Some(vec![seconds(python.seconds), target]))
        });
    }
}

/// The script times itself, which leaves out the interpreter's start.
fn time(session: &Session, environment: &Environment, job: &[&str]) -> Result<Timing> {
    let mut command = environment.command("python");
    let timing = session.fastest(command.arg("benches/speed.py").args(job), |finished| {
        let (seconds, population) =
            finished.stdout.trim().split_once(' ').context("a figure is missing")?;
        Ok(Timing {
            seconds: seconds.parse()?,
            ..Timing::new(finished, population.into(), "Python".into())
        })
    })?;
    timing.with_context(|| format!("Python took over {} s", session.args.limit))
}

fn under(time: f64, most: f64, unit: &str) -> Option<Vec<String>> {
    Some(vec![
        format!("{} {unit}", figure(time)),
        format!("under {most} {unit}: {}", verdict(time < most)),
    ])
}
