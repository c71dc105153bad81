//! Makes a fix's commits on the tip of the round, with the person's hooks.

use std::time::Duration;

use super::failure;
use super::{Round, Stop, message};
use crate::git::objects::{
    FixupKind, Layout, Oid, Piece, Series, Split, Trials, commit_id, subject, tree_id, with_trailer,
};
use crate::git::{Committed, Hooks};
use crate::log::StepHandle;
use crate::model::{
    CommitId, CommitStyle, FixRequest, Held, HeldReason, Problem, ProblemCode, Result, Settings, digest,
};
use crate::rules::sign_off;

/// So many fixups of a round are always tried. That is cheap, and spares a usual round from being built twice.
const TRIED_FIXUPS: usize = 5;

/// How a fix is committed. Each form is the fallback of the one before, for when hooks are in its way.
#[derive(Clone, Copy)]
pub enum Form {
    Split,
    OneFixup,
    /// A commit of its own. The text says why, and completes "because …".
    Ordinary(&'static str),
}

/// The round's series with one more fix, and a sentence for each new commit.
pub struct Commits {
    pub series: Series,
    pub why: Vec<String>,
}

/// Why hooks did not let a commit be made.
enum Refusal {
    /// They refused the message that a fixup would be pushed with, which an ordinary commit may avoid.
    Fixup(Held),
    Other(Stop),
}

impl<T: Into<Stop>> From<T> for Refusal {
    fn from(stop: T) -> Self {
        Self::Other(stop.into())
    }
}

impl Round<'_> {
    pub(super) async fn commit(
        &mut self,
        wanted: &FixRequest,
        tree: Oid,
        mut form: Form,
        step: &StepHandle,
    ) -> Result<Commits, Stop> {
        self.set_up_for_hooks(tree, step).await?;
        let trials = self.next_trials();
        loop {
            let target = wanted.target.as_ref();
            let pieces = match form {
                Form::Split => self.objects.aim(&self.series, tree, target, Split::Allowed, trials)?,
                Form::OneFixup => self.objects.aim(&self.series, tree, target, Split::Never, trials)?,
                Form::Ordinary(reason) => vec![Piece::ordinary(tree, reason)],
            };
            let is_split = pieces.len() > 1;
            match self.commit_pieces(wanted, pieces, step).await {
                Ok(Some(commits)) if commits.series.tip().tree == self.series.tip().tree => {
                    let cause = "The repository's hooks undid the whole fix.";
                    return Err(Stop::held(HeldReason::NoFix, cause, "Edit the fix, or decline the item."));
                }
                Ok(Some(commits)) => return Ok(commits),
                Err(Refusal::Fixup(_)) if wanted.has_subject => {
                    form = Form::Ordinary("a hook refuses it as a fixup, and you gave it a subject")
                }
                Err(Refusal::Fixup(held)) => return Err(Stop::Fix(held)),
                // Half of a fix can fail a hook that the whole passes.
                Ok(None) | Err(Refusal::Other(Stop::Fix(_))) if is_split => {
                    step.output("The hooks do not accept the fix in parts, so it is committed whole.");
                    form = Form::OneFixup;
                }
                Ok(None) => {
                    form = Form::Ordinary("after the hooks changed it, it no longer squashed cleanly")
                }
                Err(Refusal::Other(stop)) => return Err(stop),
            }
        }
    }

    fn next_trials(&mut self) -> Trials {
        let roots = self.series.roots().into_iter().enumerate().skip(self.series.pushed().len());
        if roots.filter(|(index, root)| index != root).count() < TRIED_FIXUPS {
            return Trials::Always;
        }
        self.needs_trial |= self.trials == Trials::WhereInDoubt;
        self.trials
    }

