//! `redress run`: finishes an interrupted run, then previews, confirms and publishes the round.

mod questions;
mod text;

use clap::Args;
use redress_core::app::Selector;
use redress_core::model::{HeldReason, ItemId, ItemResult, Problem, ProblemCode, Result, UPDATE};
use redress_core::wire::{
    Adjust, AdjustRound, Adjustment, Counts, LeftOut, OnPull, Refresh, RoundAdjustment, RoundView, RunStatus,
    RunView,
};

use crate::output::tell;
use crate::{Context, Page, Report, prompt};

/// Under `--yes`, a round that changes before it goes out is previewed again this many times.
const NEW_PREVIEWS: u32 = 3;
/// What `--anyway` with no id stands for.
const ALL: &str = "all";

#[derive(Args)]
pub struct Arguments {
    #[arg(value_name = "PR")]
    pull: Option<String>,
    /// Show what would go out, and send nothing
    #[arg(long)]
    dry_run: bool,
    /// Confirm whatever is decided
    #[arg(long, short)]
    yes: bool,
    /// Fold the branch's fixups into their commits, with a force-push
    #[arg(long)]
    fold: bool,
    /// Restack your pull requests above this one, even if the round only adds commits
    #[arg(long)]
    restack: bool,
    /// Leave your pull requests above this one as they are
    #[arg(long, conflicts_with = "restack")]
    no_restack: bool,
    /// Ask the people who reviewed to review again
    #[arg(long)]
    request_review: bool,
    /// Publish the fixes that the check holds back, or only this item's
    #[arg(long, value_name = "ID", num_args = 0..=1, default_missing_value = ALL, conflicts_with = "dry_run")]
    anyway: Vec<String>,
    /// Let a text that looks like a credential go out. The preview gives its digest
    #[arg(long, value_name = "DIGEST", conflicts_with = "dry_run")]
    release: Vec<String>,
}

/// What has happened so far. It is reported however the command ends.
struct Attempt<'a> {
    arguments: &'a Arguments,
    context: &'a Context,
    selector: Selector,
    resumed: Option<RunView>,
    round: Option<RoundView>,
    published: Option<RunView>,
}

pub async fn run(mut arguments: Arguments, context: &Context) -> Result<Report> {
    // In `run --anyway acme/app#7` the word after the flag is the pull request, since no id looks like that.
    let misplaced = arguments.anyway.iter_mut().find(|word| word.contains(['/', '@']));
    if let Some(word) = misplaced.filter(|_| arguments.pull.is_none()) {
        arguments.pull = Some(std::mem::replace(word, ALL.to_owned()));
    }
    let named = arguments.pull.as_deref();
    let mut selector = context.select(named).await?;
    if selector.part.is_some() && (arguments.fold || arguments.request_review) {
        let cause = "--fold and --request-review apply to a whole pull request.";
        return Err(Problem::usage(cause, "Name it without the review or comment."));
    }
    if !context.app.is_synced(&selector.pull)? {
        context.sync(&selector.pull).await?;
        selector = context.select(named).await?;
    }
    let mut attempt =
        Attempt { arguments: &arguments, context, selector, resumed: None, round: None, published: None };
    let ending = attempt.go().await;
    Ok(attempt.report(ending.err()))
}

