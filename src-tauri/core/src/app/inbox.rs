//! The inbox: every followed pull request with its rows, and search.

use std::collections::HashSet;

use super::App;
use super::board::{Board, Item};
use super::wire::{
    Activity, ChangedPull, FixState, Inbox, InboxChanges, KnownPulls, OnItem, PullMatches, PullView, Row,
    Search, View,
};
use crate::model::{
    Built, Feedback, FixOutcome, HeldReason, Prepared, Problem, Pull, PullKey, PullState, Result, Severity,
};

/// How many ranks people's items have. Those of bots follow.
const RANKS: u32 = 10;

impl App {
    pub async fn inbox(&self) -> Result<Inbox> {
        Ok(Inbox { pulls: self.inbox_summaries()?.iter().map(|summary| summary.view.clone()).collect() })
    }

    pub async fn inbox_changes(&self, request: KnownPulls) -> Result<InboxChanges> {
        let summaries = self.inbox_summaries()?;
        let known: HashSet<&String> = request.versions.iter().collect();
        let mut lacking: Vec<_> = summaries.iter().filter(|it| !known.contains(&it.version)).collect();
        lacking.sort_by_cached_key(|summary| urgency(&summary.view));
        let (mut changed, mut rows) = (Vec::new(), 0);
        for summary in lacking {
            changed.push(ChangedPull { version: summary.version.clone(), pull: summary.view.clone() });
            rows += summary.view.items.len();
            if rows >= request.most_rows as usize {
                break;
            }
        }
        Ok(InboxChanges { versions: summaries.iter().map(|it| it.version.clone()).collect(), changed })
    }

    pub async fn search(&self, request: Search) -> Result<Vec<OnItem>> {
        let items =
            |PullMatches { pull, ids }| ids.into_iter().map(move |id| OnItem { pull: pull.clone(), id });
        Ok(self.matches(request).await?.into_iter().flat_map(items).collect())
    }

    pub async fn matches(&self, request: Search) -> Result<Vec<PullMatches>> {
        let text = request.text.to_lowercase();
        let words: Vec<&str> = text.split_whitespace().collect();
        let mut found = Vec::new();
        for summary in self.summaries()? {
            let rows = summary.view.items.iter().zip(&summary.texts);
            let rows = rows.filter(|(_, text)| words.iter().all(|word| text.contains(*word)));
            let ids: Vec<_> = rows.map(|(row, _)| row.id.clone()).collect();
            if !ids.is_empty() {
                found.push(PullMatches { pull: summary.view.key.clone(), ids });
            }
        }
        Ok(found)
    }

    /// The round's commits, unless they are being made again.
    pub(super) fn settled_build(&self, board: &Board) -> Option<Built> {
        self.build_during(board, self.activity(board.key(), false))
    }

    fn build_during(&self, board: &Board, activity: Option<Activity>) -> Option<Built> {
        let is_settled = activity != Some(Activity::Preparing);
        let has_fixes = board.items.iter().any(Item::is_fix);
        (is_settled && has_fixes)
            .then(|| current_build(self.db.prepared(board.key()).unwrap_or_default(), &board.pull))
    }

    /// Makes a round's commits again after a sync has moved its branch, since a fix may no longer fit.
    pub(super) fn prepare_moved_rounds(&self) {
        self.in_background(async |app| {
            for summary in app.inbox_summaries().unwrap_or_default() {
                let pull = &summary.view;
                let is_unprepared = pull.items.iter().any(|row| row.fix == Some(FixState::Unprepared));
                // A decision from outside the window runs no hook or check until the person asks for it.
                let has_moved = || match (app.db.prepared(&pull.key), app.db.pull(&pull.key)) {
                    (Ok(prepared), Ok(Some(synced))) => is_outdated(&prepared, &synced),
                    _ => false,
                };
                if is_unprepared && pull.activity.is_none() && has_moved() {
                    app.prepare_in_background(&pull.key);
                }
            }
        });
    }

    pub(super) fn pull_view(&self, board: &Board) -> PullView {
        // Read once, so that a view with no activity never holds a fix that is being prepared.
        let own = self.activity(board.key(), false);
        let (pull, built) = (&board.pull, self.build_during(board, own));
        PullView {
            key: pull.key.clone(),
            id: pull.id.clone(),
            repo: pull.key.repo.clone(),
            number: pull.key.number,
            title: pull.title.clone(),
            url: pull.url.clone(),
            state: pull.state,
            is_draft: pull.is_draft,
            is_added: board.work.is_added,
            is_synced: board.is_synced,
            activity: if board.run.is_some() { self.activity(&pull.key, true) } else { own },
            has_round: board.has_round(),
            worse_criteria: board.work.intent.criteria().filter(|criterion| criterion.got_worse).count()
                as u32,
            agent_progress: board.agent_progress(),
            problem: self.live(&pull.key, |live| live.problem.clone()),
            items: board.items.iter().map(|item| board.row(item, built.as_ref())).collect(),
        }
    }
}

