//! Reads git's account of a failed fetch or push, and names the cause and the next step.

use super::command::sentence;
use super::{Remote, Route, failed, said};
use crate::model::{Problem, ProblemCode};
use crate::process::{Output, clean_line};

const TOO_MANY: &[&str] = &["error: 429", "http 429", "rate limit"];
const BAD_LOGIN: &[&str] = &[
    "error: 401",
    "http 401",
    "authentication failed",
    "could not read username",
    "could not read password",
    "git credentials for",
];
const BAD_KEY: &[&str] = &["permission denied (", "host key verification failed"];
const FORBIDDEN: &[&str] = &["error: 403", "http 403", "denied to ", "saml sso", "marked as read only"];
const NO_REPOSITORY: &[&str] =
    &["repository not found", "/' not found", "does not appear to be a git repository", "error: 301"];
const NO_COMMIT: &[&str] = &["not our ref", "unadvertised object"];
/// Git says "unable to access" only of its first request, which changes nothing.
const NOT_REACHED: &[&str] =
    &["unable to access '", "ssh: connect to host", "ssh: could not resolve", "cannot run ssh"];
const DROPPED: &[&str] = &[
    "rpc failed",
    "hung up",
    "early eof",
    "unexpected disconnect",
    "could not read from remote",
    "dial tcp",
];

/// A request that changes nothing on the branch. `what` completes "Git could not …".
pub(super) fn of_read(what: &str, route: &Route, output: &Output) -> Problem {
    let problem = failed(what, output);
    if problem.code == ProblemCode::Storage || mentions(output, NO_COMMIT) {
        problem
    } else if mentions(output, &["couldn't find remote ref"]) {
        let cause = format!("The branch {} is no longer in {}.", route.remote.branch, route.remote.repo.name);
        Problem::new(ProblemCode::NotFound, cause, "Restore the branch on GitHub, then try again.")
    } else if let Some(known) = before_any_change(route, output) {
        known
    } else if output.timed_out || mentions(output, DROPPED) {
        unreachable(route, output)
    } else {
        problem
    }
}

pub(super) fn of_push(route: &Route, output: &Output) -> Problem {
    let stdout = String::from_utf8_lossy(&output.stdout);
    // The porcelain line is "!", the refs and a summary, separated by tabs.
    let summary = stdout.lines().find_map(|line| line.strip_prefix("!\t")?.split('\t').nth(1));
    let summary = clean_line(summary.unwrap_or_default());
    let lost_race = ["but expected", "incorrect old value", "unable to resolve reference"];
    let is_rejected = summary.starts_with("[remote rejected]");
    if summary.starts_with("[rejected]") || is_rejected && mentions(output, &lost_race) {
        let cause = format!("The branch {} has moved or was deleted since the preview.", route.remote.branch);
        return Problem::new(ProblemCode::BranchMoved, cause, "Nothing was pushed. Look at the new preview.");
    }
    if is_rejected {
        return rejected(&route.remote, summary.trim_start_matches("[remote rejected]"), output);
    }
    before_any_change(route, output).unwrap_or_else(|| unknown(&said(output)))
}

pub(super) fn unknown(reason: &str) -> Problem {
    let cause = format!("The push ended with no clear answer: {reason}");
    let next_step = "Publish again; Redress first asks the remote whether the push arrived.";
    Problem::new(ProblemCode::OutcomeUnknown, cause, next_step)
}

fn rejected(remote: &Remote, summary: &str, output: &Output) -> Problem {
    let told = output.tail.iter().filter_map(|line| line.strip_prefix("remote:"));
    let reason = sentence(told.chain([summary]));
    let advice = (remote.advice)(remote.token.as_ref(), Some(&reason));
    let next_step =
        advice.unwrap_or("Nothing was pushed. Correct what the remote names, then publish again.");
    Problem::new(ProblemCode::Refused, format!("{} refused the push: {reason}", remote.repo.name), next_step)
}

fn before_any_change(route: &Route, output: &Output) -> Option<Problem> {
    let (remote, name) = (&route.remote, &route.remote.repo.name);
    let (code, cause, next_step) = if mentions(output, TOO_MANY) {
        (ProblemCode::RateLimited, format!("{name} is limiting requests"), "Wait a minute, then try again.")
    } else if mentions(output, BAD_LOGIN) {
        let what = if route.has_token { "did not accept your token" } else { "asks for a login" };
        let next_step = "Sign in again with a token that can use it.";
        return Some(Problem::new(ProblemCode::SignedOut, format!("{name} {what}."), next_step));
    } else if mentions(output, BAD_KEY) {
        let next_step = "Check that your clone can fetch, and that your key is in ssh-agent.";
        (ProblemCode::Refused, format!("SSH could not sign in to {name}"), next_step)
    } else if mentions(output, FORBIDDEN) {
        let advice = (remote.advice)(remote.token.as_ref().filter(|_| route.has_token), None);
        let next_step = advice
            .unwrap_or("Use a token with write access to its contents, authorised for the organisation.");
        (ProblemCode::Refused, format!("{name} refused access"), next_step)
    } else if mentions(output, NO_REPOSITORY) {
        let next_step = "Sync again in case it was renamed, and check that your account can see it.";
        (ProblemCode::NotFound, format!("The repository {name} was not found"), next_step)
    } else if mentions(output, NOT_REACHED) {
        return Some(unreachable(route, output));
    } else {
        return None;
    };
    Some(Problem::new(code, format!("{cause}: {}", said(output)), next_step))
}

fn unreachable(route: &Route, output: &Output) -> Problem {
    let cause = format!("Git could not reach {}: {}", route.real_url, said(output));
    Problem::new(ProblemCode::Unreachable, cause, "Check your network, VPN and proxy, then try again.")
}

fn mentions(output: &Output, signs: &[&str]) -> bool {
    let text = output.tail.join("\n").to_lowercase();
    signs.iter().any(|sign| text.contains(sign))
}
