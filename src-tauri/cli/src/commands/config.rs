//! `redress config`: reads and changes settings.

use clap::{Args, Subcommand};
use redress_core::model::{Problem, ProblemCode, Result, Suppression, count};
use redress_core::wire::{OnRepo, RemoveSuppression, SetSetting, SettleLeftBehind};
use serde_json::Value;

use crate::output::tell;
use crate::page::{Page, joined, word};
use crate::{Context, Report, prompt};

#[derive(Args)]
pub struct Arguments {
    /// One repository's settings, in place of the global ones
    #[arg(long, global = true, value_name = "OWNER/REPO")]
    repo: Option<String>,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Print the value that applies, or every setting
    Get { key: Option<String> },
    /// Set a value. A list is given as JSON
    Set { key: String, value: String },
    /// Go back to the inherited value
    Unset { key: String },
    /// After a change of analysis_root, move the analysis files from the earlier folder
    MoveAnalyses {
        /// Leave them where they are, and stop offering
        #[arg(long)]
        leave: bool,
    },
    /// Print the `setup` and `check` commands that suit a repository
    ProposeChecks,
    /// List a repository's private suppression rules
    Suppressions {
        /// Remove the rules that have this pattern
        #[arg(long, value_name = "PATTERN")]
        remove: Option<String>,
    },
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let Arguments { repo, action } = arguments;
    let repo = context.repo(repo)?;
    let (key, value) = match action {
        Action::Get { key: None } => return all(repo, context).await,
        Action::Get { key: Some(key) } => return one(repo.as_deref(), &key, context, word),
        Action::Set { key, value } => (key, Some(value)),
        Action::Unset { key } => (key, None),
        Action::MoveAnalyses { leave } => return move_analyses(!leave, context).await,
        Action::ProposeChecks => return propose_checks(required(repo)?, context).await,
        Action::Suppressions { remove } => return suppressions(required(repo)?, remove, context).await,
    };
    context.app.set_setting(SetSetting { repo: repo.clone(), key: key.clone(), value }).await?;
    let report = one(repo.as_deref(), &key, context, |value| format!("{key} = {value}"))?;
    let is_root = key.to_lowercase().starts_with("analysis");
    let Some(left) = context.app.left_behind().await?.filter(|_| is_root) else { return Ok(report) };
    tell(&Page::of(&left.summary));
    if prompt::is_possible() && prompt::confirm("Move them there?").await? {
        tell(&move_analyses(true, context).await?.page);
        return Ok(report);
    }
    tell(&Page::of("To move them, run `redress config move-analyses`. Add --leave to leave them."));
    Ok(report.with("left_behind", left))
}

async fn move_analyses(is_moved: bool, context: &Context) -> Result<Report> {
    let Some(left) = context.app.left_behind().await? else {
        return Ok(Report::of("No earlier folder holds analysis files.").with("moved", 0));
    };
    context.app.settle_left_behind(SettleLeftBehind { from: left.from.clone(), is_moved }).await?;
    let files = count(left.files as usize, "file");
    let page = Page::of(match is_moved {
        true => format!("Moved {files} from {} to {}.", left.from, left.to),
        false => format!("Left {files} in {}.", left.from),
    });
    Ok(Report::new(page).with("moved", if is_moved { left.files } else { 0 }))
}

fn one(repo: Option<&str>, key: &str, context: &Context, text: impl Fn(Value) -> String) -> Result<Report> {
    let value = context.app.setting(repo, key)?;
    Ok(Report::of(text(value.clone())).with("repo", repo).with("key", key).with("value", value))
}

async fn all(repo: Option<String>, context: &Context) -> Result<Report> {
    let settings = context.app.settings(OnRepo { repo: repo.clone() }).await?;
    let mut page = Page::of(format!("# {}", settings.path));
    let report =
        Report::default().with("repo", repo).with("path", settings.path).with("values", settings.values);
    let values = report.fields.get("values").and_then(Value::as_object);
    values.into_iter().flatten().for_each(|(key, value)| page.line(format!("{key} = {value}")));
    Ok(Report { page, ..report })
}

fn required(repo: Option<String>) -> Result<String> {
    repo.ok_or_else(|| Problem::usage("This is about one repository.", "Name it with --repo owner/repo."))
}

async fn propose_checks(repo: String, context: &Context) -> Result<Report> {
    let proposal = context.app.propose_checks(OnRepo { repo: Some(repo.clone()) }).await?;
    let page = Page::of(match &proposal {
        Some(found) => {
            let setup = found.setup.as_ref().map(|setup| format!("setup: {setup}\n")).unwrap_or_default();
            format!("{}\n{setup}check: {}", found.why, found.check)
        }
        None => format!("No synced pull request of {repo} shows a check that Redress knows."),
    });
    Ok(Report::new(page).with("repo", repo).with("proposal", proposal))
}

async fn suppressions(repo: String, remove: Option<String>, context: &Context) -> Result<Report> {
    let rules = context.app.settings(OnRepo { repo: Some(repo.clone()) }).await?.suppressions;
    let is_named = |rule: &Suppression| {
        remove.as_ref().is_some_and(|pattern| pattern.trim().eq_ignore_ascii_case(rule.pattern.trim()))
    };
    let (removed, kept): (Vec<_>, Vec<_>) = rules.into_iter().partition(is_named);
    if let Some(pattern) = remove.filter(|_| removed.is_empty()) {
        let cause = format!("No private rule of {repo} has the pattern {pattern:?}.");
        return Err(Problem::new(ProblemCode::NotFound, cause, "Leave out --remove to list them."));
    }
    for rule in removed {
        context.app.remove_suppression(RemoveSuppression { repo: repo.clone(), rule }).await?;
    }
    let mut page = Page::default();
    for rule in &kept {
        page.line(joined([
            rule.pattern.clone(),
            word(&rule.file),
            word(&rule.category),
            rule.reason.clone(),
        ]));
    }
    Ok(Report::new(page).with("repo", repo).with("rules", kept))
}
