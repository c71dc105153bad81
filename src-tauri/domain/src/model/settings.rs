//! Settings as they apply to one repository, after defaults and overrides.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Each field's name is its key in `config.toml`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    pub commit_style: CommitStyle,
    /// The person's own clone. For one repository only.
    pub clone: Option<PathBuf>,
    pub setup: Option<String>,
    pub check: Option<String>,
    /// The time limit of `setup`, `check` and a commit's hooks.
    pub check_seconds: u32,
    /// Runs `setup`, `check` and hooks on code that the person has not seen. For one repository only.
    pub trust_code: bool,
    /// Credits the author of an applied suggestion.
    pub co_author: bool,
    /// False keeps replies as drafts.
    pub reply: bool,
    /// False does the same only where a person wrote.
    pub reply_people: bool,
    /// False does the same only where no person did.
    pub reply_bots: bool,
    /// False never resolves, whatever the next three say.
    pub resolve: bool,
    pub resolve_fixed: bool,
    pub resolve_declined_bots: bool,
    pub resolve_declined_people: bool,
    /// A line added to every reply.
    pub footer: Option<String>,
    pub saved_replies: Vec<String>,
    pub nitpicks: Nitpicks,
    /// False keeps my draft pull requests out of the inbox.
    pub drafts: bool,
    /// Logins whose feedback is set aside.
    pub ignored_reviewers: Vec<String>,
    pub notifications: Notifications,
    /// A profile's name or a command line. Set globally, it only names the default and switches nothing on.
    pub agent: Option<String>,
    /// The time limit of one run of the agent.
    pub agent_seconds: u32,
    /// What a confined agent sees beside its own, each as `AgentFolder` reads it. Global.
    pub agent_folders: Vec<String>,
    /// Lets an agent that cannot be confined start by itself on other people's text. For one repository only.
    pub agent_unconfined: bool,
    /// Has the agent judge feedback from collaborators and installed bots as it arrives.
    pub background_analysis: bool,
    /// Has the agent review and simplify a round's diff.
    pub review_pass: bool,
    /// How the agent's replies should sound.
    pub reply_tone: Option<String>,
    /// The command line that opens a folder in the person's editor.
    pub editor: Option<String>,
    /// Global, as are the rest. At least 10.
    pub poll_seconds: u32,
    /// How many agents run at once.
    pub agent_parallel: u32,
    /// How many runs of an agent may start in one day.
    pub agent_daily_runs: u32,
    /// Local times between which no notification is shown, such as `22:00-07:00`.
    pub quiet_hours: Option<String>,
    pub start_at_login: bool,
    pub theme: Theme,
    /// Where analysis files are kept, if not in `~/.sdlc`.
    pub analysis_root: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            commit_style: CommitStyle::Fixup,
            clone: None,
            setup: None,
            check: None,
            check_seconds: 600,
            trust_code: false,
            co_author: true,
            reply: true,
            reply_people: true,
            reply_bots: true,
            resolve: true,
            resolve_fixed: true,
            resolve_declined_bots: true,
            resolve_declined_people: false,
            footer: None,
            saved_replies: [
                "This is intentional, so the code stays as it is.",
                "This is outside the scope of this pull request.",
                "This follows the convention of the surrounding code.",
            ]
            .map(String::from)
            .into(),
            nitpicks: Nitpicks::Triage,
            drafts: true,
            ignored_reviewers: Vec::new(),
            notifications: Notifications::All,
            agent: None,
            agent_seconds: 900,
            agent_folders: Vec::new(),
            agent_unconfined: false,
            background_analysis: false,
            review_pass: false,
            reply_tone: None,
            editor: None,
            poll_seconds: 120,
            agent_parallel: 2,
            agent_daily_runs: 100,
            quiet_hours: None,
            start_at_login: false,
            theme: Theme::System,
            analysis_root: None,
        }
    }
}

/// A line of `agent_folders`: a path, which `:rw` makes writable.
pub struct AgentFolder<'a> {
    pub path: &'a str,
    pub is_writable: bool,
}

impl<'a> AgentFolder<'a> {
    pub fn read(line: &'a str) -> Self {
        let path = line.strip_suffix(":rw");
        Self { path: path.unwrap_or(line), is_writable: path.is_some() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CommitStyle {
    Fixup,
    Stacked,
    Squash,
    Commit,
}

/// What happens to a bot's nitpick. A person's is always triaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Nitpicks {
    Decline,
    Triage,
    Hide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    System,
    Light,
    Dark,
}

/// Whose new feedback is announced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Notifications {
    All,
    People,
    None,
}
