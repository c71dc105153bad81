//! What the tray's icon and menu show.

use serde::{Deserialize, Serialize};

use crate::desktop::attention::facts::{Facts, PullFacts, Round};
use crate::desktop::attention::merges::{LAPSED, is_worth_merging};
use crate::desktop::attention::words::line;
use crate::model::{Mergeable, Problem};
use crate::wire::Destination;

const MOST_PULLS: usize = 8;
const MOST_ROUNDS: usize = 4;
const WIDTH: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tray {
    pub icon: Icon,
    pub tooltip: String,
    /// A separator divides each section from the next.
    pub sections: Vec<Vec<Entry>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Clear,
    Waiting,
    SyncFailing,
    NeedsMe,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Plain text on one line.
    pub text: String,
    /// An entry with no action is greyed out.
    pub action: Option<Action>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Open,
    Go(Destination),
    SyncNow,
    Pause(bool),
    Quit,
}

pub fn of(facts: &Facts, is_paused: bool) -> Tray {
    let counted = facts.pulls.iter().map(|pull| (pull, pull.waiting()));
    let mut waiting: Vec<(&PullFacts, usize)> = counted.filter(|(_, count)| *count > 0).collect();
    waiting.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let total: usize = waiting.iter().map(|(_, count)| count).sum();
    let heading = match total {
        0 if facts.hosts.is_empty() => "Not signed in".to_owned(),
        0 if facts.synced.len() < facts.hosts.len() => "Not synced yet".to_owned(),
        0 => "No feedback waits".to_owned(),
        1 => "1 item waits on you".to_owned(),
        _ => format!("{total} items wait on you"),
    };
    let heading = if facts.is_sample { format!("Sample project: {heading}") } else { heading };
    let queue = |(pull, count): &(&PullFacts, usize)| {
        let text = line(&format!("{} {}", pull.label(), pull.title), WIDTH);
        go(format!("{text} ({count})"), Destination::Queue { pull: pull.key.clone() })
    };
    let mut queues = vec![Entry { text: heading.clone(), action: None }];
    queues.extend(bounded(waiting.iter().map(queue).collect(), MOST_PULLS, Destination::Inbox));

    let (mut stuck, mut ready) = (Vec::new(), Vec::new());
    for pull in &facts.pulls {
        let entry = |state: &str| {
            let text = format!("{}: {state}", line(&pull.label(), WIDTH));
            go(text, Destination::Round { pull: pull.key.clone() })
        };
        match &pull.round {
            Some(Round::Failed(_)) => stuck.push(entry("publishing failed")),
            Some(Round::Stuck(_)) => stuck.push(entry("a fix needs you")),
            Some(Round::Ready { .. }) => ready.push(entry("ready to publish")),
            Some(Round::Working) | None => {}
        }
    }
    if let Some(question) = facts.questions.first() {
        let text = format!("{}: the agent asks permission", question.pull.label());
        stuck.insert(0, Entry { text, action: Some(Action::Open) });
    }
    let has_lapse = facts.pulls.iter().filter_map(|pull| pull.standing.as_ref()).any(|it| it.lapse.is_some());
    let icon = match () {
        () if !stuck.is_empty() || has_lapse => Icon::NeedsMe,
        () if facts.sync_problem.is_some() => Icon::SyncFailing,
        () if !ready.is_empty() => Icon::NeedsMe,
        () if total > 0 => Icon::Waiting,
        () => Icon::Clear,
    };
    stuck.extend(ready);
    let failing = |problem: &Problem| {
        go(line(&format!("Sync is failing: {}", problem.cause), WIDTH + 20), Destination::Accounts)
    };
    let mut sections = vec![
        queues,
        bounded(stuck, MOST_ROUNDS, Destination::Inbox),
        merges(facts),
        facts.sync_problem.iter().map(failing).collect(),
    ];
    sections.retain(|section| !section.is_empty());
    sections.extend(commands(!facts.hosts.is_empty(), is_paused));
    Tray { icon, tooltip: format!("Redress: {heading}"), sections }
}

/// What the person has arranged comes before what they could do.
fn merges(facts: &Facts) -> Vec<Entry> {
    let entry = |pull: &PullFacts| {
        let (rank, state) = match pull.standing.as_ref()? {
            it if it.lapse.is_some() => (0, LAPSED),
            it if it.merges_when_ready => (1, "merges when ready"),
            it if is_worth_merging(it) => (2, "can be merged"),
            it if it.mergeable == Mergeable::Conflicting => (3, "conflicts"),
            _ => return None,
        };
        Some((rank, go(format!("{}: {state}", line(&pull.label(), WIDTH)), Destination::Board)))
    };
    let mut entries: Vec<(u8, Entry)> = facts.pulls.iter().filter_map(entry).collect();
    entries.sort_by_key(|(rank, _)| *rank);
    bounded(entries.into_iter().map(|(_, entry)| entry).collect(), MOST_ROUNDS, Destination::Board)
}

pub fn broken(problem: &Problem, is_paused: bool) -> Tray {
    let text = line(&problem.cause, WIDTH + 20);
    let mut sections = vec![vec![Entry { text: text.clone(), action: Some(Action::Open) }]];
    sections.extend(commands(true, is_paused));
    Tray { icon: Icon::SyncFailing, tooltip: format!("Redress: {text}"), sections }
}

fn commands(can_sync: bool, is_paused: bool) -> [Vec<Entry>; 2] {
    let entry = |text: &str, action: Option<Action>| Entry { text: text.to_owned(), action };
    let pause = if is_paused { "Resume notifications" } else { "Pause notifications" };
    [
        vec![
            entry("Open Redress", Some(Action::Open)),
            entry("Sync now", can_sync.then_some(Action::SyncNow)),
            entry(pause, Some(Action::Pause(!is_paused))),
        ],
        vec![entry("Quit", Some(Action::Quit))],
    ]
}

fn bounded(mut entries: Vec<Entry>, most: usize, rest: Destination) -> Vec<Entry> {
    // "1 more" would take the room of the one that it hides.
    if entries.len() > most + 1 {
        let more = entries.len() - most;
        entries.truncate(most);
        entries.push(go(format!("{more} more…"), rest));
    }
    entries
}

fn go(text: String, destination: Destination) -> Entry {
    Entry { text, action: Some(Action::Go(destination)) }
}
