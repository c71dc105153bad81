//! Which notifications are due, and their words.

use std::collections::BTreeSet;

use crate::desktop::attention::facts::{Facts, ItemFacts, PullFacts, Round};
use crate::desktop::attention::words::{line, listed};
use crate::model::{Notifications, count, digest};
use crate::reading::spoken_name;
use crate::store::Announced;
use crate::wire::{Destination, View};

pub const TITLE: usize = 120;
pub const BODY: usize = 160;

/// Both texts are plain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notification {
    pub title: String,
    pub body: String,
    pub destination: Destination,
}

/// One notification for all that is new, and whether `announced` changed.
///
/// While `is_held`, an item that deserves a notification stays unannounced, and gets it afterwards if it still waits.
pub fn feedback(facts: &Facts, announced: &mut Announced, is_held: bool) -> (Option<Notification>, bool) {
    let mut is_changed = false;
    let mut batch: Vec<(&PullFacts, &ItemFacts)> = Vec::new();
    for pull in facts.pulls.iter().filter(|pull| pull.is_synced && facts.synced.contains(&pull.key.host)) {
        let name = pull.key.canonical();
        let is_known = announced.pulls.contains_key(&name);
        let is_first = !announced.hosts.contains(&pull.key.host) || (pull.is_added && !is_known);
        is_changed |= !is_known;
        let seen = announced.pulls.entry(name).or_default();
        for item in &pull.items {
            // A check keeps its id, and is news each time that it fails anew.
            let id = match &item.occurrence {
                Some(_) if item.view != View::Waiting => continue,
                Some(occurrence) => &format!("{} {occurrence}", item.id),
                None => item.id.as_str(),
            };
            if seen.contains(id) {
                continue;
            }
            // Bots edit a status comment into their review, so only this text of it is passed over.
            let as_worded = format!("{id} {}", digest(&[&item.title], 8));
            if seen.contains(&as_worded) {
                continue;
            }
            if !is_first && deserves_notification(pull, item) {
                if is_held {
                    continue;
                }
                batch.push((pull, item));
            }
            is_changed |= seen.insert(if item.view == View::SetAside { as_worded } else { id.to_owned() });
        }
    }
    let hosts: BTreeSet<String> = facts.synced.iter().cloned().collect();
    is_changed |= hosts != announced.hosts;
    announced.hosts = hosts;
    (about(batch), is_changed)
}

fn deserves_notification(pull: &PullFacts, item: &ItemFacts) -> bool {
    let is_wanted = match pull.notifications {
        Notifications::All => true,
        Notifications::People => !item.author.is_bot || item.occurrence.is_some(),
        Notifications::None => false,
    };
    // A conflict is announced once for its pull request, and not for each file.
    is_wanted && !item.source.is_local() && !item.id.is_conflict() && item.view == View::Waiting
}

fn about(mut batch: Vec<(&PullFacts, &ItemFacts)>) -> Option<Notification> {
    // People come first, in the words and for the click.
    batch.sort_by_key(|(_, item)| item.author.is_bot);
    let &(pull, first) = batch.first()?;
    let mut names = Vec::new();
    for login in batch.iter().map(|(_, item)| spoken_name(&item.author)) {
        if !names.contains(&login) {
            names.push(login);
        }
    }
    let place = match batch.iter().map(|(pull, _)| &pull.key).collect::<BTreeSet<_>>().len() - 1 {
        0 => pull.label(),
        others => format!("{} and {}", pull.label(), count(others, "other")),
    };
    let checks = batch.iter().filter(|(_, item)| item.occurrence.is_some()).count();
    let amounts = [(batch.len() - checks, "comment"), (checks, "failing check")];
    let amounts: Vec<String> = amounts.iter().filter(|it| it.0 > 0).map(|it| count(it.0, it.1)).collect();
    let title = format!("{}: {} on {place}", listed(&names), amounts.join(" and "));
    let id = first.lead.as_ref().unwrap_or(&first.id).clone();
    Some(Notification {
        title: line(&title, TITLE),
        body: line(&first.title, BODY),
        destination: Destination::Item { pull: pull.key.clone(), id },
    })
}

/// A notification for each round whose work has `ended`, and for each pull request whose agent has a new question.
pub fn rounds(facts: &Facts, ended: &BTreeSet<String>, asked: &mut BTreeSet<u32>) -> Vec<Notification> {
    let mut due = Vec::new();
    for pull in &facts.pulls {
        let mut tell = |state: &str, body: &str, destination: Destination| {
            if pull.notifications != Notifications::None {
                let title = line(&format!("{}: {state}", pull.label()), TITLE);
                due.push(Notification { title, body: line(body, BODY), destination });
            }
        };
        let round = || Destination::Round { pull: pull.key.clone() };
        let mut questions = facts.questions.iter().filter(|question| question.pull == pull.key);
        if let Some(question) = questions.find(|question| !asked.contains(&question.id)) {
            tell("the agent asks permission", &format!("It wants to {}.", question.wish), round());
        }
        if !ended.contains(&pull.key.canonical()) {
            continue;
        }
        match &pull.round {
            Some(Round::Ready { fixes: 0 } | Round::Working) | None => {}
            Some(Round::Ready { fixes }) => {
                let verb = if *fixes == 1 { "waits" } else { "wait" };
                let body = format!("{} {verb} for your review.", count(*fixes, "fix"));
                tell("ready to publish", &body, round());
            }
            Some(Round::Stuck(reason)) => tell("a fix needs you", reason, round()),
            Some(Round::Failed(cause)) => tell("publishing failed", cause, round()),
        }
    }
    *asked = facts.questions.iter().map(|question| question.id).collect();
    due
}
