//! Adds one fix to a round: replays it on the fixes before it, commits it and checks it.

use super::commit::{Commits, Form};
use super::{CommittedFix, Round, Stop, message};
use crate::git::objects::{FixupKind, commit_id};
use crate::log::StepHandle;
use crate::model::{
    Change, CheckResult, CommitId, CommitStyle, FixOutcome, FixRequest, Held, HeldReason, Patch, ProblemCode,
    Result, is_file_mode, is_safe_path,
};

const MAKE_AGAIN: &str = "Make the fix again, or drop it.";
const SETTLE: &str = "Edit the fix to settle the conflict, or drop it.";

impl Round<'_> {
    pub(super) async fn add(&mut self, wanted: &FixRequest, step: &StepHandle) -> Result<(), Stop> {
        let (patch, form) = match &wanted.change {
            Change::Reword { commit, message } => return self.reword(wanted, commit, message, step).await,
            Change::Addition(patch) if self.request.branch.commits.is_empty() => {
                (patch, Form::Ordinary("the branch has no base, or no commits since it"))
            }
            Change::Addition(patch) => {
                (patch, Form::Ordinary("it stands apart from the pull request's commits"))
            }
            Change::Fix(patch) => match self.request.settings.commit_style {
                CommitStyle::Commit => {
                    (patch, Form::Ordinary("the commit style is one commit for each item"))
                }
                _ if self.request.gets_merge && !self.folds() => (
                    patch,
                    Form::Ordinary("the round merges the base in, after which no fixup can be folded"),
                ),
                CommitStyle::Fixup | CommitStyle::Stacked | CommitStyle::Squash => (patch, Form::Split),
            },
        };
        let patch = self.as_stored(patch).await?;
        let before = self.series.tip().clone();
        let replayed =
            self.objects.replay(before.tree, &patch)?.map_err(|reason| self.conflict(&patch, &reason))?;
        if replayed.is_empty() {
            let outcome = self.who_made(&patch)?;
            self.outcomes.insert(wanted.id.clone(), outcome);
            return Ok(());
        }
        let paths = replayed.iter().map(|edit| format!("{:?}", edit.path)).collect::<Vec<_>>().join(", ");
        let tree = self.objects.with_patch(before.tree, replayed)?.ok_or_else(|| {
            let cause = format!(
                "Git cannot hold this change to {paths}: a path leads through a symbolic link, a submodule or a \
                 file, names a folder, or has a name or mode that git forbids."
            );
            Stop::held(HeldReason::NoFix, cause, MAKE_AGAIN)
        })?;
        permit(wanted, self.expects_hooks() || self.checks.is_set())?;

        let commits = self.commit(wanted, tree, form, step).await?;
        let check = self.checks.judge((&before, commits.series.tip()), "fix", wanted.anyway, step).await?;
        self.keep(wanted, commits, check);
        Ok(())
    }

    fn keep(&mut self, wanted: &FixRequest, Commits { series, why }: Commits, check: Option<CheckResult>) {
        let commits = self.series.nodes().len()..series.nodes().len();
        self.made.push(CommittedFix {
            item: wanted.id.clone(),
            title: wanted.title.clone(),
            commits,
            why,
            check,
        });
        self.series = series;
    }

    /// The patch with its paths checked, and with large files as their LFS pointers.
    async fn as_stored(&mut self, patch: &Patch) -> Result<Patch, Stop> {
        let mut patch = patch.clone();
        patch.retain(|edit| edit.before != edit.after);
        if patch.is_empty() {
            return Err(Stop::held(HeldReason::NoFix, "The fix changes nothing.", MAKE_AGAIN));
        }
        if let Some(cause) = crate::rules::code::unsettled_cause(&patch) {
            return Err(Stop::held(HeldReason::NoFix, cause, SETTLE));
        }
        for edit in &mut patch {
            if !is_safe_path(&edit.path) {
                let cause =
                    format!("The fix changes {:?}, which is not a file of the repository.", edit.path);
                return Err(Stop::held(HeldReason::NoFix, cause, MAKE_AGAIN));
            }
            if let Some(blob) = edit.after.as_mut().filter(|blob| is_file_mode(blob.mode))
                && self.may_be_filtered(&edit.path)?
            {
                let bytes = blob.bytes.clone();
                blob.bytes =
                    match self.request.repo.clean_blob(&edit.path, bytes, &self.request.branch.head).await {
                        Ok(bytes) => bytes.into(),
                        Err(problem) if problem.code == ProblemCode::Cancelled => return Err(problem.into()),
                        Err(problem) => return Err(Stop::Fix(Held::new(HeldReason::Blocked, problem))),
                    };
            }
        }
        Ok(patch)
    }

    /// Asking git costs a read of the whole tree, so it is asked only where an attributes file names a filter.
    fn may_be_filtered(&self, path: &str) -> Result<bool> {
        for folder in path.match_indices('/').map(|(slash, _)| &path[..=slash]).chain([""]) {
            let attributes =
                self.objects.file(self.series.head().tree, &format!("{folder}.gitattributes"))?;
            if attributes.is_some_and(|file| String::from_utf8_lossy(&file.bytes).contains("filter=")) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn conflict(&self, patch: &Patch, reason: &str) -> Stop {
        let guess = match self.objects.replay(self.series.head().tree, patch) {
            Err(damaged) => return damaged.into(),
            Ok(Ok(_)) => return self.overlap(patch, reason),
            Ok(Err(_)) => {
                "It may have depended on a fix that was undone or held back, or the branch has moved."
            }
        };
        Stop::held(HeldReason::Conflict, format!("{reason} {guess}"), SETTLE)
    }

    /// For a patch that fits the branch and not the tip. It names the fix from which on that is so.
    fn overlap(&self, patch: &Patch, reason: &str) -> Stop {
        let still_fitted = |made: &&CommittedFix| {
            let before = self.series.nodes()[made.commits.start].parent_tree;
            matches!(self.objects.replay(before, patch), Ok(Ok(_)))
        };
        let other = self.made.iter().rfind(still_fitted).map_or("", |made| &made.title);
        let cause = format!("{reason} An earlier fix, “{other}”, changes the same place.");
        Stop::held(HeldReason::Conflict, cause, "Keep one of the two, or edit both into one fix.")
    }

    /// For a patch that the tip holds already: `SameAs` the earlier fix that made it, or else `OnBranch`.
    fn who_made(&self, patch: &Patch) -> Result<FixOutcome> {
        for made in self.made.iter().rev() {
            let before = self.series.nodes()[made.commits.start].parent_tree;
            if !self.objects.replay(before, patch)?.is_ok_and(|left| left.is_empty()) {
                return Ok(FixOutcome::SameAs { item: made.item.clone() });
            }
        }
        Ok(FixOutcome::OnBranch)
    }

    async fn reword(
        &mut self,
        wanted: &FixRequest,
        commit: &CommitId,
        text: &str,
        step: &StepHandle,
    ) -> Result<(), Stop> {
        let text = message::tidy(text);
        if text.is_empty() {
            return Err(Stop::held(
                HeldReason::NoFix,
                "The new commit message is empty.",
                "Write a message, or drop the fix.",
            ));
        }
        let text = self.signed_off(wanted, text);
        let roots = self.series.roots();
        let root = self.series.position(commit).map(|index| roots[index]).ok_or_else(|| {
            let cause = format!("The commit {} is no longer on the branch.", commit.short());
            Stop::held(HeldReason::Conflict, cause, "Choose the commit to reword again.")
        })?;
        let node = self.series.nodes()[root].clone();
        if node.is_merge {
            let cause = format!("{} is a merge, and merges are never rewritten.", node.label());
            return Err(Stop::held(
                HeldReason::Blocked,
                cause,
                "Reword it in your own clone, or decline the item.",
            ));
        }
        if message::tidy(&self.series.final_message(root)) == text {
            let rewords = |made: &&CommittedFix| {
                let at = made.commits.start;
                roots[at] == root && self.series.nodes()[at].kind() == Some(FixupKind::Amend)
            };
            let earlier =
                self.made.iter().rfind(rewords).map(|made| FixOutcome::SameAs { item: made.item.clone() });
            self.outcomes.insert(wanted.id.clone(), earlier.unwrap_or(FixOutcome::OnBranch));
            return Ok(());
        }
        permit(wanted, self.expects_hooks())?;

        let mut why = format!("It replaces the message of {}.", node.label());
        if self.series.pushed().iter().any(|node| node.is_merge) {
            why += " The pull request holds a merge, so you have to fold it in yourself. In a terminal, run git rebase --autosquash --rebase-merges.";
        } else if self.request.settings.commit_style == CommitStyle::Commit && !self.request.fold {
            why += " This commit style never rewrites a pushed commit, so the message changes when fixups are folded.";
        }
        let series = self.amend(root, &text, step).await?;
        step.output(format!("{} rewords {}", commit_id(series.tip().id).short(), node.label()));
        self.keep(wanted, Commits { series, why: vec![why] }, None);
        Ok(())
    }
}

#[allow(clippy::result_large_err, reason = "a fix is held at most once, so the size costs nothing")]
fn permit(wanted: &FixRequest, has_something_to_run: bool) -> Result<(), Stop> {
    if has_something_to_run && !wanted.may_run {
        let cause = "Hooks or the check would run code that you have not seen.";
        return Err(Stop::held(
            HeldReason::Unseen,
            cause,
            "Read the diff and accept it, or trust this repository's code.",
        ));
    }
    Ok(())
}
