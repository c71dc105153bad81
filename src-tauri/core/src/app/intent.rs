//! The intent check of a pull request: reading its criteria, having them checked, and showing the result.

use super::App;
use super::agents::Job;
use super::board::Board;
use super::judging::{Subject, code};
use super::wire::{CitedCode, Excerpt, IntentView, OnPull};
use crate::agent::Access;
use crate::analysis::intent;
use crate::model::{Intent, IntentSource, LineRange, Log, Phase, Problem, ProblemCode, PullKey, Result};

/// The lines shown on each side of a cited one.
const CONTEXT: u32 = 60;

impl App {
    pub async fn intent(&self, request: OnPull) -> Result<IntentView> {
        let board = self.board(&request.pull)?;
        // After a push the forge can still name the old head, and the fetched branch is ahead of it.
        let fetched = self.db.prepared(board.key())?.branch.filter(|it| it.forge_head == board.pull.head);
        let head = fetched.map_or_else(|| board.pull.head.clone(), |branch| branch.head);
        let intent = board.work.intent.clone();
        Ok(IntentView {
            is_stale: intent.checked_on.as_ref().is_some_and(|checked| checked != &head),
            is_checking: self.live(board.key(), |live| live.runs.subjects.contains(&Subject::Intent)),
            can_check: intent.sources.iter().any(intent::is_open),
            has_agent: self.agent_is_on(&board),
            intent,
        })
    }

    pub async fn read_intent(&self, request: OnPull) -> Result<IntentView> {
        self.read_criteria(&self.board(&request.pull)?).await?;
        self.changed();
        self.intent(request).await
    }

    pub async fn check_intent(&self, request: OnPull) -> Result<IntentView> {
        let board = self.board(&request.pull)?;
        let claim = self.claim(board.key(), [Subject::Intent].into_iter());
        if claim.subjects.is_empty() {
            return Err(Problem::blocked("The criteria are being checked already.", "Wait for that check."));
        }
        let sources = self.read_criteria(&board).await?;
        if sources.iter().any(intent::is_open) {
            let checked = self.have_checked(&board, &sources, &claim.log).await;
            self.db.update_work(board.key(), |work| match checked {
                Ok(intent) => work.intent = intent,
                Err(problem) => work.intent.problem = Some(problem),
            })?;
        }
        drop(claim);
        self.intent(request).await
    }

    /// The lines around a citation, at the head.
    pub async fn cited_code(&self, request: CitedCode) -> Result<Excerpt> {
        let CitedCode { pull, path, line } = request;
        let board = self.board(&pull)?;
        let (repo, branch) = match self.branch(&board, &Log::unheard()).await {
            Ok(found) => found,
            Err(problem) => self.last_branch(&board).await.ok_or(problem)?,
        };
        let history = repo.history()?;
        let marked = Some(LineRange { start: line, end: line });
        super::code::at_head(&history, &branch, path.clone(), marked, CONTEXT).ok_or_else(|| {
            let cause = format!("{path} is not a text file at the pull request's head.");
            Problem::new(ProblemCode::NotFound, cause, "Analyse again, since the branch has changed.")
        })
    }

    /// Checks again what was checked before a round was pushed, so that the two can be compared.
    pub(super) fn check_intent_after_push(&self, board: &Board) {
        if board.work.intent.checked_on.is_some() && self.agent_is_on(board) {
            let pull: PullKey = board.key().clone();
            // A failure is kept with the criteria, and shown there.
            self.in_background(async |app| drop(app.check_intent(OnPull { pull }).await));
        }
    }

    async fn read_criteria(&self, board: &Board) -> Result<Vec<IntentSource>> {
        if !board.is_synced {
            let cause =
                format!("{} has not been synced, so its description is not here.", board.key().label());
            return Err(Problem::blocked(cause, "Sync this pull request."));
        }
        let login = self.login(&board.key().host).await;
        let forge = login.as_ref().map(|login| &*login.forge).map_err(Problem::clone);
        let mut sources = intent::sources(&board.pull, forge, &board.work.intent.sources).await;
        self.db.update_work(board.key(), |work| {
            intent::carry_over(&work.intent.sources, &mut sources);
            work.intent.sources = sources.clone();
            sources
        })
    }

    async fn have_checked(&self, board: &Board, sources: &[IntentSource], log: &Log) -> Result<Intent> {
        let (repo, branch) = self.branch(board, log).await?;
        let history = repo.history()?;
        let code = code(&history, &branch);
        let step = log.begin(Phase::Analyse, "Check the acceptance criteria", None);
        let (head, access) = (&branch.head, Access::Read);
        let job = Job { board, repo: &repo, head, base: &[], own: &[], access, step: &step };
        let checked =
            self.with_agent(job, async |it| intent::check(it, &board.pull, &code, sources).await).await;
        step.end(checked)
    }
}
