//! Reads a pull request afresh, and works out each way in which it could be merged.

use std::time::Duration;

use crate::board::Board;
use crate::forge::{Forge, MergeDetails};
use crate::model::{
    Landing, LandingStep, MergeMethod, MergeState, Plan, Problem, ProblemCode, Pull, PullKey, PullState,
    Result, Retarget,
};
use crate::round::fingerprint;
use crate::services::Services;
use crate::wire::{Blocker, BlockerKind, MergeChoice, MergeView, Standing, Turn};

/// The forge starts to work out whether a pull request merges only when it is asked, so it is asked again.
const PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(2)];

pub struct Proposal {
    pub board: Board,
    /// Never empty.
    pub choices: Vec<Choice>,
    pub is_native_stack: bool,
    notes: Vec<String>,
}

pub struct Choice {
    pub landing: Landing,
    pub standing: Standing,
}

impl Choice {
    pub fn fingerprint(&self, key: &PullKey) -> String {
        fingerprint(&Plan { pull: key.clone(), landing: Some(self.landing.clone()), ..Plan::default() })
    }
}

impl Proposal {
    /// What can block a merge is read last, so that it is as new as can be when the write follows.
    pub async fn read(services: &Services, key: &PullKey) -> Result<Self> {
        let cached = services.boards.load(key)?;
        if key.is_local() || !cached.is_synced {
            let cause = format!("{} is not a synced pull request.", cached.pull.label());
            return Err(Problem::blocked(cause, "Open a pull request for the branch, and sync it."));
        }
        let forge = services.accounts.forge(&key.host).await?;
        let details = forge.merge_details(&cached.pull).await?;
        let mut children = children(&*forge, &cached.pull).await?;
        for child in &children {
            if services.boards.is_synced(&child.key)? {
                Box::pin(services.boards.note_child(child.clone())).await?;
            }
        }
        let board = read_again(services, cached.key()).await?;
        // The cache may not have known that the branch is long-lived.
        children.retain(|_| board.pull.can_have_children());

        let state = board.pull.merge_state.clone().unwrap_or_default();
        // A queue merges later, and a child must keep its base until then.
        let (moved, left): (Vec<Pull>, Vec<Pull>) =
            children.into_iter().partition(|child| child.is_mine() && state.queue.is_none());
        let retargets: Vec<Retarget> = moved
            .into_iter()
            .map(|child| Retarget { number: child.key.number, title: child.title })
            .collect();
        let choice = |step| {
            let landing = landing(&board, step, retargets.clone());
            let mut standing = board.standing(landing.method());
            standing.blockers.extend(details.is_native_stack.then(native_stack));
            Choice { landing, standing }
        };
        let choices = steps(&state, &details).into_iter().map(choice).collect();
        let notes = left.iter().map(|child| left_note(child, &board.pull)).collect();
        Ok(Self { board, choices, is_native_stack: details.is_native_stack, notes })
    }

    pub fn view(self) -> MergeView {
        let (board, first) = (&self.board, self.choices.first());
        let choice = |choice: &Choice| MergeChoice {
            method: choice.landing.method(),
            message: match &choice.landing.step {
                LandingStep::Merge { message, .. } => message.clone(),
                LandingStep::Enqueue | LandingStep::MarkReady => None,
            },
            blockers: choice.standing.blockers.clone(),
            can_wait: is_known(board, &choice.landing)
                && choice.standing.can_wait()
                && !choice.standing.is_due(),
            fingerprint: choice.fingerprint(board.key()),
        };
        MergeView {
            pull: board.key().clone(),
            title: board.pull.title.clone(),
            url: board.pull.url.clone(),
            head: board.pull.head.clone(),
            commits: board.pull.commits.len() as u32,
            base_branch: board.pull.base_branch.clone(),
            uses_queue: has_queue(board),
            choices: self.choices.iter().map(choice).collect(),
            warnings: first.map(|it| it.standing.warnings.clone()).unwrap_or_default(),
            retargets: first.map(|it| it.landing.retargets.clone()).unwrap_or_default(),
            notes: self.notes,
        }
    }
}

pub fn landing(board: &Board, step: LandingStep, retargets: Vec<Retarget>) -> Landing {
    Landing {
        step,
        head: board.pull.head.clone(),
        head_branch: board.pull.head_branch.clone(),
        base_branch: board.pull.base_branch.clone(),
        retargets,
        feedback: board.feedback_marks(),
    }
}

/// False where the forge has named neither a method nor a queue.
pub fn is_known(board: &Board, landing: &Landing) -> bool {
    landing.method().is_some() || has_queue(board)
}

pub fn native_stack() -> Blocker {
    let text = "It is part of a stack on GitHub, which only the website can merge";
    Blocker::new(BlockerKind::NativeStack, Turn::Me, text)
}

fn has_queue(board: &Board) -> bool {
    board.pull.merge_state.as_ref().is_some_and(|state| state.queue.is_some())
}

/// Where no method is known, the one step is there only to carry the blocker that says so.
fn steps(state: &MergeState, details: &MergeDetails) -> Vec<LandingStep> {
    if state.queue.is_some() || state.methods.is_empty() {
        return vec![LandingStep::Enqueue];
    }
    let message = |method| match method {
        MergeMethod::Merge => Some(details.merge_message.clone()),
        MergeMethod::Squash => Some(details.squash_message.clone()),
        MergeMethod::Rebase => None,
    };
    state.methods.iter().map(|&method| LandingStep::Merge { method, message: message(method) }).collect()
}

async fn children(forge: &dyn Forge, pull: &Pull) -> Result<Vec<Pull>> {
    let mut children = Vec::new();
    if pull.can_have_children() && pull.state == PullState::Open {
        for key in forge.pulls_onto(&pull.key.repo, &pull.head_branch).await? {
            children.push(forge.pull(&key).await?);
        }
    }
    children.sort_by_key(|child| child.key.number);
    Ok(children)
}

fn left_note(child: &Pull, parent: &Pull) -> String {
    let (number, branch) = (child.key.number, &parent.head_branch);
    let why = match child.is_mine() {
        true => "the queue merges later".to_owned(),
        false => format!("it is {}'s", child.author.login),
    };
    format!(
        "#{number} keeps {branch} as its base, since {why}. Deleting that branch with git would close it."
    )
}

async fn read_again(services: &Services, key: &PullKey) -> Result<Board> {
    let (boards, mut pauses) = (&services.boards, PAUSES.into_iter());
    loop {
        let pull = boards.refresh(key).await?;
        let pull = match boards.refresh_checks(&pull.key).await {
            // A refusal is cached with the checks, where it blocks the merge.
            Err(problem) if problem.code == ProblemCode::Refused => pull,
            read => read?,
        };
        let pull = boards.refresh_merge_state(pull).await?;
        match pauses.next().filter(|_| pull.merge_state.as_ref().is_some_and(MergeState::is_pending)) {
            Some(pause) => tokio::time::sleep(pause).await,
            None => {
                services.jobs.pull_changed(&pull.key);
                return boards.load(&pull.key);
            }
        }
    }
}
