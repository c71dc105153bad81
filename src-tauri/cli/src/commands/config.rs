//! `redress config`: reads and changes settings.

use clap::{Args, Subcommand};
use redress_core::app::wire::{OnRepo, SetSetting};
use redress_core::model::Result;
use serde_json::Value;

use crate::context::Context;
use crate::page::{Page, word};
use crate::report::Report;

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
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let Arguments { repo, action } = arguments;
    let (key, value) = match action {
        Action::Get { key: None } => return all(repo, context).await,
        Action::Get { key: Some(key) } => return one(repo.as_deref(), &key, context, word),
        Action::Set { key, value } => (key, Some(value)),
        Action::Unset { key } => (key, None),
    };
    context.app.set_setting(SetSetting { repo: repo.clone(), key: key.clone(), value }).await?;
    one(repo.as_deref(), &key, context, |value| format!("{key} = {value}"))
}

fn one(repo: Option<&str>, key: &str, context: &Context, text: impl Fn(Value) -> String) -> Result<Report> {
    let value = context.app.setting(repo, key)?;
    Ok(Report::new(Page::of(text(value.clone()))).with("repo", repo).with("key", key).with("value", value))
}

async fn all(repo: Option<String>, context: &Context) -> Result<Report> {
    let settings = context.app.settings(OnRepo { repo: repo.clone() }).await?;
    let mut page = Page::of(format!("# {}", settings.path));
    let values = serde_json::to_value(&settings.values).unwrap_or_default();
    values.as_object().into_iter().flatten().for_each(|(key, value)| page.line(format!("{key} = {value}")));
    Ok(Report::new(page).with("repo", repo).with("path", settings.path).with("values", settings.values))
}
