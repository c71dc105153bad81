//! What a token's scopes and its kind keep it from doing.

use crate::model::{Built, Plan, Problem, ProblemCode, Pull, Role, Route};
use crate::wire::{Trouble, TroubleKind};

/// `header` is the last `X-OAuth-Scopes`. A token for which none is sent is not known to lack any.
fn lacks(header: Option<&str>, scope: &str) -> bool {
    header.is_some_and(|scopes| !scopes.split(',').any(|it| it.trim() == scope))
}

/// Without the scope a host only leaves private repositories out, and no request fails.
pub fn trouble(header: Option<&str>, link: String) -> Option<Trouble> {
    let (kind, scope, loss) = [
        (TroubleKind::MissingScope, "repo", "pull requests in private repositories are not seen"),
        (TroubleKind::NoWorkflowScope, "workflow", "a fix to a workflow file cannot be pushed"),
    ]
    .into_iter()
    .find(|(_, scope, _)| lacks(header, scope))?;
    let problem = Problem::new(
        ProblemCode::Refused,
        format!("The token lacks the `{scope}` scope, so {loss}."),
        format!(
            "Make a token that has it, and sign in again. In a terminal, `gh auth refresh --scopes {scope}` makes one."
        ),
    );
    Some(Trouble { kind, problem, link: Some(link) })
}

pub fn warnings(
    header: Option<&str>,
    token_limits: Option<&str>,
    pull: &Pull,
    plan: &Plan,
    built: &Built,
) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut files = built.commits.iter().flat_map(|commit| &commit.diff);
    if lacks(header, "workflow") && files.any(|file| file.path.starts_with(".github/workflows/")) {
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
    if let Some(limits) = token_limits.filter(|_| posts && is_beyond) {
        warnings.push(format!("GitHub may refuse a part of this. {limits}"));
    }
    warnings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_lacks_a_scope_only_where_the_host_lists_scopes() {
        let kind = |header| trouble(header, String::new()).map(|it| it.kind);
        assert_eq!(kind(None), None);
        assert_eq!(kind(Some("repo, workflow")), None);
        assert_eq!(kind(Some("repo")), Some(TroubleKind::NoWorkflowScope));
        assert_eq!(kind(Some("public_repo")), Some(TroubleKind::MissingScope));
        assert_eq!(kind(Some("")), Some(TroubleKind::MissingScope));
    }
}
