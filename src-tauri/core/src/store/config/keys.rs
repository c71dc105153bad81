//! Each setting's key, the values that it takes, and where it may be set.

use std::path::Path;

use serde_json::Value;

use crate::model::{AgentFolder, Problem, QuietHours, Result};
use crate::store::{paths, text, yaml};

#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    kind: Kind,
    scope: Scope,
}

#[derive(Clone, Copy)]
enum Kind {
    Flag,
    Seconds { least: u32 },
    Count { least: u32 },
    Choice(&'static [&'static str]),
    Text,
    Path,
    Lines,
    Folders,
    Logins,
    Hours,
}

#[derive(Clone, Copy)]
enum Scope {
    Anywhere,
    Repository,
    Global,
}

const fn key(name: &'static str, kind: Kind, scope: Scope) -> Key {
    Key { name, kind, scope }
}

pub const ALL: [Key; 35] = [
    key("commit_style", Kind::Choice(&["fixup", "stacked", "squash", "commit"]), Scope::Anywhere),
    key("clone", Kind::Path, Scope::Repository),
    key("setup", Kind::Text, Scope::Anywhere),
    key("check", Kind::Text, Scope::Anywhere),
    key("check_seconds", Kind::Seconds { least: 1 }, Scope::Anywhere),
    key("trust_code", Kind::Flag, Scope::Repository),
    key("co_author", Kind::Flag, Scope::Anywhere),
    key("reply", Kind::Flag, Scope::Anywhere),
    key("reply_people", Kind::Flag, Scope::Anywhere),
    key("reply_bots", Kind::Flag, Scope::Anywhere),
    key("resolve", Kind::Flag, Scope::Anywhere),
    key("resolve_fixed", Kind::Flag, Scope::Anywhere),
    key("resolve_declined_bots", Kind::Flag, Scope::Anywhere),
    key("resolve_declined_people", Kind::Flag, Scope::Anywhere),
    key("footer", Kind::Text, Scope::Anywhere),
    key("saved_replies", Kind::Lines, Scope::Anywhere),
    key("nitpicks", Kind::Choice(&["decline", "triage", "hide"]), Scope::Anywhere),
    key("drafts", Kind::Flag, Scope::Anywhere),
    key("ignored_reviewers", Kind::Logins, Scope::Anywhere),
    key("notifications", Kind::Choice(&["all", "people", "none"]), Scope::Anywhere),
    key("agent", Kind::Text, Scope::Anywhere),
    key("agent_seconds", Kind::Seconds { least: 1 }, Scope::Anywhere),
    key("agent_folders", Kind::Folders, Scope::Global),
    key("agent_unconfined", Kind::Flag, Scope::Repository),
    key("background_analysis", Kind::Flag, Scope::Anywhere),
    key("review_pass", Kind::Flag, Scope::Anywhere),
    key("reply_tone", Kind::Text, Scope::Anywhere),
    key("editor", Kind::Text, Scope::Anywhere),
    key("poll_seconds", Kind::Seconds { least: 10 }, Scope::Global),
    key("agent_parallel", Kind::Count { least: 1 }, Scope::Global),
    key("agent_daily_runs", Kind::Count { least: 0 }, Scope::Global),
    key("quiet_hours", Kind::Hours, Scope::Global),
    key("start_at_login", Kind::Flag, Scope::Global),
    key("theme", Kind::Choice(&["system", "light", "dark"]), Scope::Global),
    key("analysis_root", Kind::Path, Scope::Global),
];

impl Key {
    pub fn named(name: &str) -> Result<Self> {
        ALL.into_iter().find(|key| key.is(name)).ok_or_else(|| {
            let names = ALL.map(|key| key.name).join(", ");
            Problem::usage(format!("{name:?} is not a setting."), format!("Use one of {names}."))
        })
    }

    pub fn is(&self, name: &str) -> bool {
        text::word(name) == text::word(self.name)
    }

    /// Whether it is a switch that can keep replies or resolves from going out.
    pub fn restricts(&self) -> bool {
        matches!(self.kind, Kind::Flag)
            && (self.name.starts_with("reply") || self.name.starts_with("resolve"))
    }

    pub fn check_scope(&self, for_repo: bool) -> Result<()> {
        let (cause, next_step) = match (self.scope, for_repo) {
            (Scope::Repository, false) => ("is set for one repository", "Name it with --repo owner/name."),
            (Scope::Global, true) => ("is the same for all repositories", "Set it without --repo."),
            (Scope::Anywhere, _) | (Scope::Repository, true) | (Scope::Global, false) => return Ok(()),
        };
        Err(Problem::usage(format!("{} {cause}.", self.name), next_step))
    }

