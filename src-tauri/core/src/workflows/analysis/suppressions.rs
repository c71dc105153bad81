//! "Always decline this": trying a rule on today's items, and keeping it.

use crate::board::Item;
use crate::model::{Decision, Problem, Result, Severity};
use crate::rules::queue;
use crate::services::Services;
use crate::services::jobs::background::Trigger;
use crate::trace::OrLog;
use crate::wire::{
    AddSuppression, Match, PrivateRule, RemoveSuppression, Renew, SuppressionTrial, TrySuppression, View,
};
use crate::workflows::analysis::items::apply_rules;

pub async fn add_private_rule(services: &Services, request: PrivateRule) -> Result<()> {
    services.home.config.add_suppression(&request.repo, &request.rule)?;
    reanalyse_where(services, &request.repo, |item| request.rule.matches(&item.feedback)).await
}

pub async fn try_suppression(services: &Services, request: TrySuppression) -> Result<SuppressionTrial> {
    let rule = match request.rule {
        Some(rule) => rule,
        None => {
            let board = services.boards.load(&request.pull)?;
            let item = board.item(&request.id)?;
            let reason = board.draft(item, Decision::Decline).map(|draft| draft.text).unwrap_or_default();
            queue::proposed_suppression(&item.feedback, &reason)
        }
    };
    let mut matches = Vec::new();
    for board in services.boards.load_repo(&request.pull.repo)? {
        let open = board.items.iter().filter(|item| item.view == View::Waiting || item.in_round);
        let found = open.filter(|item| rule.matches(&item.feedback));
        matches.extend(found.map(|item| Match { pull: board.key().clone(), row: board.row(item, None) }));
    }
    Ok(SuppressionTrial { rule, matches })
}

pub async fn add_suppression(services: &Services, request: AddSuppression) -> Result<()> {
    let AddSuppression { pull, rule, shared } = request;
    if rule.pattern.trim().is_empty() || rule.reason.trim().is_empty() {
        return Err(Problem::usage("A rule needs a pattern and a reason.", "Fill in both."));
    }
    if shared {
        services.home.db.update_work(&pull, |work| {
            work.suppressions.retain(|other| other != &rule);
            work.suppressions.push(rule.clone());
        })?;
        services.jobs.emit(Trigger::FixesChanged(pull.clone()));
    } else {
        services.home.config.add_suppression(&pull.repo, &rule)?;
    }
    reanalyse_where(services, &pull.repo, |item| rule.matches(&item.feedback)).await
}

pub async fn remove_suppression(services: &Services, request: RemoveSuppression) -> Result<()> {
    services.home.config.remove_suppression(&request.repo, &request.rule)?;
    reanalyse_where(services, &request.repo, |item| request.rule.matches(&item.feedback)).await
}

/// Renews Redress's own advice, by the rules alone, after what it rests on has changed. Another tool's is left alone.
pub async fn reanalyse_where(
    services: &Services,
    repo: &str,
    is_touched: impl Fn(&Item) -> bool,
) -> Result<()> {
    for board in services.boards.load_repo(repo)? {
        // Without the branch the rule is kept all the same, and applies at the next analysis.
        apply_rules(services, &board, &is_touched, Renew::Own, false).await.or_log();
    }
    services.jobs.changed();
    Ok(())
}

/// After a change of the `nitpicks` setting, for one repository or for all.
pub async fn reanalyse_nitpicks(services: &Services, only: Option<&str>) -> Result<()> {
    let known =
        services.boards.known_pulls(|key| only.is_none_or(|it| it.eq_ignore_ascii_case(&key.repo)))?;
    for pulls in known.chunk_by(|a, b| a.0.repo == b.0.repo) {
        reanalyse_where(services, &pulls[0].0.repo, |item| item.feedback.severity == Some(Severity::Nitpick))
            .await?;
    }
    Ok(())
}
