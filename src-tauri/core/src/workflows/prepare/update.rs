//! Adds the update from the base to a round whose fixes are finished, and checks the result.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Request;
use super::checks::{Checks, step_state};
use crate::board::Board;
use crate::git::objects::{Merged, Moved, Node, Objects, Oid, Rebase, commit_id, tree_id, with_trailer};
use crate::log::StepHandle;
use crate::model::{
    Base, Built, BuiltUpdate, CommitRole, Conflict, ConflictFile, ConflictKind, FileEdit, FixOutcome, Held,
    HeldReason, ItemId, Phase, Pull, Resolution, Result, RoundCommit, UPDATE, Update, UpdateMethod, Way,
    and_list,
};
use crate::rules::code::diff;
use crate::rules::credentials::Screen;
use crate::rules::sign_off;
use crate::rules::update::{Settled, Shape};
use crate::services::clones::TreeLock;

const IN_OWN_CLONE: &str = "Update the branch in your own clone.";

/// All that an update is built from.
#[derive(Serialize)]
pub struct WantedUpdate {
    pub base: Base,
    update: Update,
    /// Those that the person has decided on.
    resolutions: BTreeMap<ItemId, Resolution>,
    may_run: bool,
    sign_off: bool,
}

impl WantedUpdate {
    pub fn of(board: &Board, base: Base, sign_off: bool) -> Option<Self> {
        let decided = board.items.iter().filter(|item| item.is_resolution());
        let resolutions =
            decided.filter_map(|it| Some((it.id().clone(), board.resolution(it.id())?.clone())));
        let may_run = board.pull.is_mine() || board.settings.trust_code;
        Some(Self {
            base,
            update: board.update()?.clone(),
            resolutions: resolutions.collect(),
            may_run,
            sign_off,
        })
    }
}

/// An update that cannot be made is held back, and the round's fixes go on without it.
pub async fn add_update(
    _: &TreeLock,
    request: Request<'_>,
    (wanted, pull, screen): (&WantedUpdate, &Pull, &Screen<'_>),
    built: Built,
) -> Result<Built> {
    let (objects, base) = (Objects::open(request.repo.bare())?, &wanted.base);
    let before = built.tip().unwrap_or(&built.head).clone();
    let authors = base.start().and_then(|start| objects.authors(start, &before));
    let shape = Shape { pull, me: request.identity, authors };
    let chosen = shape.explained(base, wanted.update.choice);
    let question = shape.open_question(base, &wanted.update);
    let (method, why) = chosen.clone().unwrap_or((UpdateMethod::Rebase, None));
    let report = BuiltUpdate {
        method,
        why: why.filter(|_| question.is_none()),
        no_rebase: shape.no_rebase(),
        base_branch: base.branch.clone(),
        onto: base.tip.clone(),
        before,
        check: None,
        files: Vec::new(),
        held: None,
        digest: None,
    };
    let title =
        if question.is_some() { format!("Update from {}", base.branch) } else { method.title(&base.branch) };
    let step = request.log.begin(Phase::Fix, title, Some(&UPDATE.into()));
    let mut updater =
        Updater { request, objects, checks: Checks::new(request)?, wanted, screen, step, report };
    let updated = match (question, chosen) {
        (Some(question), _) => Err(Held::new(HeldReason::Unchosen, question).into()),
        (None, Err(problem)) => Err(Held::new(HeldReason::Blocked, problem).into()),
        (None, Ok(_)) => updater.run(built.clone(), &pull.head_branch).await,
    };
    let Updater { step, mut report, .. } = updater;
    match updated {
        Ok(updated) => {
            step.end_as(step_state(report.check));
            Ok(Built { update: Some(report), ..updated })
        }
        Err(super::Stop::Round(problem)) => step.end(Err(problem)),
        Err(super::Stop::Fix(held)) => {
            super::end_held(step, &held);
            report.held = Some(held);
            Ok(Built { update: Some(report), ..built })
        }
    }
}

type Attempt<T> = Result<T, super::Stop>;

struct Updater<'a> {
    request: Request<'a>,
    objects: Objects,
    checks: Checks<'a>,
    wanted: &'a WantedUpdate,
    screen: &'a Screen<'a>,
    step: StepHandle,
    report: BuiltUpdate,
}

