//! Makes a fix's commits on the tip of the round, with the person's hooks.

use std::time::Duration;

use super::failure::last_lines;
use super::{Round, Stop, message};
use crate::git::Committed;
use crate::git::objects::{Oid, Piece, Series, Split, commit_id, tree_id};
use crate::model::{CommitId, Held, HeldReason, Problem, ProblemCode, Result, Running, Wanted, digest};

/// How a fix is committed. Each form is the fallback of the one before, for when hooks are in its way.
#[derive(Clone, Copy)]
pub enum Form {
    Split,
    OneFixup,
    /// It holds the reason, which completes "because …".
    Ordinary(&'static str),
}

/// The round's series with one more fix, and a sentence for each new commit.
pub struct Commits {
    pub series: Series,
    pub why: Vec<String>,
}

impl Round<'_> {
    pub(super) async fn commit(
        &mut self,
        wanted: &Wanted,
        tree: Oid,
        mut form: Form,
        step: &Running,
    ) -> Result<Commits, Stop> {
        self.set_up_for_hooks(tree, step).await?;
        loop {
            let target = wanted.target.as_ref();
            let pieces = match form {
                Form::Split => self.objects.aim(&self.series, tree, target, Split::Allowed)?,
                Form::OneFixup => self.objects.aim(&self.series, tree, target, Split::Never)?,
                Form::Ordinary(reason) => vec![Piece::ordinary(tree, reason)],
            };
            let is_split = pieces.len() > 1;
            match self.commit_pieces(wanted, pieces, step).await {
                Ok(Some(commits)) if commits.series.tip().tree == self.series.tip().tree => {
                    let cause = "The repository's hooks undid the whole fix.";
                    return Err(Stop::held(HeldReason::NoFix, cause, "Edit the fix, or decline the item."));
                }
                Ok(Some(commits)) => return Ok(commits),
                // Half of a fix can fail a hook that the whole passes.
                Ok(None) | Err(Stop::Fix(_)) if is_split => {
                    step.output("The hooks do not accept the fix in parts, so it is committed whole.");
                    form = Form::OneFixup;
                }
                Ok(None) => {
                    form = Form::Ordinary("after the hooks changed it, it no longer squashed cleanly")
                }
                Err(stop) => return Err(stop),
            }
        }
    }

    /// `None` if hooks changed a fixup so that it would not squash as planned. A lone ordinary commit always stands.
    async fn commit_pieces(
        &mut self,
        wanted: &Wanted,
        pieces: Vec<Piece>,
        step: &Running,
    ) -> Result<Option<Commits>, Stop> {
        let has_fixup = pieces.iter().any(|piece| piece.target.is_some());
        let mut commits = Commits { series: self.series.clone(), why: Vec::new() };
        let mut planned = self.series.tip().tree;
        for Piece { tree, target, why } in pieces {
            let before = commits.series.tip().tree;
            // A hook may have changed the piece before.
            let Some(tree) = self.objects.pick(std::mem::replace(&mut planned, tree), tree, before)? else {
                return Ok(None);
            };
            if tree == before {
                continue;
            }
            let subject = match target {
                Some(target) => format!("fixup! {}", self.series.name(target)),
                None => message::subject(&wanted.title),
            };
            let text = message::credited(&subject, wanted.co_author.as_ref());
            let series = self.commit_on(&commits.series, tree, &text, step).await?;
            if series.tip().tree == before {
                continue;
            }
            if target.is_some_and(|target| series.roots().last() != Some(&target)) {
                return Ok(None);
            }
            step.output(series.tip().label());
            commits.series = series;
            commits.why.push(why);
        }
        let is_spoiled = self.hooks.any && has_fixup && self.objects.obstacle(&commits.series)?.is_some();
        Ok((!is_spoiled).then_some(commits))
    }

    /// The series with an `amend!` commit that gives the commit at `root` a new message.
    pub(super) async fn amend(&mut self, root: usize, text: &str, step: &Running) -> Result<Series, Stop> {
        let (before, tree) = (self.series.clone(), self.series.tip().tree);
        self.set_up_for_hooks(tree, step).await?;
        let series =
            self.commit_on(&before, tree, &format!("amend! {}\n\n{text}", before.name(root)), step).await?;
        if series.tip().tree != tree || series.roots().last() != Some(&root) {
            let cause =
                "A hook changed the amend! commit, so that it would no longer just reword its target.";
            return Err(Stop::held(HeldReason::HookFailed, cause, "Reword the commit in your own clone."));
        }
        Ok(series)
    }

    /// Whether there are hooks, or `setup` may yet install those that are configured.
    pub(super) fn expects_hooks(&self) -> bool {
        self.hooks.any || (self.hooks.note.is_some() && self.checks.has_setup())
    }

    /// Hooks often call tools that `setup` installs. If it fails, they are left to speak for themselves.
    async fn set_up_for_hooks(&mut self, tree: Oid, step: &Running) -> Result<()> {
        if self.expects_hooks() && self.checks.has_setup() {
            let (request, parent) = (self.request, commit_id(self.series.tip().id));
            let commit =
                request.repo.commit_tree(&tree_id(tree), &parent, "Set up\n", request.identity).await?;
            self.checks.set_up_at(&commit, tree, step).await?;
            // `setup` may have changed the git settings.
            self.hooks = request.repo.unpinned().hooks(&request.branch.head).await?;
        }
        Ok(())
    }

    async fn commit_on(
        &mut self,
        series: &Series,
        tree: Oid,
        text: &str,
        step: &Running,
    ) -> Result<Series, Stop> {
        let (repo, identity) = (self.request.repo, self.request.identity);
        let (parent, tree) = (commit_id(series.tip().id), tree_id(tree));
        let mut series = series.clone();
        let id = if self.hooks.any {
            // The round is built again after every decision, and its earlier commits passed these hooks then.
            let setup = self.request.settings.setup.as_deref().unwrap_or_default();
            let (who, hooks) = (format!("{identity:?}"), self.hooks.fingerprint.as_str());
            let key = digest(&["hooks", parent.as_str(), tree.as_str(), text, &who, hooks, setup], 64);
            if let Some(id) = self.checks.recall::<CommitId>(&key).filter(|_| !self.request.retry)
                && self.objects.extend(&mut series, &id).is_ok()
            {
                return Ok(series);
            }
            let limit = Duration::from_secs(self.request.settings.check_seconds.into());
            match repo.commit_with_hooks(&parent, &tree, text, identity, limit, step).await? {
                Committed::Made(id) => {
                    self.checks.remember(&key, &id);
                    id
                }
                Committed::Rejected { output } => {
                    let problem = Problem::new(
                        ProblemCode::Program,
                        "A git hook rejected the commit.",
                        "Read its output, then edit the fix or retry.",
                    );
                    return Err(Stop::Fix(Held {
                        reason: HeldReason::HookFailed,
                        problem,
                        output: last_lines(&output),
                    }));
                }
            }
        } else {
            repo.commit_tree(&tree, &parent, text, identity).await?
        };
        self.objects.extend(&mut series, &id)?;
        Ok(series)
    }
}
