//! Which items `redress list` shows.

use clap::Args;
use redress_core::app::{ListedItem, ListedPull};
use redress_core::model::{Author, ItemId};
use redress_core::reading::spoken_name;

use crate::page::word;

const SEVERITIES: [&str; 5] = ["critical", "major", "moderate", "minor", "nitpick"];

#[derive(Args, Default, PartialEq)]
pub struct Filter {
    /// Only from this reviewer, by login or name. Separate several with commas
    #[arg(long, value_name = "LOGIN", value_delimiter = ',')]
    reviewer: Vec<String>,
    /// Only from bots
    #[arg(long, conflicts_with = "people")]
    bots: bool,
    /// Only from people
    #[arg(long)]
    people: bool,
    /// Only of this severity. Separate several with commas
    #[arg(long, value_delimiter = ',', value_parser = SEVERITIES, ignore_case = true)]
    severity: Vec<String>,
    /// Only in this file or folder, named from the repository's root or by the end of its path
    #[arg(long)]
    path: Vec<String>,
}

impl Filter {
    pub fn apply(&self, pull: &mut ListedPull) {
        pull.feedback.retain(|item| self.holds(item));
        let is_kept = |id: &ItemId| pull.feedback.iter().any(|item| item.id == *id);
        for ids in [&mut pull.new_feedback, &mut pull.pending_decision, &mut pull.pending_execution] {
            ids.retain(is_kept);
        }
    }

    fn holds(&self, item: &ListedItem) -> bool {
        let any = |typed: &[String], test: &dyn Fn(&str) -> bool| {
            typed.is_empty() || typed.iter().any(|text| test(text.trim()))
        };
        !(if item.is_bot { self.people } else { self.bots })
            && any(&self.reviewer, &|name| is_by(item, name))
            && any(&self.severity, &|severity| severity.eq_ignore_ascii_case(&word(item.severity)))
            && any(&self.path, &|typed| item.path.as_deref().is_some_and(|path| is_within(path, typed)))
    }
}

fn is_by(item: &ListedItem, name: &str) -> bool {
    let author = Author { login: item.author.clone(), is_bot: item.is_bot, ..Author::default() };
    let plain = |name: &str| name.trim_start_matches('@').trim_end_matches("[bot]").to_lowercase();
    plain(name) == plain(&author.login) || plain(name) == plain(spoken_name(&author))
}

fn is_within(path: &str, typed: &str) -> bool {
    let typed = typed.replace('\\', "/");
    let parts = Vec::from_iter(typed.split('/').filter(|part| !matches!(*part, "" | ".")));
    parts.is_empty() || format!("/{path}/").contains(&format!("/{}/", parts.join("/")))
}
