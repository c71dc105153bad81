//! Takes the secrets out of a diagnosis, and writes it as text.

use std::env::consts::{ARCH, OS};
use std::path::{MAIN_SEPARATOR, Path};

use regex::regex;

use crate::process::clean_line;
use crate::rules::credentials::{self, HIDDEN, Known};
use crate::wire::{Diagnosis, Diagnostic, DiagnosticStatus};

/// No check sets out to show a secret, but other programs' messages are quoted.
pub fn finish(mut checks: Vec<Diagnostic>, mut secrets: Vec<String>, home: Option<&Path>) -> Diagnosis {
    // A placeholder such as "x" would match nearly everything.
    secrets.retain(|secret| secret.len() >= 4);
    secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    let mut lines = vec![format!("Redress {} on {OS} {ARCH}", env!("CARGO_PKG_VERSION"))];
    for check in &mut checks {
        for text in [&mut check.name, &mut check.detail].into_iter().chain(check.remedy.as_mut()) {
            *text = scrubbed(text, &secrets, home);
        }
        let status = match check.status {
            DiagnosticStatus::Ok => "ok",
            DiagnosticStatus::Unused => "unused",
            DiagnosticStatus::Untried => "untried",
            DiagnosticStatus::Warning => "warning",
            DiagnosticStatus::Failed => "FAILED",
        };
        lines.push(format!("{status:8} {}: {}", check.name, check.detail));
        // The link that authorises single sign-on holds a code of its own.
        lines.extend(check.remedy.iter().map(|remedy| format!("{:8} {}", "", without_queries(remedy))));
    }
    Diagnosis { checks, report: lines.join("\n") + "\n" }
}

fn scrubbed(text: &str, secrets: &[String], home: Option<&Path>) -> String {
    // The login in a URL, or the value that is assigned to a name such as API_KEY.
    let secret = regex!(r"(?<start>://)[^\s/]+(?<end>@)|(?<name>(?i:key|token|secret|password)\w*=)\S+");
    let text =
        secrets.iter().fold(text.replace(['\n', '\r'], " "), |text, it| text.replace(it.as_str(), HIDDEN));
    let text = credentials::mask(&text, &Known::default());
    let text = clean_line(&secret.replace_all(&text, format!("${{start}}${{name}}{HIDDEN}${{end}}")));
    // The home folder's name is usually the person's.
    match home.filter(|home| home.parent().is_some()) {
        Some(home) => text.replace(&home.join("").display().to_string(), &format!("~{MAIN_SEPARATOR}")),
        None => text,
    }
}

fn without_queries(text: &str) -> String {
    let words = text
        .split(' ')
        .map(|word| word.split_once('?').filter(|_| word.contains("://")).map_or(word, |it| it.0));
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;
    use crate::model::Problem;
    use crate::wire::DiagnosticArea;

    #[test]
    fn a_report_holds_no_secret_that_a_message_quotes() {
        let cause = "plain-secret http://me:p@ss@proxy:1/ API_KEY=abc ghp_0123456789abcdefghijKLM /home/me/a";
        let problem = Problem::blocked(cause, "Open https://git.example/sso?request=1 now.");
        let checks = vec![Diagnostic::of(DiagnosticArea::Files, "A", Err(problem))];
        let report =
            finish(checks, vec!["plain-secret".into(), "x".into()], Some(Path::new("/home/me"))).report;
        assert_eq!(
            report.lines().skip(1).collect::<Vec<_>>(),
            [
                "FAILED   A: [hidden] http://[hidden]@proxy:1/ API_KEY=[hidden] [hidden] ~/a",
                "         Open https://git.example/sso now.",
            ]
        );
    }
}
