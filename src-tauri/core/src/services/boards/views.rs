//! What the views need of a board beyond its items: its built commits, and whether advice is stale.

use crate::board::{Board, Item, current_build};
use crate::model::{Built, CommitId, Problem, PullKey, PullState, Result};
use crate::services::boards::Boards;
use crate::trace::OrLog;
use crate::wire::{Activity, PullView};

impl Boards {
    /// The round's commits, unless they are being made again.
    pub fn settled_build(&self, board: &Board) -> Option<Built> {
        self.build_during(board, self.jobs.activity(board.key(), false))
    }

    fn build_during(&self, board: &Board, activity: Option<Activity>) -> Option<Built> {
        let is_settled = activity != Some(Activity::Preparing);
        let has_fixes = board.items.iter().any(Item::is_fix);
        let prepared = || self.home.db.prepared(board.key()).or_log().unwrap_or_default();
        (is_settled && has_fixes).then(|| current_build(prepared(), &board.pull))
    }

    pub fn pull_view(&self, board: &Board) -> PullView {
        // Read once, so that a view with no activity never holds a fix that is being prepared.
        let own = self.jobs.activity(board.key(), false);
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
            activity: if board.run.is_some() { self.jobs.activity(&pull.key, true) } else { own },
            has_round: board.has_round(),
            worse_criteria: board.work.intent.criteria().filter(|criterion| criterion.got_worse).count()
                as u32,
            agent_progress: board.agent_progress(),
            problem: self.jobs.problem(&pull.key),
            items: board.items.iter().map(|item| board.row(item, built.as_ref())).collect(),
            news: board.news(),
            standing: (board.is_synced && !pull.key.is_local()).then(|| board.standing(None)),
        }
    }

    /// Whether an undecided item was analysed on an older head, or before its comment changed.
    pub fn is_stale(&self, board: &Board, item: &Item) -> bool {
        let analysed = item.analysis().and_then(|analysis| analysis.head.as_ref());
        let Some(analysed) =
            analysed.filter(|_| board.is_synced && item.decided.is_none() && item.advice().is_some())
        else {
            return false;
        };
        let head = self.latest_head(board).or_log().unwrap_or_else(|| board.pull.head.clone());
        item.has_outdated_analysis() || !head.as_str().starts_with(analysed.as_str())
    }

    /// After a push the forge can still name the old head, and the fetched branch is ahead of it.
    pub fn latest_head(&self, board: &Board) -> Result<CommitId> {
        let fetched =
            self.home.db.prepared(board.key())?.branch.filter(|it| it.forge_head == board.pull.head);
        Ok(fetched.map_or_else(|| board.pull.head.clone(), |branch| branch.head))
    }
}

pub fn unreadable(key: PullKey, problem: Problem) -> PullView {
    PullView {
        repo: key.repo.clone(),
        number: key.number,
        title: "Cannot be read".to_owned(),
        url: format!("https://{}/{}/pull/{}", key.host, key.repo, key.number),
        key,
        state: PullState::Open,

        is_synced: true,

        problem: Some(problem),
        ..PullView::default()
    }
}
