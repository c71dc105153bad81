//! The little of the inbox that the tray and notifications depend on.

use std::collections::{BTreeSet, HashMap};

use crate::desktop::attention::Attention;
use crate::log::locked;
use crate::model::{
    Author, FixOutcome, ItemId, Notifications, Problem, ProblemCode, PullKey, PullState, Result, Source,
};
use crate::services::Services;
use crate::services::jobs::has_publish_step;
use crate::trace::OrLog;
use crate::wire::{Activity, AgentRequest, FixState, PullView, Row, Standing, View};

#[derive(Default)]
pub struct Facts {
    pub is_sample: bool,
    pub hosts: Vec<String>,
    /// The hosts that have been synced to the end at least once.
    pub synced: Vec<String>,
    pub is_syncing: bool,
    pub sync_problem: Option<Problem>,
    pub pulls: Vec<PullFacts>,
    pub questions: Vec<AgentRequest>,
}

pub struct PullFacts {
    pub key: PullKey,
    pub title: String,
    /// False for a pull request that is known only from analysis files.
    pub is_synced: bool,
    pub is_added: bool,
    pub notifications: Notifications,
    /// In queue order.
    pub items: Vec<ItemFacts>,
    pub round: Option<Round>,
    /// Present while it is open, and the person's own.
    pub standing: Option<Standing>,
}

pub struct ItemFacts {
    pub id: ItemId,
    pub source: Source,
    pub title: String,
    pub author: Author,
    pub view: View,
    pub lead: Option<ItemId>,
    /// `CheckRow::occurrence`, for a check.
    pub occurrence: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Round {
    Working,
    Ready {
        fixes: usize,
    },
    /// The round cannot go on without the person, for this reason.
    Stuck(String),
    Failed(String),
}

impl PullFacts {
    pub fn label(&self) -> String {
        self.key.label_for(&self.title)
    }

    /// How many items wait. A group of duplicates counts once, as it does in the queue.
    pub fn waiting(&self) -> usize {
        self.items.iter().filter(|item| item.view == View::Waiting && item.lead.is_none()).count()
    }
}

impl Attention {
    pub async fn facts(&self, worked: &BTreeSet<String>) -> Result<Facts> {
        let Services { home, accounts, agents, boards, .. } = &*self.services;
        let hosts = accounts.hosts()?;
        // This is read before the inbox, so that it holds all that a finished first sync brought.
        let mut synced = Vec::new();
        for host in &hosts {
            synced.extend(home.db.synced_at(host)?.map(|_| host.clone()));
        }
        let was_syncing = accounts.is_syncing();
        let mut levels = HashMap::new();
        let mut pulls = Vec::new();
        for summary in boards.inbox_summaries()? {
            let pull = &summary.view;
            let level = || home.config.settings(Some(&pull.repo)).or_log().unwrap_or_default().notifications;
            let item = |row: &Row| ItemFacts {
                id: row.id.clone(),
                source: row.source,
                title: row.title.clone(),
                author: row.author.clone(),
                view: row.view,
                lead: row.lead.clone(),
                occurrence: row.check.as_ref().map(|check| check.occurrence.clone()),
            };
            pulls.push(PullFacts {
                key: pull.key.clone(),
                title: pull.title.clone(),
                is_synced: pull.is_synced,
                is_added: pull.is_added,
                notifications: *levels.entry(pull.repo.clone()).or_insert_with(level),
                items: pull.items.iter().map(item).collect(),
                round: self.round_facts(pull, worked.contains(&pull.key.canonical())),
                standing: pull
                    .standing
                    .clone()
                    .filter(|_| summary.is_my_task && pull.state == PullState::Open),
            });
        }
        let has_round =
            |it: &str| pulls.iter().any(|pull| pull.round.is_some() && pull.key.canonical() == it);
        locked(&self.failures).retain(|it, _| has_round(it));
        let sync = accounts.sync_state()?;
        Ok(Facts {
            is_sample: accounts.is_sample(),
            is_syncing: was_syncing || sync.is_running,
            sync_problem: sync.problems.into_iter().next().filter(|_| !hosts.is_empty()),
            questions: agents.agent_requests().await?,
            hosts,
            synced,
            pulls,
        })
    }

    fn round_facts(&self, pull: &PullView, was_worked_on: bool) -> Option<Round> {
        match pull.activity {
            Some(Activity::Preparing | Activity::Publishing) => return Some(Round::Working),
            Some(Activity::Interrupted) => {
                return Some(Round::Failed("Publishing was cut off. Resume it to send the rest.".to_owned()));
            }
            None if pull.has_round => {}
            None => return None,
        }
        let fixes = || pull.items.iter().filter(|row| row.fix.is_some() && row.lead.is_none());
        let first = |state: FixState| fixes().find(|row| row.fix == Some(state));
        if first(FixState::Writing).or(first(FixState::Preparing)).is_some() {
            return Some(Round::Working);
        }
        let failure = self.publishing_failure(&pull.key, was_worked_on);
        if let Some(cause) = failure.or_else(|| Some(pull.problem.clone()?.cause)) {
            return Some(Round::Failed(cause));
        }
        Some(match (first(FixState::Held), first(FixState::Unread), first(FixState::Needed)) {
            (Some(held), ..) => {
                let built = self.services.home.db.prepared(&pull.key).or_log().and_then(|it| it.built);
                Round::Failed(match built.as_ref().and_then(|built| built.outcomes.get(&held.id)) {
                    Some(FixOutcome::Held(reason)) => reason.problem.cause.clone(),
                    _ => format!("The fix for “{}” is held back.", held.title),
                })
            }
            (_, Some(unread), _) => Round::Stuck(format!("Read the agent's fix for “{}”.", unread.title)),
            (.., Some(needed)) => Round::Stuck(format!("“{}” has no fix yet.", needed.title)),
            (None, None, None) => Round::Ready { fixes: fixes().count() },
        })
    }

    /// Why the last run left something unsent. The log can be long, so it is read only after work on the round.
    fn publishing_failure(&self, key: &PullKey, was_worked_on: bool) -> Option<String> {
        let mut failures = locked(&self.failures);
        if was_worked_on {
            let steps = Some(self.services.jobs.steps(key)).filter(|steps| has_publish_step(steps));
            let mut problems = steps.into_iter().flatten().rev().filter_map(|step| step.problem);
            match problems.find(|problem| problem.code != ProblemCode::Cancelled) {
                Some(problem) => failures.insert(key.canonical(), problem.cause),
                None => failures.remove(&key.canonical()),
            };
        }
        failures.get(&key.canonical()).cloned()
    }
}