#[allow(clippy::result_large_err, reason = "an update is held at most once, so the size costs nothing")]
impl Updater<'_> {
    async fn run(&mut self, mut built: Built, branch: &str) -> Attempt<Built> {
        let (request, base, before) = (self.request, &self.wanted.base, self.report.before.clone());
        let merged = self.objects.merge_base_into(base, &before)?.map_err(|reason| self.stuck(&reason))?;
        let (resolutions, tree) = self.resolve(&merged).await?;
        // GitHub closes a pull request whose head is on its base.
        if tree == self.objects.tree_of(&base.tip)? {
            let cause = format!("After the update the branch would not differ from {}.", base.branch);
            return Err(blocked(cause, "Close the pull request if nothing is left of it.").into());
        }
        let tip = match (self.report.method, base.ancestors.first()) {
            (UpdateMethod::Rebase, Some(old_base)) => {
                let rebase = Rebase { tip: &before, old_base, onto: &base.tip, resolutions: &resolutions };
                let moved =
                    self.objects.rebase(rebase, request.identity, request.now())?.map_err(|reason| {
                        blocked(
                            format!("The branch cannot be rebased, because {reason}."),
                            "Merge the base instead.",
                        )
                    })?;
                self.move_commits(&mut built, &moved)?;
                self.objects.node(built.tip().unwrap_or(&base.tip))?
            }
            _ => {
                let mut message = format!("Merge branch '{}' into {branch}\n", base.branch);
                if self.wanted.sign_off {
                    message = with_trailer(&message, &sign_off::trailer(request.identity));
                }
                let parents = [&before, &base.tip];
                let node =
                    self.objects.commit_merge(tree, parents, &message, request.identity, request.now())?;
                let why = format!("It brings in {} as of {}.", base.branch, base.tip.short());
                built.commits.push(described(&node, CommitRole::Merge, why));
                node
            }
        };
        self.check(&tip).await?;
        Ok(built)
    }

    /// A resolution for each conflict, with the tree that they give.
    async fn resolve(&mut self, merged: &Merged) -> Attempt<(Vec<Resolution>, Oid)> {
        let (mut resolutions, mut files) = (Vec::new(), Vec::new());
        for conflict in &merged.conflicts {
            let (id, path) = (conflict.id(), conflict.path.clone());
            let mut file =
                ConflictFile { id, path, resolved: None, diff: Vec::new(), held: None, digest: None };
            let resolution = self.wanted.resolutions.get(&file.id);
            let contents = self.objects.contents(conflict)?;
            if let Some((resolution, settled)) =
                resolution.and_then(|it| Some((it, it.settle(conflict, &contents)?)))
            {
                let before = contents.unresolved(conflict.kind);
                let edit = [FileEdit { path: settled.0.clone(), before, after: settled.1.clone() }];
                file.resolved = Some(resolution.summary(&self.wanted.base.branch));
                (file.diff, file.held, file.digest) = match resolution.drops_unasked(conflict, &contents) {
                    Some(dropped) => (dropped.diff, Some(drops(conflict)), Some(dropped.digest)),
                    None => (diff(&edit), self.screen.patch(&edit), Some(resolution.digest())),
                };
                file.diff.retain(|_| file.held.as_ref().is_none_or(|held| held.reason != HeldReason::Token));
                resolutions.push(resolution.clone());
                files.push(settled);
            }
            self.report.files.push(file);
        }
        let open = self.report.files.iter().filter(|file| file.resolved.is_none() || file.held.is_some());
        let open: Vec<String> = open.map(|file| file.path.clone()).collect();
        if !open.is_empty() {
            let cause =
                format!("The branch conflicts with {} in {}.", self.wanted.base.branch, and_list(&open));
            let next_step = "Resolve each file. In a terminal, `redress list` shows them as items.";
            return Err(Held::because(HeldReason::Unresolved, cause, next_step).into());
        }
        let mut tree = self.tree_with(merged, &files)?;
        self.report.digest = Some(tree.to_string());
        if resolutions.iter().any(|it| it.way == Way::Setup) {
            self.permit(true)?;
            self.regenerate(merged, tree, &mut resolutions, &mut files).await?;
            tree = self.tree_with(merged, &files)?;
        }
        Ok((resolutions, tree))
    }

    /// Runs `setup` on the merged files, and takes the lock files from there.
    async fn regenerate(
        &mut self,
        merged: &Merged,
        tree: Oid,
        resolutions: &mut [Resolution],
        files: &mut [Settled],
    ) -> Attempt<()> {
        let Request { repo, identity, .. } = self.request;
        let commit = repo.commit_tree(&tree_id(tree), &self.report.before, "Set up\n", identity).await?;
        let root = self.checks.set_up_afresh(&commit, &self.step).await?;
        for (at, conflict) in merged.conflicts.iter().enumerate() {
            if resolutions[at].way != Way::Setup {
                continue;
            }
            let (path, theirs) = files[at].clone();
            let made = repo.file_in(&root, &path).await?;
            let edit = [FileEdit { path: path.clone(), before: theirs, after: made.clone() }];
            if let Some(held) = self.screen.patch(&edit) {
                return Err(held.into());
            }
            self.report.files[at].diff = diff(&edit);
            resolutions[at] =
                Resolution::of(conflict, Way::Edited { from: Default::default(), result: made.clone() });
            files[at] = (path, made);
        }
        Ok(())
    }

    fn tree_with(&self, merged: &Merged, files: &[Settled]) -> Attempt<Oid> {
        Ok(self.objects.resolved_tree(merged, files.to_vec())?.map_err(|reason| self.stuck(&reason))?)
    }

    /// Gives the round's commits, and the outcomes that name them, the hashes that they have on the new base.
    fn move_commits(&self, built: &mut Built, moved: &[Moved]) -> Result<()> {
        let (old_commits, base) = (std::mem::take(&mut built.commits), &self.wanted.base.branch);
        for Moved { old, new } in moved {
            let Some(new) = new else {
                built.notes.push(format!("{} is dropped, since on {base} it changes nothing.", old.label()));
                continue;
            };
            let mut commit = described(new, CommitRole::Replayed, format!("It moves onto {base}."));
            commit.target = Some(commit_id(old.id));
            if let Some(own) = old_commits.iter().find(|own| own.id == commit_id(old.id)) {
                commit =
                    RoundCommit { id: commit.id, tree: commit.tree, message: commit.message, ..own.clone() };
            }
            match commit.role {
                CommitRole::Replayed => {}
                // What was folded into it can no longer be told from the rest, so its lines are the old ones.
                CommitRole::Folded => commit.diff.iter_mut().for_each(|file| file.length = 0),
                _ => commit.diff = diff(&self.objects.shown_patch(new.parent_tree, new.tree)?),
            }
            built.commits.push(commit);
        }
        for outcome in built.outcomes.values_mut() {
            let FixOutcome::Committed { commits, .. } = outcome else { continue };
            let new = |id| {
                moved.iter().find(|it| commit_id(it.old.id) == id)?.new.as_ref().map(|it| commit_id(it.id))
            };
            *commits = std::mem::take(commits).into_iter().filter_map(new).collect();
            if commits.is_empty() {
                let cause = format!("On {base} this fix changes nothing, so no commit holds it.");
                *outcome =
                    FixOutcome::Held(blocked(cause, "Undo the decision, and answer the reviewer instead."));
            }
        }
        built.is_rewrite = true;
        Ok(())
    }

    async fn check(&mut self, tip: &Node) -> Attempt<()> {
        self.permit(self.checks.is_set())?;
        let before = self.objects.node(&self.report.before)?;
        let anyway = self.wanted.update.anyway == self.report.digest;
        self.report.check = self.checks.judge((&before, tip), "update", anyway, &self.step).await?;
        Ok(())
    }

    fn permit(&self, runs_something: bool) -> Attempt<()> {
        if runs_something && !self.wanted.may_run && self.wanted.update.seen != self.report.digest {
            let cause = "The check would run code of a pull request that is not yours.";
            let next_step = "Read its changes and accept them, or trust this repository's code.";
            return Err(Held::because(HeldReason::Unseen, cause, next_step).into());
        }
        Ok(())
    }

    fn stuck(&self, reason: &str) -> Held {
        blocked(
            format!("Redress cannot bring in {}, because {reason}.", self.wanted.base.branch),
            IN_OWN_CLONE,
        )
    }
}

fn described(node: &Node, role: CommitRole, why: String) -> RoundCommit {
    RoundCommit {
        id: commit_id(node.id),
        tree: tree_id(node.tree),
        message: node.message.clone(),
        role,
        target: None,
        why,
        items: Vec::new(),
        diff: Vec::new(),
        check: None,
    }
}

fn drops(conflict: &Conflict) -> Held {
    if conflict.kind == ConflictKind::Renamed {
        let cause = format!(
            "Both sides also changed what {} holds, and taking one's name drops the other's change.",
            conflict.path
        );
        return Held::because(
            HeldReason::Drops,
            cause,
            "Say that you mean to drop it, or update the branch in your own clone.",
        );
    }
    let cause = format!("The resolution of {} drops a change that did not conflict.", conflict.path);
    let next_step = format!(
        "Put the change back, or say that you mean to drop it. In a terminal, edit it with `redress fix {} --open`.",
        conflict.id()
    );
    Held::because(HeldReason::Drops, cause, &next_step)
}

fn blocked(cause: String, next_step: &str) -> Held {
    Held::because(HeldReason::Blocked, cause, next_step)
}
