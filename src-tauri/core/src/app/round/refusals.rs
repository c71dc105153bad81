//! Warnings of what the person may expect of a round, and the forge or the token does not allow.

use crate::app::accounts::Login;
use crate::app::board::Board;
use crate::model::{Built, Decision, Plan, Pull, Role, Route, Token, count};

pub(super) fn of_round(board: &Board, plan: &Plan) -> Vec<String> {
    let replies =
        plan.items.iter().filter(|item| item.route == Route::Thread && item.decision != Decision::Defer);
    let threads = replies.filter_map(|item| board.pull.thread(item.thread.as_ref()?));
    let left_open = threads.filter(|thread| !thread.is_resolved && !thread.can_resolve).count();
    let unresolved = (left_open > 0 && board.settings.resolve).then(|| {
        format!("GitHub does not let your account or token resolve {} here.", count(left_open, "thread"))
    });
    let unasked = board.pull.refuses_review_request().filter(|_| board.work.request_review);
    unresolved.into_iter().chain(unasked).collect()
}

/// Only the write itself can tell for sure, so these hold nothing back.
pub(super) fn of_token(pull: &Pull, plan: &Plan, built: &Built, login: &Login) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut files = built.commits.iter().flat_map(|commit| &commit.diff);
    let lacks_scope = login.forge.scopes().is_some_and(|scopes| !scopes.iter().any(|it| it == "workflow"));
    if lacks_scope && files.any(|file| file.path.starts_with(".github/workflows/")) {
        warnings.push(
            "This changes a workflow file, and your token lacks the `workflow` scope. GitHub refuses the push \
             unless your linked clone uses SSH."
                .to_owned(),
        );
    }
    let owner = |repo: &str| repo.split('/').next().map(str::to_lowercase);
    let has_two_owners =
        pull.head_repo.as_ref().is_some_and(|head| owner(&head.name) != owner(&pull.key.repo));
    let is_beyond = pull.access.role == Role::Read || has_two_owners && plan.push.is_some();
    let posts = plan.items.iter().any(|item| matches!(item.route, Route::Thread | Route::Conversation));
    if posts && is_beyond && login.token.as_ref().is_some_and(Token::is_fine_grained) {
        warnings.push(format!("GitHub may refuse a part of this round. {}", Token::FINE_GRAINED_LIMITS));
    }
    warnings
}
