//! The inbox: every followed pull request with its rows, and search.

use super::App;
use super::board::{Board, Item};
use super::wire::{Activity, FixState, Inbox, OnItem, PullView, Row, Search};
use crate::model::{Built, FixOutcome, HeldReason, Problem, PullKey, PullState, Result};
use crate::rules::queue;

impl App {
    pub async fn inbox(&self) -> Result<Inbox> {
        let mut hosts: Vec<String> = self.accounts()?.into_iter().map(|account| account.host).collect();
        hosts.push(crate::model::LOCAL_HOST.to_owned());
        let mut pulls = Vec::new();
        let mut queue = Vec::new();
        for (key, board) in self.boards()? {
            match board {
                Ok(board) if board.is_followed() && (!board.is_synced || hosts.contains(&key.host)) => {
                    let places = board.items.iter().enumerate();
                    queue.extend(places.map(|(index, item)| (item.feedback.clone(), pulls.len(), index)));
                    pulls.push(self.pull_view(&board));
                }
                Ok(_) => {}
                Err(problem) => pulls.push(unreadable(key, problem)),
            }
        }
        queue.sort_by(|a, b| queue::order(&a.0, &b.0));
        for (rank, (_, pull, index)) in (0..).zip(queue) {
            pulls[pull].items[index].rank = rank;
        }
        Ok(Inbox { pulls })
    }

    pub async fn search(&self, request: Search) -> Result<Vec<OnItem>> {
        let text = request.text.to_lowercase();
        let mut found = Vec::new();
        for board in self.boards()?.into_iter().filter_map(|(_, board)| board.ok()) {
            for item in &board.items {
                let feedback = &item.feedback;
                let path = feedback.place.as_ref().map(|place| place.path.as_str()).unwrap_or_default();
                let all =
                    [&feedback.title, &feedback.body, &feedback.author.login, path].join("\n").to_lowercase();
                if text.split_whitespace().all(|word| all.contains(word)) {
                    found.push(OnItem { pull: board.key().clone(), id: item.id().clone() });
                }
            }
        }
        Ok(found)
    }

    /// The round's commits, unless they are being made again.
    pub(super) fn settled_build(&self, board: &Board) -> Option<Built> {
        let is_settled = self.activity(board.key(), false) != Some(Activity::Preparing);
        let has_fixes = board.items.iter().any(Item::is_fix);
        (is_settled && has_fixes)
            .then(|| self.db.prepared(board.key()).ok().and_then(|it| it.built).unwrap_or_default())
    }

    fn pull_view(&self, board: &Board) -> PullView {
        let (pull, built) = (&board.pull, self.settled_build(board));
        PullView {
            key: pull.key.clone(),
            repo: pull.key.repo.clone(),
            number: pull.key.number,
            title: pull.title.clone(),
            url: pull.url.clone(),
            state: pull.state,
            is_draft: pull.is_draft,
            is_added: board.work.is_added,
            is_synced: board.is_synced,
            activity: self.activity(&pull.key, board.run.is_some()),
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
        let fix = item.is_fix().then(|| match built.map(|built| built.outcomes.get(item.id())) {
            _ if !has_fix => FixState::Needed,
            None => FixState::Preparing,
            Some(Some(FixOutcome::Held(held))) if held.reason == HeldReason::NoFix => FixState::Needed,
            Some(Some(FixOutcome::Held(_))) => FixState::Held,
            Some(_) => FixState::Ready,
        });
        let fix = self.agent_state(item, built).or(fix);
        Row {
            id: feedback.id.clone(),
            rank: 0,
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

fn unreadable(key: PullKey, problem: Problem) -> PullView {
    PullView {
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