impl Attempt<'_> {
    async fn go(&mut self) -> Result<()> {
        self.resume().await?;
        if self.resumed.as_ref().is_some_and(|run| run.about.status == RunStatus::Unfinished) {
            return Ok(());
        }
        if self.can_ask() {
            super::link::offer(&self.selector.pull, self.context).await?;
        }
        self.set_flags(true).await?;
        let published = self.publish().await;
        // The flags hold for this command only, or a dry run would make the next run a force-push.
        published.and(self.set_flags(false).await)
    }

    async fn resume(&mut self) -> Result<()> {
        let (app, pull) = (&self.context.app, &self.selector.pull);
        if !app.is_interrupted(pull)? {
            return Ok(());
        }
        if self.arguments.dry_run {
            tell(&Page::of(
                "warning: A confirmed run is unfinished. Without --dry-run, Redress finishes it first.",
            ));
            return Ok(());
        }
        tell(&Page::of("Finishing the run that was confirmed earlier."));
        match app.resume(OnPull { pull: pull.clone() }).await {
            Ok(run) => self.context.output.show(&text::result(self.resumed.insert(run))),
            // Another process has finished it meanwhile.
            Err(problem) if problem.code == ProblemCode::Blocked && !app.is_interrupted(pull)? => {}
            Err(problem) => return Err(problem),
        }
        Ok(())
    }

    async fn set_flags(&self, is_on: bool) -> Result<()> {
        // A crash can leave folding switched on, and only a command that asks for it may force-push.
        if is_on || self.arguments.fold {
            self.adjust_round(RoundAdjustment::Fold { fold: is_on && self.arguments.fold }).await?;
        }
        let restack =
            Some(self.arguments.restack).filter(|_| self.arguments.restack || self.arguments.no_restack);
        if is_on || restack.is_some() {
            self.adjust_round(RoundAdjustment::RestackAll { restack: restack.filter(|_| is_on) }).await?;
        }
        if self.arguments.request_review {
            self.adjust_round(RoundAdjustment::RequestReview { request: is_on }).await?;
        }
        Ok(())
    }

    async fn publish(&mut self) -> Result<()> {
        for id in self.arguments.anyway.iter().filter(|id| *id != ALL && is_item(&id.as_str().into())) {
            self.adjust(self.context.whole_id(&self.selector.pull, id)?, Adjustment::Anyway { digest: None })
                .await?;
        }
        let mut releases = self.arguments.anyway.as_slice();
        for digest in &self.arguments.release {
            self.adjust_round(RoundAdjustment::Release { digest: digest.trim().to_lowercase() }).await?;
        }
        let mut changes = 0;
        loop {
            let mut round = self.preview(Refresh::Retry).await?;
            // Only the first round is meant, and not a fix that joins a later preview.
            let words = std::mem::take(&mut releases);
            round = self.publish_anyway(round, words).await?;
            // A command that is repeated to finish its run finds nothing left of the round.
            if self.resumed.is_none() || round.counts != Counts::default() {
                check_named(&round, words)?;
            }
            if self.can_ask() {
                round = questions::settle(self, round).await?;
            }
            let is_confirmed = self.confirm(&round).await;
            let round = self.round.insert(round);
            if !is_confirmed? {
                return Ok(());
            }
            self.context.check_cancelled()?;
            match self.context.app.publish_selected(&self.selector, &round.fingerprint).await {
                Ok(run) => {
                    self.published = Some(run);
                    return Ok(());
                }
                Err(problem) if problem.code == ProblemCode::PreviewChanged && changes < NEW_PREVIEWS => {
                    changes += u32::from(self.arguments.yes);
                    tell(&Page::of(&problem.cause));
                }
                Err(problem) => return Err(problem),
            }
        }
    }

    /// Releases what the check holds back, exactly as `round` has it. The fixes come first, then the update that holds
    /// them, and then each restack from the bottom up, since each of these is built on the one before.
    async fn publish_anyway(&self, mut round: RoundView, words: &[String]) -> Result<RoundView> {
        let is_wanted = |id: &ItemId| words.iter().any(|word| word == ALL || word == id.as_str());
        let mut released: Vec<ItemId> = Vec::new();
        loop {
            let mut held = held_by_check(&round);
            held.retain(|left| is_wanted(&left.id) && !released.contains(&left.id));
            let (fixes, mut rest): (Vec<_>, Vec<_>) = held.into_iter().partition(|left| is_item(&left.id));
            rest.truncate(1);
            let due = if released.is_empty() && !fixes.is_empty() { fixes } else { rest };
            if due.is_empty() {
                return Ok(round);
            }
            for left in due {
                self.adjust(left.id.clone(), Adjustment::Anyway { digest: left.digest.clone() }).await?;
                released.push(left.id.clone());
            }
            round = self.preview_again(&round).await?;
        }
    }

    /// Shows the round, and says whether to send it.
    async fn confirm(&self, round: &RoundView) -> Result<bool> {
        match self.can_ask() {
            true => self.show_for_question(&text::preview(round)),
            false => self.context.output.show(&text::preview(round)),
        }
        if self.arguments.dry_run || round.counts == Counts::default() {
            return Ok(false);
        }
        if self.arguments.yes {
            if round.moved_from.is_some() {
                self.adjust_round(RoundAdjustment::Replay).await?;
            }
            return Ok(true);
        }
        let next_step = "Add --yes to confirm, or --dry-run to look only.";
        prompt::require_terminal("Publishing needs your confirmation", next_step)?;
        match prompt::confirm("Publish this?").await? {
            true => Ok(true),
            false => Err(not_confirmed()),
        }
    }

    fn can_ask(&self) -> bool {
        !self.arguments.yes && !self.arguments.dry_run && prompt::is_possible()
    }

    /// The person must see what they are asked about, wherever standard output goes.
    fn show_for_question(&self, page: &Page) {
        match self.context.output.is_seen() {
            true => self.context.output.show(page),
            false => tell(page),
        }
    }

    async fn preview(&self, refresh: Refresh) -> Result<RoundView> {
        self.context.check_cancelled()?;
        let preview = self.context.app.finished_preview(&self.selector, refresh);
        let mut round = self.context.progress.during("Prepare the round", preview).await?;
        let overtaken =
            round.overtaken.iter().map(|it| format!("{} It waits for you as {}.", it.text, it.id));
        round.warnings.splice(..0, overtaken);
        Ok(round)
    }

    /// After an adjustment. From the cache alone, an offline preview would lose its warning.
    async fn preview_again(&self, shown: &RoundView) -> Result<RoundView> {
        self.preview(if shown.offline.is_some() { Refresh::Remote } else { Refresh::No }).await
    }

    async fn adjust(&self, id: ItemId, change: Adjustment) -> Result<()> {
        self.context.app.adjust(Adjust { pull: self.selector.pull.clone(), id, change }).await
    }

    async fn adjust_round(&self, change: RoundAdjustment) -> Result<()> {
        self.context.app.adjust_round(AdjustRound { pull: self.selector.pull.clone(), change }).await
    }

    /// Each failure once, with all the items that it stopped. The preview has explained what it left out.
    fn summary(&self) -> Vec<Problem> {
        let run = self.published.as_ref().or(self.resumed.as_ref());
        let left_out =
            Vec::from_iter(self.round.iter().flat_map(|round| &round.left_out).map(|left| &left.id));
        let mut stopped: Vec<(&Problem, Vec<&str>)> = Vec::new();
        for outcome in run.iter().flat_map(|run| &run.outcomes).filter(|it| !left_out.contains(&&it.id)) {
            let Some(problem) = &outcome.problem else { continue };
            match stopped.iter_mut().find(|(known, _)| *known == problem) {
                Some((_, ids)) => ids.push(outcome.id.as_str()),
                None => stopped.push((problem, vec![outcome.id.as_str()])),
            }
        }
        let mut told = run.map(run_failures).unwrap_or_default();
        told.extend(stopped.into_iter().map(|(problem, ids)| about(&ids.join(", "), problem)));
        if !left_out.is_empty() {
            let ids = Vec::from_iter(left_out.iter().map(|id| id.as_str())).join(", ");
            told.push(Problem::blocked(
                format!("Left out: {ids}."),
                "The preview above says why, and what to do.",
            ));
        }
        told.extend(self.fold_problem());
        told
    }

    fn fold_problem(&self) -> Option<Problem> {
        self.round.as_ref()?.fold_problem.clone()
    }

    fn report(self, stop: Option<Problem>) -> Report {
        let runs = || self.resumed.iter().chain(&self.published);
        let did_part =
            runs().any(|run| run.pushed.is_some() || run.outcomes.iter().any(ItemResult::has_gone_out));
        // A later run holds all that a resumed one left undone, so its failures are the ones that stand.
        let mut problems = runs().next_back().map(failures).unwrap_or_default();
        if self.published.is_none() {
            let left_out = self.round.iter().flat_map(|round| &round.left_out);
            problems.extend(left_out.map(|left| about(left.id.as_str(), &left.held.problem)));
        }
        problems.extend(self.fold_problem());
        let page = self.published.as_ref().map(text::result).unwrap_or_default();
        let report = Report::new(page)
            .with("dry_run", self.arguments.dry_run)
            .with("resumed", &self.resumed)
            .with("round", &self.round)
            .with("run", &self.published);
        match stop {
            Some(problem) => report.stopped_by(problem, did_part),
            None => Report { summary: Some(self.summary()), ..report.failing(problems, did_part) },
        }
    }
}