    /// Turns what was typed into what `Settings` takes. Null stands for an empty optional value.
    pub fn read(&self, given: &Value, base: &Path) -> Result<Value> {
        let typed = yaml::scalar_text(given);
        let typed = typed.as_deref().map(str::trim);
        let value = match self.kind {
            Kind::Text | Kind::Path | Kind::Hours if typed == Some("") => Some(Value::Null),
            Kind::Text => typed.map(Value::from),
            Kind::Path => {
                let path = typed.map(|typed| paths::absolute(typed, base)).transpose()?;
                path.and_then(|path| path.to_str().map(Value::from))
            }
            Kind::Flag => typed.and_then(text::flag).map(Value::from),
            Kind::Seconds { least } | Kind::Count { least } => {
                let number = typed.and_then(|typed| typed.trim_end_matches(".0").parse::<u32>().ok());
                number.filter(|number| *number >= least).map(Value::from)
            }
            Kind::Choice(choices) => {
                let typed = typed.map(text::word).unwrap_or_default();
                choices.iter().copied().find(|choice| *choice == typed).map(Value::from)
            }
            Kind::Lines => lines(given).map(Value::from),
            Kind::Folders => {
                lines(given).filter(|lines| lines.iter().all(|it| is_full_path(it))).map(Value::from)
            }
            Kind::Logins => lines(given).map(|lines| logins(&lines)).transpose()?.map(Value::from),
            Kind::Hours => typed.map(QuietHours::parse).transpose()?.map(|hours| hours.to_string().into()),
        };
        value.ok_or_else(|| {
            Problem::usage(format!("{} cannot be {given}.", self.name), format!("Give {}.", self.expected()))
        })
    }

    /// As `read`, for a value in the file. Text there may hold a secret, and the reason ends up in reports,
    /// so it quotes none.
    pub fn read_kept(&self, given: &Value, base: &Path) -> Result<Value, String> {
        self.read(given, base).map_err(|problem| {
            let shown = match given {
                Value::String(_) if matches!(self.kind, Kind::Path) => {
                    return problem.to_string().trim_end_matches('.').to_owned();
                }
                Value::Null | Value::Bool(_) | Value::Number(_) => given.to_string(),
                Value::String(_) => "that text".to_owned(),
                Value::Array(_) => "that array".to_owned(),
                Value::Object(_) => "a table".to_owned(),
            };
            format!("{} cannot be {shown}. Give {}", self.name, self.expected())
        })
    }

    fn expected(&self) -> String {
        match self.kind {
            Kind::Flag => "true or false".to_owned(),
            Kind::Seconds { least } => format!("a whole number of seconds, {least} or more"),
            Kind::Count { least } => format!("a whole number, {least} or more"),
            Kind::Choice(choices) => format!("one of {}", choices.join(", ")),
            Kind::Text => "a string".to_owned(),
            Kind::Path => "a path".to_owned(),
            Kind::Lines => "an array of strings, or one reply on each line".to_owned(),
            Kind::Folders => {
                "full paths or ones that start with ~/, as an array or one on each line".to_owned()
            }
            Kind::Logins => "logins with commas between them".to_owned(),
            Kind::Hours => "a start and an end, as in 22:00-07:00".to_owned(),
        }
    }
}

fn is_full_path(line: &str) -> bool {
    let path = Path::new(AgentFolder::read(line).path);
    path.has_root() || path.starts_with("~")
}

/// Each login once, without its `@`.
fn logins(lines: &[String]) -> Result<Vec<String>> {
    let words = lines.iter().flat_map(|line| line.split(|c: char| c == ',' || c.is_whitespace()));
    let mut logins: Vec<String> = Vec::new();
    for word in words.filter(|word| !word.is_empty()) {
        let login = word.trim_start_matches('@');
        let lower = login.to_lowercase();
        let name = lower.strip_suffix("[bot]").unwrap_or(&lower);
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)) {
            let next_step = "Give logins such as reviewer-a or dependabot[bot], with commas between them.";
            return Err(Problem::usage(format!("{word:?} is not a login."), next_step));
        }
        if !logins.iter().any(|other| other.eq_ignore_ascii_case(login)) {
            logins.push(login.to_owned());
        }
    }
    Ok(logins)
}

fn lines(given: &Value) -> Option<Vec<String>> {
    let lines: Vec<String> = match given.as_str().map(str::trim) {
        // A reply may itself start with a bracket, as a link does.
        Some(typed)
            if typed.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['"', ']'])) =>
        {
            serde_json::from_str(typed).ok()?
        }
        Some(typed) => text::lines(typed).map(str::to_owned).collect(),
        None => serde_json::from_value(given.clone()).ok()?,
    };
    Some(lines.iter().map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()).collect())
}