    /// `None` if hooks changed a fixup so that it would not squash as planned. A lone ordinary commit always stands.
    async fn commit_pieces(
        &mut self,
        wanted: &FixRequest,
        pieces: Vec<Piece>,
        step: &StepHandle,
    ) -> Result<Option<Commits>, Refusal> {
        let has_fixup = pieces.iter().any(|piece| piece.target.is_some());
        let mut commits = Commits { series: self.series.clone(), why: Vec::new() };
        let mut planned = self.series.tip().tree;
        let as_planned = Vec::from_iter(pieces.iter().map(|piece| (piece.tree, piece.target.is_some())));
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
                None => message::subject(&wanted.subject),
            };
            let purpose = wanted.purpose.as_deref().filter(|_| target.is_some());
            let text = message::with_summary(&subject, wanted.summary.as_deref().or(purpose));
            let text = self.signed_off(wanted, message::credited(&text, wanted.co_author.as_ref()));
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
        let made = commits.series.nodes().iter().skip(self.series.nodes().len());
        let is_changed = !made.map(|node| (node.tree, node.kind().is_some())).eq(as_planned);
        let is_spoiled =
            self.hooks.any && has_fixup && is_changed && self.objects.obstacle(&commits.series)?.is_some();
        Ok((!is_spoiled).then_some(commits))
    }

    /// The series with an `amend!` commit that gives the commit at `root` a new message.
    pub(super) async fn amend(&mut self, root: usize, text: &str, step: &StepHandle) -> Result<Series, Stop> {
        let (before, tree) = (self.series.clone(), self.series.tip().tree);
        self.set_up_for_hooks(tree, step).await?;
        let text = format!("amend! {}\n\n{text}", before.name(root));
        let series = self.commit_on(&before, tree, &text, step).await.map_err(|refusal| match refusal {
            Refusal::Fixup(held) => Stop::Fix(held),
            Refusal::Other(stop) => stop,
        })?;
        if series.tip().tree != tree || series.roots().last() != Some(&root) {
            let cause =
                "A hook changed the amend! commit, so that it would no longer just reword its target.";
            return Err(Stop::held(HeldReason::HookFailed, cause, "Reword the commit in your own clone."));
        }
        Ok(series)
    }

    pub(super) fn signed_off(&self, wanted: &FixRequest, text: String) -> String {
        if wanted.sign_off { with_trailer(&text, &sign_off::trailer(self.request.identity)) } else { text }
    }

    pub(super) fn expects_hooks(&self) -> bool {
        expects_hooks(&self.hooks, self.request.settings)
    }

    /// Hooks often call tools that `setup` installs. If it fails, they are left to speak for themselves.
    async fn set_up_for_hooks(&mut self, tree: Oid, step: &StepHandle) -> Result<()> {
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
        step: &StepHandle,
    ) -> Result<Series, Refusal> {
        if !self.hooks.any {
            return Ok(self.without_hooks(series, tree, text).await?);
        }
        // The round is built again after every decision, and its earlier commits passed these hooks then.
        let setup = self.request.settings.setup.as_deref().unwrap_or_default();
        let facts = format!("{} {tree} {:?} {}", series.tip().id, self.request.identity, self.folds());
        let key = digest(&["commit", &facts, text, &self.hooks.fingerprint, setup], 64);
        let mut known = series.clone();
        if let Some(id) = self.checks.cached::<CommitId>(&key).filter(|_| !self.request.retry)
            && self.objects.extend(&mut known, &id).is_ok()
        {
            return Ok(known);
        }
        let made = self.with_hooks(series, tree, text, step).await?;
        self.checks.cache(&key, &commit_id(made.tip().id));
        Ok(made)
    }

    async fn without_hooks(&mut self, series: &Series, tree: Oid, text: &str) -> Result<Series> {
        let (request, mut series) = (self.request, series.clone());
        let parent = commit_id(series.tip().id);
        let id = request.repo.commit_tree(&tree_id(tree), &parent, text, request.identity).await?;
        self.objects.extend(&mut series, &id)?;
        Ok(series)
    }

    /// Hooks judge the message that will be pushed. For a fixup that gets folded, that is its target's.
    async fn with_hooks(
        &mut self,
        series: &Series,
        tree: Oid,
        text: &str,
        step: &StepHandle,
    ) -> Result<Series, Refusal> {
        let draft = self.without_hooks(series, tree, text).await?;
        let (kind, folded) = (draft.tip().kind(), self.folded_message(&draft)?);
        let (request, parent) = (self.request, commit_id(series.tip().id));
        let limit = Duration::from_secs(request.settings.check_seconds.into());
        let judged = folded.as_deref().unwrap_or(text);
        let committed = request
            .repo
            .commit_with_hooks(&parent, &tree_id(tree), judged, request.identity, limit, step)
            .await?;
        let held = |cause: &str, next_step: &str, output: &[String]| Held {
            reason: HeldReason::HookFailed,
            problem: Problem::new(ProblemCode::Program, cause, next_step),
            output: failure::cause(output),
        };
        let mut made = series.clone();
        match committed {
            Committed::Made(id) => self.objects.extend(&mut made, &id)?,
            Committed::Rejected { output } => {
                let next_step = "Read its output, then edit the fix or retry.";
                return Err(Stop::Fix(held("A git hook rejected the commit.", next_step, &output)).into());
            }
            Committed::MessageRefused { output } => {
                let cause = format!("A git hook refused the commit message “{}”.", subject(judged));
                let held = held(&cause, way_out(kind, folded.is_some()), &output);
                return Err(if kind.is_some() { Refusal::Fixup(held) } else { Stop::Fix(held).into() });
            }
        }
        if folded.is_none() {
            return Ok(made);
        }
        // What hooks add to a new message stays. The target's old message has been through them already.
        let text = match kind {
            Some(FixupKind::Amend) => format!("{}\n\n{}", subject(text), made.tip().message),
            _ => text.to_owned(),
        };
        Ok(self.without_hooks(series, made.tip().tree, &text).await?)
    }

    pub(super) fn folds(&self) -> bool {
        self.request.fold || self.request.settings.commit_style == CommitStyle::Squash
    }

    /// The message that the last commit's target is pushed with, if the round folds that commit into it.
    fn folded_message(&self, series: &Series) -> Result<Option<String>> {
        let roots = series.roots();
        let fixups: Vec<usize> = (0..roots.len()).filter(|&index| roots[index] != index).collect();
        let last = roots.len() - 1;
        if !self.folds() || fixups.last() != Some(&last) {
            return Ok(None);
        }
        let folding = self.objects.rewrite(
            series,
            &Layout::Folded(fixups),
            self.request.identity,
            self.request.now(),
        )?;
        Ok(folding.is_ok().then(|| series.final_message(roots[last])))
    }
}

fn way_out(kind: Option<FixupKind>, is_folded: bool) -> &'static str {
    match (kind, is_folded) {
        (None, _) => "Give the commit a subject that the hook accepts.",
        (Some(FixupKind::Amend), true) => "Edit the fix, and write a message that the hook accepts.",
        (Some(FixupKind::Amend), false) => {
            "Choose the squash commit style, which pushes only the new message."
        }
        (Some(_), true) => {
            "Give the fix a subject that the hook accepts, which makes it a commit of its own."
        }
        (Some(_), false) => {
            "Give the fix a subject, which makes it a commit of its own. Or choose the squash commit style, \
             which pushes no fixups."
        }
    }
}

/// Whether there are hooks, or `setup` may yet install some: the repository configures them, or it names them.
pub(super) fn expects_hooks(hooks: &Hooks, settings: &Settings) -> bool {
    let setup = settings.setup.as_deref().unwrap_or_default().trim();
    hooks.any || setup.contains("hook") || (hooks.note.is_some() && !setup.is_empty())
}