/// False for the update and the restacks, which a round can leave out too.
fn is_item(id: &ItemId) -> bool {
    id.as_str() != UPDATE && id.restacked().is_none()
}

/// Fails if `--anyway` names an update or a restack that the round does not have.
fn check_named(round: &RoundView, words: &[String]) -> Result<()> {
    let restacks = round.restacks.iter().filter(|it| it.is_chosen).map(|it| ItemId::of_restack(it.number));
    let mut known = Vec::from_iter(restacks.chain(round.left_out.iter().map(|left| left.id.clone())));
    known.extend(round.update.as_ref().map(|_| ItemId::from(UPDATE)));
    let mut named = words.iter().map(|word| ItemId::from(word.as_str()));
    match named.find(|id| !is_item(id) && !known.contains(id)) {
        Some(id) => Err(Problem::usage(
            format!("--anyway names {id}, which is not a part of this round."),
            "Run with --dry-run in its place to see what is left out.",
        )),
        None => Ok(()),
    }
}

fn held_by_check(round: &RoundView) -> Vec<&LeftOut> {
    round.left_out.iter().filter(|left| left.held.reason == HeldReason::CheckFailed).collect()
}

fn failures(run: &RunView) -> Vec<Problem> {
    let of_items =
        run.outcomes.iter().filter_map(|outcome| Some(about(outcome.id.as_str(), outcome.problem.as_ref()?)));
    run_failures(run).into_iter().chain(of_items).collect()
}

/// The failures that belong to no item.
fn run_failures(run: &RunView) -> Vec<Problem> {
    let of_items = Vec::from_iter(run.outcomes.iter().filter_map(|outcome| outcome.problem.as_ref()));
    if run.problems.is_empty() && of_items.is_empty() && run.about.status == RunStatus::Unfinished {
        return vec![Problem::blocked("The run stopped before its end.", "Run it again to finish it.")];
    }
    run.problems.iter().filter(|problem| !of_items.contains(problem)).cloned().collect()
}

fn about(id: &str, problem: &Problem) -> Problem {
    Problem { cause: format!("{id}: {}", problem.cause), ..problem.clone() }
}

fn not_confirmed() -> Problem {
    let cause = "The round was not confirmed, so it was not sent.";
    Problem::new(ProblemCode::Cancelled, cause, "Your decisions are kept.")
}
