//! Writing to standard output and standard error. Nothing else in this crate does.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use redress_core::model::Problem;
use redress_core::reading::to_terminal;
use redress_core::trace::OrLog;
use serde_json::{Value, json};

use crate::Page;
use crate::report::{Report, Status};

/// This version changes only when a field is removed or changes its meaning.
const JSON_VERSION: u32 = 1;

#[derive(Clone, Copy)]
pub struct Output {
    pub is_json: bool,
}

impl Output {
    /// Prints a part of the answer before the command ends. Under `--json` the value holds it instead.
    pub fn show(self, page: &Page) {
        if !self.is_json {
            print(&page.render(has_colour(&io::stdout()))).or_log();
        }
    }

    /// Whether what `show` prints is in front of the person.
    pub fn is_seen(self) -> bool {
        !self.is_json && io::stdout().is_terminal()
    }

    pub fn finish(self, command: Option<&str>, report: Report) -> ExitCode {
        let code = match report.status {
            Status::Ok => 0,
            Status::Partial | Status::Failed => 1,
            Status::Usage => 2,
        };
        let printed = if self.is_json {
            print(&format!("{}\n", escaped(&envelope(command, report))))
        } else {
            let printed = print(&report.page.render(has_colour(&io::stdout())));
            let told = report.summary.as_ref().unwrap_or(&report.problems);
            told.iter().for_each(|problem| tell_problem("error", problem));
            printed
        };
        match printed {
            // A reader such as `head` may stop early.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                tell(&Page::of(format!("error: The answer could not be written: {error}.")));
                ExitCode::FAILURE
            }
            Ok(()) | Err(_) => ExitCode::from(code),
        }
    }
}

/// Writes to standard error, where a failure has nowhere to be reported.
pub fn tell(page: &Page) {
    io::stderr().write_all(page.render(has_colour(&io::stderr())).as_bytes()).or_log();
}

pub fn tell_problem(label: &str, problem: &Problem) {
    tell(&Page::of(format!("{label}: {}\n{}", problem.cause.trim_end(), problem.next_step)));
}

/// Leaves the cursor after the question.
pub fn ask(question: &str) {
    io::stderr().write_all(to_terminal(question).as_bytes()).or_log();
}

fn print(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush())
}

fn has_colour(stream: &impl IsTerminal) -> bool {
    let variable = |name| std::env::var(name).unwrap_or_default();
    stream.is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

fn envelope(command: Option<&str>, report: Report) -> Value {
    let status = match report.status {
        Status::Ok => "ok",
        Status::Partial => "partial",
        Status::Failed | Status::Usage => "error",
    };
    let mut value = json!({ "version": JSON_VERSION, "command": command, "status": status });
    if let Some(first) = report.problems.first() {
        let sentences: Vec<String> = report.problems.iter().map(ToString::to_string).collect();
        value["error"] = json!(sentences.join("\n"));
        value["code"] = json!(first.code);
        value["problems"] = json!(report.problems);
    }
    for (name, field) in report.fields {
        value[name] = field;
    }
    value
}

/// JSON lets DEL, C1 and the marks that reorder text stand as they are, and terminals obey them.
fn escaped(value: &Value) -> String {
    let mut text = String::new();
    for letter in value.to_string().chars() {
        match matches!(letter, ' '..='~') || !to_terminal(letter.encode_utf8(&mut [0; 4])).is_empty() {
            true => text.push(letter),
            false => {
                text.extend(letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")))
            }
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_keeps_every_character_and_prints_no_control() {
        let value = json!("é\u{1b}\u{7f}\u{9b}\u{202e}😀\n");
        assert_eq!(escaped(&value), r#""é\u001b\u007f\u009b\u202e😀\n""#);
        assert_eq!(serde_json::from_str::<Value>(&escaped(&value)).ok(), Some(value));
    }
}