impl Board {
    /// With no `built`, a fix shows as being prepared.
    pub(super) fn row(&self, item: &Item, built: Option<&Built>) -> Row {
        let feedback = &item.feedback;
        let has_fix = self.has_fix(item);
        let is_pushed = item.work.sent.as_ref().is_some_and(|sent| sent.commit.is_some());
        let is_over = self.pull.state != PullState::Open;
        let fix = item.is_fix().then(|| match built.map(|built| built.outcomes.get(item.id())) {
            _ if !has_fix => FixState::Needed,
            None => FixState::Preparing,
            Some(Some(FixOutcome::Held(held))) if held.reason == HeldReason::NoFix => FixState::Needed,
            Some(Some(FixOutcome::Held(_))) => FixState::Held,
            Some(_) if is_pushed => FixState::Ready,
            Some(Some(FixOutcome::OnBranch)) => FixState::Ready,
            Some(_) if is_over => FixState::Held,
            Some(None) => FixState::Unprepared,
            Some(_) => FixState::Ready,
        });
        let fix = self.agent_state(item, built).or(fix);
        Row {
            id: feedback.id.clone(),
            earlier_ids: if feedback.thread.is_some() { feedback.earlier_ids.clone() } else { Vec::new() },
            request: feedback.request.clone(),
            rank: rank(feedback),
            view: item.view,
            kind: feedback.kind,
            title: feedback.title.clone(),
            author: feedback.author.clone(),
            path: feedback.place.as_ref().map(|place| place.path.clone()),
            line: feedback.place.as_ref().and_then(|place| place.best_lines()).map(|lines| lines.end),
            severity: self.group(item).iter().filter_map(|member| member.feedback.severity).min(),
            advice: item.advice(),
            analysing: self.analysing(item),
            decision: item.decision(),
            in_round: item.in_round,
            fix,
            has_fix,
            set_aside: item.set_aside.clone(),
            lead: item.lead.clone(),
            duplicates: item.duplicates.clone(),
            is_broken: item.broken().is_some(),
        }
    }
}

/// Whether the round's commits were made for an earlier head than the newest that is known.
fn is_outdated(prepared: &Prepared, pull: &Pull) -> bool {
    let fetched = prepared.branch.as_ref().filter(|branch| branch.forge_head == pull.head);
    let head = fetched.map_or(&pull.head, |branch| &branch.head);
    prepared.built.as_ref().is_some_and(|built| built.head != *head)
}

/// An outdated build does not show that a fix still fits, so only what it held back counts.
fn current_build(prepared: Prepared, pull: &Pull) -> Built {
    let is_outdated = is_outdated(&prepared, pull);
    let mut built = prepared.built.unwrap_or_default();
    built.outcomes.retain(|_, outcome| !is_outdated || matches!(outcome, FixOutcome::Held(_)));
    built
}

/// As `queue::order` begins: people before bots, then by severity, with none after the moderate.
fn rank(feedback: &Feedback) -> u32 {
    u32::from(feedback.author.is_bot) * RANKS + gravity(feedback.severity)
}

fn gravity(severity: Option<Severity>) -> u32 {
    severity.unwrap_or(Severity::Moderate) as u32 * 2 + u32::from(severity.is_none())
}

/// The window lists pull requests by their most severe open item.
fn urgency(pull: &PullView) -> u32 {
    let is_open = |row: &&Row| matches!(row.view, View::Waiting | View::Decided | View::Deferred);
    let waits = pull.items.iter().any(|row| row.view == View::Waiting);
    pull.items
        .iter()
        .filter(is_open)
        .map(|row| gravity(row.severity))
        .min()
        .filter(|_| waits)
        .unwrap_or(RANKS)
}

pub(super) fn unreadable(key: PullKey, problem: Problem) -> PullView {
    PullView {
        id: Default::default(),
        repo: key.repo.clone(),
        number: key.number,
        title: "Cannot be read".to_owned(),
        url: format!("https://{}/{}/pull/{}", key.host, key.repo, key.number),
        key,
        state: PullState::Open,
        is_draft: false,
        is_added: false,
        is_synced: true,
        activity: None,
        has_round: false,
        worse_criteria: 0,
        agent_progress: 0,
        problem: Some(problem),
        items: Vec::new(),
    }
}
