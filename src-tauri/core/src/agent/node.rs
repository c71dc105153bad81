//! Recognises a failure that an old Node may have caused. Node itself reports only a syntax error.

use std::time::Duration;

use super::Launch;
use crate::model::Problem;
use crate::process::Program;
use crate::trace::OrLog;

const LIMIT: Duration = Duration::from_secs(10);

/// It is asked only after a failure, since an agent's program may bring a Node of its own.
pub(super) async fn blame_if_old(launch: &Launch, problem: Problem) -> Problem {
    let Some(needed) = launch.node else { return problem };
    let output = Program::new(&launch.environment, "node").arg("--version").limit(LIMIT).run().await.or_log();
    let major = output.and_then(|it| it.text().strip_prefix('v')?.split('.').next()?.parse::<u32>().ok());
    let Some(major) = major.filter(|major| *major < needed) else { return problem };
    let cause = format!(
        "{} needs Node {needed} or newer, and PATH has Node {major}. {}",
        launch.title, problem.cause
    );
    let next_step = format!("Make Node {needed} or newer your shell's default, and start Redress again.");
    Problem::new(problem.code, cause, next_step)
}
