mod jobs;
mod text;
mod tools;
mod unknown;

use super::{Diagnosis, Log};
use crate::rules::credentials::Known;

const EXIT: &str = "##[error]Process completed with exit code 1.\n";

fn diagnose(log: &str) -> Diagnosis {
    Log::from(log).diagnose(&Known::default())
}

fn step(command: &str, output: &str) -> String {
    format!("##[group]Run {command}\n{command}\nshell: bash -e {{0}}\n##[endgroup]\n{output}\n")
}

/// As GitHub Actions stores it, with errors that do no harm before and after.
fn on_actions(output: &str) -> String {
    let before =
        step("make setup", "##[error]notice\nsetup.c:1:1: error: probe\ncurl: (6) Could not resolve host: a");
    let log = format!("{before}{}{EXIT}Post job cleanup.\nfatal: no cache\n", step("make test", output));
    log.lines().flat_map(|line| ["2030-01-31T10:00:00.0000000Z ", line, "\r\n"]).collect()
}
